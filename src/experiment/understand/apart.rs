//! Runs that agree in every dimension, and still are no repeats.

use itertools::Itertools;

use super::group::{Column, Group, splits};
use crate::{
    experiment::{keys, partition::Partition},
    model::{Map, Sym, Tag, metric, unit},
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
        ("measured_input_length", metric::INPUT_SEQUENCE_LENGTH),
        ("measured_output_length", metric::OUTPUT_SEQUENCE_LENGTH),
    ] {
        add_if_it_splits(group, key, length_classes(group, Tag::avg(metric)));
    }
}

fn add_if_it_splits(group: &mut Group<'_>, key: &str, column: Column) {
    if !column.iter().flatten().all_equal() && splits(&group.labelled_cells(), &column) {
        group.fill(key.into(), &column);
    }
}

/// The processes of one capture ran side by side. They are numbered, since their ids differ in the next capture.
fn processes(group: &Group<'_>) -> Column {
    let mut seen: Map<_, usize> = Map::default();
    let mut column = vec![None; group.runs.len()];
    for (run, number) in group.runs.iter().zip(&mut column) {
        if let Some(source) = run.sources.first().filter(|_| run.profile.is_some()) {
            let earlier = seen
                .entry((source.path, source.digest, keys::ORIGINS.map(|key| run.dimension(key))))
                .or_default();
            *number = Some(ordinal(*earlier));
            *earlier += 1;
        }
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
    let lengths = group
        .runs
        .iter()
        .map(|run| run.value(tag).filter(|length| *length > 0.0))
        .collect_vec();
    let sorted = stats::sorted(lengths.iter().flatten().copied().collect());
    let are_unlike = matches!(sorted[..], [shortest, .., longest] if longest > shortest * LENGTH_STEP);
    if !are_unlike {
        return Vec::new();
    }
    let are_marked = group.markers().iter().all(|marker| !marker.is_empty());
    let step = if are_marked { MARKED_LENGTH_STEP } else { LENGTH_STEP };
    let mut classes = sorted
        .chunk_by(|shorter, longer| *longer <= shorter * step)
        .collect_vec();
    // Cuts at the gaps never part true repeats, so others are made only where those leave unlike runs together.
    if has_wide_cell(&group.labelled_cells(), &lengths, &classes, step) {
        classes = narrow_classes(&sorted, step);
    }
    let name = |class: &&[f64]| Sym::from(unit::round_significant(class[class.len() / 2], 2).to_string());
    let names = classes.iter().map(name).collect_vec();
    let class_of = |length: f64| names[place_among(&classes, length)];
    lengths.into_iter().map(|length| length.map(class_of)).collect()
}

fn place_among(classes: &[&[f64]], length: f64) -> usize {
    classes.partition_point(|class| class[0] <= length) - 1
}

/// Whether some runs of one cell and one class are more than a step apart.
fn has_wide_cell(cells: &Partition, lengths: &[Option<f64>], classes: &[&[f64]], step: f64) -> bool {
    let placed = lengths
        .iter()
        .map(|length| length.map(|length| place_among(classes, length)));
    Partition::by(cells.classes.iter().zip(placed))
        .members()
        .iter()
        .any(|members| {
            let range = members.iter().filter_map(|at| lengths[*at]).minmax().into_option();
            range.is_some_and(|(least, most)| most > least * step)
        })
}

/// Classes that each span a step at most.
fn narrow_classes(mut sorted: &[f64], step: f64) -> Vec<&[f64]> {
    let mut classes = Vec::new();
    while let Some(least) = sorted.first() {
        let (class, rest) = sorted.split_at(sorted.partition_point(|length| *length <= least * step));
        classes.push(class);
        sorted = rest;
    }
    classes
}
