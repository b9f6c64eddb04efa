//! The one routine from a GPU's samples to statistics and charts, whichever tool took them.

use crate::{
    model::{Metric, Run, Tag, Telemetry, metric},
    stats,
};

const CHARTED: &[Metric] = &[
    metric::GPU_POWER_USAGE,
    metric::GPU_UTILIZATION,
    metric::GPU_MEMORY_USED,
];
const MOST_POINTS: usize = 600;

/// The samples of one metric on one GPU.
pub struct Series {
    metric: Metric,
    gpu: u16,
    /// Where its file has it.
    origin: String,
    /// In the metric's unit.
    values: Vec<f64>,
    /// Of each value, in nanoseconds from any one moment. Only a series that is charted keeps them.
    times: Vec<i64>,
    is_charted: bool,
}

impl Series {
    pub fn new(metric: Metric, gpu: u16, origin: &str) -> Self {
        Self {
            metric,
            gpu,
            origin: origin.into(),
            values: Vec::new(),
            times: Vec::new(),
            is_charted: CHARTED.contains(&metric),
        }
    }

    pub fn push(&mut self, time: Option<i64>, value: f64) {
        if value.is_finite() {
            self.values.push(value);
            self.times.extend(time.filter(|_| self.is_charted));
        }
    }

    /// Means of neighbouring samples, by milliseconds since `start`.
    fn chart(&self, start: i64) -> Option<Telemetry> {
        if self.times.len() < 2 || self.times.len() != self.values.len() {
            return None;
        }
        let mut order: Vec<usize> = (0..self.times.len()).collect();
        order.sort_by_cached_key(|at| self.times[*at]);
        let mut points = Vec::new();
        for neighbours in order.chunks(order.len().div_ceil(MOST_POINTS)) {
            let mean = neighbours
                .iter()
                .map(|at| self.values[*at] / neighbours.len() as f64)
                .sum();
            points.push((self.times[neighbours[0]].abs_diff(start) as f64 / 1e6, mean));
        }
        Some(Telemetry {
            metric: self.metric.into(),
            gpu: self.gpu,
            points,
        })
    }
}

/// Gives the run each series' statistics, and the charts of the main ones.
pub fn describe(run: &mut Run, all: Vec<Series>) {
    let start = all.iter().flat_map(|series| &series.times).copied().min().unwrap_or(0);
    for series in all {
        run.detail.telemetry.extend(series.chart(start));
        for (stat, value) in stats::summarise(&stats::sorted(series.values)) {
            run.measure(
                Tag::new(series.metric, stat).on(Some(series.gpu)),
                value,
                &series.origin,
            );
        }
    }
}
