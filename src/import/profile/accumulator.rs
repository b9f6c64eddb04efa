//! Adds up a profiler's events into the rows of a profile.

use super::{attribution::Attribution, names, sorted_log::SortedLog, timeline::Timeline};
use crate::{
    model::{Activity, Counter, Group, Launch, Map, Profile, STEP_ROW, Sym},
    stats,
};

/// Ranges named after a request or a step number would otherwise grow without bound.
const MAX_ROWS: usize = 250_000;
const SHORT_LAUNCH_NS: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct RowId(usize);

/// Work on a GPU. Times are in nanoseconds.
#[derive(Default)]
pub struct Work {
    /// Left out where it is too coarse to tell overlaps by.
    pub start: Option<i64>,
    pub duration: u64,
    /// Shared with the call that launched the work.
    pub correlation: Option<i64>,
    pub bytes: Option<u64>,
    pub pageable: bool,
}

/// A call or a range on a CPU thread.
pub struct Span {
    pub thread: i64,
    pub start: i64,
    pub duration: u64,
}

#[derive(Default)]
struct Row {
    activity: Activity,
    squares: f64,
    /// Name and unit, to the weighted sum and the weight.
    counters: Map<(Sym, Sym), (f64, f64)>,
}

type Places = Vec<(Group, Option<u16>, RowId)>;

#[derive(Default)]
pub struct Accumulator {
    rows: Map<(Group, Sym, Option<u16>), Row>,
    /// Names as the file spells them, so that each is demangled and classified once.
    spellings: Map<Box<[u8]>, Places>,
    /// Correlation, start, duration and row of the work that has a start.
    work: SortedLog<4>,
    timeline: Timeline,
    attribution: Attribution,
    short_launches: Option<u64>,
    pageable_ns: u64,
    /// The length of each step.
    steps: Vec<f64>,
}

impl Accumulator {
    pub fn row(&mut self, group: Group, name: &str, gpu: Option<u16>) -> RowId {
        self.known_row(group, name.as_bytes(), gpu)
            .unwrap_or_else(|| self.new_row(group, name.as_bytes(), name, gpu))
    }

    pub fn known_row(&self, group: Group, spelling: &[u8], gpu: Option<u16>) -> Option<RowId> {
        self.spellings
            .get(spelling)?
            .iter()
            .find(|place| (place.0, place.1) == (group, gpu))
            .map(|place| place.2)
    }

    pub fn new_row(&mut self, group: Group, spelling: &[u8], name: &str, gpu: Option<u16>) -> RowId {
        let name = if self.rows.len() < MAX_ROWS {
            names::usual(group, name)
        } else {
            names::overflow(name).into()
        };
        let entry = self.rows.entry((group, Sym::new(&name), gpu));
        let row = RowId(entry.index());
        entry.or_insert_with(|| Row {
            activity: Activity {
                gpu,
                ..Activity::new(group, &name)
            },
            ..Row::default()
        });
        if self.spellings.len() < MAX_ROWS {
            self.spellings
                .entry(spelling.into())
                .or_default()
                .push((group, gpu, row));
        }
        row
    }

    pub fn activity(&mut self, row: RowId) -> &mut Activity {
        &mut self.rows[row.0].activity
    }

    /// Counts one call of a row.
    pub fn time(&mut self, row: RowId, duration: u64) {
        let Row { activity, squares, .. } = &mut self.rows[row.0];
        activity.calls = activity.calls.saturating_add(1);
        activity.total = Some(activity.total.unwrap_or(0).saturating_add(duration));
        activity.min = Some(activity.min.map_or(duration, |min| min.min(duration)));
        activity.max = activity.max.max(Some(duration));
        *squares += (duration as f64).powi(2);
    }

    /// Counts a kernel, copy or memset. `launch` is only asked for the longest of its name.
    pub fn work(&mut self, row: RowId, work: &Work, launch: impl FnOnce() -> Option<Launch>) {
        let activity = &mut self.rows[row.0].activity;
        if activity.category.is_kernel() && activity.group == Group::Gpu {
            *self.short_launches.get_or_insert(0) += u64::from(work.duration < SHORT_LAUNCH_NS);
            if activity.max < Some(work.duration) {
                activity.launch = launch();
            }
        }
        activity.bytes = activity.bytes.into_iter().chain(work.bytes).reduce(u64::saturating_add);
        if work.pageable {
            self.pageable_ns = self.pageable_ns.saturating_add(work.duration);
        }
        if let Some(start) = work.start.filter(|_| activity.group == Group::Gpu) {
            self.timeline.cover(start, work.duration as i64);
            self.work.push([
                work.correlation.unwrap_or(i64::MIN),
                start,
                work.duration as i64,
                row.0 as i64,
            ]);
        }
        self.time(row, work.duration);
    }

    pub fn call(&mut self, row: RowId, span: &Span, correlation: Option<i64>) {
        self.time(row, span.duration);
        correlation.inspect(|correlation| self.attribution.call(*correlation, span));
    }

    /// Counts an NVTX range or an operator, to which the work launched inside it is put down.
    pub fn range(&mut self, row: RowId, span: &Span) {
        self.time(row, span.duration);
        let activity = &self.rows[row.0].activity;
        if activity.group == Group::Range && activity.name == STEP_ROW {
            self.steps.push(span.duration as f64);
        }
        self.attribution.range(activity.group, row.0, span);
    }

    /// Adds a hardware metric's mean over some launches.
    pub fn counter(&mut self, row: RowId, counter: Counter, launches: u64) {
        let (sum, weight) = self.rows[row.0]
            .counters
            .entry((counter.name, counter.unit))
            .or_default();
        (*sum, *weight) = (*sum + counter.value * launches as f64, *weight + launches as f64);
    }

    pub fn finish(mut self) -> Profile {
        let mut activities: Vec<Activity> = self.rows.into_values().map(Row::finish).collect();
        let work = self
            .work
            .into_sorted()
            .inspect(|&[_, start, duration, row]| self.timeline.add(start, duration, row));
        self.attribution.apply(work, &mut activities);
        let gpus = self.timeline.finish(&activities);
        activities.retain(|activity| activity.calls > 0);
        activities.sort_by_cached_key(|activity| (activity.group, std::cmp::Reverse(activity.total)));
        Profile {
            activities,
            gpus,
            short_launches: self.short_launches,
            pageable_ns: self.pageable_ns,
            median_step_ns: stats::median(self.steps).map(|median| median as u64),
        }
    }
}

impl Row {
    fn finish(self) -> Activity {
        let spread = |mean: f64| {
            (self.squares / self.activity.calls as f64 - mean * mean)
                .max(0.0)
                .sqrt()
                .round() as u64
        };
        let std = self.activity.mean().filter(|_| self.squares > 0.0).map(spread);
        let counters = self.counters.into_iter().map(|((name, unit), (sum, weight))| Counter {
            name,
            unit,
            value: sum / weight,
        });
        Activity {
            std,
            counters: counters.filter(|counter| counter.value.is_finite()).collect(),
            ..self.activity
        }
    }
}
