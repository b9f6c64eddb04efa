//! Joins what a tool printed to the file that it saved of the same run.
//!
//! The two may lie anywhere, and need share no setting. They are known by their figures, which agree to the last
//! printed digit.

use std::mem;

use super::merge::merge;
use crate::model::{Direction, Grade, Key, Map, Metric, Record, Run, Sym, Tag, key, metric};

/// The means by which a saved run is looked up.
const WITNESSES: &[Metric] = &[
    metric::OUTPUT_TOKEN_THROUGHPUT,
    metric::TOTAL_TOKEN_THROUGHPUT,
    metric::INPUT_TOKEN_THROUGHPUT,
    metric::REQUEST_LATENCY,
    metric::REQUEST_THROUGHPUT,
    metric::BATCH_LATENCY,
    metric::WALL_TIME,
];
/// Runs that differ in one of these are two, whatever their figures.
const TELLING: &[Key] = &[key::BENCHMARK, key::TEST, key::CONCURRENCY];
/// One figure can agree by chance.
const LEAST_AGREEING: usize = 2;
const MOST_TRIED: usize = 64;

struct Saved {
    value: f64,
    run: usize,
}

/// For each tool and witness, the saved runs in the order of their values.
type Index = Map<(Sym, Tag), Vec<Saved>>;

pub fn join(runs: &mut Vec<Run>) {
    if !runs.iter().any(is_only_printed) {
        return;
    }
    let index = index(runs);
    let mut is_joined = vec![false; runs.len()];
    for at in 0..runs.len() {
        if let Some(partner) = Some(&runs[at])
            .filter(|run| is_only_printed(run))
            .and_then(|run| find(run, runs, &index))
        {
            let mut printed = mem::take(&mut runs[at]);
            printed.unset(key::BLOCK);
            printed.unset(key::SECTION);
            merge(&mut runs[partner], printed);
            is_joined[at] = true;
        }
    }
    let mut is_joined = is_joined.into_iter();
    runs.retain(|_| is_joined.next() != Some(true));
}

fn is_only_printed(run: &Run) -> bool {
    matches!(run.sources[..], [source] if source.grade == Grade::Printed)
}

fn witnesses(run: &Run) -> impl Iterator<Item = &Record> {
    WITNESSES.iter().filter_map(|metric| run.record(Tag::avg(*metric)))
}

fn index(runs: &[Run]) -> Index {
    let mut index = Index::default();
    for (at, run) in runs.iter().enumerate().filter(|(_, run)| !run.was_printed()) {
        let Some(tool) = run.dimension(key::TOOL) else { continue };
        for record in witnesses(run) {
            index.entry((tool, record.tag)).or_default().push(Saved {
                value: record.value,
                run: at,
            });
        }
    }
    for saved in index.values_mut() {
        saved.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    }
    index
}

fn find(printed: &Run, runs: &[Run], index: &Index) -> Option<usize> {
    let tool = printed.dimension(key::TOOL)?;
    witnesses(printed).find_map(|witness| {
        let saved = index.get(&(tool, witness.tag))?;
        let slack = last_digit(witness.value);
        let first = saved.partition_point(|saved| saved.value < witness.value - slack);
        let near = saved[first..]
            .iter()
            .take(MOST_TRIED)
            .take_while(|saved| saved.value <= witness.value + slack);
        near.map(|saved| saved.run).find(|at| is_same_run(printed, &runs[*at]))
    })
}

fn is_same_run(printed: &Run, saved: &Run) -> bool {
    let differ_in = |key: &Key| {
        printed
            .dimension(key)
            .zip(saved.dimension(key))
            .is_some_and(|(ours, theirs)| ours != theirs)
    };
    if saved.was_printed() || TELLING.iter().any(differ_in) {
        return false;
    }
    let mut agreeing = 0;
    for ours in printed
        .records
        .iter()
        .filter(|record| !record.derived && record.tag.metric != metric::SAMPLE_COUNT)
    {
        let Some(theirs) = saved.record(ours.tag) else { continue };
        // What we work out from raw data may cover other requests than the tool's own figure.
        let is_raw = saved
            .sources
            .get(usize::from(theirs.source))
            .is_some_and(|source| source.grade == Grade::Raw);
        if (ours.value - theirs.value).abs() <= last_digit(ours.value) {
            agreeing += usize::from(ours.value != 0.0 && ours.tag.direction() != Direction::Neither);
        } else if !is_raw {
            return false;
        }
    }
    agreeing >= LEAST_AGREEING
}

/// What a printed number's last digit is worth. Tools round some figures, and cut others.
fn last_digit(value: f64) -> f64 {
    /// Few tools print less than three digits, or than two decimals.
    const COARSEST: f64 = 0.01;
    // Twelve digits leave out the error of converting a unit.
    let text = format!("{:.11e}", value.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let decimals = mantissa.trim_end_matches('0').len().saturating_sub("0.".len()) as i32;
    let place = 10_f64.powi(exponent.parse::<i32>().unwrap_or(0) - decimals);
    place.min((value.abs() * COARSEST).max(COARSEST)) * (1.0 + 1e-9)
}
