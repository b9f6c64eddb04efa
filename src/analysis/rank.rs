//! Which configuration wins. A run's score is its own, so the order of the files cannot matter.

use super::Limit;
use crate::model::{Run, Tag};

/// Values count as their logarithm down to about here. Zero is then the best of a cost and the worst of a gain.
const FLOOR: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub tag: Tag,
    /// Positive to maximise, negative to minimise.
    pub weight: f64,
}

pub struct Ranking<'a> {
    /// Best first.
    pub passing: Vec<&'a Run>,
    pub failing: Vec<&'a Run>,
    /// The failing run that misses its limits by the least.
    pub closest: Option<&'a Run>,
}

/// The weighted sum of signed logarithms; `None` if the run lacks an objective.
pub fn score(run: &Run, objectives: &[Objective]) -> Option<f64> {
    let term = |objective: &Objective| {
        run.value(objective.tag)
            .map(|value| objective.weight * value.signum() * (value.abs() / FLOOR).ln_1p())
    };
    objectives.iter().map(term).sum()
}

pub fn rank<'a>(runs: &[&'a Run], objectives: &[Objective], limits: &[Limit]) -> Ranking<'a> {
    let mut scored: Vec<(f64, &Run)> = runs
        .iter()
        .map(|run| (score(run, objectives).unwrap_or(f64::NEG_INFINITY), *run))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.name.cmp(&b.1.name)));
    let (passing, failing): (Vec<&Run>, Vec<&Run>) = scored
        .into_iter()
        .map(|entry| entry.1)
        .partition(|run| limits.iter().all(|limit| limit.passes(run)));
    let miss = |run: &Run, limit: &Limit| {
        limit.value(run).map(|value| {
            if limit.admits(value) {
                0.0
            } else {
                (value - limit.bound).abs() / limit.bound.abs().max(FLOOR)
            }
        })
    };
    let misses = failing
        .iter()
        .filter_map(|run| Some((limits.iter().map(|limit| miss(run, limit)).sum::<Option<f64>>()?, *run)));
    Ranking {
        closest: misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1),
        passing,
        failing,
    }
}
