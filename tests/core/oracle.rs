//! Other tools' own answers, from the corpus that `PERFDROP_CORPUS` names. Run with `cargo test -- --ignored`.

use std::path::PathBuf;

use itertools::Itertools;
use perfdrop::{
    analysis::rank::{Objective, rank},
    export::source_keys,
    model::Tag,
    report::{Edit, link, share},
};
use serde_json::{Value, json};

use crate::{support::*, tab::Tab};

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("PERFDROP_CORPUS").expect("PERFDROP_CORPUS")).join(path)
}

fn expected(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus(path)).unwrap()).unwrap()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

#[test]
#[ignore = "needs the corpus"]
fn the_catalogue_knows_genai_perfs_tags() {
    let types = expected("llm/oracle/record-types.json");
    assert_eq!(
        entries(&types)
            .filter(|(tag, _)| Tag::parse(tag).known().is_some())
            .count(),
        448
    );
}

#[test]
#[ignore = "needs the corpus"]
fn source_keys_equal_the_converters() {
    let lines = expected("results/oracle/metadata.jsonl.json");
    assert_eq!(entries(&lines).count(), 19);
    for (path, line) in entries(&lines) {
        let mut ours = Vec::new();
        source_keys(&report(&files(corpus("results").join(path))), &mut ours).unwrap();
        assert_eq!(
            serde_json::from_slice::<Value>(&ours).unwrap(),
            serde_json::from_str::<Value>(line.as_str().unwrap()).unwrap(),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn goodput_equals_genai_perfs() {
    for name in ["gen-chat", "gen-completions"] {
        let theirs = expected(&format!("llm/oracle/{name}.expected.json"));
        let mut report = report(&files(corpus(&format!("llm/oracle/inputs/{name}.json"))));
        report.must(Edit::Goodput(
            entries(&theirs["goodput"])
                .map(|(metric, bound)| format!("{metric}_avg<={bound}").parse().unwrap())
                .collect(),
        ));
        let ratio = value(&report.runs()[0], "goodput_within_limits_avg").unwrap()
            / theirs["experiments"][0]["records"]["request_goodput_avg"]
                .as_f64()
                .unwrap();
        assert!((ratio - 1.0).abs() < 1e-9, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn rankings_equal_genai_perfs() {
    let theirs = expected("llm/oracle/ranking.expected.json");
    let line = |(name, metrics)| json!({"dimensions": {"name": name}, "metrics": metrics});
    let report = read(entries(&theirs["measurements"]).map(line).join("\n"));
    for scenario in theirs["scenarios"].as_array().unwrap() {
        let usual = json!({"request_throughput_avg": 1});
        let objectives = |weights: &Value| {
            let sum: f64 = entries(weights).map(|(_, weight)| weight.as_f64().unwrap()).sum();
            entries(weights)
                .map(|(tag, weight)| Objective {
                    tag: Tag::parse(tag),
                    weight: Tag::parse(tag).direction().sign() * weight.as_f64().unwrap() / sum,
                })
                .collect_vec()
        };
        let objectives = [
            Some(&scenario["perf_objectives"])
                .filter(|it| !it.is_null())
                .unwrap_or(&usual),
            &scenario["gpu_objectives"],
        ]
        .map(objectives)
        .concat();
        let limit = |(tag, bound): (&String, _)| {
            format!(
                "{tag}{}{bound}",
                if Tag::parse(tag).direction().sign() < 0.0 {
                    '<'
                } else {
                    '>'
                }
            )
            .parse()
            .unwrap()
        };
        let design = report.design();
        let ranking = rank(
            &design,
            &objectives,
            &entries(&scenario["constraints"]).map(limit).collect_vec(),
        );
        let names = [ranking.passing, ranking.failing].map(|entrants| {
            json!(
                entrants
                    .iter()
                    .map(|entrant| entrant.run.dimension("name"))
                    .collect_vec()
            )
        });
        let mut theirs = [scenario["passing"].clone(), scenario["failing"].clone()];
        // GenAI-Perf lets a run pass a limit on a metric that it lacks. The order is the same.
        theirs.rotate_left(usize::from(scenario["name"] == "constraint on an absent metric"));
        assert_eq!(names, theirs, "{}", scenario["name"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn links_fit_a_chat_message() {
    let cases: [(&[&str], usize); 3] = [
        (&["gpu/nvprof-summary/pytorch-wavelets-reference.prof"], 1200),
        (&["results/vllm-serve/sweep-gemma4-a100"], 2000),
        (&["llm/aiperf/sweep-agg", "llm/aiperf/sweep-disagg"], 6000),
    ];
    for (paths, most) in cases {
        let report = report(&paths.iter().flat_map(|path| files(corpus(path))).collect_vec());
        let length = link::encode(&for_link(&report, share::Privacy::Kept)).unwrap().len();
        println!("{paths:?}: {length} characters");
        assert!(length <= most);
    }
}

/// Each as its author would plot it: the clicks that it takes, the title, the panels and the legend.
#[test]
#[ignore = "needs the corpus"]
fn the_chart_of_an_experiment_is_at_most_three_clicks_away() {
    let chart_of = |folder: &str, choices: &[(&str, &str)]| {
        let mut tab = Tab::with_files(&files(corpus("experiments").join(folder)));
        // One click opens a select, and one chooses.
        assert!(2 * choices.len() <= 3);
        for (label, option) in choices {
            tab.choose(label, option);
        }
        let chart = tab.chart();
        let panels = chart.panels.iter().map(|panel| &panel.title).join("; ");
        format!(
            "{} | {panels} | {}",
            chart.title,
            chart.legend.iter().map(|key| key.name).join("; ")
        )
    };
    assert_eq!(
        chart_of("vllm-gpus-by-rate-repeats", &[]),
        "Output throughput by request rate |  | 1 GPU; 2 GPUs; 4 GPUs"
    );
    assert_eq!(
        chart_of(
            "vllm-accelerator-by-workload-by-rate",
            &[("Plot", "Time to first token p99")]
        ),
        "Time to first token p99 by request rate | long; medium; short | gpu; tpu"
    );
    assert_eq!(
        chart_of("sglang-speculative-variants", &[]),
        "Output throughput by concurrency |  | baseline; eagle3; eagle3v2; eagle3v3; mtp; mtpv2"
    );
    assert_eq!(
        chart_of("vllm-throughput-attention-by-model-by-tp", &[("Panels", "tp")]),
        "Request throughput by model | tp 1; tp 2 | aiter; rocm; triton"
    );
}
