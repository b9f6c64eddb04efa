use itertools::Itertools;
use perfdrop::{
    analysis::{
        Limit, LimitError,
        rank::{Objective, rank},
        sweep::pareto,
    },
    draw::markdown,
    export::data,
    model::Tag,
    present::{Screen, render},
    report::{Document, Page, Setting},
};
use serde_json::json;

use crate::support::*;

/// Rows of name, throughput and latency; the names that pass, those that fail, and the closest.
fn ranked(rows: &[&str], weights: [f64; 2], limits: &[&str]) -> (String, String, Option<String>) {
    let report = read(format!(
        "name,request_throughput_avg,time_to_first_token_p99\n{}\n",
        rows.join("\n")
    ));
    let tags = ["request_throughput_avg", "time_to_first_token_p99"].map(Tag::parse);
    let objectives = tags
        .into_iter()
        .zip(weights)
        .map(|(tag, weight)| Objective { tag, weight });
    let objectives = objectives.filter(|objective| objective.weight != 0.0).collect_vec();
    let limits = limits.iter().map(|text| text.parse().unwrap()).collect_vec();
    let design = report.design();
    let ranking = rank(&design, &objectives, &limits);
    let [passing, failing] =
        [&ranking.passing, &ranking.failing].map(|entrants| entrants.iter().map(|entrant| entrant.run.name).join(""));
    (
        passing,
        failing,
        ranking.closest(&limits).map(|entrant| entrant.run.name.to_string()),
    )
}

fn best_by_least(mut report: Document, tag: &str) -> String {
    report.must(Setting::Objectives(vec![Objective {
        tag: Tag::parse(tag),
        weight: -1.0,
    }]));
    answer(&report, Page::Sweep)
}

#[test]
fn the_median_of_the_repeats_is_ranked_and_not_the_luckiest() {
    let speeds = [
        ("lucky_run1", 1.0),
        ("lucky_run2", 1.5),
        ("lucky_run3", 0.99),
        ("steady_run1", 1.24),
        ("steady_run2", 1.25),
        ("steady_run3", 1.26),
    ];
    assert_eq!(
        answer(&report(&folder("sweep", &speeds)), Page::Sweep),
        "Best: steady, with output throughput 800 tokens/s (median of 3)."
    );
}

#[test]
fn what_mostly_failed_does_not_win_and_a_rare_error_costs_nothing() {
    let with_failures = |failed: u32| {
        let fast = vllm(
            1.5,
            json!({ "model_id": "fast", "completed": 1000 - failed, "failed": failed }),
        );
        best_by_least(
            read(format!("{fast}\n{}", vllm(1.0, json!({ "model_id": "slow" })))),
            "time_to_first_token_p99",
        )
    };
    assert!(with_failures(900).starts_with("Best: slow"));
    assert!(with_failures(1).starts_with("Best: fast"));
    let crashes = read("model,run,status,latency_ms\nfast,1,ok,5\nfast,2,CUDA OOM,1\nfast,3,timeout,1\nslow,1,ok,9\n");
    assert!(best_by_least(read("kernel,time_us\nbroken,-1\nempty,0\nreal,7\n"), "time_us").starts_with("Best: real"));
    assert!(best_by_least(crashes, "latency_ms").starts_with("Best: slow"));
}

#[test]
fn a_cut_off_trace_neither_wins_nor_is_exported_as_valid() {
    let trace = files("samples/pytorch/trace.json").remove(0).1;
    let both = report(&[
        file("traces/cut.json", &trace[..trace.len() / 2]),
        file("traces/whole.json", &trace),
    ]);
    let mut exported = Vec::new();
    data::jsonl(&both, data::Rows::Runs, &mut exported).unwrap();
    assert!(
        String::from_utf8(exported)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .contains(r#""status":"incomplete""#)
    );
    assert!(best_by_least(both, "gpu_time_sum").starts_with("Best: whole"));
}

#[test]
fn where_gpu_counts_differ_the_winner_per_gpu_is_given_too() {
    assert_eq!(
        answer(
            &report(&folder("sweep", &[("tp1", 1.0), ("tp2", 2.5), ("tp4", 3.0)])),
            Page::Sweep
        ),
        "Best: tp 4, with output throughput 1,920 tokens/s. GPU counts differ: per GPU the best is tp 2, with 800 tokens/s."
    );
    let replicated = answer(
        &report(&folder("sweep", &[("tp2", 1.0), ("tp2_dp2", 1.8)])),
        Page::Sweep,
    );
    assert!(
        replicated.ends_with("per GPU the best is default, with 320 tokens/s."),
        "{replicated}"
    );
}

#[test]
fn a_limit_keeps_its_relation_and_is_never_converted_on_trust() {
    let admits = |limit: &str, value: f64| limit.parse::<Limit>().unwrap().admits(value);
    assert!(admits("request_latency_p99<=1.001s", 1001.0) && !admits("request_latency_p99<1.001s", 1001.0));
    assert!(admits("interactivity_avg≥20", 20.0) && !admits("interactivity_avg>20", 20.0));
    let typed: Limit = "latency<500ms".parse().unwrap();
    assert_eq!(
        typed.for_unit("".into()),
        Err(LimitError::Unitless(Tag::parse("latency")))
    );
    assert_eq!(typed.for_unit("ms".into()).unwrap().bound, 500.0);
}

#[test]
fn a_case_that_is_circular_pairwise_has_one_order() {
    for rows in ["A,600,800", "B,200,50", "C,400,300"].into_iter().permutations(3) {
        assert_eq!(ranked(&rows, [2.0, -1.0], &[]).0, "BCA");
    }
}

#[test]
fn zero_is_the_best_cost_and_the_worst_gain() {
    assert_eq!(ranked(&["A,0,5", "B,1,0", "C,2,9"], [1.0, 0.0], &[]).0, "CBA");
    assert_eq!(ranked(&["A,0,5", "B,1,0", "C,2,9"], [0.0, -1.0], &[]).0, "BAC");
}

#[test]
fn limits_are_strict_have_units_and_need_a_value() {
    let rows = ["A,9,500", "B,5,499", "C,20,", "D,30,900"];
    assert_eq!(
        ranked(&rows, [1.0, 0.0], &["time_to_first_token_p99<0.5s"]),
        ("B".into(), "DCA".into(), Some("A".into()))
    );
    assert_eq!("latency_s<500ms".parse::<Limit>().unwrap().bound, 0.5);
    assert!(
        "time_to_first_token_p99<5W"
            .parse::<Limit>()
            .unwrap_err()
            .to_string()
            .contains("measured in ms")
    );
}

#[test]
fn the_front_holds_what_nothing_beats_on_both_axes() {
    assert_eq!(
        pareto(
            vec![(3.0, 9.0), (1.0, 2.0), (2.0, 1.0), (4.0, 9.0), (1.0, 1.0)],
            (-1.0, 1.0)
        ),
        [(1.0, 2.0), (3.0, 9.0)]
    );
}

#[test]
fn own_metrics_are_ranked_the_way_that_their_names_point() {
    let best = |columns: &str| {
        answer(
            &read(format!("build,requests,{columns}\nlow,8,1.5\nhigh,8,2.5\n")),
            Page::Sweep,
        )
    };
    for rate in ["tok_s", "tokens_per_second", "throughput"] {
        assert!(best(rate).starts_with("Best: high"), "{rate}");
    }
    for cost in ["latency_s", "ms_per_token", "elapsed"] {
        assert!(best(cost).starts_with("Best: low"), "{cost}");
    }
    assert_eq!(best("score"), "Choose a metric to maximise or minimise.");
}

#[test]
fn workloads_do_not_compete_though_only_their_lengths_show_them() {
    let result = |(name, speed, tokens): (&str, f64, u32)| {
        file(
            &format!("r/{name}.json"),
            vllm(speed, json!({ "total_input_tokens": tokens })),
        )
    };
    let runs = [
        ("a_short", 3.0, 9_000),
        ("b_short", 4.0, 9_000),
        ("a_long", 1.5, 900_000),
        ("b_long", 1.0, 900_000),
    ];
    let mut report = report(&runs.map(result));
    report.must(go(Page::Sweep));
    let shown = markdown::document(&render(&report, Screen::TERMINAL));
    assert!(shown.contains("The best of each: b, short; a, long."), "{shown}");
}
