//! A GPU profile, whichever profiler made it: its rows, each GPU's use of its time, and the records that total them.

use serde::{Deserialize, Serialize};

use super::{
    activity::{Activity, Group},
    category::Category,
    collections::{Map, Set},
    metric::{self, Metric},
    record::Record,
    tag::{Stat, Tag},
};

/// How finely a GPU's activity over time is kept.
pub const TIMELINE_BINS: usize = 4096;

/// The row of all the steps that PyTorch's profiler marks.
pub const STEP_ROW: &str = "ProfilerStep#*";

/// The row that stands for those which a printed table left out. A group that has it has no count of calls.
pub const UNPRINTED_ROW: &str = "(rows that were not printed)";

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
    pub footers: Option<Footers>,
}

/// The totals under PyTorch's printed table, in nanoseconds. They count the rows that it left out too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Footers {
    pub cpu: u64,
    pub gpu: Option<u64>,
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

impl GpuUse {
    pub fn idle(&self) -> u64 {
        self.span.saturating_sub(self.busy)
    }

    /// A time as a fraction of its span.
    pub fn share(&self, nanoseconds: u64) -> f64 {
        nanoseconds as f64 / self.span.max(1) as f64
    }
}

impl Profile {
    pub fn group(&self, group: Group) -> impl Iterator<Item = &Activity> {
        self.activities.iter().filter(move |activity| activity.group == group)
    }

    /// The sum of a group's rows in the wanted categories; `None` if there are no such rows.
    pub fn total(&self, group: Group, wanted: impl Fn(Category) -> bool) -> Option<Total> {
        let mut total: Option<Total> = None;
        for activity in self.group(group).filter(|activity| wanted(activity.category)) {
            let sum = total.get_or_insert_default();
            sum.calls = sum.calls.saturating_add(activity.calls);
            sum.time = Activity::sum(sum.time, activity.total);
        }
        total
    }

    /// Whether no row of the group was left unprinted.
    pub fn has_all_rows(&self, group: Group) -> bool {
        self.group(group).all(|activity| activity.name != UNPRINTED_ROW)
    }

    /// As `total`, where no row is missing from it.
    fn whole_total(&self, group: Group, wanted: impl Fn(Category) -> bool) -> Option<Total> {
        self.total(group, wanted).filter(|_| self.has_all_rows(group))
    }

    /// The three rows under the table: all GPU work, the same without copies, and all API calls.
    pub fn summary_rows(&self) -> Vec<Activity> {
        let row = |group: Group, name: &str, total: Option<Total>| {
            total.map(|total| Activity {
                calls: if self.has_all_rows(group) { total.calls } else { 0 },
                total: total.time,
                ..Activity::new(group, name)
            })
        };
        let rows = [
            row(Group::Gpu, "Total", self.total(Group::Gpu, |_| true)),
            row(Group::Gpu, "Total (no mem)", self.whole_total(Group::Gpu, is_no_copy)),
            row(Group::Api, "Total", self.whole_total(Group::Api, |_| true)),
        ];
        rows.into_iter().flatten().collect()
    }

    /// Takes in another view of the same work: rows of a kind that this one lacks, and what its own rows lack.
    pub fn complete_with(&mut self, other: Self) {
        let part = |row: &Activity| (row.group, row.category.is_kernel());
        let identity = |row: &Activity| (row.group, row.name, row.calls);
        let parts: Set<_> = self.activities.iter().map(part).collect();
        let places: Map<_, usize> = self.activities.iter().map(identity).zip(0..).collect();
        for theirs in other.activities {
            if !parts.contains(&part(&theirs)) {
                self.activities.push(theirs);
            } else if let Some(&at) = places.get(&identity(&theirs)) {
                self.activities[at].complete_with(&theirs);
            }
        }
        if self.gpus.is_empty() {
            self.gpus = other.gpus;
        }
        self.short_launches = self.short_launches.or(other.short_launches);
        self.median_step_ns = self.median_step_ns.or(other.median_step_ns);
        self.pageable_ns = self.pageable_ns.max(other.pageable_ns);
    }

    /// The totals that a run records.
    pub fn records(&self) -> Vec<Record> {
        [self.totals(), self.totals_by_gpu(), self.steps()].concat()
    }

    fn totals(&self) -> Vec<Record> {
        let gpu = self.whole_total(Group::Gpu, |_| true);
        let api = self.whole_total(Group::Api, |_| true);
        let time = |metric: Metric, total: Option<Total>| Some(sum_of_rows(metric, milliseconds(total?.time?)));
        let calls = |metric: Metric, total: Option<Total>| Some(sum_of_rows(metric, total?.calls as f64));
        let footer = |metric: Metric, nanoseconds: Option<u64>| {
            let tag = Tag::new(metric, Stat::Sum);
            Some(Record::new(tag, milliseconds(nanoseconds?), "the table's footer"))
        };
        let records = [
            footer(metric::GPU_TIME, self.footers.and_then(|footers| footers.gpu)).or(time(metric::GPU_TIME, gpu)),
            time(metric::KERNEL_TIME, self.whole_total(Group::Gpu, Category::is_kernel)),
            time(metric::GPU_TIME_NO_MEMCPY, self.whole_total(Group::Gpu, is_no_copy)),
            time(metric::API_TIME, api),
            footer(metric::CPU_TIME, self.footers.map(|footers| footers.cpu)),
            calls(metric::GPU_CALLS, gpu),
            calls(metric::API_CALLS, api),
        ];
        records.into_iter().flatten().collect()
    }

    fn totals_by_gpu(&self) -> Vec<Record> {
        let communicates = self
            .group(Group::Gpu)
            .any(|row| row.category == Category::Communication);
        let mut records = Vec::new();
        for used in &self.gpus {
            let mut add = |metric: Metric, nanoseconds: u64| {
                let mut record = sum_of_rows(metric, milliseconds(nanoseconds));
                record.tag.gpu = Some(used.gpu);
                records.push(record);
            };
            add(metric::GPU_BUSY_TIME, used.busy);
            add(metric::GPU_IDLE_TIME, used.idle());
            if communicates {
                add(metric::EXPOSED_COMMUNICATION_TIME, used.exposed_communication);
            }
        }
        records
    }

    /// How long a step takes on the host and on the GPU. Without steps there are no such records.
    fn steps(&self) -> Vec<Record> {
        const ORIGIN: &str = "the profiler's steps";
        let Some(steps) = self.group(Group::Range).find(|row| row.name == STEP_ROW) else {
            return Vec::new();
        };
        let Some(mean) = steps.mean() else { return Vec::new() };
        let mut records = vec![Record::new(Tag::avg(metric::STEP_TIME), mean / 1e6, ORIGIN)];
        if let Some(median) = self.median_step_ns {
            records.push(Record::new(
                Tag::new(metric::STEP_TIME, Stat::P50),
                milliseconds(median),
                ORIGIN,
            ));
        }
        if let Some(span) = self.gpus.iter().map(|used| used.span).max() {
            let per_step = milliseconds(span) / steps.calls as f64;
            records.push(Record::new(Tag::avg(metric::GPU_SPAN_PER_STEP), per_step, ORIGIN));
        }
        records
    }
}

fn is_no_copy(category: Category) -> bool {
    category != Category::Copy
}

fn milliseconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e6
}

fn sum_of_rows(metric: Metric, value: f64) -> Record {
    Record::new(Tag::new(metric, Stat::Sum), value, "sum of the profile's rows")
}
