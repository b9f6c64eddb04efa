//! The signs that a profiler lost events, or got their times wrong.

use std::ops::Range;

use crate::model::{Activity, Category, Group, Level, Map, Run, Sym, kernel_name};

/// Profilers cut a few events at either end of a capture.
const TOLERATED_SHARE: f64 = 0.01;
/// A stream runs one kernel at a time, give or take the overlap at a kernel's end.
const MOST_INSIDE_ONE_KERNEL: u64 = 30;

#[derive(Default)]
pub struct Doubts {
    /// GPU work that has no time.
    pub lost: u64,
    /// Launches and kernels were seen one by one, so their counts should agree.
    pub has_launches: bool,
    /// By GPU and stream.
    longest: Map<(Option<u16>, i64), Longest>,
}

/// A stream's longest kernel so far.
#[derive(Default)]
struct Longest {
    name: Sym,
    time: Range<i64>,
    /// The stream's kernels that ran from start to end meanwhile.
    inside: u64,
}

impl Doubts {
    pub fn note_kernel(&mut self, kernel: &Activity, stream: i64, time: Range<i64>) {
        // In a graph, a collective on a side branch is recorded under the graph's stream.
        if kernel.category == Category::Communication {
            return;
        }
        let longest = self.longest.entry((kernel.gpu, stream)).or_default();
        if time.end.abs_diff(time.start) > longest.time.end.abs_diff(longest.time.start) {
            *longest = Longest {
                name: kernel.name,
                time,
                inside: 0,
            };
        } else if longest.time.start <= time.start && time.end < longest.time.end {
            longest.inside += 1;
        }
    }

    pub fn tell(&self, activities: &[Activity], run: &mut Run) {
        let timed = calls(activities, |row| row.group == Group::Gpu);
        if self.lost > 0 {
            let is_tolerable = (self.lost as f64) < timed as f64 * TOLERATED_SHARE;
            let all = timed.saturating_add(self.lost);
            let text = format!(
                "The profiler lost the times of {} of {all} kernels and copies, so totals are too low.",
                self.lost
            );
            run.note(if is_tolerable { Level::Warning } else { Level::Partial }, text);
        }
        if self.has_launches {
            self.tell_of_missing_kernels(activities, run);
        }
        for longest in self
            .longest
            .values()
            .filter(|longest| longest.inside > MOST_INSIDE_ONE_KERNEL)
        {
            let name = kernel_name::short(&longest.name);
            let milliseconds = longest.time.end.abs_diff(longest.time.start) as f64 / 1e6;
            let text = format!(
                "One launch of {name} is said to last {milliseconds} ms, while {} later kernels ran on its own stream. \
                 Its time is probably wrong, and totals too high.",
                longest.inside
            );
            run.note(Level::Warning, text);
        }
    }

    fn tell_of_missing_kernels(&self, activities: &[Activity], run: &mut Run) {
        const LEAST_MISSING: u64 = 20;
        let api = |start: &str| calls(activities, |row| row.group == Group::Api && row.name.starts_with(start));
        // A launch that is captured into a graph runs nothing.
        if [
            "cudaStreamBeginCapture",
            "cuStreamBeginCapture",
            "hipStreamBeginCapture",
        ]
        .iter()
        .any(|name| api(name) > 0)
        {
            return;
        }
        // The runtime's call may show again as the driver's.
        let launches = ["cudaLaunchKernel", "cuLaunchKernel", "hipLaunchKernel"]
            .map(api)
            .into_iter()
            .max()
            .unwrap_or(0);
        let kernels = calls(activities, |row| row.group == Group::Gpu && row.category.is_kernel());
        let missing = launches.saturating_sub(kernels.saturating_add(self.lost));
        if missing >= LEAST_MISSING.max(launches / 10) {
            let text = format!(
                "The profile holds {launches} launches but only {kernels} kernels, so GPU time is too low. The profiler \
                 dropped records, or stopped before the GPU had finished."
            );
            run.note(Level::Warning, text);
        }
    }
}

fn calls(activities: &[Activity], is_counted: impl Fn(&Activity) -> bool) -> u64 {
    let counted = activities.iter().filter(|row| is_counted(row));
    counted.map(|row| row.calls).fold(0, u64::saturating_add)
}
