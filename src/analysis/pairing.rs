//! Which runs of two sets answer each other, and whether a pair can be compared.

use itertools::Itertools;

use super::{describe, group};
use crate::{
    join::{Keys, names},
    model::{Map, Role, Run, Sym, Tag},
};

const FILES: [&str; 2] = ["run_folder", "file"];
const LENGTH_TOLERANCE: f64 = 0.1;

pub struct Pairing<'a> {
    /// A name, and each side's repeats.
    pub pairs: Vec<(String, [Vec<&'a Run>; 2])>,
    /// Of the baseline, and of the candidate.
    pub unpaired: [Vec<&'a Run>; 2],
}

/// Pairs on the dimensions that vary within a set, so sets that differ throughout in, say, model still pair by load.
pub fn pair<'a>(sides: [&[&'a Run]; 2], keys: &Keys) -> Pairing<'a> {
    let varying = |roles: &[Role]| {
        (0..2)
            .flat_map(|side| keys.varying(sides[side], roles))
            .unique()
            .collect::<Vec<Sym>>()
    };
    let (configurations, loads) = (
        varying(&[Role::Configuration]),
        (0..2).flat_map(|side| keys.loads(sides[side])).unique().collect_vec(),
    );
    let on = configurations.iter().chain(&loads).copied().unique().collect_vec();
    let mut candidates: Map<_, _> = group(sides[1], &on)
        .into_iter()
        .map(|(values, runs)| (values, Some(runs)))
        .collect();
    let (mut matched, mut alone) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (values, baseline) in group(sides[0], &on) {
        match candidates.get_mut(&values).and_then(Option::take) {
            Some(candidate) => {
                for [baseline, candidate] in by_workload([baseline, candidate]) {
                    match baseline.is_empty() || candidate.is_empty() {
                        true => [baseline, candidate]
                            .into_iter()
                            .zip(&mut alone)
                            .for_each(|(runs, alone)| alone.extend(runs)),
                        false => matched.push([baseline, candidate]),
                    }
                }
            }
            None => alone[0].extend(baseline),
        }
    }
    let firsts = matched.iter().map(|pair| pair[0][0]).collect_vec();
    let name = |(mut parts, run): (Vec<String>, &&Run)| {
        parts.push(describe(&loads, &run.values_of(&loads)));
        parts.into_iter().filter(|part| !part.is_empty()).join(", ")
    };
    alone[1].extend(candidates.into_values().flatten().flatten());
    let naming = [&on[..], &FILES.map(Sym::new)].concat();
    let said = |part: &String| {
        !loads
            .iter()
            .any(|key| part.starts_with(&format!("{} ", key.replace('_', " "))))
    };
    let parts = names::distinguish(&firsts, &naming)
        .into_iter()
        .map(|parts| parts.into_iter().filter(said).collect());
    let names = parts.into_iter().zip(&firsts).map(name).collect_vec();
    Pairing {
        pairs: names.into_iter().zip(matched).collect(),
        unpaired: alone,
    }
}

/// Files such as `chat.json` and `code.json` on both sides are workloads. Names that differ only in digits are repeats.
fn by_workload(sides: [Vec<&Run>; 2]) -> Vec<[Vec<&Run>; 2]> {
    let workload = |run: &Run| {
        let names = FILES
            .iter()
            .filter_map(|key| run.dimension(key))
            .map(|name| name.as_str().split('.').next().unwrap_or_default());
        names
            .flat_map(|name| name.split(|c: char| !c.is_alphabetic()))
            .filter(|word| word.len() > 1)
            .join(" ")
    };
    let mut groups: Map<String, [Vec<&Run>; 2]> = Map::default();
    for (side, runs) in sides
        .iter()
        .enumerate()
        .filter(|_| sides.iter().all(|runs| runs.len() > 1))
    {
        runs.iter()
            .for_each(|run| groups.entry(workload(run)).or_default()[side].push(run));
    }
    let shared = groups
        .values()
        .filter(|group| group.iter().all(|runs| !runs.is_empty()))
        .count();
    if shared > 1 {
        groups.into_values().collect()
    } else {
        vec![sides]
    }
}

/// A difference that makes some metrics of a pair say nothing about the builds.
pub struct Obstacle {
    pub reason: String,
    only_tokens: bool,
}

impl Obstacle {
    pub fn affects(&self, tag: Tag) -> bool {
        let counts_tokens = tag.metric.contains("token_throughput")
            || ["inter_token_latency", "interactivity"].contains(&tag.metric.as_str());
        if self.only_tokens {
            counts_tokens
        } else {
            tag.metric != "request_error_rate"
        }
    }
}

pub fn obstacles(sides: &[Vec<&Run>; 2]) -> Vec<Obstacle> {
    let [a, b] = [sides[0][0], sides[1][0]];
    let differing = |key: &str| {
        a.dimension(key)
            .zip(b.dimension(key))
            .filter(|(a, b)| a != b)
            .map(|(a, b)| format!("{} differs: {a} against {b}", key.replace('_', " ")))
    };
    let mut reasons: Vec<String> = ["scenario", "benchmark", "test", "input_length", "output_length"]
        .into_iter()
        .filter_map(differing)
        .collect();
    for (requested, measured) in [
        ("input_length", "input_sequence_length"),
        ("output_length", "output_sequence_length"),
    ] {
        let mean = |side: &Vec<&Run>| {
            crate::stats::median(side.iter().filter_map(|run| run.value(Tag::avg(measured))).collect())
        };
        let lengths = mean(&sides[0])
            .zip(mean(&sides[1]))
            .filter(|_| a.dimension(requested).and(b.dimension(requested)).is_none());
        let apart = lengths.filter(|(a, b)| (b - a).abs() > a * LENGTH_TOLERANCE);
        reasons.extend(apart.map(|(a, b)| {
            format!(
                "measured {} differs by over 10%: {a:.0} against {b:.0} tokens",
                requested.replace('_', " ")
            )
        }));
    }
    let is_replayed = |run: &Run| run.dimension("tool").is_some_and(|tool| tool == "ncu");
    reasons.extend((is_replayed(a) != is_replayed(b)).then(|| "Nsight Compute times kernels under replay".into()));
    reasons.extend(
        sides
            .iter()
            .flatten()
            .any(|run| run.is_partial())
            .then(|| "a run is incomplete".into()),
    );
    let whole = reasons.into_iter().map(|reason| Obstacle {
        reason,
        only_tokens: false,
    });
    whole
        .chain(differing("token_source").map(|reason| Obstacle {
            reason,
            only_tokens: true,
        }))
        .collect()
}
