//! Adds up a profiler's events into the rows of a profile.
//!
//! A format asks for the row of a name, and then counts work, a call or a range under it.

use super::{
    attribution::{Attribution, Launched},
    doubts::Doubts,
    events::{Span, Work},
    names,
    sorted_log::SortedLog,
    timeline::{Interval, Timeline},
};
use crate::{
    model::{Activity, Counter, Group, Launch, Map, Profile, Run, STEP_ROW, Sym},
    stats::{self, Mean},
};

/// Ranges named after a request or a step number would otherwise grow without bound.
const MAX_ROWS: usize = 250_000;
const SHORT_LAUNCH_NS: u64 = 10_000;
/// Stands for work that no call can be found for.
const NO_CORRELATION: i64 = i64::MIN;

#[derive(Clone, Copy)]
pub struct RowId(usize);

#[derive(Default)]
struct Row {
    activity: Activity,
    squares: f64,
    /// By name and unit.
    counters: Map<(Sym, Sym), Mean>,
}

/// One of the rows that a name has.
struct Place {
    group: Group,
    gpu: Option<u16>,
    row: RowId,
}

#[derive(Default)]
pub struct Accumulator {
    /// By group, name and GPU.
    rows: Map<(Group, Sym, Option<u16>), Row>,
    /// Names as the file spells them, so that each is demangled and classified once.
    spellings: Map<Box<[u8]>, Vec<Place>>,
    /// The work that has a start.
    work: SortedLog<Launched, 4>,
    attribution: Attribution,
    doubts: Doubts,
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
        let places = self.spellings.get(spelling)?;
        places
            .iter()
            .find(|place| place.group == group && place.gpu == gpu)
            .map(|place| place.row)
    }

    pub fn new_row(&mut self, group: Group, spelling: &[u8], name: &str, gpu: Option<u16>) -> RowId {
        let name = if self.rows.len() < MAX_ROWS {
            names::usual(group, name)
        } else {
            names::overflow(name)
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
                .push(Place { group, gpu, row });
        }
        row
    }

    pub fn activity(&mut self, RowId(at): RowId) -> &mut Activity {
        &mut self.rows[at].activity
    }

    /// Counts one call of a row.
    pub fn time(&mut self, RowId(at): RowId, duration: u64) {
        let Row { activity, squares, .. } = &mut self.rows[at];
        activity.calls = activity.calls.saturating_add(1);
        activity.total = Some(activity.total.unwrap_or(0).saturating_add(duration));
        activity.min = Some(activity.min.map_or(duration, |min| min.min(duration)));
        activity.max = activity.max.max(Some(duration));
        *squares += (duration as f64).powi(2);
    }

    /// Counts a kernel, copy or memset. `launch` is only asked for the longest of its name.
    pub fn work(&mut self, row: RowId, work: &Work, launch: impl FnOnce() -> Option<Launch>) {
        if work.start == Some(0) && work.duration == 0 {
            return self.lose_work();
        }
        let RowId(at) = row;
        let activity = &mut self.rows[at].activity;
        if activity.group == Group::Gpu && activity.category.is_kernel() {
            *self.short_launches.get_or_insert(0) += u64::from(work.duration < SHORT_LAUNCH_NS);
            if activity.max < Some(work.duration) {
                activity.launch = launch();
            }
            if let (Some(stream), Some(start)) = (work.stream, work.start) {
                self.doubts
                    .note_kernel(activity, stream, start..start.saturating_add_unsigned(work.duration));
            }
        }
        activity.bytes = Activity::sum(activity.bytes, work.bytes);
        if work.pageable {
            self.pageable_ns = self.pageable_ns.saturating_add(work.duration);
        }
        if let Some(start) = work.start.filter(|_| activity.group == Group::Gpu) {
            let correlation = work.correlation.unwrap_or(NO_CORRELATION);
            self.work.push(Launched {
                correlation,
                start,
                duration: work.duration as i64,
                row: at as i64,
            });
        }
        self.time(row, work.duration);
    }

    /// Counts a kernel or a copy whose time the profiler lost.
    pub fn lose_work(&mut self) {
        self.doubts.lost += 1;
    }

    pub fn call(&mut self, row: RowId, span: &Span, correlation: Option<i64>) {
        self.time(row, span.duration);
        if let Some(correlation) = correlation {
            self.doubts.has_launches = true;
            self.attribution.call(correlation, span);
        }
    }

    /// Counts an NVTX range or an operator, to which the work launched inside it is put down.
    pub fn range(&mut self, row: RowId, span: &Span) {
        self.time(row, span.duration);
        let RowId(at) = row;
        let activity = &self.rows[at].activity;
        if activity.group == Group::Range && activity.name == STEP_ROW {
            self.steps.push(span.duration as f64);
        }
        self.attribution.range(activity.group, at, span);
    }

    /// Adds a hardware metric's mean over some launches.
    pub fn counter(&mut self, RowId(at): RowId, counter: Counter, launches: u64) {
        let mean = self.rows[at].counters.entry((counter.name, counter.unit)).or_default();
        mean.add(counter.value, launches as f64);
    }

    /// Also tells the run where events seem to be missing or wrong.
    pub fn finish(self, run: &mut Run) -> Profile {
        let mut activities: Vec<Activity> = self.rows.into_values().map(Row::finish).collect();
        // One pass frees the log of work as it fills the timeline's, so that the two are never held whole together.
        let mut timeline = Timeline::default();
        let work = self.work.into_sorted().inspect(
            |&Launched {
                 start, duration, row, ..
             }| timeline.add(Interval { start, duration, row }),
        );
        self.attribution.apply(work, &mut activities);
        let gpus = timeline.finish(&activities);
        activities.retain(|activity| activity.calls > 0);
        activities.sort_by_cached_key(|activity| (activity.group, std::cmp::Reverse(activity.total)));
        self.doubts.tell(&activities, run);
        Profile {
            activities,
            gpus,
            short_launches: self.short_launches,
            pageable_ns: self.pageable_ns,
            median_step_ns: stats::median(self.steps).map(|median| median as u64),
            footers: None,
        }
    }
}

impl Row {
    fn deviation(&self) -> Option<u64> {
        let mean = self.activity.mean().filter(|_| self.squares > 0.0)?;
        let variance = self.squares / self.activity.calls as f64 - mean * mean;
        Some(variance.max(0.0).sqrt().round() as u64)
    }

    fn finish(self) -> Activity {
        let means = self.counters.iter().map(|(&(name, unit), mean)| Counter {
            name,
            unit,
            value: mean.value(),
        });
        Activity {
            std: self.deviation(),
            counters: means.filter(|counter| counter.value.is_finite()).collect(),
            ..self.activity
        }
    }
}
