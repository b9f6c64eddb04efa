//! An experiment in words: "3 GPU counts × 2 request rates, 3 repeats each. 1 run failed: 4 GPUs, request rate 8."

use itertools::Itertools;

use super::format::{self, count};
use crate::{
    experiment::{Design, Factor, Holes, keys},
    model::{Map, Role, Run, Status},
};

const MOST_NAMED: usize = 3;
const MOST_FACTORS: usize = 6;

/// `runs` are those of the design, with any that it sets aside.
pub fn experiment(design: &Design<'_>, runs: &[&Run]) -> String {
    let mut sentences = Vec::new();
    if !design.points.is_empty() {
        sentences.push(format!("{}{}.", shape(design), repeats(design)));
        sentences.extend(holes(design));
    }
    let mut by_status: Map<Status, Vec<&Run>> = Map::default();
    for run in runs.iter().filter(|run| run.status != Status::Valid) {
        by_status.entry(run.status).or_default().push(run);
    }
    by_status.sort_unstable_by_key(|status, _| (!status.is_broken(), *status));
    sentences.extend(by_status.iter().map(|(status, runs)| not_valid(*status, runs)));
    sentences.join(" ")
}

fn shape(design: &Design<'_>) -> String {
    let mut factors = design
        .factors
        .iter()
        .take(MOST_FACTORS)
        .map(|factor| counted_levels(factor, &design.factors))
        .collect_vec();
    if design.factors.len() > MOST_FACTORS {
        factors.push(count(design.factors.len() - MOST_FACTORS, "more dimension"));
    }
    if factors.is_empty() {
        "One configuration".into()
    } else if design.is_a_grid() {
        factors.join(" × ")
    } else {
        format!(
            "{} of {}",
            count(design.points.len(), "combination"),
            format::listed(&factors)
        )
    }
}

/// `3 GPU counts`, or `2 values of rack`.
fn counted_levels(factor: &Factor, all: &[Factor]) -> String {
    let levels = factor.levels.len();
    // `model_in_name` counts models, unless `model` does.
    let plain = factor
        .key
        .strip_suffix(keys::IN_NAME)
        .filter(|plain| all.iter().all(|other| other.key != *plain));
    let key = plain.unwrap_or(&factor.key);
    match keys::find(key).filter(|known| known.meaning.role() != Role::Provenance) {
        Some(known) => count(levels, known.noun),
        None if keys::is_neutral(&factor.key) => count(levels, factor.key.split('_').next().unwrap_or_default()),
        None => format!(
            "{} of {}",
            count(levels, "value"),
            format::clipped(keys::last_step(&factor.key), 40)
        ),
    }
}

fn repeats(design: &Design<'_>) -> String {
    let tries = design.points.iter().map(|point| point.tries().count());
    let each = if design.factors.is_empty() { "" } else { " each" };
    match tries.minmax().into_option().unwrap_or_default() {
        (_, 1) => format!(", one run{each}"),
        (least, most) if least == most => format!(", {}{each}", count(most, "repeat")),
        (least, most) => format!(", {least} to {}{each}", count(most, "repeat")),
    }
}

fn holes(design: &Design<'_>) -> Option<String> {
    let Holes { named, others } = design.holes()?;
    Some(format!(
        "Not measured: {}.",
        format::first_few(&named, named.len() + others, named.len())
    ))
}

fn not_valid(status: Status, runs: &[&Run]) -> String {
    let is = if runs.len() == 1 { "is" } else { "are" };
    let subject = count(runs.len(), "run");
    let names = format::first_few(runs.iter().map(|run| run.name), runs.len(), MOST_NAMED);
    match status {
        Status::Failed => format!("{subject} failed: {names}."),
        Status::Incomplete | Status::Invalid => format!("{subject} {is} {}: {names}.", status.key()),
        _ => {
            let noun = format!("{} run", status.label().to_lowercase());
            format!("{} {is} set aside.", count(runs.len(), &noun))
        }
    }
}
