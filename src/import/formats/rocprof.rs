//! The CSV files of rocprof and rocprofv3: statistics with a row per name, and traces with a row per launch or call.

use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner, Tool},
        parts::preamble::Preamble,
        profile::{accumulator::Accumulator, events::Work, quantity, run::with_profile, shares::Shares},
        refusal::Refusal,
    },
    model::{Activity, Family, Grade, Group, Kind, Map, Run, key},
    source::{
        cells::{CsvLine, Header, column},
        number,
    },
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "rocprof",
        command: "rocprofv3 --kernel-trace --stats --output-format csv -- ./app",
        reads: "Statistics, traces and counters of rocprof and rocprofv3, as CSV",
    },
    tools: &[TOOL],
    forms: &[
        Form::Printed(Printed {
            marks: MARKS,
            programs: &[],
            start: |input| {
                Box::new(Rocprof {
                    file: input.file_name().into(),
                    tables: Vec::new(),
                })
            },
        }),
        Form::object(&["rocprofiler-sdk-tool"], |_, _| {
            Err(Refusal::Unrelated(
                "This is rocprofv3's JSON, which is not read. Run it with --output-format csv.".into(),
            ))
        }),
    ],
};

const TOOL: Tool = Tool {
    name: "rocprof",
    kind: Kind::Profile,
};

const MARKS: &[&str] = &[
    "totaldurationns",
    "total duration ns",
    "start_timestamp",
    "start timestamp",
    "beginns",
];
/// What follows the name that one profile's files share.
const FILE_KINDS: &[&str] = &[
    "kernel_",
    "hip_",
    "hsa_",
    "memory_copy_",
    "copy_",
    "marker_",
    "rccl_",
    "domain_",
    "counter_",
    "stats",
];
/// A wait for other work, which would count that work twice.
const BARRIER: &str = "<barrier packet>";
/// Rows of the statistics by domain, each of which totals another file.
const DOMAINS: [&str; 5] = ["KERNEL_DISPATCH", "HIP_API", "HSA_API", "MEMORY_COPY", "MARKER_API"];

struct Rocprof {
    file: String,
    tables: Vec<Table>,
}

struct Table {
    csv: CsvLine,
    rows: Rows,
}

struct Rows {
    width: usize,
    name: usize,
    layout: Layout,
    /// The group of all rows, where the header or the file's name tells.
    group: Option<Group>,
    events: Accumulator,
    shares: Shares,
    /// rocprofv3 numbers CPUs and GPUs alike, so GPUs are numbered as they come.
    agents: Map<String, u16>,
    /// The last launch. A file of counters has a row for each of its counters.
    dispatch: String,
    has_domains: bool,
}

#[derive(Clone, Copy)]
enum Layout {
    Statistics(Statistics),
    Trace(Trace),
}

#[derive(Clone, Copy)]
struct Statistics {
    calls: usize,
    total: usize,
    percent: Option<usize>,
    min: Option<usize>,
    max: Option<usize>,
}

#[derive(Clone, Copy)]
struct Trace {
    start: usize,
    end: usize,
    agent: Option<usize>,
    counter: Option<CounterColumns>,
}

#[derive(Clone, Copy)]
struct CounterColumns {
    dispatch: usize,
    name: usize,
    value: usize,
}

impl Layout {
    fn of(headings: &[&str]) -> Option<Self> {
        let find = |names: &[&str]| column(headings, names);
        if let Some(total) = find(&["TotalDurationNs"]) {
            let calls = find(&["Calls"])?;
            return Some(Self::Statistics(Statistics {
                calls,
                total,
                percent: find(&["Percentage"]),
                min: find(&["MinNs"]),
                max: find(&["MaxNs"]),
            }));
        }
        let counter = || {
            Some(CounterColumns {
                dispatch: find(&["Dispatch_Id"])?,
                name: find(&["Counter_Name"])?,
                value: find(&["Counter_Value"])?,
            })
        };
        Some(Self::Trace(Trace {
            start: find(&["Start_Timestamp", "BeginNs"])?,
            end: find(&["End_Timestamp", "EndNs"])?,
            agent: find(&["Agent_Id", "GPU_ID", "gpu-id"]),
            counter: counter(),
        }))
    }
}

impl Table {
    fn under(line: &str, file: &str) -> Option<Self> {
        let header = Header::of(line);
        let headings = header.headings();
        let layout = Layout::of(&headings)?;
        let name = match layout {
            Layout::Statistics(_) => column(&headings, &["Name"])?,
            Layout::Trace(_) => column(&headings, &["Kernel_Name", "KernelName", "Function", "Direction"])?,
        };
        let is_of_calls = headings[name].eq_ignore_ascii_case("Function");
        let rows = Rows {
            width: headings.len(),
            name,
            layout,
            group: if file.contains("marker_") {
                Some(Group::Range)
            } else {
                is_of_calls.then_some(Group::Api)
            },
            events: Accumulator::default(),
            shares: Shares::default(),
            agents: Map::default(),
            dispatch: String::new(),
            has_domains: false,
        };
        Some(Self { csv: header.csv?, rows })
    }
}

impl Rows {
    fn add(&mut self, cells: &[&str], line: u32) -> Option<()> {
        if cells.len() < self.width {
            return None;
        }
        // A spreadsheet's own sum.
        if cells[0].eq_ignore_ascii_case("total") || cells[self.name].eq_ignore_ascii_case("total") {
            return Some(());
        }
        match self.layout {
            Layout::Statistics(columns) => self.add_statistics(cells, columns, line),
            Layout::Trace(columns) => self.add_event(cells, columns),
        }
    }

    /// Statistics of calls have the same header as those of kernels.
    fn group_of(&self, name: &str) -> Group {
        let function = name.trim_start_matches('_').strip_prefix("hip");
        let is_call = function.is_some_and(|rest| rest.starts_with(char::is_uppercase)) || name.starts_with("hsa_");
        self.group.unwrap_or(if is_call && !name.contains('(') {
            Group::Api
        } else {
            Group::Gpu
        })
    }

    fn add_statistics(&mut self, cells: &[&str], columns: Statistics, line: u32) -> Option<()> {
        let name = cells[self.name];
        let whole = |column: usize| u64::try_from(number::whole(cells[column])?).ok();
        let time = |column: usize| whole(column).or_else(|| quantity::time(cells[column], Some(1.0)));
        let calls = whole(columns.calls)?;
        let total = time(columns.total)?;
        if let Some(percent) = columns.percent.and_then(|column| number::printed(cells[column])) {
            self.shares.add(percent, 0.05, line);
        }
        self.has_domains |= DOMAINS.contains(&name);
        if name != BARRIER {
            let row = self.events.row(self.group_of(name), name, None);
            self.events.activity(row).absorb(&Activity {
                calls,
                total: Some(total),
                min: columns.min.and_then(time),
                max: columns.max.and_then(time),
                ..Activity::default()
            });
        }
        Some(())
    }

    fn add_event(&mut self, cells: &[&str], columns: Trace) -> Option<()> {
        // As integers, since these times are past what a double holds exactly.
        let start = number::whole(cells[columns.start]);
        let end = number::whole(cells[columns.end]);
        // A line of other output, or the next header, has no time at all.
        start.or(end)?;
        let name = cells[self.name];
        if name == BARRIER {
            return Some(());
        }
        let Some(duration) = start
            .zip(end)
            .and_then(|(start, end)| u64::try_from(end.checked_sub(start)?).ok())
        else {
            self.events.lose_work();
            return Some(());
        };
        let gpu = columns.agent.map(|column| self.gpu(cells[column]));
        let row = self.events.row(self.group_of(name), name, gpu);
        if let Some(counter) = columns.counter {
            let value = number::printed(cells[counter.value])?;
            self.events
                .counter(row, quantity::counter(cells[counter.name], value, ""), 1);
            if self.dispatch == cells[counter.dispatch] {
                return Some(());
            }
            cells[counter.dispatch].clone_into(&mut self.dispatch);
        }
        self.events.work(
            row,
            &Work {
                start: gpu.and(start),
                duration,
                ..Work::default()
            },
            || None,
        );
        Some(())
    }

    fn gpu(&mut self, agent: &str) -> u16 {
        let next = self.agents.len() as u16;
        self.agents
            .get(agent)
            .copied()
            .unwrap_or_else(|| *self.agents.entry(agent.into()).or_insert(next))
    }

    /// `None` without rows.
    fn into_run(mut self, file: &str) -> Option<Run> {
        let (layout, grade) = match self.layout {
            Layout::Statistics(_) => ("statistics", Grade::Summary),
            Layout::Trace(_) => ("trace", Grade::Raw),
        };
        let mut run = TOOL.fragment("", Family::Rocprof, grade);
        self.shares.close(layout, &mut run);
        let profile = self.events.finish(&mut run);
        let first = profile.activities.first()?;
        let subject = match first.group {
            Group::Gpu if profile.activities.iter().any(|row| row.category.is_kernel()) => "kernel",
            Group::Gpu => "copy",
            other => other.key(),
        };
        run.sources[0].format = format!("rocprof {subject} {layout}").into();
        run.set(key::PROFILE, stem(file));
        Some(with_profile(run, profile))
    }
}

impl Scanner for Rocprof {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        if let Some(Table { csv, rows }) = self.tables.last_mut()
            && rows.add(&csv.split(line.text), line.number).is_some()
        {
            return true;
        }
        let lower = line.text.to_ascii_lowercase();
        let may_be_header = MARKS.iter().any(|mark| lower.contains(mark));
        if may_be_header && let Some(table) = Table::under(line.text, &self.file) {
            self.tables.push(table);
            return true;
        }
        false
    }

    fn is_listening(&self) -> bool {
        !self.tables.is_empty()
    }

    fn may_be_row(&self, raw: &str) -> bool {
        self.tables
            .last()
            .is_some_and(|table| table.csv.may_have(raw, table.rows.width))
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        let has_header = !self.tables.is_empty();
        let (totals, tables): (Vec<Table>, Vec<Table>) =
            self.tables.into_iter().partition(|table| table.rows.has_domains);
        let runs: Vec<Run> = tables
            .into_iter()
            .filter_map(|table| table.rows.into_run(&self.file))
            .collect();
        match runs[..] {
            [] if !totals.is_empty() => Err(Refusal::Repeat(
                "rocprofv3's statistics by domain total its other files.",
            )),
            [] if has_header => Err(Refusal::altered("rocprof")),
            _ => Ok(runs),
        }
    }
}

/// The profile's name in `NAME_kernel_stats.csv`, `NAME.hip_stats.csv` or `NAME.csv`.
fn stem(file: &str) -> &str {
    let name = file.rsplit_once('.').map_or(file, |(name, _)| name);
    let end = FILE_KINDS.iter().filter_map(|kind| name.rfind(kind)).min();
    name[..end.unwrap_or(name.len())].trim_end_matches(['_', '.', '-'])
}
