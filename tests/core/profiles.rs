use itertools::Itertools;
use perfdrop::model::Group;
use proptest::prelude::*;

use crate::support::*;

fn summary() -> String {
    String::from_utf8(fixtures("nvprof/summary.txt").remove(0).1).unwrap()
}

#[test]
fn launchers_and_ci_may_prefix_each_line() {
    let prefixes = [
        "[1,0]<stderr>:",
        " 3: ",
        "[rank0]:",
        "[0] ",
        "2026-01-05T10:00:00.1234567Z ",
        "[2026-01-05 10:00:00] ",
        "train-1  | ",
        "\x1b[0;32m",
        "> ",
        "50%\r",
        "    ",
    ];
    for prefix in prefixes {
        let captured = summary().lines().map(|line| format!("{prefix}{line}\n")).join("");
        assert_eq!(content(&read(captured)), content(&read(summary())), "{prefix:?}");
    }
}

#[test]
fn interleaved_ranks_stay_apart() {
    let captured = summary().lines().map(|line| format!("0: {line}\n1: {line}\n")).join("");
    assert_eq!(
        read(captured)
            .runs()
            .iter()
            .map(|run| value(run, "gpu_time_sum"))
            .collect_vec(),
        [Some(10.0); 2]
    );
}

#[test]
fn a_table_may_be_pasted_without_messages_header_or_padding() {
    for skipped in [4, 5] {
        let pasted = summary()
            .lines()
            .skip(skipped)
            .take(10 - skipped)
            .map(|line| line.split_whitespace().join(" "))
            .join("\n");
        let report = read(pasted);
        assert_eq!(
            ["gpu_time_sum", "api_time_sum"].map(|tag| value(&report.runs()[0], tag)),
            [Some(10.0), Some(2000.0)]
        );
    }
}

#[test]
fn a_csv_that_a_spreadsheet_saved_again_reads_the_same_or_is_refused() {
    let saved = "==1== Profiling result:;;\nname;type;time(%);time;calls;avg;min;max;remarks\n;;%;ms;;us;us;ms;\n[CUDA\u{a0}memcpy HtoD];GPU activities;100;2,5;2.0;1250;1000;1,5;ok\n";
    let report = read(saved);
    assert_eq!(
        ["gpu_time_sum", "kernel_time_sum"].map(|tag| value(&report.runs()[0], tag)),
        [Some(2.5), None]
    );
    assert!(failure("k.csv", "kernel name,process id,metric value\nk,1,5\n").contains("columns were changed"));
}

#[test]
fn a_table_that_lacks_rows_is_partial() {
    let status = |text: String| read(text).runs()[0].status.key();
    assert_eq!(status(summary().lines().take(7).join("\n")), "incomplete");
    assert_eq!(status(summary()), "valid");
}

#[test]
fn the_summary_rows_leave_out_copies_but_not_memsets() {
    let rows = read(summary()).runs()[0].profile.as_ref().unwrap().summary_rows();
    let rows = rows
        .iter()
        .map(|row| (row.name.as_str(), row.calls, row.total.unwrap()))
        .collect_vec();
    assert_eq!(
        rows,
        [
            ("Total", 9, 10_000_000),
            ("Total (no mem)", 7, 7_000_000),
            ("Total", 3, 2_000_000_000)
        ]
    );
}

#[test]
fn a_trace_beside_its_summary_counts_once() {
    let kernels =
        "Time (%),Total Time (ns),Instances,Min (ns),Max (ns),Name\n100.0,4000,2,1000,3000,\"step(float *, int)\"\n";
    let report = report(&[
        file("f/export.sqlite", &fixtures("nsys/export.sqlite")[0].1),
        file("f/export_cuda_gpu_kern_sum.csv", kernels),
    ]);
    assert_eq!(
        report
            .runs()
            .iter()
            .map(|run| value(run, "kernel_time_sum"))
            .collect_vec(),
        [Some(0.004)]
    );
}

#[test]
fn more_events_than_one_chunk_are_all_attributed() {
    let launch = |at: u64| {
        let event = |cat: &str, offset: u64, duration: u64| {
            format!(
                r#"{{"ph":"X","cat":"{cat}","name":"n","pid":1,"tid":1,"ts":{},"dur":{duration},"args":{{"correlation":{at}}}}}"#,
                at * 10 + offset
            )
        };
        [
            event("cpu_op", 0, 3),
            event("cuda_runtime", 1, 1),
            event("kernel", 4, 5),
        ]
        .join(",")
    };
    let report = read(format!("[{}]", (0..40_000).rev().map(launch).join(",")));
    let profile = report.runs()[0].profile.as_ref().unwrap();
    assert_eq!(profile.gpus[0].busy, 200_000_000);
    assert_eq!(
        profile.group(Group::Operator).next().unwrap().attributed.unwrap().total,
        200_000_000
    );
    assert_eq!(profile.group(Group::Gpu).next().unwrap().delay, Some(3000));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn busy_and_exposed_time_equal_a_count_of_nanoseconds(work in prop::collection::vec((0_u64..3000, 0_u64..400, any::<bool>()), 1..40)) {
        let event = |&(start, duration, talks): &(u64, u64, bool)| {
            let name = if talks { "ncclKernel" } else { "gemm" };
            format!(r#"{{"ph":"X","cat":"kernel","name":"{name}","pid":0,"ts":170000000000000{}.{:03},"dur":0.{duration:03}}}"#, start / 1000, start % 1000)
        };
        let report = read(format!("[{}]", work.iter().map(event).join(",")));
        let runs = |at: u64, talks: bool| work.iter().any(|it| it.2 == talks && (it.0..it.0 + it.1).contains(&at));
        let used = &report.runs()[0].profile.as_ref().unwrap().gpus[0];
        prop_assert_eq!(used.busy, (0..3400).filter(|at| runs(*at, true) || runs(*at, false)).count() as u64);
        prop_assert_eq!(used.exposed_communication, (0..3400).filter(|at| runs(*at, true) && !runs(*at, false)).count() as u64);
    }
}

#[test]
fn ranges_without_kernels_are_not_taken_for_wrapped_rows() {
    let range = |name: &str| {
        format!(
            "==7==       Range \"{name}\"\n  Type  Time(%)  Time  Calls  Avg  Min  Max  Name\n Range:  100.00%  1.0000ms  1  1.0000ms  1.0000ms  1.0000ms  {name}\nNo kernels were profiled in this range.\n\n"
        )
    };
    let log = format!("{}\n==7== NVTX result:\n{}{}", summary(), range("load"), range("save"));
    assert_eq!(read(log).runs()[0].status.key(), "valid");
}

#[test]
fn rocprofs_json_is_declined_by_name() {
    let json = r#"{"rocprofiler-sdk-tool": [{"metadata": {"init_time": 1.5, "fini_time": 2.5}}]}"#;
    assert!(failure("results.json", json).contains("--output-format csv"));
}
