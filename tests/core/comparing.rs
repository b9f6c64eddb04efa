use itertools::Itertools;
use perfdrop::{
    analysis::{
        compare::{Comparison, Verdict},
        gate::judge,
        kernel_diff,
    },
    report::Report,
    stats::significance::{holm, welch},
};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

use crate::support::*;

fn with<T>(baseline: Report, candidate: &Report, look: impl FnOnce(&Comparison<'_>) -> T) -> T {
    let report = Report::comparing(baseline, candidate);
    look(&report.compare([&report.sides()[0], &report.sides()[1]]))
}

/// Regressions over 5%, and the reasons for not judging.
fn gate(baseline: &str, candidate: &str) -> (usize, String) {
    with(read(baseline), &read(candidate), |comparison| {
        let gate = judge(comparison, 0.05);
        (gate.regressions.len(), gate.unjudged.join(" "))
    })
}

#[test]
fn sets_pair_on_what_varies_within_them() {
    let set = |model: &str, loads: &[u32]| {
        read(format!(
            "model,concurrency,request_throughput\n{}\n",
            loads.iter().map(|load| format!("{model},{load},5")).join("\n")
        ))
    };
    with(set("a", &[24, 48, 96]), &set("b", &[96, 48, 192]), |comparison| {
        assert_eq!(
            comparison.pairs.iter().map(|pair| &pair.name).collect_vec(),
            ["concurrency 48", "concurrency 96"]
        );
        assert_eq!(
            comparison
                .unpaired
                .each_ref()
                .map(|runs| runs[0].dimension("concurrency").unwrap().as_str()),
            ["24", "192"]
        );
    });
}

#[test]
fn the_gate_never_passes_because_something_is_missing() {
    let baseline = "concurrency,output_length,token_source,output_token_throughput,request_throughput\n1,128,usage,100,1\n2,128,usage,200,2\n";
    assert_eq!(gate(baseline, baseline), (0, String::new()));
    assert_eq!(gate(baseline, &baseline.replace("200,2", "191,2")), (0, String::new()));
    assert_eq!(gate(baseline, &baseline.replace("200,2", "189,2")).0, 1);
    for (from, to, reason) in [
        ("2,128,usage,200,2\n", "", "no valid partner"),
        ("200,2", ",2", "is missing"),
        ("128", "256", "output length differs"),
        ("usage", "events", "token source differs"),
    ] {
        let (regressions, unjudged) = gate(baseline, &baseline.replace(from, to));
        assert!(regressions == 0 && unjudged.contains(reason), "{unjudged}");
    }
    assert!(
        gate("{\"score\": 1}", "{\"score\": 2}")
            .1
            .contains("no metric to judge by")
    );
}

#[test]
fn repeats_hide_no_failure_and_no_large_slowdown() {
    let repeats = |rows: &[&str]| {
        format!(
            "tool,status,request_latency_p50,request_latency_p99,request_count,error_request_count\nvllm,{}\n",
            rows.join("\nvllm,")
        )
    };
    let baseline = repeats(&["ok,100,200,10,0", "ok,105,210,10,0", "ok,96,192,10,0"]);
    assert!(
        gate(&baseline, &repeats(&["ok,100,200,10,0", "OOM,,,0,10"]))
            .1
            .contains("did not run validly")
    );
    assert_eq!(gate(&baseline, &baseline.replace("192,10,0", "192,1,9")).0, 1);
    assert_eq!(
        gate(
            &baseline,
            &repeats(&["ok,180,360,10,0", "ok,200,400,10,0", "ok,260,520,10,0"])
        )
        .0,
        2
    );
    let sizes = |factor: u32| {
        format!(
            "size,request_latency_avg\n{}\n",
            [1, 4, 16, 64]
                .map(|size| format!("{size},{}", size * factor))
                .join("\n")
        )
    };
    assert!(gate(&sizes(1), &sizes(3)).1.contains("--dimension"));
}

#[test]
fn files_named_for_workloads_pair_and_numbered_ones_repeat() {
    let set = |names: &[&str]| {
        report(
            &names
                .iter()
                .map(|name| file(&format!("set/{name}.json"), "{\"request_throughput\": 5}"))
                .collect_vec(),
        )
    };
    let shape = |comparison: &Comparison<'_>| {
        (
            comparison.pairs.iter().map(|pair| pair.name.clone()).collect_vec(),
            comparison.unpaired[0].len(),
        )
    };
    assert_eq!(
        with(set(&["chat", "code", "rag"]), &set(&["chat", "code"]), shape),
        (vec!["chat.json".into(), "code.json".into()], 1)
    );
    assert_eq!(
        with(set(&["out1", "out2", "out3"]), &set(&["out1", "out2"]), shape),
        (vec![String::new()], 0)
    );
}

#[test]
fn welch_and_holm_give_textbook_values() {
    // Means 3 and 6, variances 2.5 and 10: t = 1.897 with 5.88 degrees of freedom.
    let test = welch(&[1.0, 2.0, 3.0, 4.0, 5.0], &[2.0, 4.0, 6.0, 8.0, 10.0]);
    assert!(
        (test.p - 0.1075).abs() < 1e-3 && (test.interval.1 - 6.888).abs() < 1e-2,
        "{test:?}"
    );
    assert_eq!(holm(&[0.25, 0.125, 0.0625]), [0.25, 0.25, 0.1875]);
}

#[test]
fn noise_seldom_alarms_and_a_slowdown_is_found() {
    const TRIALS: usize = 400;
    let tags = "output_token_throughput_avg,request_throughput_avg,time_to_first_token_p50,time_to_first_token_p99,inter_token_latency_p50,inter_token_latency_p99,request_latency_p50,request_latency_p99,request_latency_p90";
    let mut runner = TestRunner::new(seeded(1));
    let mut normal = || {
        (0..12)
            .map(|_| (0.0..1.0_f64).new_tree(&mut runner).unwrap().current())
            .sum::<f64>()
            - 6.0
    };
    let mut build = |slowdown: f64| {
        let mut row = || {
            (0..9)
                .map(|at| 100.0 * (1.0 + 0.02 * normal()) * if at == 3 { slowdown } else { 1.0 })
                .join(",")
        };
        read(format!(
            "tool,{tags}\n{}\n",
            (0..5).map(|_| format!("vllm,{}", row())).join("\n")
        ))
    };
    let mut count = |slowdown: f64, found: fn(&Comparison<'_>) -> bool| {
        (0..TRIALS)
            .filter(|_| with(build(1.0), &build(slowdown), found))
            .count()
    };
    let alarms = count(1.0, |comparison| {
        comparison.pairs[0]
            .changes
            .iter()
            .any(|change| change.verdict < Verdict::Same)
    });
    let found = count(1.1, |comparison| {
        comparison.pairs[0].changes[3].verdict == Verdict::Worse
    });
    println!("{alarms} false alarms and {found} slowdowns found, of {TRIALS} each");
    assert!(alarms * 100 <= TRIALS * 5 && found * 100 >= TRIALS * 90);
}

#[test]
fn kernels_match_across_profilers_and_add_up() {
    let rows = with(
        report(&fixtures("nvprof/summary.txt")),
        &report(&fixtures("nsys/stats.txt")),
        |comparison| kernel_diff::diff(&comparison.pairs[0].sides),
    );
    let causes = rows
        .iter()
        .map(|row| (row.name.split(['<', '(']).next().unwrap(), row.cause(), row.change()))
        .sorted_by_key(|row| row.0)
        .collect_vec();
    assert_eq!(
        causes,
        [
            ("[CUDA memcpy HtoD]", "called more often", 3.0),
            ("[CUDA memset]", "removed", -1.0),
            ("added", "new", 1.0),
            ("void scale", "slower per call", 1.0)
        ]
    );
}

#[test]
fn cut_names_find_their_own_instance() {
    let profile = |names: [&str; 2]| {
        read(format!(
            "Time (%),Total Time (ns),Instances,Name\n75.0,3000,1,\"{}\"\n25.0,1000,1,\"{}\"\n",
            names[0], names[1]
        ))
    };
    let (cut, whole) = (
        profile(["void k<(int)1, Add<fl…", "void k<(int)2, Mul<(bo…"]),
        profile(["void k<1, Add<float>>(int)", "void k<2, Mul<true>>(int)"]),
    );
    let rows = with(cut, &whole, |comparison| kernel_diff::diff(&comparison.pairs[0].sides));
    assert_eq!(rows.iter().map(|row| row.cause()).collect_vec(), ["same", "same"]);
}
