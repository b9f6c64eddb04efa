//! Runs that agree in every dimension, and still are no repeats.

use itertools::Itertools;

use super::group::{Column, Group, splits};
use crate::{
    experiment::keys::{self, Meaning},
    model::{Map, Set, Sym, Tag},
    stats,
};

/// How many times longer one run's requests may be than its repeat's.
const LENGTH_STEP: f64 = 1.25;
/// Repeats with other seeds draw other prompts, so a marker allows more.
const MARKED_LENGTH_STEP: f64 = 2.0;

pub fn keep_apart(group: &mut Group<'_>) {
    add_if_it_splits(group, "process", processes(group));
    add_if_it_splits(group, "copy", copies(group));
    for (key, metric) in [
        ("measured_input_length", "input_sequence_length"),
        ("measured_output_length", "output_sequence_length"),
    ] {
        add_if_it_splits(group, key, length_classes(group, Tag::avg(metric)));
    }
}

fn add_if_it_splits(group: &mut Group<'_>, key: &str, column: Column) {
    let is_told_by = |key: Sym| keys::meaning(&key) <= Meaning::Label;
    if !column.iter().flatten().all_equal() && splits(&group.cells_by(is_told_by), &column) {
        group.fill(key.into(), &column);
    }
}

/// The processes of one capture ran side by side. They are numbered, since their ids differ in the next capture.
fn processes(group: &Group<'_>) -> Column {
    let pid = Sym::new("pid");
    let mut by_file: Map<_, Set<Sym>> = Map::default();
    let mut column = Vec::with_capacity(group.runs.len());
    for run in &group.runs {
        let captured = run.get(pid).zip(run.sources.first()).filter(|_| run.profile.is_some());
        column.push(captured.map(|(pid, source)| {
            let pids = by_file.entry((source.path, source.digest)).or_default();
            ordinal(pids.insert_full(pid).0)
        }));
    }
    column
}

/// Two files of one path come from two drops, and so most likely from two builds.
fn copies(group: &Group<'_>) -> Column {
    let origins = keys::ORIGINS.map(Sym::new);
    let mut digests: Map<_, Vec<u64>> = Map::default();
    let first = ordinal(0);
    let mut column = Vec::with_capacity(group.runs.len());
    for run in &group.runs {
        column.push(run.sources.first().map(|source| {
            let seen = digests
                .entry((source.path, origins.map(|key| run.get(key))))
                .or_default();
            if !seen.contains(&source.digest) {
                seen.push(source.digest);
            }
            seen.iter()
                .position(|digest| *digest == source.digest)
                .filter(|at| *at > 0)
                .map_or(first, ordinal)
        }));
    }
    column
}

fn ordinal(position: usize) -> Sym {
    (position + 1).to_string().into()
}

/// Where nothing records the data set, the lengths of its requests still show it.
fn length_classes(group: &Group<'_>, tag: Tag) -> Column {
    let length = |at: usize| group.runs[at].value(tag).filter(|length| *length > 0.0);
    let lengths = stats::sorted((0..group.runs.len()).filter_map(length).collect());
    if lengths.is_empty() {
        return Vec::new();
    }
    let are_marked = group.markers().iter().all(|marker| !marker.is_empty());
    let step = if are_marked { MARKED_LENGTH_STEP } else { LENGTH_STEP };
    let classes = lengths
        .chunk_by(|shorter, longer| *longer <= shorter * step)
        .collect_vec();
    let name = |class: &&[f64]| Sym::from(stats::round_significant(class[class.len() / 2], 2).to_string());
    let names = classes.iter().map(name).collect_vec();
    let class_of = |length: f64| names[classes.partition_point(|class| class[0] <= length) - 1];
    (0..group.runs.len()).map(|at| length(at).map(class_of)).collect()
}
