//! A figure's value in each independent repeat of one side.

use itertools::Itertools;

use crate::{
    analysis::guess,
    experiment::Sides,
    model::{Record, Run, Tag},
    stats,
};

/// Files with this many rows of one configuration hold its requests, and not its repeats.
const MANY_ROWS: usize = 10;

pub struct Samples {
    pub values: Sides<Vec<f64>>,
    /// All the baseline's repeats have the figure, and not all the candidate's.
    pub is_patchy: bool,
}

impl Samples {
    /// A time that the baseline took, and that is 0 or −1 in the candidate, was not measured.
    pub fn of(runs: &Sides<Vec<&Run>>, tag: Tag) -> Self {
        let repeats = runs.map(|runs| repeats(runs));
        let baseline = values(&repeats.baseline, tag, |_| true);
        let took_time = baseline.iter().all(|value| *value > 0.0);
        let candidate = values(&repeats.candidate, tag, |record| {
            !(took_time && guess::stands_for_no_time(record))
        });
        Self {
            is_patchy: baseline.len() == repeats.baseline.len() && candidate.len() < repeats.candidate.len(),
            values: Sides { baseline, candidate },
        }
    }
}

/// Each run, or each file of many rows: those share whatever disturbed their run.
pub fn repeats<'r, 'a>(runs: &'r [&'a Run]) -> Vec<&'r [&'a Run]> {
    let files = runs
        .chunk_by(|a, b| a.sources.first() == b.sources.first())
        .collect_vec();
    if files.len() > 1 && files.iter().all(|rows| rows.len() >= MANY_ROWS) {
        files
    } else {
        runs.chunks(1).collect()
    }
}

/// The median of each repeat that has any record to count.
pub fn values(repeats: &[&[&Run]], tag: Tag, counts: impl Fn(&Record) -> bool) -> Vec<f64> {
    let median = |rows: &&[&Run]| {
        let records = rows
            .iter()
            .filter_map(|run| run.record(tag))
            .filter(|record| counts(record));
        stats::median(records.map(|record| record.value).collect())
    };
    repeats.iter().filter_map(median).collect()
}
