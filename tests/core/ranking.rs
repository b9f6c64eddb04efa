use itertools::Itertools;
use perfdrop::{
    analysis::{
        Limit,
        rank::{Objective, rank},
        sweep::pareto,
    },
    model::Tag,
};

use crate::support::*;

/// Rows of name, throughput and latency; the names that pass, those that fail, and the closest.
fn ranked(rows: &[&str], weights: [f64; 2], limit: &[&str]) -> (String, String, Option<String>) {
    let report = read(format!(
        "name,request_throughput_avg,time_to_first_token_p99\n{}\n",
        rows.join("\n")
    ));
    let objectives = ["request_throughput_avg", "time_to_first_token_p99"]
        .into_iter()
        .zip(weights)
        .filter(|it| it.1 != 0.0);
    let objectives = objectives
        .map(|(tag, weight)| Objective {
            tag: Tag::parse(tag),
            weight,
        })
        .collect_vec();
    let ranking = rank(
        &report.counted(),
        &objectives,
        &limit.iter().map(|text| text.parse().unwrap()).collect_vec(),
    );
    let [passing, failing] = [&ranking.passing, &ranking.failing].map(|runs| runs.iter().map(|run| run.name).join(""));
    (passing, failing, ranking.closest.map(|run| run.name.to_string()))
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
