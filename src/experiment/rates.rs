//! Rates that are one level, though their digits differ.
//!
//! GuideLLM spreads its rates between two that it measures first, so no two sweeps have the same.

use itertools::Itertools;

use super::{keys, names::is_round};
use crate::model::{Map, Run, Set, Sym};

/// Rates that a tool worked out from a measurement are one level within this factor.
const NEAR: f64 = 1.03;

/// Two builds' files may have one path.
#[derive(PartialEq, Eq, Hash)]
struct File {
    path: &'static str,
    digest: Option<u64>,
    origin: [Option<Sym>; 2],
}

/// A rate, and then the higher ones that have joined it.
struct Level {
    value: Sym,
    number: f64,
    looks_chosen: bool,
    files: Set<File>,
}

/// From a value of the key to the lower one that stands for it.
pub fn join_near(runs: &[&Run], key: Sym) -> Map<Sym, Sym> {
    let mut joined = Map::default();
    let mut open: Option<Level> = None;
    for rate in rates(runs, key) {
        match &mut open {
            Some(level) if level.admits(&rate) => {
                joined.insert(rate.value, level.value);
                level.looks_chosen |= rate.looks_chosen;
                level.files.extend(rate.files);
            }
            _ => open = Some(rate),
        }
    }
    joined
}

/// The lowest first.
fn rates(runs: &[&Run], key: Sym) -> impl Iterator<Item = Level> {
    let is_a_rate = keys::is(&key, "request_rate");
    let mut files: Map<Sym, Set<File>> = Map::default();
    for run in runs {
        if let Some(value) = run.get(key).filter(|value| is_a_rate || value.contains('.')) {
            files.entry(value).or_default().insert(File {
                path: run.path(),
                digest: run.sources.first().map(|source| source.digest),
                origin: keys::ORIGINS.map(|key| run.dimension(key)),
            });
        }
    }
    let rates = files.into_iter().filter_map(|(value, files)| Level::new(value, files));
    rates.sorted_unstable_by(|a, b| a.number.total_cmp(&b.number))
}

impl Level {
    fn new(value: Sym, files: Set<File>) -> Option<Self> {
        let number = value.parse::<f64>().ok().filter(|number| number.is_finite())?;
        let looks_chosen = number.fract() == 0.0 || is_round(number);
        Some(Self {
            value,
            number,
            looks_chosen,
            files,
        })
    }

    /// Two rates that people chose, or that stand in one file, are two levels however near.
    fn admits(&self, higher: &Self) -> bool {
        higher.number <= self.number * NEAR
            && !(higher.looks_chosen && self.looks_chosen)
            && higher.files.is_disjoint(&self.files)
    }
}
