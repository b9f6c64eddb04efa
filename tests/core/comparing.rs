//! Pairs, verdicts and the gate.

use itertools::{Itertools, iproduct};
use perfdrop::{
    analysis::{
        compare::{Thresholds, Verdict},
        gate::Outcome,
    },
    model::{Direction, Tag},
    report::{
        Document, Edit, Page, Setting, file, link,
        share::{Privacy, for_file},
    },
    stats::significance::{Shift, binomial_tail},
};
use serde_json::json;

use crate::support::*;

const STEADY: [f64; 3] = [0.998, 1.0, 1.002];

fn tables(baseline: &str, candidate: &str) -> Document {
    against(read(baseline), read(candidate))
}

fn repeats(top: &str, speeds: &[f64]) -> Vec<File> {
    let result = |(at, speed): (usize, &f64)| file(&format!("{top}/run_{}.json", at + 1), vllm(*speed, json!({})));
    speeds.iter().enumerate().map(result).collect()
}

fn of_files(baseline: &[File], candidate: &[File]) -> Document {
    against(report(baseline), report(candidate))
}

fn of_speeds(baseline: &[f64], candidate: &[f64]) -> Document {
    of_files(&repeats("old", baseline), &repeats("new", candidate))
}

fn outcome(report: &Document) -> Outcome {
    gate(report).outcome()
}

fn doubts(report: &Document) -> String {
    gate(report).doubts.iter().join(" ")
}

fn pair_names(report: &Document) -> Vec<String> {
    comparison(report)
        .pairs
        .into_iter()
        .map(|compared| compared.pair.name)
        .collect()
}

#[test]
fn sets_pair_on_what_varies_within_them() {
    let set = |model: &str, loads: &[u32]| {
        let rows = loads.iter().map(|load| format!("{model},{load},5")).join("\n");
        format!("model,concurrency,request_throughput\n{rows}\n")
    };
    let report = tables(&set("a", &[24, 48, 96]), &set("b", &[96, 48, 192]));
    assert_eq!(pair_names(&report), ["concurrency 48", "concurrency 96"]);
    let unpaired = comparison(&report)
        .left_out
        .unpaired
        .map(|runs| runs[0].dimension("concurrency").unwrap());
    assert_eq!((unpaired.baseline.as_str(), unpaired.candidate.as_str()), ("24", "192"));
}

#[test]
fn workloads_pair_by_name_so_that_a_gain_hides_no_loss() {
    let old = folder("main", &[("isl128", 1.5), ("isl1024", 1.2), ("isl8192", 1.0)]);
    let new = folder("branch", &[("isl128", 1.9), ("isl1024", 1.2), ("isl8192", 0.75)]);
    let report = of_files(&old, &new);
    assert_eq!(outcome(&report), Outcome::Failed);
    assert!(
        gate(&report)
            .regressions
            .iter()
            .all(|regression| regression.pair == "input length 8192")
    );
    let partly = of_files(
        &folder("a", &[("chat", 1.0), ("code", 1.0)]),
        &folder("b", &[("chat", 0.8), ("rag", 1.0)]),
    );
    assert_eq!(
        (pair_names(&partly), outcome(&partly)),
        (vec!["chat".into()], Outcome::Failed)
    );
}

#[test]
fn a_label_for_each_run_and_rates_that_differ_slightly_still_pair() {
    let side = |name: &str, rates: [f64; 2]| {
        let result = |(step, rate)| vllm(1.0, json!({ "request_rate": rate, "label": format!("{name}-{step}") }));
        rates.into_iter().enumerate().map(result).join("\n")
    };
    let near = tables(&side("main", [5.0312, 10.0624]), &side("branch", [5.0614, 10.1228]));
    assert_eq!((pair_names(&near).len(), outcome(&near)), (2, Outcome::Passed));
    let apart = tables(&side("main", [100.0, 200.0]), &side("branch", [101.0, 202.0]));
    assert_eq!(outcome(&apart), Outcome::Undecided);
}

#[test]
fn a_report_file_and_a_link_gate_as_their_folder_does() {
    let side = |top: &str, speed: f64| {
        let names = iproduct!(["chat", "code"], 1..=3)
            .map(|(name, run)| format!("{name}_run{run}"))
            .collect_vec();
        let speeds = names
            .iter()
            .zip(STEADY.into_iter().cycle())
            .map(|(name, noise)| (name.as_str(), speed * noise));
        report(&folder(top, &speeds.collect_vec()))
    };
    let as_file = file::encode(&for_file(&side("results", 1.0), Privacy::Kept));
    let fragment = link::encode(&for_link(&side("results", 1.0), Privacy::Kept)).unwrap();
    for stored in [as_file, format!("https://example.org/#{fragment}\n").into()] {
        let baseline = report(&[file("baseline", stored)]);
        for top in ["results", "other"] {
            assert_eq!(outcome(&against(baseline.clone(), side(top, 1.0))), Outcome::Passed);
            let slower = against(baseline.clone(), side(top, 0.8));
            assert_eq!(
                (pair_names(&slower), outcome(&slower)),
                (vec!["chat".into(), "code".into()], Outcome::Failed)
            );
        }
    }
}

#[test]
fn reports_of_folders_named_alike_stay_apart_when_opened_together() {
    let saved = |name: &str, speed: f64| {
        let report = report(&folder("results", &[("c4", speed), ("c16", 2.0 * speed)]));
        file(name, link::encode(&for_link(&report, Privacy::Kept)).unwrap())
    };
    let both = report(&[saved("before", 1.0), saved("after", 0.8)]);
    assert_eq!(sentence(&both), "2 reports × 2 concurrency levels, one run each.");
    assert!(answer(&both, Page::Compare).starts_with("after is worse than before"));
}

#[test]
fn each_of_the_four_verdicts_is_given_where_it_is_due() {
    let verdict = |candidate: &[f64]| comparison(&of_speeds(&STEADY, candidate)).verdict();
    assert_eq!(verdict(&STEADY.map(|speed| speed * 0.8)), Verdict::Worse);
    assert_eq!(verdict(&STEADY.map(|speed| speed * 1.2)), Verdict::Better);
    assert_eq!(verdict(&STEADY.map(|speed| speed * 0.998)), Verdict::Same);
    assert_eq!(verdict(&[0.9, 1.0, 1.1]), Verdict::CannotTell);
}

#[test]
fn noise_passes_nothing_and_says_how_many_repeats_it_takes() {
    assert_ne!(outcome(&of_speeds(&STEADY, &[1.0, 0.65, 0.55])), Outcome::Passed);
    let noisy = [0.96, 1.0, 1.04];
    let undecided = of_speeds(&noisy, &noisy);
    assert_eq!(outcome(&undecided), Outcome::Undecided);
    let more = comparison(&undecided).more_repeats().unwrap();
    let longer = noisy.into_iter().cycle().take(noisy.len() + more).collect_vec();
    assert_eq!(outcome(&of_speeds(&longer, &longer)), Outcome::Passed, "{more} more");
}

#[test]
fn with_one_run_a_side_the_estimate_decides() {
    assert_eq!(outcome(&of_speeds(&[1.0], &[0.99])), Outcome::Passed);
    assert_eq!(outcome(&of_speeds(&[1.0], &[0.9])), Outcome::Failed);
    assert!(comparison(&of_speeds(&[1.0], &[0.9])).lacks_repeats());
}

#[test]
fn the_gate_never_passes_because_something_is_missing() {
    let baseline = "concurrency,output_length,token_source,output_token_throughput,request_throughput\n1,128,usage,100,1\n2,128,usage,200,2\n";
    let changed = |from: &str, to: &str| tables(baseline, &baseline.replace(from, to));
    assert_eq!(outcome(&changed("200,2", "190,2")), Outcome::Passed);
    assert_eq!(outcome(&changed("200,2", "189,2")), Outcome::Failed);
    for (from, to, reason) in [
        ("2,128,usage,200,2\n", "", "no valid partner"),
        ("200,2", ",2", "is missing"),
        ("128", "256", "output length differs"),
        ("usage", "events", "token source differs"),
    ] {
        let report = changed(from, to);
        assert!(
            outcome(&report) == Outcome::Undecided && doubts(&report).contains(reason),
            "{}",
            doubts(&report)
        );
    }
    assert!(doubts(&tables("{\"score\": 1}", "{\"score\": 2}")).contains("no metric to judge by"));
}

#[test]
fn what_a_crash_leaves_is_a_failed_run_and_a_note_is_not() {
    let with_fourth = |name: &str, text: &str| {
        let candidate = [repeats("new", &STEADY), vec![file(name, text)]].concat();
        outcome(&of_files(&repeats("old", &STEADY), &candidate))
    };
    for text in [
        "",
        "Traceback (most recent call last):\nRuntimeError\n",
        &vllm(1.0, json!({}))[..40],
        r#"{"error": "OOM"}"#,
    ] {
        assert_eq!(with_fourth("new/run_4.json", text), Outcome::Undecided, "{text}");
    }
    assert_eq!(with_fourth("new/notes.txt", "Measured after lunch.\n"), Outcome::Passed);
}

#[test]
fn a_program_that_died_does_not_pass_for_having_done_less() {
    let log = String::from_utf8(files("samples/nvprof/train.txt").remove(0).1).unwrap();
    assert_eq!(outcome(&tables(&log, &log)), Outcome::Passed);
    let died = format!("{log}======== Error: Application received signal 11\n");
    assert_eq!(outcome(&tables(&log, &died)), Outcome::Undecided);
}

#[test]
fn errors_are_judged_as_counts() {
    let run = |failed: u32| {
        vllm(
            1.0,
            json!({ "num_prompts": 10_000, "completed": 10_000 - failed, "failed": failed }),
        )
    };
    assert_eq!(outcome(&tables(&run(1), &run(2))), Outcome::Passed);
    assert_eq!(outcome(&tables(&run(1), &run(200))), Outcome::Failed);
    assert_eq!(outcome(&tables(&run(0), &run(9000))), Outcome::Failed);
    let short = |failed: u32| {
        vllm(
            1.0,
            json!({ "num_prompts": 100, "completed": 100 - failed, "failed": failed }),
        )
    };
    assert_eq!(outcome(&tables(&short(0), &short(5))), Outcome::Undecided);
}

#[test]
fn step_time_is_the_headline_of_a_trace_with_steps() {
    let trace = |kernel: u32, step: u32| {
        let events = (0..4).flat_map(|at| [
            json!({ "ph": "X", "cat": "user_annotation", "name": format!("ProfilerStep#{at}"), "pid": 1, "tid": 1, "ts": at * step, "dur": step }),
            json!({ "ph": "X", "cat": "kernel", "name": "gemm", "pid": 0, "tid": 7, "ts": at * step + 9, "dur": kernel, "args": { "device": 0, "stream": 7 } }),
        ]);
        json!({ "schemaVersion": 1, "traceEvents": events.collect_vec() }).to_string()
    };
    assert_eq!(outcome(&tables(&trace(900, 1000), &trace(800, 1700))), Outcome::Failed);
    assert_eq!(outcome(&tables(&trace(900, 1000), &trace(800, 900))), Outcome::Passed);
}

#[test]
fn many_pairs_that_move_one_way_are_evidence_without_repeats() {
    let side = |factor: fn(u32) -> f64| {
        let mut rows = (0..15).map(|at| format!("case{at},{}", f64::from(100 + 9 * at) * factor(at)));
        format!("workload,request_throughput\n{}\n", rows.join("\n"))
    };
    let report = tables(&side(|_| 1.0), &side(|at| 0.97 + f64::from(at % 3) / 400.0));
    let comparison = comparison(&report);
    let summary = &comparison.summaries[0];
    assert_eq!((summary.wins, summary.losses, summary.verdict), (0, 15, Verdict::Worse));
    assert!((summary.change + 0.0275).abs() < 1e-4);
    assert_eq!(outcome(&report), Outcome::Passed);
}

#[test]
fn a_metric_has_a_threshold_of_its_own() {
    let header = "request_throughput,time_to_first_token_p99";
    let with = |thresholds: &[&str]| {
        let mut report = tables(&format!("{header}\n100,200\n"), &format!("{header}\n97,216\n"));
        let mut all = Thresholds::default();
        thresholds.iter().for_each(|text| all.set(text.parse().unwrap()));
        report.must(Setting::Thresholds(all));
        gate(&report)
            .regressions
            .iter()
            .map(|regression| regression.tag)
            .collect_vec()
    };
    assert_eq!(with(&["5%"]), [Tag::parse("time_to_first_token_p99")]);
    assert_eq!(with(&["5%", "time_to_first_token=10%"]), []);
    assert_eq!(
        with(&["10%", "request_throughput_avg=2%"]),
        [Tag::avg("request_throughput")]
    );
}

#[test]
fn every_level_is_a_candidate_and_the_baseline_is_found_by_name() {
    let report = report(&folder(
        "builds",
        &[("async", 1.2), ("baseline", 1.0), ("cached", 0.7), ("tuned", 1.3)],
    ));
    assert_eq!(
        answer(&report, Page::Compare),
        "Against baseline: async and tuned are better; cached is worse."
    );
}

#[test]
fn the_tests_give_textbook_values() {
    // Student's t is 2.776 at 97.5% with 4 degrees of freedom.
    let shift = Shift {
        size: 2.776,
        error: 1.0,
        freedom: 4,
    };
    assert!((shift.p() - 0.05).abs() < 1e-4 && shift.interval(0.05).low.abs() < 1e-3);
    // 8 heads or more in 10 tosses.
    assert!((binomial_tail(8.0, 10.0, 0.5) - 56.0 / 1024.0).abs() < 1e-9);
}

#[test]
fn a_candidate_does_not_pass_by_what_it_did_not_measure() {
    let baseline = "run,returncode,correct,time_us\n1,0,true,100\n2,0,true,100.1\n3,0,true,99.9\n";
    let judged = |candidate: &str, tags: &[&str]| {
        let mut report = tables(baseline, candidate);
        report.must(Edit::SetDirection {
            metric: "time_us".into(),
            direction: Direction::Lower,
        });
        report.must(Setting::Judged(tags.iter().copied().map(Tag::parse).collect()));
        outcome(&report)
    };
    assert_eq!(judged(baseline, &["time_us"]), Outcome::Passed);
    assert_eq!(
        judged(baseline, &["time_us", "request_latency_p95"]),
        Outcome::Undecided
    );
    for last in ["0,true,", "0,true,0", "0,true,-1", "137,true,20", "0,false,20"] {
        assert_eq!(
            judged(&baseline.replace("0,true,99.9", last), &["time_us"]),
            Outcome::Undecided,
            "{last}"
        );
    }
}

#[test]
fn a_link_remembers_what_was_asked_and_how_its_folders_were_dated() {
    let as_link = |files: &[File]| {
        report(&[file(
            "link",
            link::encode(&for_link(&report(files), Privacy::Kept)).unwrap(),
        )])
    };
    let asking = |length: u32| [file("result.json", vllm(1.0, json!({ "random_input_len": length })))];
    assert_eq!(
        outcome(&against(as_link(&asking(128)), report(&asking(128)))),
        Outcome::Passed
    );
    assert_eq!(
        outcome(&against(as_link(&asking(128)), report(&asking(4096)))),
        Outcome::Undecided
    );
    let old = folder(
        "outputs/2026-03-01",
        &[("10-12-50/tp=1/result", 1.0), ("10-19-07/tp=2/result", 2.0)],
    );
    let new = folder(
        "outputs/2026-03-02",
        &[("09-02-11/tp=1/result", 1.0), ("09-13-45/tp=2/result", 2.0)],
    );
    assert_eq!(outcome(&against(as_link(&old), report(&new))), Outcome::Passed);
}

#[test]
fn a_column_named_side_is_kept() {
    let report = tables(
        "side,request_latency_p50\nclient,100\nserver,10\n",
        "side,request_latency_p50\nclient,80\nserver,30\n",
    );
    assert_eq!(
        (pair_names(&report), outcome(&report)),
        (vec!["client".into(), "server".into()], Outcome::Failed)
    );
}

#[test]
fn data_sets_that_only_names_tell_apart_are_not_compared() {
    let report = of_files(&folder("old", &[("sharegpt", 1.0)]), &folder("new", &[("sonnet", 1.2)]));
    assert!(doubts(&report).contains("dataset differs"));
}

#[test]
fn the_many_rows_of_one_file_are_one_repeat() {
    let side = |top: &str, levels: [f64; 3]| {
        let requests = |level: f64| {
            (0..50)
                .map(|at| json!({ "request_latency_avg": level + f64::from(at % 7) / 10.0 }))
                .join("\n")
        };
        levels
            .iter()
            .zip(1..)
            .map(|(level, run)| file(&format!("{top}/run_{run}.jsonl"), requests(*level)))
            .collect_vec()
    };
    let report = of_files(&side("old", [95.0, 100.0, 108.0]), &side("new", [98.0, 107.0, 109.0]));
    assert_eq!(outcome(&report), Outcome::Undecided);
}
