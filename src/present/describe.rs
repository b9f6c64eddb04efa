//! An experiment in words: "3 GPU counts × 2 request rates, 3 repeats each. 1 run failed: 4 GPUs, request rate 8."

use itertools::Itertools;

use super::format::{self, count};
use crate::{
    experiment::{DEFAULT_LEVEL, Design, Experiment, Factor, Holes, keys},
    model::{Role, Run, Status},
    query::shape::{Part, Play, Shape},
    report::Document,
};

const MOST_NAMED: usize = 3;
const MOST_FACTORS: usize = 6;

pub fn experiment(shape: &Shape<'_>) -> String {
    let mut sentences = Vec::new();
    if !shape.design.points.is_empty() {
        sentences.push(format!("{}{}.", factors(&shape.design), repeats(shape)));
        sentences.extend(shape.holes.as_ref().map(holes));
    }
    sentences.extend(shape.not_valid.iter().map(|(status, runs)| not_valid(*status, runs)));
    sentences.join(" ")
}

fn factors(design: &Design<'_>) -> String {
    let named = design.factors.iter().take(MOST_FACTORS);
    let mut factors = named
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

fn repeats(shape: &Shape<'_>) -> String {
    let each = if shape.design.factors.is_empty() { "" } else { " each" };
    match shape.most_tries {
        1 => format!(", one run{each}"),
        most if most == shape.fewest_tries => format!(", {}{each}", count(most, "repeat")),
        most => format!(", {} to {}{each}", shape.fewest_tries, count(most, "repeat")),
    }
}

fn holes(Holes { named, others }: &Holes) -> String {
    format!(
        "Not measured: {}.",
        format::first_few(named, named.len() + others, named.len())
    )
}

fn not_valid(status: Status, runs: &[&Run]) -> String {
    let is = if runs.len() == 1 { "is" } else { "are" };
    let subject = count(runs.len(), "run");
    let names = names(runs, MOST_NAMED);
    match status {
        Status::Failed => format!("{subject} failed: {names}."),
        Status::Incomplete | Status::Invalid => format!("{subject} {is} {}: {names}.", status.key()),
        _ => {
            let noun = format!("{} run", status.label().to_lowercase());
            format!("{} {is} set aside.", count(runs.len(), &noun))
        }
    }
}

/// The first few runs by name, and how many more there are.
pub fn names(runs: &[&Run], most: usize) -> String {
    format::first_few(runs.iter().map(|run| run.name), runs.len(), most)
}

pub fn play(play: Play, role: Role) -> String {
    match (play, role) {
        (Play::Follows(Some(leader)), _) => format!("follows {leader}"),
        (Play::Follows(None), _) => "follows the others".into(),
        (_, Role::Configuration) => "tells configurations apart".into(),
        (_, Role::Load) => "orders the points of a line".into(),
        (_, Role::Provenance) => "groups nothing".into(),
    }
}

/// As many levels as there is room for, in characters.
pub fn levels(part: &Part, experiment: &Experiment, room: usize) -> String {
    let mut shown: Vec<String> = Vec::new();
    let mut used = 0;
    for level in &part.levels {
        let text = level.map_or(DEFAULT_LEVEL.into(), |level| {
            format::clipped(&experiment.short_level(part.key, &level), room)
        });
        used += text.chars().count() + ", ".len();
        if used > room + ", ".len() {
            break;
        }
        shown.push(text);
    }
    if shown.len() < part.level_count {
        shown.push(format!("+{}", format::whole(part.level_count - shown.len())));
    }
    shown.join(", ")
}

/// By its title, or else by the first file or folder that was dropped.
pub fn work(document: &Document) -> String {
    let name = match document.runs() {
        _ if !document.title().is_empty() => document.title(),
        [] => "",
        [first, ..] if first.path().is_empty() => &first.name,
        [first, ..] => first.path().split('/').next().unwrap_or_default(),
    };
    format!("{name} ({})", count(document.runs().len(), "run"))
}
