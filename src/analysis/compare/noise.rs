//! The noise of each metric, pooled over a sweep.
//!
//! Three repeats say little about their own spread. So a pair's variance is averaged with that of the other pairs,
//! which count for a limited number of repeats: a point that is truly noisier than the rest must still show it.

use itertools::Itertools;

use super::samples;
use crate::{
    experiment::{Sides, pairing::Pair},
    model::{Map, Run, Stat, Tag, metric},
    stats::{
        self,
        significance::{Interval, Scatter, Shift},
    },
};

/// The weight of all other pairs together, in degrees of freedom.
const MOST_BORROWED: usize = 10;
/// A set of repeats with this many times the usual variance has trouble of its own, and says nothing about the others.
const OUTLIER: f64 = 100.0;

/// Past this, Student's distribution is the normal one.
const MOST_FREEDOM: usize = 1000;

pub struct Noise(Map<Tag, Pool>);

#[derive(Clone, Copy, Default)]
struct Pool {
    scatter: Scatter,
    /// The greatest variance that was taken in.
    ceiling: f64,
}

/// What the repeats of a pair say about its change.
#[derive(Clone, Copy)]
pub struct Test {
    /// From the baseline's mean to the candidate's, on the scale.
    pub shift: Shift,
    pub scale: Scale,
    /// On the side that has fewer.
    pub repeats: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Noise in speed is a factor, so it is the same at every load on this scale.
    Logarithmic,
    /// In units of the baseline's mean, for values that are not all positive.
    Linear,
}

impl Noise {
    pub fn of(pairs: &[Pair<'_>]) -> Self {
        let mut scatters: Map<Tag, Vec<Scatter>> = Map::default();
        for runs in pairs
            .iter()
            .flat_map(|pair| pair.runs.both())
            .filter(|runs| runs.len() > 1)
        {
            let repeats = samples::repeats(runs);
            for tag in runs
                .iter()
                .flat_map(|run| &run.records)
                .map(|record| record.tag)
                .unique()
            {
                let positive = samples::values(&repeats, tag, |record| record.value > 0.0);
                let logs = positive.into_iter().map(f64::ln).collect_vec();
                if logs.len() > 1 {
                    scatters.entry(tag).or_default().push(Scatter::of(&logs));
                }
            }
        }
        Self(
            scatters
                .into_iter()
                .map(|(tag, scatters)| (tag, Pool::of(&scatters)))
                .collect(),
        )
    }

    /// `None` where nothing shows the noise.
    pub fn test(&self, tag: Tag, samples: &Sides<Vec<f64>>) -> Option<Test> {
        let are_positive = samples.both().flatten().all(|value| *value > 0.0);
        let scale = if are_positive {
            Scale::Logarithmic
        } else {
            Scale::Linear
        };
        let scaled = scale.apply(samples);
        let own = scaled.map(|sample| Scatter::of(sample));
        let pool = self.0.get(&tag).filter(|_| are_positive);
        let borrowed = pool.map(|pool| pool.without(&own)).unwrap_or_default();
        let pooled = own.baseline.plus(own.candidate).plus(borrowed.capped(MOST_BORROWED));
        if pooled.freedom == 0 {
            return None;
        }
        let counts = scaled.map(|sample| sample.len() as f64);
        let by_pool = pooled.variance() * (1.0 / counts.baseline + 1.0 / counts.candidate);
        let by_itself = own.baseline.variance() / counts.baseline + own.candidate.variance() / counts.candidate;
        let shift = Shift {
            size: stats::mean(&scaled.candidate) - stats::mean(&scaled.baseline),
            error: by_pool.max(by_itself).sqrt(),
            freedom: pooled.freedom,
        };
        let repeats = samples.baseline.len().min(samples.candidate.len());
        Some(Test { shift, scale, repeats })
    }
}

impl Test {
    /// From the spread that a tool gives of one run's samples, where each side is one run.
    pub fn within_runs(runs: &Sides<Vec<&Run>>, tag: Tag) -> Option<Self> {
        let Sides { baseline, candidate } = runs.map(|runs| Sampled::of(runs, tag)).complete()?;
        let repeats = baseline.count.min(candidate.count);
        let shift = Shift {
            size: (candidate.mean / baseline.mean).ln(),
            error: baseline.relative_error.hypot(candidate.relative_error),
            // Their spreads may differ, so the smaller sample sets the limit.
            freedom: (repeats - 1).min(MOST_FREEDOM),
        };
        Some(Self {
            shift,
            scale: Scale::Logarithmic,
            repeats,
        })
    }
}

/// The mean of one run's samples.
struct Sampled {
    mean: f64,
    relative_error: f64,
    count: usize,
}

impl Sampled {
    fn of(runs: &[&Run], tag: Tag) -> Option<Self> {
        let ([run], Stat::Avg) = (runs, tag.stat) else {
            return None;
        };
        let mean = run.value(tag).filter(|mean| *mean > 0.0)?;
        let deviation = run.value(Tag { stat: Stat::Std, ..tag })?;
        let count = run
            .value(Tag::avg(metric::SAMPLE_COUNT))
            .filter(|count| *count >= 2.0)?;
        Some(Self {
            mean,
            relative_error: deviation / mean / count.sqrt(),
            count: count as usize,
        })
    }
}

impl Pool {
    fn of(scatters: &[Scatter]) -> Self {
        let variances = scatters
            .iter()
            .map(|scatter| scatter.variance())
            .filter(|variance| *variance > 0.0);
        let ceiling = stats::median(variances.collect()).unwrap_or(0.0) * OUTLIER;
        let usual = scatters.iter().copied().filter(|scatter| scatter.variance() <= ceiling);
        Self {
            scatter: usual.fold(Scatter::default(), Scatter::plus),
            ceiling,
        }
    }

    /// What the other pairs contributed.
    fn without(self, own: &Sides<Scatter>) -> Scatter {
        let taken_in = own.both().filter(|scatter| scatter.variance() <= self.ceiling);
        taken_in.copied().fold(self.scatter, Scatter::minus)
    }
}

impl Scale {
    fn apply(self, samples: &Sides<Vec<f64>>) -> Sides<Vec<f64>> {
        let sizes = samples.both().map(|sample| stats::mean(sample).abs());
        let unit = sizes.into_iter().find(|size| *size > 0.0).unwrap_or(1.0);
        let scaled = |value: &f64| match self {
            Self::Logarithmic => value.ln(),
            Self::Linear => value / unit,
        };
        samples.map(|sample| sample.iter().map(scaled).collect_vec())
    }

    /// A shift as a fraction of the baseline.
    pub fn relative(self, shift: f64) -> f64 {
        match self {
            Self::Logarithmic => shift.exp_m1(),
            Self::Linear => shift,
        }
    }
}

impl Test {
    pub fn relative_interval(&self, chance: f64) -> Interval {
        let Interval { low, high } = self.shift.interval(chance);
        Interval {
            low: self.scale.relative(low),
            high: self.scale.relative(high),
        }
    }

    /// What the test would be with more repeats a side, if they were like these.
    pub fn with_more(self, more: usize) -> Self {
        let repeats = self.repeats + more;
        let shift = Shift {
            error: self.shift.error * (self.repeats as f64 / repeats as f64).sqrt(),
            freedom: self.shift.freedom + 2 * more,
            ..self.shift
        };
        Self { shift, repeats, ..self }
    }
}
