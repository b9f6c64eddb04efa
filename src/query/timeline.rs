//! How busy the GPUs were over time, in as many steps as a chart can show.

use std::ops::Range;

use super::distribution::Xy;
use crate::{
    model::{Category, GpuUse, Map, TIMELINE_BINS},
    report::Extent,
};

const STEPS: usize = 128;
const FEWEST_BINS: usize = 16;
const MOST_GPUS: usize = 16;

#[derive(Default)]
pub struct Timelines {
    /// In milliseconds, with no zoom.
    pub span: f64,
    /// The mean over the GPUs.
    pub overall: Option<Timeline>,
    /// Empty where there is only one.
    pub by_gpu: Map<u16, Timeline>,
}

/// For each category, the percentage of time that it was busy from each x on. The last point only ends the last step.
pub type Timeline = Map<Category, Vec<Xy>>;

impl Timelines {
    /// `zoom` is in fractions of the whole.
    pub fn of(gpus: &[GpuUse], zoom: Option<Extent>) -> Self {
        let Some(first) = gpus.iter().find(|used| !used.timeline.is_empty()) else {
            return Self::default();
        };
        let span = first.timeline_span as f64 / 1e6;
        let bins = bins(zoom);
        let own = |used: &GpuUse| (used.gpu, timeline(std::slice::from_ref(used), bins.clone(), span));
        Self {
            span,
            overall: Some(timeline(gpus, bins.clone(), span)),
            by_gpu: gpus
                .iter()
                .filter(|_| gpus.len() > 1)
                .take(MOST_GPUS)
                .map(own)
                .collect(),
        }
    }
}

fn bins(zoom: Option<Extent>) -> Range<usize> {
    let Some(Extent { low, high }) = zoom else {
        return 0..TIMELINE_BINS;
    };
    let start = ((low * TIMELINE_BINS as f64) as usize).min(TIMELINE_BINS - FEWEST_BINS);
    let end = (high * TIMELINE_BINS as f64).ceil() as usize;
    start..end.clamp(start + FEWEST_BINS, TIMELINE_BINS)
}

fn timeline(gpus: &[GpuUse], bins: Range<usize>, span: f64) -> Timeline {
    let bins_a_step = bins.len().div_ceil(STEPS);
    let time_at = |bin: usize| span * bin as f64 / TIMELINE_BINS as f64;
    let starts = bins.clone().step_by(bins_a_step).chain([bins.end]);
    let idle: Vec<Xy> = starts
        .map(|bin| Xy {
            x: time_at(bin),
            y: 0.0,
        })
        .collect();
    let mut timeline = Timeline::default();
    for (category, shares) in gpus.iter().flat_map(|used| &used.timeline) {
        let points = timeline.entry(*category).or_insert_with(|| idle.clone());
        for (point, step) in points.iter_mut().zip(shares[bins.clone()].chunks(bins_a_step)) {
            // Shares are kept in hundredths of a percent.
            let mean = step.iter().copied().map(f64::from).sum::<f64>() / step.len() as f64 / 100.0;
            point.y += mean / gpus.len() as f64;
        }
    }
    timeline
}
