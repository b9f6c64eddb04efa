//! The launches that Nsight Compute replayed, added up by process and kernel.

use crate::{
    import::{
        format::Tool,
        profile::{accumulator::Accumulator, events::Work, quantity, run::with_profile},
    },
    model::{Activity, Counter, Family, Grade, Group, Kind, Launch, Level, Map, Run, Sym, key, unit, words::is_listed},
    source::number::{self, Evidence},
};

pub const TOOL: Tool = Tool {
    name: "ncu",
    kind: Kind::Profile,
};

const DURATIONS: &str = "Duration gpu__time_duration.sum gpu__time_duration";
const REGISTERS: &[&str] = &["Registers Per Thread", "launch__registers_per_thread"];
const STATIC_SHARED: &[&str] = &["Static Shared Memory Per Block", "launch__shared_mem_per_block_static"];
const DYNAMIC_SHARED: &[&str] = &[
    "Dynamic Shared Memory Per Block",
    "launch__shared_mem_per_block_dynamic",
];

#[derive(Default)]
pub struct Launches {
    /// By process id.
    processes: Map<String, Process>,
    pid: String,
    open: Option<Replay>,
    /// The open launch's counters. They are read at its end, when most is known of how numbers are written.
    printed: Vec<PrintedCounter>,
    decimals: Evidence,
}

struct Process {
    run: Run,
    events: Accumulator,
}

/// One launch, or the mean of several.
pub struct Replay {
    pub kernel: String,
    pub launches: u64,
    pub gpu: Option<u16>,
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
}

struct PrintedCounter {
    name: Sym,
    unit: Sym,
    digits: String,
}

impl Launches {
    fn process(&mut self) -> &mut Process {
        self.processes.entry(self.pid.clone()).or_insert_with(|| Process {
            run: TOOL.fragment("Nsight Compute", Family::Alone, Grade::Raw),
            events: Accumulator::default(),
        })
    }

    /// Returns the process's run.
    pub fn enter_process(&mut self, pid: &str, program: &str) -> &mut Run {
        self.close();
        pid.clone_into(&mut self.pid);
        let run = &mut self.process().run;
        run.set(key::PID, pid);
        run.set(key::PROGRAM, program);
        run
    }

    pub fn open(&mut self, replay: Replay) {
        self.close();
        self.open = Some(replay);
    }

    /// Returns false where the value is no number.
    pub fn measure(&mut self, name: &str, unit: &str, digits: &str) -> bool {
        let mark = number::decimal_mark(digits);
        let is_counter = self.open.is_some() && !name.is_empty() && !name.starts_with("device__attribute");
        if is_counter && mark.is_some() {
            self.decimals.note(mark);
            self.printed.push(PrintedCounter {
                name: name.into(),
                unit: unit.into(),
                digits: digits.into(),
            });
        }
        mark.is_some()
    }

    pub fn close(&mut self) {
        let Some(replay) = self.open.take() else { return };
        let usual = self.decimals.agreed().unwrap_or_default();
        let read = |printed: PrintedCounter| {
            let value = number::parse(&printed.digits, number::decimal_mark(&printed.digits)?.or(usual))?;
            Some(quantity::counter(&printed.name, value, &printed.unit))
        };
        let counters: Vec<Counter> = self.printed.drain(..).filter_map(read).collect();
        replay.count(&counters, &mut self.process().events);
    }

    pub fn into_runs(mut self) -> Vec<Run> {
        self.close();
        let mut runs = Vec::new();
        for Process { mut run, events } in self.processes.into_values() {
            let profile = events.finish(&mut run);
            if profile.activities.iter().any(|activity| !activity.counters.is_empty()) {
                run.note(
                    Level::Note,
                    "Nsight Compute replays kernels at fixed clocks with cold caches, so times differ from a real run's.",
                );
                runs.push(with_profile(run, profile));
            }
        }
        runs
    }
}

impl Replay {
    fn count(&self, counters: &[Counter], events: &mut Accumulator) {
        let row = events.row(Group::Gpu, &self.kernel, self.gpu);
        let is_duration = |counter: &&Counter| counter.unit == unit::MS && is_listed(DURATIONS, &counter.name);
        let mean = counters
            .iter()
            .find(is_duration)
            .map(|duration| (duration.value * 1e6).round() as u64);
        if let (Some(duration), 1) = (mean, self.launches) {
            events.work(
                row,
                &Work {
                    duration,
                    ..Work::default()
                },
                || self.shape(counters),
            );
        } else {
            let activity = events.activity(row);
            activity.calls = activity.calls.saturating_add(self.launches);
            activity.total = Activity::sum(activity.total, mean.map(|mean| mean.saturating_mul(self.launches)));
            activity.launch = self.shape(counters);
        }
        for counter in counters {
            events.counter(row, *counter, self.launches);
        }
    }

    fn shape(&self, counters: &[Counter]) -> Option<Launch> {
        let value = |names: &[&str]| {
            Some(
                counters
                    .iter()
                    .find(|counter| names.contains(&counter.name.as_str()))?
                    .value,
            )
        };
        let shared = value(STATIC_SHARED).zip(value(DYNAMIC_SHARED));
        Some(Launch {
            grid: self.grid?,
            block: self.block?,
            registers: value(REGISTERS).map(|count| count as u32),
            shared_bytes: shared.map(|(fixed, dynamic)| (fixed + dynamic) as u32),
        })
    }
}
