//! Which configuration wins, at which load.
//!
//! The entrants are the points of a design, each as the median of its repeats, so a lucky repeat wins nothing. An
//! entrant's score is its own, so the order of the files cannot matter.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Limit, guess};
use crate::{
    experiment::{Design, Point, keys},
    model::{Map, Run, Sym, Tag},
};

/// Values count as their logarithm down to about here. Zero is then the best of a cost and the worst of a gain.
const FLOOR: f64 = 1e-9;
/// In percent. A server that sheds more answers the rest quickly, and must not win by that.
pub const MOST_ERRORS: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub tag: Tag,
    /// Positive to maximise, negative to minimise.
    pub weight: f64,
}

#[derive(Clone)]
pub struct Entrant<'a> {
    /// The measured run, or the median of the repeats.
    pub run: Cow<'a, Run>,
    pub repeats: usize,
    /// `None` if it lacks an objective.
    pub score: Option<f64>,
    pub setback: Option<Setback>,
}

/// Why an entrant cannot win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setback {
    MostlyBroken,
    /// The percentage of its requests that failed.
    Errors(f64),
    LimitUnmeasured,
    OverLimit,
}

impl Setback {
    pub fn key(self) -> &'static str {
        match self {
            Self::MostlyBroken => "repeats_failed",
            Self::Errors(_) => "requests_failed",
            Self::LimitUnmeasured => "not_measured",
            Self::OverLimit => "over_limit",
        }
    }
}

pub struct Ranking<'a> {
    /// Best first.
    pub passing: Vec<Entrant<'a>>,
    pub failing: Vec<Entrant<'a>>,
}

/// The entrant that does the most with each GPU.
#[derive(Clone, Copy)]
pub struct PerGpu {
    pub name: Sym,
    pub tag: Tag,
    pub value: f64,
}

pub fn rank<'a>(design: &Design<'a>, objectives: &[Objective], limits: &[Limit]) -> Ranking<'a> {
    let mut entrants = Vec::with_capacity(design.points.len());
    for point in &design.points {
        let Some(run) = point.typical() else { continue };
        entrants.push(Entrant {
            score: score(&run, objectives),
            setback: setback(point, &run, limits),
            run,
            repeats: point.runs.len(),
        });
    }
    let order = |entrant: &Entrant<'_>| entrant.score.unwrap_or(f64::NEG_INFINITY);
    entrants.sort_unstable_by(|a, b| order(b).total_cmp(&order(a)).then_with(|| a.run.name.cmp(&b.run.name)));
    let (passing, failing) = entrants.into_iter().partition(|entrant| entrant.setback.is_none());
    Ranking { passing, failing }
}

/// The weighted sum of signed logarithms.
fn score(run: &Run, objectives: &[Objective]) -> Option<f64> {
    let mut sum = 0.0;
    for objective in objectives {
        let value = run
            .record(objective.tag)
            .filter(|record| !guess::stands_for_no_time(record))?
            .value;
        sum += objective.weight * value.signum() * (value.abs() / FLOOR).ln_1p();
    }
    Some(sum)
}

fn setback(point: &Point<'_>, run: &Run, limits: &[Limit]) -> Option<Setback> {
    let error_rate = Tag::error_rate();
    let user_limits_errors = limits.iter().any(|limit| limit.tag == error_rate);
    let errors = run
        .value(error_rate)
        .filter(|percent| *percent > MOST_ERRORS && !user_limits_errors);
    if point.broken.len() > point.runs.len() {
        Some(Setback::MostlyBroken)
    } else if let Some(percent) = errors {
        Some(Setback::Errors(percent))
    } else if limits.iter().any(|limit| limit.value(run).is_none()) {
        Some(Setback::LimitUnmeasured)
    } else {
        limits
            .iter()
            .any(|limit| !limit.passes(run))
            .then_some(Setback::OverLimit)
    }
}

impl<'a> Ranking<'a> {
    pub fn entrants(&self) -> impl Iterator<Item = &Entrant<'a>> {
        self.passing.iter().chain(&self.failing)
    }

    /// The entrant that misses the limits by the least, in the sum of its relative misses.
    pub fn closest(&self, limits: &[Limit]) -> Option<&Entrant<'a>> {
        let miss = |entrant: &Entrant<'_>| limits.iter().map(|limit| limit.miss(&entrant.run)).sum::<f64>();
        let over = self
            .failing
            .iter()
            .filter(|entrant| entrant.setback == Some(Setback::OverLimit));
        over.min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }

    /// The best of each workload, where there are several. One that asks less always looks faster.
    pub fn best_by_workload(&self, workloads: &[Sym]) -> Vec<&Entrant<'a>> {
        let scored = self.passing.iter().filter(|entrant| entrant.score.is_some());
        let best = scored
            .unique_by(|entrant| entrant.run.values_of(workloads))
            .collect_vec();
        if best.len() > 1 { best } else { Vec::new() }
    }

    /// `None` unless the passing entrants differ in their number of GPUs.
    pub fn per_gpu(&self, throughput: Tag) -> Option<PerGpu> {
        let mut counter = GpuCounter::default();
        let counted = self
            .passing
            .iter()
            .filter_map(|entrant| Some((entrant, counter.count(&entrant.run)?)))
            .collect_vec();
        if counted.iter().map(|(_, gpus)| gpus).all_equal() {
            return None;
        }
        let shares = counted.into_iter().filter_map(|(winner, gpus)| {
            let value = winner.run.value(throughput)? / gpus;
            Some(PerGpu {
                name: winner.run.name,
                tag: throughput,
                value,
            })
        });
        shares.rev().max_by(|a, b| a.value.total_cmp(&b.value))
    }
}

#[derive(Default)]
struct GpuCounter {
    /// What each key is another name for, since all runs have the same few.
    known: Map<Sym, Option<&'static str>>,
}

impl GpuCounter {
    /// As stated, or as the GPUs that were busy, or as the product of the parallel sizes.
    fn count(&mut self, run: &Run) -> Option<f64> {
        let numbers = run
            .dimensions
            .iter()
            .filter_map(|own| Some((self.name_of(own.key)?, own.value)))
            .collect_vec();
        let number = |wanted: &str| {
            let mut named = numbers.iter().filter(|(name, _)| *name == wanted);
            named
                .find_map(|(_, value)| value.parse::<f64>().ok())
                .filter(|count| *count >= 1.0)
        };
        let busy = || Some(super::derive::busy_gpus(run).len() as f64).filter(|count| *count > 0.0);
        // With attention in data parallel, SGLang's replicas share the tensor-parallel GPUs.
        let shares_gpus = || {
            run.dimensions
                .iter()
                .chain(&run.spare)
                .any(|own| own.key == "enable_dp_attention")
        };
        let sizes = [number("tp"), number("pp"), number("dp").filter(|_| !shares_gpus())];
        number("gpus")
            .or_else(busy)
            .or_else(|| sizes.into_iter().flatten().reduce(|product, size| product * size))
    }

    fn name_of(&mut self, key: Sym) -> Option<&'static str> {
        let look_up = || keys::numeric(keys::last_step(&key)).map(|known| known.name);
        *self.known.entry(key).or_insert_with(look_up)
    }
}
