//! Each GPU's busy time and activity over time, from the union of its intervals.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::sorted_log::SortedLog;
use crate::model::{Activity, Category, GpuUse, Map, TIMELINE_BINS};

const CATEGORIES: usize = Category::ALL.len();
const MAX_GPUS: usize = 256;

#[derive(Default)]
pub struct Timeline {
    extent: Option<(i64, i64)>,
    /// Start, duration and row.
    intervals: SortedLog<3>,
}

impl Timeline {
    pub fn cover(&mut self, start: i64, duration: i64) {
        let (first, last) = self.extent.get_or_insert((start, start));
        (*first, *last) = (start.min(*first), start.saturating_add(duration).max(*last));
    }

    pub fn add(&mut self, start: i64, duration: i64, row: i64) {
        self.intervals.push([start, duration, row]);
    }

    pub fn finish(self, activities: &[Activity]) -> Vec<GpuUse> {
        let Some((origin, end)) = self.extent else {
            return Vec::new();
        };
        let bin = end.abs_diff(origin).div_ceil(TIMELINE_BINS as u64).max(1);
        let mut sweeps: Map<u16, Sweep> = Map::default();
        for [start, duration, row] in self.intervals.into_sorted() {
            let (activity, from) = (&activities[row as usize], start.abs_diff(origin));
            let gpu = activity.gpu.unwrap_or(0);
            if sweeps.len() < MAX_GPUS || sweeps.contains_key(&gpu) {
                let sweep = sweeps.entry(gpu).or_insert_with(|| Sweep::new(from, bin));
                sweep.advance(from);
                sweep.running[activity.category as usize] += 1;
                sweep.ends.push(Reverse((
                    start.saturating_add(duration.max(0)).abs_diff(origin),
                    activity.category,
                )));
            }
        }
        sweeps.sort_keys();
        sweeps.into_iter().map(|(gpu, sweep)| sweep.finish(gpu)).collect()
    }
}

/// A walk along one GPU's time, in nanoseconds since the profile's first activity.
struct Sweep {
    first: u64,
    now: u64,
    running: [u32; CATEGORIES],
    ends: BinaryHeap<Reverse<(u64, Category)>>,
    used: GpuUse,
    bin: u64,
    bins: Vec<[f32; CATEGORIES]>,
}

impl Sweep {
    fn new(first: u64, bin: u64) -> Self {
        let bins = vec![[0.0; CATEGORIES]; TIMELINE_BINS];
        Self {
            first,
            now: first,
            running: [0; CATEGORIES],
            ends: BinaryHeap::new(),
            used: GpuUse::default(),
            bin,
            bins,
        }
    }

    fn advance(&mut self, to: u64) {
        while let Some(&Reverse((end, category))) = self.ends.peek() {
            self.spend(end.min(to));
            if end > to {
                return;
            }
            self.running[category as usize] -= 1;
            self.ends.pop();
        }
        self.now = to;
    }

    fn spend(&mut self, until: u64) {
        let computing = |category: &&Category| category.is_kernel() && **category != Category::Communication;
        let hidden = || {
            Category::ALL
                .iter()
                .filter(computing)
                .any(|category| self.running[*category as usize] > 0)
        };
        let exposed = self.running[Category::Communication as usize] > 0 && !hidden();
        self.used.busy += until - self.now;
        self.used.exposed_communication += if exposed { until - self.now } else { 0 };
        while self.now < until {
            let index = self.now / self.bin;
            let step = (self.bin - self.now % self.bin).min(until - self.now);
            let share = step as f32 / self.ends.len() as f32;
            let bin = &mut self.bins[(index as usize).min(TIMELINE_BINS - 1)];
            bin.iter_mut()
                .zip(self.running)
                .for_each(|(time, running)| *time += share * running as f32);
            self.now += step;
        }
    }

    fn finish(mut self, gpu: u16) -> GpuUse {
        let last = self.ends.iter().map(|end| end.0.0).max().unwrap_or(self.now);
        self.advance(last);
        let shares = |category: Category| {
            self.bins
                .iter()
                .map(|bin| (bin[category as usize] / self.bin as f32 * 1e4).round() as u16)
                .collect()
        };
        let mut timeline: Vec<(Category, Vec<u16>)> = Category::ALL
            .iter()
            .map(|&category| (category, shares(category)))
            .collect();
        timeline.retain(|(_, shares)| shares.iter().any(|share| *share > 0));
        GpuUse {
            gpu,
            span: last - self.first,
            timeline_span: self.bin.saturating_mul(TIMELINE_BINS as u64),
            timeline,
            ..self.used
        }
    }
}
