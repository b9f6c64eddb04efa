//! Nsight Compute's details page as text or CSV, and its raw page as CSV.

use super::{
    accumulator::{Accumulator, Work},
    profile_run, quantity, with_profile,
};
use crate::{
    import::{
        log::Scanner,
        registry::{LogFormat, NCU_MARKS},
    },
    model::{Counter, Family, Grade, Group, Launch, Level, Map, Run, unit},
    source::cells::{CsvLine, column, cut_at, rule_ends},
};

pub const FORMAT: LogFormat = LogFormat {
    marks: NCU_MARKS,
    start: |_| Box::<Ncu>::default(),
};

const DURATIONS: &[&str] = &["Duration", "gpu__time_duration.sum", "gpu__time_duration"];

#[derive(Default)]
struct Ncu {
    /// By process id.
    processes: Map<String, (Run, Accumulator)>,
    pid: String,
    launch: Option<Replay>,
    csv: Option<Csv>,
    /// Where the columns of the open text table end.
    columns: Vec<usize>,
    errors: Vec<String>,
}

struct Csv {
    line: CsvLine,
    header: Vec<String>,
    /// Of the raw page's columns.
    units: Vec<String>,
    /// The columns of metric name, unit and value on the details page.
    metric: Option<[usize; 3]>,
}

/// One launch, or the mean of several.
#[derive(Default)]
struct Replay {
    id: String,
    name: String,
    launches: u64,
    gpu: Option<u16>,
    shape: Option<[[u32; 3]; 2]>,
    counters: Vec<Counter>,
}

impl Replay {
    fn measure(&mut self, name: &str, unit: &str, value: &str) {
        if let Some(value) =
            quantity::number(value).filter(|_| !name.is_empty() && !name.starts_with("device__attribute"))
        {
            self.counters.push(quantity::counter(name, value, unit));
        }
    }

    fn value(&self, names: &[&str]) -> Option<f64> {
        self.counters
            .iter()
            .find(|counter| names.contains(&counter.name.as_str()))
            .map(|counter| counter.value)
    }

    fn launch(&self) -> Option<Launch> {
        let shared = [
            ["Static Shared Memory Per Block", "launch__shared_mem_per_block_static"],
            [
                "Dynamic Shared Memory Per Block",
                "launch__shared_mem_per_block_dynamic",
            ],
        ];
        self.shape.map(|[grid, block]| Launch {
            grid,
            block,
            registers: self
                .value(&["Registers Per Thread", "launch__registers_per_thread"])
                .map(|count| count as u32),
            shared_bytes: shared
                .iter()
                .map(|names| self.value(names))
                .sum::<Option<f64>>()
                .map(|bytes| bytes as u32),
        })
    }
}

impl Ncu {
    fn process(&mut self) -> &mut (Run, Accumulator) {
        self.processes.entry(self.pid.clone()).or_insert_with(|| {
            (
                profile_run("ncu", "Nsight Compute", Family::Alone, Grade::Raw),
                Accumulator::default(),
            )
        })
    }

    fn enter_process(&mut self, pid: &str, name: &str) {
        self.commit();
        pid.clone_into(&mut self.pid);
        self.process().0.set("pid", pid);
        self.process().0.set("program", name);
    }

    fn commit(&mut self) {
        let Some(replay) = self.launch.take() else { return };
        let events = &mut self.process().1;
        let row = events.row(Group::Gpu, &replay.name, replay.gpu);
        let duration = replay
            .counters
            .iter()
            .find(|counter| counter.unit == unit::MS && DURATIONS.contains(&counter.name.as_str()));
        match duration.map(|duration| (duration.value * 1e6).round() as u64) {
            Some(duration) if replay.launches == 1 => events.work(
                row,
                &Work {
                    duration,
                    ..Work::default()
                },
                || replay.launch(),
            ),
            mean => {
                let activity = events.activity(row);
                activity.calls = activity.calls.saturating_add(replay.launches);
                activity.total = mean
                    .map(|mean| {
                        mean.saturating_mul(replay.launches)
                            .saturating_add(activity.total.unwrap_or(0))
                    })
                    .or(activity.total);
                activity.launch = replay.launch();
            }
        }
        replay
            .counters
            .iter()
            .for_each(|counter| events.counter(row, *counter, replay.launches));
    }

    fn csv_row(&mut self, csv: &mut Csv, line: &str) -> bool {
        let cells = csv.line.split(line);
        if cells.len() < csv.metric.map_or(csv.header.len(), |columns| columns[2] + 1) {
            return false;
        }
        if cells[0].is_empty() {
            csv.units = cells.iter().map(|unit| (*unit).into()).collect();
        }
        if cells[0].parse::<u64>().is_err() {
            return false;
        }
        let cell = |heading: &str| {
            csv.header
                .iter()
                .position(|known| known.eq_ignore_ascii_case(heading))
                .and_then(|at| cells.get(at))
                .copied()
                .unwrap_or_default()
        };
        if self.launch.as_ref().is_none_or(|launch| launch.id != cells[0]) {
            self.enter_process(cell("Process ID"), cell("Process Name"));
            self.process().0.set("gpu", cell("device__attribute_display_name"));
            let shape = triple(cell("Grid Size"))
                .zip(triple(cell("Block Size")))
                .map(Into::into);
            self.launch = Some(Replay {
                id: cells[0].into(),
                name: cell("Kernel Name").into(),
                launches: 1,
                gpu: cell("Device").parse().ok(),
                shape,
                counters: Vec::new(),
            });
        }
        let launch = self.launch.get_or_insert_default();
        match csv.metric {
            Some([name, unit, value]) => launch.measure(cells[name], cells[unit], cells[value]),
            None => (csv.header.iter().zip(&csv.units).zip(&cells))
                .filter(|((name, _), _)| name.contains('_'))
                .for_each(|((name, unit), value)| launch.measure(name, unit, value)),
        }
        true
    }

    fn text_line(&mut self, line: &str) -> bool {
        let text = line.trim();
        if let Some(ends) = rule_ends(line) {
            self.columns = ends;
        } else if let Some(replay) = kernel_line(text) {
            self.commit();
            (self.launch, self.columns) = (Some(replay), Vec::new());
        } else if let Some((pid, rest)) = text
            .strip_prefix('[')
            .and_then(|open| open.split_once("] "))
            .filter(|(pid, rest)| pid.parse::<u32>().is_ok() && rest.contains('@'))
        {
            self.enter_process(pid, rest.split('@').next().unwrap_or_default());
        } else if let (Some(launch), [name, unit, .., value]) = (&mut self.launch, &cut_at(line, &self.columns)[..]) {
            launch.measure(name, unit, value);
        } else if text.is_empty() {
            self.columns.clear();
        }
        false
    }
}

impl Scanner for Ncu {
    fn line(&mut self, line: &str, _: u32) -> bool {
        if let Some(error) = line
            .strip_prefix("==ERROR==")
            .or_else(|| line.strip_prefix("==WARNING=="))
        {
            self.errors
                .extend((self.errors.len() < 10).then(|| format!("ncu: {}", error.trim())));
        }
        let is_header = line.trim_start_matches('"').starts_with("ID") && line.contains("Kernel Name");
        if let Some(mut reader) = is_header.then(|| CsvLine::under(line)).flatten() {
            self.commit();
            let header = reader.split(line);
            let metric = ["Metric Name", "Metric Unit", "Metric Value"].map(|heading| column(&header, &[heading]));
            let metric = if let [Some(name), Some(unit), Some(value)] = metric {
                (name.max(unit) < value).then_some([name, unit, value])
            } else {
                None
            };
            self.csv = Some(Csv {
                header: header.into_iter().map(Into::into).collect(),
                line: reader,
                units: Vec::new(),
                metric,
            });
            return true;
        }
        let Some(mut csv) = self.csv.take() else {
            return self.text_line(line);
        };
        let is_row = self.csv_row(&mut csv, line);
        self.csv = Some(csv);
        is_row
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.commit();
        let profiles = self.processes.into_values().map(|(run, events)| (run, events.finish()));
        let finish = |(mut run, profile): (Run, _)| {
            run.note(
                Level::Note,
                "Nsight Compute replays kernels at fixed clocks with cold caches, so times differ from a real run's.",
            );
            self.errors.iter().for_each(|error| run.note(Level::Warning, error));
            with_profile(run, profile)
        };
        profiles
            .filter(|(_, profile)| profile.activities.iter().any(|activity| !activity.counters.is_empty()))
            .map(finish)
            .collect()
    }
}

/// `name (1, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0`, or `name, <date>, Context 1, Stream 7`.
fn kernel_line(text: &str) -> Option<Replay> {
    let (head, tail) = [", Context ", ", Device "]
        .iter()
        .find_map(|mark| text.rfind(mark))
        .map(|at| text.split_at(at))?;
    let field = |name: &str| {
        tail.split(", ")
            .find_map(|field| field.strip_prefix(name)?.parse::<u64>().ok())
    };
    field("Stream ").or(field("Invocations "))?;
    let shaped = head
        .rsplit_once(")x(")
        .and_then(|(before, block)| Some((before.rsplit_once(" (")?, block)));
    let (name, shape) = match shaped {
        Some(((name, grid), block)) => (name, triple(grid).zip(triple(block)).map(Into::into)),
        None => (
            head.rsplit_once(", ")
                .filter(|(_, date)| date.contains(':') && date.starts_with("20"))
                .map_or(head, |(name, _)| name),
            None,
        ),
    };
    let gpu = field("Device ").map(|gpu| gpu as u16);
    Some(Replay {
        name: name.into(),
        launches: field("Invocations ").unwrap_or(1),
        gpu,
        shape,
        ..Replay::default()
    })
}

fn triple(text: &str) -> Option<[u32; 3]> {
    let numbers: Option<Vec<u32>> = text
        .trim_matches(['(', ')'])
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();
    numbers?.try_into().ok()
}
