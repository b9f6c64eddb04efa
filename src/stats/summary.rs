//! Descriptions of a sample.

use crate::model::{Histogram, Stat};

const PERCENTILES: [u16; 9] = [1, 5, 10, 25, 50, 75, 90, 95, 99];

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn median(values: Vec<f64>) -> Option<f64> {
    percentile(&sorted(values), 50.0)
}

/// Interpolates between the two nearest values, as NumPy does.
pub fn percentile(sorted: &[f64], percent: f64) -> Option<f64> {
    let position = sorted.len().checked_sub(1)? as f64 * percent / 100.0;
    let below = *sorted.get(position as usize)?;
    let above = sorted.get(position as usize + 1).unwrap_or(&below);
    Some(below + position.fract() * (above - below))
}

/// GenAI-Perf's 13 statistics, or none for an empty sample. The deviation divides by n.
pub fn summarise(sorted: &[f64]) -> Vec<(Stat, f64)> {
    let (Some(&min), Some(&max)) = (sorted.first(), sorted.last()) else {
        return Vec::new();
    };
    let mean = mean(sorted);
    let variance = sorted.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / sorted.len() as f64;
    let percentiles = PERCENTILES
        .iter()
        .filter_map(|&p| Some((Stat::Percentile(p * 100), percentile(sorted, p.into())?)));
    [(Stat::Avg, mean), (Stat::Min, min)]
        .into_iter()
        .chain(percentiles)
        .chain([(Stat::Max, max), (Stat::Std, variance.sqrt())])
        .collect()
}

/// Between 8 and 60 bins, by the size of the sample.
pub fn histogram(sorted: &[f64]) -> Option<Histogram> {
    let (&start, &end) = (sorted.first()?, sorted.last()?);
    let bins = if start == end {
        1
    } else {
        (sorted.len().isqrt() * 2).clamp(8, 60)
    };
    let width = if start == end {
        start.abs().max(1.0) / 100.0
    } else {
        (end - start) / bins as f64
    };
    let mut counts = vec![0; bins];
    for value in sorted {
        counts[(((value - start) / width) as usize).min(bins - 1)] += 1;
    }
    width.is_finite().then_some(Histogram { start, width, counts })
}

/// A weighted mean that is added to as values come.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    /// Not a number while nothing has been added.
    pub fn value(self) -> f64 {
        self.sum / self.weight
    }
}
