//! What tools print, and tables that are not CSV.

use itertools::Itertools;
use perfdrop::{analysis::gate::Outcome, report::Document};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

use crate::support::*;

fn printed(name: &str) -> String {
    String::from_utf8(fixtures(&format!("printed/{name}")).remove(0).1).unwrap()
}

fn figures(report: &Document) -> Vec<String> {
    let of_run = |line: &String| line.rsplit(" | ").next().unwrap().to_owned();
    content(report).iter().map(of_run).sorted().collect()
}

#[test]
fn output_reads_the_same_in_a_page_and_behind_prefixes() {
    for (path, bytes) in fixtures("printed") {
        let text = String::from_utf8(bytes).unwrap();
        let behind = |prefix: &str| text.lines().map(|line| format!("{prefix}{line}\n")).join("");
        let variants = [
            format!("Results of Monday.\n\n```\n{text}```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"),
            behind("    "),
            behind("> "),
            behind("2026-03-01T10:00:00.1234567Z "),
            behind("[1,0]<stdout>:"),
            behind("\x1b[32m"),
            format!("{}{text}", "INFO loading shard\r".repeat(9000) + "\n"),
        ];
        for (at, variant) in variants.iter().enumerate() {
            assert_eq!(figures(&read(variant)), figures(&read(&text)), "{path}, variant {at}");
        }
    }
}

#[test]
fn one_log_may_hold_the_output_of_every_tool() {
    // All the samples of nvidia-smi in a file are one run.
    let texts = fixtures("printed")
        .into_iter()
        .filter(|(path, _)| !path.ends_with("dmon.txt"))
        .map(|(_, bytes)| String::from_utf8(bytes).unwrap())
        .collect_vec();
    let apart = texts
        .iter()
        .flat_map(|text| figures(&read(text)))
        .sorted()
        .collect_vec();
    assert_eq!(figures(&read(texts.join("\n"))), apart);
}

#[test]
fn each_block_takes_the_settings_above_it_and_no_earlier_ones() {
    let first = printed("vllm-serve.log");
    let second = first
        .replace("concurrency 8", "concurrency 16")
        .replace("concurrency: 8", "concurrency: 16");
    let bare = &first[first.find("====").unwrap()..].replace("640.00", "650.00");
    let report = read(format!("{first}{second}{bare}"));
    let setting = |key: &str| {
        report
            .runs()
            .iter()
            .map(|run| run.dimension(key).unwrap_or_default().as_str())
            .collect_vec()
    };
    assert_eq!(setting("concurrency"), ["8", "16", ""]);
    assert_eq!(setting("model"), ["demo/tiny", "demo/tiny", ""]);
}

#[test]
fn a_printed_result_joins_its_json_in_either_order_and_no_other() {
    let log = file("out/run.log", printed("vllm-serve.log"));
    let saved = |rate: f64| {
        let result = json!({
            "backend": "vllm", "model_id": "demo/tiny", "num_prompts": 40, "completed": 40, "max_concurrency": 8, "duration": 4.0012,
            "total_input_tokens": 5120, "total_output_tokens": 2560, "request_throughput": 9.997, "output_throughput": rate,
            "median_ttft_ms": 80.004,
        });
        file("out/result.json", result.to_string())
    };
    for files in [[log.clone(), saved(639.998)], [saved(639.998), log.clone()]] {
        let joined = report(&files);
        let [run] = joined.runs() else {
            panic!("{:?}", content(&joined))
        };
        assert_eq!(value(run, "output_token_throughput_avg"), Some(639.998));
        assert_eq!(run.dimension("input_length").unwrap(), "128");
    }
    assert_eq!(report(&[log, saved(655.0)]).runs().len(), 2);
}

#[test]
fn the_spread_of_one_run_is_its_noise() {
    let timed = |mean: f64, spread: f64| {
        let stats = json!({ "mean": mean, "stddev": spread, "rounds": 10 });
        read(json!({ "machine_info": {}, "benchmarks": [{ "name": "test_a", "stats": stats }] }).to_string())
    };
    let outcome = |spread: f64| gate(&against(timed(1.0, spread), timed(1.2, spread))).outcome();
    assert_eq!(outcome(0.01), Outcome::Failed);
    assert_ne!(outcome(0.5), Outcome::Failed);
}

#[test]
fn repetitions_of_google_benchmark_are_repeats() {
    let report = report(&fixtures("micro/google-benchmark.json"));
    assert_eq!(
        report.design().points.iter().map(|point| point.runs.len()).max(),
        Some(2)
    );
}

#[test]
fn a_tools_output_that_we_cannot_follow_is_declined_by_name() {
    let pmon = "# gpu    pid  type    sm   mem   command\n# Idx      #   C/G     %     %   name\n    0   4100     C    90    40   python\n";
    assert!(failure("a.txt", pmon).contains("pmon"));
    assert!(failure("a.txt", "Benchmark 1: ./a\n  Time (mean ± σ):  5.0 ms ± 0.1 ms\n").contains("--export-json"));
    assert!(
        failure(
            "a.csv",
            "2026/03/01 10:00:00.000, 0, 80 %, 1024 MiB\n2026/03/01 10:00:01.000, 0, 90 %, 1024 MiB\n"
        )
        .contains("no header row")
    );
}

#[test]
fn a_workbook_reads_as_its_csv_does() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Results of Monday").unwrap();
    sheet
        .write_row(2, 1, ["model", "date", "concurrency", "latency (ms)"])
        .unwrap();
    for (row, (model, latency)) in (3..).zip([("tiny", 12.5), ("small", 1234.567)]) {
        let day = ExcelDateTime::from_ymd(2026, 3, 1).unwrap();
        sheet.write(row, 1, model).unwrap();
        sheet
            .write_with_format(row, 2, &day, &Format::new().set_num_format("dd.mm.yyyy"))
            .unwrap();
        sheet.write_row(row, 3, [8.0, latency]).unwrap();
    }
    let csv = "model,date,concurrency,latency (ms)\ntiny,2026-03-01,8,12.5\nsmall,2026-03-01,8,1234.567\n";
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(content(&report(&[file("runs.xlsx", bytes)])), content(&read(csv)));
}

#[test]
fn sizes_of_messages_are_named_in_binary_units() {
    let report = report(&fixtures("printed/nccl-tests.log"));
    assert_eq!(
        report.runs().iter().map(|run| run.name.as_str()).collect_vec(),
        ["message size 1 MiB", "message size 2 MiB"]
    );
}

#[test]
fn a_profilers_csv_reads_the_same_after_a_spreadsheet() {
    let kernel_time = |text: &str| value(&read(text).runs()[0], "kernel_time_sum");
    let respelt = [
        "Name,Calls,Total Duration Ns\nstep,2,\"3,000,000\"\nTotal,2,3000000\n",
        "Name;Calls;TotalDurationNs\nstep;2;2.000\nscan;1;2.998.000\n",
        "Kernel_Name;Start_Timestamp;End_Timestamp\nstep;1.000.000;4000000,0\n",
        "Time\tTotal Time\tInstances\tAvg\tName\n100.0%\t3.000 ms\t2\t1.500 ms\tstep\n",
    ];
    for text in respelt {
        assert_eq!(kernel_time(text), Some(3.0), "{text}");
    }
}

#[test]
fn a_trace_in_a_page_is_still_a_trace() {
    let trace = String::from_utf8(fixtures("pytorch/trace.json").remove(0).1).unwrap();
    assert_eq!(
        content(&read(format!("My trace:\n```json\n{trace}\n```\n"))),
        content(&read(&trace))
    );
}

#[test]
fn an_answer_that_was_aborted_fails_only_if_it_was_streamed() {
    let counts = |answer: String| {
        let request =
            json!({ "timestamp": 0, "response_timestamps": [5_000_000], "response_outputs": [{ "response": answer }] });
        let report = read(
            json!({ "experiments": [{ "experiment": { "mode": "concurrency", "value": 1 }, "requests": [request] }] })
                .to_string(),
        );
        value(&report.runs()[0], "error_request_count_avg")
    };
    let body = json!({ "choices": [{ "text": "red", "finish_reason": "abort" }] });
    assert_eq!(counts(format!("data: {body}\n\n")), Some(1.0));
    assert_eq!(counts(body.to_string()), Some(0.0));
}

fn levels(text: &str, key: &str) -> Vec<&'static str> {
    read(text)
        .runs()
        .iter()
        .map(|run| run.dimension(key).unwrap_or_default().as_str())
        .collect()
}

#[test]
fn a_heading_stands_over_every_result_under_it() {
    let result = |length: u32| format!("vllm bench latency --input-len {length}\nAvg latency: 0.{length} seconds\n");
    let both = result(16) + &result(32);
    assert_eq!(
        levels(&format!("## Before\n{both}## After\n{both}"), "section"),
        ["Before", "Before", "After", "After"]
    );
}

#[test]
fn a_flag_or_a_variable_that_one_command_alone_has_keeps_runs_apart() {
    let log =
        |first: &str, second: &str| format!("{first}\nAvg latency: 0.2 seconds\n{second}\nAvg latency: 0.3 seconds\n");
    let plain = "vllm bench latency --model tiny";
    assert_eq!(
        levels(&log(plain, &format!("{plain} --enforce-eager")), "enforce_eager"),
        ["", "true"]
    );
    assert_eq!(
        levels(&log(plain, &format!("NCCL_P2P_DISABLE=1 {plain}")), "nccl_p2p_disable"),
        ["", "1"]
    );
    let secrets = read(log(
        &format!("DB_LOGIN=zebra1 VLLM_KEY=zebra2 {plain}"),
        &format!("DB_LOGIN=zebra3 {plain}"),
    ));
    assert!(!format!("{:?}", secrets.runs()).contains("zebra"));
}

#[test]
fn perf_analyzer_under_genai_perf_is_no_second_run() {
    let (command, results) = (printed("genai-perf.log"), printed("perf-analyzer.log"));
    let (first, rest) = command.split_once('\n').unwrap();
    let verbose = format!("{first}\n{}{rest}", results.split_once('\n').unwrap().1);
    assert_eq!(content(&read(verbose)), content(&read(command)));
}

#[test]
fn parts_of_an_output_are_read_for_what_they_hold() {
    let log = printed("trtexec.log");
    assert_eq!(levels(log.split_once('\n').unwrap().1, "model"), ["classifier.onnx"]);
    let percentiles = "50% percentile latency: 0.2 seconds\n99% percentile latency: 0.3 seconds\n";
    assert_eq!(
        read(format!("{percentiles}Avg latency: 0.1 seconds\n{percentiles}"))
            .runs()
            .len(),
        2
    );
    assert!(
        failure(
            "a.txt",
            "Name   Self CUDA   # of Calls\naten::mm   1.5ms   4\naten::add   0.5ms   2\n"
        )
        .contains("PyTorch")
    );
}

#[test]
fn sglangs_offline_result_is_one_run() {
    let block = "====== Offline Throughput Benchmark Result =======\nBackend:   engine\nSuccessful requests:   20\nOutput token throughput (tok/s):   100.25\n";
    assert_eq!(levels(block, "tool"), ["sglang offline"]);
    assert!(failure("a.txt", block.replace("Offline Throughput", "Other")).contains("No profile"));
}

#[test]
fn google_benchmarks_slow_rates_and_odd_names_are_kept() {
    let table = "Benchmark   Time   CPU   Iterations\nBM_mean   80 ms   80 ms   8 items_per_second=12.5/s\nBM_median   90 ms   90 ms   8\n";
    assert_eq!(levels(table, "benchmark"), ["BM_mean", "BM_median"]);
    assert_eq!(value(&read(table).runs()[0], "item_throughput_avg"), Some(12.5));
}

#[test]
fn a_result_is_found_after_any_number_of_numbered_lines() {
    let steps = (0..5000).map(|step| format!("{step}: step:\n")).join("");
    assert_eq!(read(steps + "Avg latency: 0.25 seconds\n").runs().len(), 1);
}
