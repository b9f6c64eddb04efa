//! How a latency is spread, for one set of runs or for several side by side.

use itertools::Itertools;

use crate::{
    experiment::median,
    model::{Metric, Run, Stat, Tag},
    stats,
};

const CURVE_STEPS: u32 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy {
    pub x: f64,
    pub y: f64,
}

/// A curve for each set of runs.
pub struct Overlay {
    pub metric: Metric,
    pub basis: Basis,
    pub curves: Vec<Vec<Xy>>,
}

pub enum Basis {
    /// x is a latency, and y the percentage of requests at or under it.
    Requests,
    /// x is a position among these statistics, and y its median over the runs.
    Percentiles(Vec<Stat>),
}

impl Overlay {
    /// From single requests where every set has them, and else from percentiles.
    pub fn of(metric: Metric, sets: &[&[&Run]]) -> Option<Self> {
        Self::of_requests(metric, sets).or_else(|| Self::of_percentiles(metric, sets))
    }

    fn of_requests(metric: Metric, sets: &[&[&Run]]) -> Option<Self> {
        let sample = |runs: &&[&Run]| {
            let requests = runs.iter().filter_map(|run| run.detail.requests.as_ref());
            stats::sorted(requests.flat_map(|requests| requests.column(metric)).collect())
        };
        Self::of_samples(metric, &sets.iter().map(sample).collect_vec())
    }

    /// Each sample is sorted. `None` if any is empty.
    pub fn of_samples(metric: Metric, samples: &[Vec<f64>]) -> Option<Self> {
        let curves = samples.iter().map(|sorted| cumulative(sorted)).collect::<Option<_>>()?;
        Some(Self {
            metric,
            basis: Basis::Requests,
            curves,
        })
    }

    /// Each percentile is at its own even step, so that the tail has room.
    pub fn of_percentiles(metric: Metric, sets: &[&[&Run]]) -> Option<Self> {
        let tags = sets
            .iter()
            .flat_map(|runs| *runs)
            .flat_map(|run| &run.records)
            .map(|record| record.tag);
        let is_on_axis =
            |tag: &Tag| tag.metric == metric && tag.gpu.is_none() && (Stat::Min..=Stat::Max).contains(&tag.stat);
        let stats = tags
            .filter(is_on_axis)
            .map(|tag| tag.stat)
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let curve = |runs: &&[&Run]| {
            let point = |(at, stat): (usize, &Stat)| {
                Some(Xy {
                    x: at as f64,
                    y: median(runs, Tag::new(metric, *stat))?,
                })
            };
            stats.iter().enumerate().filter_map(point).collect()
        };
        let curves = sets.iter().map(curve).collect();
        (stats.len() >= 2).then_some(Self {
            metric,
            basis: Basis::Percentiles(stats),
            curves,
        })
    }
}

/// `None` for an empty sample.
fn cumulative(sorted: &[f64]) -> Option<Vec<Xy>> {
    let point = |step: u32| {
        let percent = 100.0 * f64::from(step) / f64::from(CURVE_STEPS);
        Some(Xy {
            x: stats::percentile(sorted, percent)?,
            y: percent,
        })
    };
    (0..=CURVE_STEPS).map(point).collect()
}
