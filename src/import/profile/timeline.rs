//! Each GPU's busy time and activity over time, from the union of its intervals.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::sorted_log::{SortedLog, logged};
use crate::model::{Activity, Category, GpuUse, Map, TIMELINE_BINS};

const CATEGORIES: usize = Category::ALL.len();
const MAX_GPUS: usize = 256;

logged!(pub struct Interval[3] { start, duration, row });

#[derive(Default)]
pub struct Timeline {
    extent: Option<Range<i64>>,
    intervals: SortedLog<Interval, 3>,
}

impl Timeline {
    pub fn add(&mut self, interval: Interval) {
        let extent = self.extent.get_or_insert(interval.start..interval.start);
        extent.start = extent.start.min(interval.start);
        extent.end = extent.end.max(interval.end());
        self.intervals.push(interval);
    }

    pub fn finish(self, activities: &[Activity]) -> Vec<GpuUse> {
        let Some(extent) = self.extent else { return Vec::new() };
        let bin = extent.end.abs_diff(extent.start).div_ceil(TIMELINE_BINS as u64).max(1);
        let mut sweeps: Map<u16, Sweep> = Map::default();
        for interval in self.intervals.into_sorted() {
            let activity = &activities[interval.row as usize];
            let gpu = activity.gpu.unwrap_or(0);
            if sweeps.len() < MAX_GPUS || sweeps.contains_key(&gpu) {
                let start = interval.start.abs_diff(extent.start);
                let running = Running {
                    end: interval.end().abs_diff(extent.start),
                    category: activity.category,
                };
                sweeps
                    .entry(gpu)
                    .or_insert_with(|| Sweep::new(start, bin))
                    .begin(start, running);
            }
        }
        sweeps.sort_unstable_keys();
        sweeps.into_iter().map(|(gpu, sweep)| sweep.finish(gpu)).collect()
    }
}

impl Interval {
    fn end(self) -> i64 {
        self.start.saturating_add(self.duration.max(0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Running {
    end: u64,
    category: Category,
}

/// A walk along one GPU's time, in nanoseconds since the profile's first activity.
struct Sweep {
    first: u64,
    now: u64,
    /// The soonest to end is on top.
    running: BinaryHeap<Reverse<Running>>,
    counts: [u32; CATEGORIES],
    used: GpuUse,
    bin: u64,
    bins: Vec<[f32; CATEGORIES]>,
}

impl Sweep {
    fn new(first: u64, bin: u64) -> Self {
        Self {
            first,
            now: first,
            running: BinaryHeap::new(),
            counts: [0; CATEGORIES],
            used: GpuUse::default(),
            bin,
            bins: vec![[0.0; CATEGORIES]; TIMELINE_BINS],
        }
    }

    fn begin(&mut self, start: u64, work: Running) {
        self.advance(start);
        self.counts[work.category as usize] += 1;
        self.running.push(Reverse(work));
    }

    fn advance(&mut self, to: u64) {
        while let Some(&Reverse(next)) = self.running.peek() {
            self.spend(next.end.min(to));
            if next.end > to {
                return;
            }
            self.counts[next.category as usize] -= 1;
            self.running.pop();
        }
        self.now = to;
    }

    fn is_only_communicating(&self) -> bool {
        let is_running = |category: Category| self.counts[category as usize] > 0;
        let hides_it =
            |&category: &Category| category.is_kernel() && category != Category::Communication && is_running(category);
        is_running(Category::Communication) && !Category::ALL.iter().any(hides_it)
    }

    /// Passes time in which the same work runs throughout.
    fn spend(&mut self, until: u64) {
        self.used.busy += until - self.now;
        if self.is_only_communicating() {
            self.used.exposed_communication += until - self.now;
        }
        while self.now < until {
            let step = (self.bin - self.now % self.bin).min(until - self.now);
            let share = step as f32 / self.running.len() as f32;
            let bin = &mut self.bins[((self.now / self.bin) as usize).min(TIMELINE_BINS - 1)];
            for (time, count) in bin.iter_mut().zip(self.counts) {
                *time += share * count as f32;
            }
            self.now += step;
        }
    }

    /// Of each bin, in hundredths of a percent.
    fn shares(&self, category: Category) -> Vec<u16> {
        let times = self.bins.iter().map(|bin| bin[category as usize]);
        times
            .map(|time| (time / self.bin as f32 * 1e4).round() as u16)
            .collect()
    }

    fn finish(mut self, gpu: u16) -> GpuUse {
        let last = self
            .running
            .iter()
            .map(|Reverse(work)| work.end)
            .max()
            .unwrap_or(self.now);
        self.advance(last);
        let mut timeline = Vec::new();
        for &category in Category::ALL {
            let shares = self.shares(category);
            if shares.iter().any(|share| *share > 0) {
                timeline.push((category, shares));
            }
        }
        GpuUse {
            gpu,
            span: last - self.first,
            timeline_span: self.bin.saturating_mul(TIMELINE_BINS as u64),
            timeline,
            ..self.used
        }
    }
}
