//! The rows of a GPU profile, whichever profiler made it.

use serde::{Deserialize, Serialize};

use super::{Category, Map, Set, Stat, Sym, Tag, keyed_enum};

/// How finely a GPU's activity over time is kept.
pub const TIMELINE_BINS: usize = 4096;

/// The row of all the steps that PyTorch's profiler marks.
pub const STEP_ROW: &str = "ProfilerStep#*";

keyed_enum!(Group {
    #[default]
    Gpu = "gpu", "GPU activities";
    Api = "api", "API calls";
    Range = "range", "NVTX ranges and annotations";
    Operator = "operator", "PyTorch operators";
    Directive = "directive", "OpenACC and OpenMP";
    UnifiedMemory = "unified_memory", "Unified memory";
    Os = "os", "OS calls";
    /// Kernels that were replayed to collect counters, and not timed.
    Replayed = "replayed", "Kernels with counters";
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub activities: Vec<Activity>,
    pub gpus: Vec<GpuUse>,
    /// Kernel launches that ran under 10 µs, where single launches were seen.
    pub short_launches: Option<u64>,
    /// Time in copies from or to pageable host memory.
    pub pageable_ns: u64,
    /// The length of the median step, where single steps were seen.
    pub median_step_ns: Option<u64>,
}

/// All calls of one name. Times are in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub group: Group,
    pub category: Category,
    pub name: Sym,
    pub gpu: Option<u16>,
    pub calls: u64,
    pub total: Option<u64>,
    pub min: Option<u64>,
    pub max: Option<u64>,
    pub std: Option<u64>,
    pub bytes: Option<u64>,
    /// The shape of the longest launch.
    pub launch: Option<Launch>,
    /// The mean time from the launching call to the start on the GPU.
    pub delay: Option<u64>,
    pub attributed: Option<Attributed>,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub registers: Option<u32>,
    pub shared_bytes: Option<u32>,
}

/// GPU time launched inside a range or an operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributed {
    pub total: u64,
    /// Without what the ranges inside it launched.
    pub own: u64,
}

/// A hardware metric of a kernel, averaged over its launches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: Sym,
    pub unit: Sym,
    pub value: f64,
}

/// How one GPU spent the time from its first activity to its last, in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GpuUse {
    pub gpu: u16,
    pub span: u64,
    pub busy: u64,
    pub exposed_communication: u64,
    /// The time that the bins cover together; the same for every GPU of a profile.
    pub timeline_span: u64,
    /// Per category, its share of each bin in hundredths of a percent. Overlapping work splits a moment equally.
    pub timeline: Vec<(Category, Vec<u16>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    pub calls: u64,
    pub time: Option<u64>,
}

impl Activity {
    pub fn new(group: Group, name: &str) -> Self {
        let category = if matches!(group, Group::Gpu | Group::Replayed) {
            Category::of(name)
        } else {
            Category::Other
        };
        Self {
            group,
            category,
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn mean(&self) -> Option<f64> {
        self.total
            .filter(|_| self.calls > 0)
            .map(|total| total as f64 / self.calls as f64)
    }

    /// Takes in the calls of another row. What cannot be added up is dropped where the rows differ.
    pub fn absorb(&mut self, other: &Self) {
        let add = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(u64::saturating_add);
        self.calls = self.calls.saturating_add(other.calls);
        self.total = add(self.total, other.total);
        self.bytes = add(self.bytes, other.bytes);
        self.min = self.min.into_iter().chain(other.min).min();
        self.max = self.max.max(other.max);
        self.gpu = self.gpu.filter(|_| self.gpu == other.gpu);
        self.launch = self.launch.filter(|_| self.launch == other.launch);
        (self.std, self.delay, self.counters) = (None, None, Vec::new());
    }
}

impl Profile {
    pub fn group(&self, group: Group) -> impl Iterator<Item = &Activity> {
        self.activities.iter().filter(move |activity| activity.group == group)
    }

    /// The sum of a group's rows in the wanted categories; `None` if there are no such rows.
    pub fn total(&self, group: Group, wanted: impl Fn(Category) -> bool) -> Option<Total> {
        self.group(group)
            .filter(|activity| wanted(activity.category))
            .fold(None, |sum, activity| {
                let sum: Total = sum.unwrap_or_default();
                let time = sum.time.into_iter().chain(activity.total).reduce(u64::saturating_add);
                Some(Total {
                    calls: sum.calls.saturating_add(activity.calls),
                    time,
                })
            })
    }

    /// The three rows under the table: all GPU work, the same without copies, and all API calls.
    pub fn summary_rows(&self) -> Vec<Activity> {
        let row = |(group, name, with_copies): (Group, &str, bool)| {
            let total = self.total(group, |category| with_copies || category != Category::Copy)?;
            Some(Activity {
                calls: total.calls,
                total: total.time,
                ..Activity::new(group, name)
            })
        };
        [
            (Group::Gpu, "Total", true),
            (Group::Gpu, "Total (no mem)", false),
            (Group::Api, "Total", true),
        ]
        .into_iter()
        .filter_map(row)
        .collect()
    }

    /// Takes in another view of the same work: rows of a kind that this one lacks, and what its own rows lack.
    pub fn complete_with(&mut self, other: Self) {
        let part = |activity: &Activity| (activity.group, activity.category.is_kernel());
        let parts: Set<_> = self.activities.iter().map(part).collect();
        let places: Map<_, _> = self
            .activities
            .iter()
            .enumerate()
            .map(|(at, row)| ((row.group, row.name, row.calls), at))
            .collect();
        for theirs in other.activities {
            if !parts.contains(&part(&theirs)) {
                self.activities.push(theirs);
            } else if let Some(&at) = places.get(&(theirs.group, theirs.name, theirs.calls)) {
                let ours = &mut self.activities[at];
                (ours.total, ours.min, ours.max) = (
                    ours.total.or(theirs.total),
                    ours.min.or(theirs.min),
                    ours.max.or(theirs.max),
                );
                (ours.std, ours.bytes, ours.launch) = (
                    ours.std.or(theirs.std),
                    ours.bytes.or(theirs.bytes),
                    ours.launch.or(theirs.launch),
                );
            }
        }
        if self.gpus.is_empty() {
            self.gpus = other.gpus;
        }
        self.short_launches = self.short_launches.or(other.short_launches);
        self.median_step_ns = self.median_step_ns.or(other.median_step_ns);
        self.pageable_ns = self.pageable_ns.max(other.pageable_ns);
    }

    /// How long a step takes on the host and on the GPU, in milliseconds. Without steps there are none.
    pub fn step_figures(&self) -> Vec<(Tag, f64)> {
        let steps = self.group(Group::Range).find(|row| row.name == STEP_ROW);
        let Some((steps, mean)) = steps.and_then(|steps| Some((steps, steps.mean()?))) else {
            return Vec::new();
        };
        let mut figures = vec![(Tag::avg("step_time"), mean / 1e6)];
        if let Some(median) = self.median_step_ns {
            figures.push((Tag::new("step_time", Stat::P50), median as f64 / 1e6));
        }
        if let Some(span) = self.gpus.iter().map(|used| used.span).max() {
            figures.push((Tag::avg("gpu_span_per_step"), span as f64 / 1e6 / steps.calls as f64));
        }
        figures
    }

    /// The totals that a run records, as metric, GPU and value.
    pub fn figures(&self) -> Vec<(&'static str, Option<u16>, f64)> {
        let ms = |ns: u64| ns as f64 / 1e6;
        let time = |total: Option<Total>| total?.time.map(ms);
        let (gpu, api) = (self.total(Group::Gpu, |_| true), self.total(Group::Api, |_| true));
        let totals = [
            ("gpu_time", time(gpu)),
            ("kernel_time", time(self.total(Group::Gpu, Category::is_kernel))),
            (
                "gpu_time_no_memcpy",
                time(self.total(Group::Gpu, |category| category != Category::Copy)),
            ),
            ("api_time", time(api)),
            ("gpu_calls", gpu.map(|total| total.calls as f64)),
            ("api_calls", api.map(|total| total.calls as f64)),
        ];
        let mut figures: Vec<_> = totals
            .into_iter()
            .filter_map(|(metric, value)| Some((metric, None, value?)))
            .collect();
        let communicates = self
            .group(Group::Gpu)
            .any(|activity| activity.category == Category::Communication);
        for used in &self.gpus {
            figures.push(("gpu_busy_time", Some(used.gpu), ms(used.busy)));
            figures.push(("gpu_idle_time", Some(used.gpu), ms(used.span.saturating_sub(used.busy))));
            if communicates {
                figures.push((
                    "exposed_communication_time",
                    Some(used.gpu),
                    ms(used.exposed_communication),
                ));
            }
        }
        figures
    }
}
