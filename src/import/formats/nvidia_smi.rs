//! The logs of `nvidia-smi --query-gpu` and `nvidia-smi dmon`. A file is one run, with statistics for each GPU.

use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner, Tool},
        parts::{
            preamble::Preamble,
            readings::{self, Series},
        },
        refusal::Refusal,
    },
    model::{Family, Grade, Kind, Map, Metric, Run, Set, date, key, metric, unit, words::is_listed},
    source::{cells::CsvLine, number},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "nvidia-smi",
        command: "nvidia-smi --query-gpu=timestamp,index,utilization.gpu,power.draw,memory.used --format=csv -l 1",
        reads: "Logs of `--query-gpu` with their header, and of `dmon`, as telemetry",
    },
    tools: &[TOOL],
    forms: &[
        Form::Printed(Printed {
            marks: &[
                "utilization.",
                "memory.used",
                "memory.total",
                "memory.free",
                "power.draw",
                "temperature.gpu",
                "clocks.current",
                " gpu  ",
                "#gpu",
            ],
            programs: &[],
            start: |_| Box::<Samples>::default(),
        }),
        Form::Unread {
            marks: &["| NVIDIA-SMI "],
            advice: "Its only table is nvidia-smi's overview, which is not read. Log with --query-gpu=… --format=csv, or with dmon.",
        },
    ],
};

const TOOL: Tool = Tool {
    name: "nvidia-smi",
    kind: Kind::Telemetry,
};
const MIB: f64 = 1024.0 * 1024.0;
/// The fields of a query that have no dot in their names.
const BARE_FIELDS: &str = "timestamp index name uuid serial pstate count gpu_name gpu_uuid gpu_serial gpu_bus_id \
    driver_version vbios_version display_mode display_active persistence_mode compute_mode compute_cap";

/// A metric, and its headings in the CSV and in dmon. Of several columns, the first that has a value counts.
struct Field(Metric, &'static str);

const FIELDS: &[Field] = &[
    Field(metric::GPU_UTILIZATION, "utilization.gpu sm"),
    Field(metric::MEMORY_COPY_UTILIZATION, "utilization.memory mem"),
    Field(metric::VIDEO_ENCODER_UTILIZATION, "utilization.encoder enc"),
    Field(metric::VIDEO_DECODER_UTILIZATION, "utilization.decoder dec"),
    Field(
        metric::GPU_POWER_USAGE,
        "power.draw power.draw.instant power.draw.average pwr",
    ),
    Field(metric::GPU_POWER_LIMIT, "power.limit enforced.power.limit"),
    Field(metric::GPU_MEMORY_USED, "memory.used fb"),
    Field(metric::GPU_MEMORY_FREE, "memory.free"),
    Field(metric::TOTAL_GPU_MEMORY, "memory.total"),
    Field(metric::GPU_TEMPERATURE, "temperature.gpu gtemp temp"),
    Field(metric::GPU_MEMORY_TEMPERATURE, "temperature.memory mtemp"),
    Field(metric::GPU_CLOCK_SM, "clocks.current.sm clocks.sm pclk"),
    Field(metric::GPU_CLOCK_MEMORY, "clocks.current.memory clocks.mem mclk"),
];

#[derive(Default)]
struct Samples {
    table: Option<Table>,
    /// Splits that table's rows, unless spaces do.
    csv: Option<CsvLine>,
    gpus: Gpus,
    is_pmon: bool,
}

/// The columns of a table.
struct Table {
    width: usize,
    /// For each of the fields, in order.
    fields: Vec<Vec<usize>>,
    index: Option<usize>,
    /// A UUID or a bus id.
    identity: Option<usize>,
    name: Option<usize>,
    time: Option<usize>,
    is_dmon: bool,
}

#[derive(Default)]
struct Gpus {
    by_number: Map<u16, Gpu>,
    identities: Set<String>,
    name: String,
    /// The last time stamp, which the GPUs of one sample share, and its nanoseconds.
    stamp: String,
    time: Option<i64>,
}

struct Gpu {
    /// For each of the fields, in order.
    series: Vec<Series>,
    samples: i64,
}

impl Table {
    fn under(headings: &[&str]) -> Option<Self> {
        let names: Vec<&str> = headings.iter().map(|heading| unit::split_heading(heading).0).collect();
        let position = |wanted: &str| names.iter().position(|name| is_listed(wanted, name));
        let is_dmon = names.iter().take(3).any(|name| name.eq_ignore_ascii_case("gpu"));
        let is_a_query = |name: &&str| {
            !name.contains([' ', '=']) && (name.is_empty() || name.contains('.') || is_listed(BARE_FIELDS, name))
        };
        // A query's fields have a dot, and dmon's have none.
        let belongs_here = |name: &&str| {
            if is_dmon {
                !name.contains('.')
            } else {
                name.contains('.')
            }
        };
        let columns =
            |Field(_, spellings): &Field| spellings.split(' ').filter(belongs_here).filter_map(position).collect();
        let table = Self {
            width: names.len(),
            fields: FIELDS.iter().map(columns).collect(),
            index: position("index gpu"),
            identity: position("uuid gpu_uuid pci.bus_id"),
            name: position("name gpu_name"),
            time: position("timestamp"),
            is_dmon,
        };
        // Beside columns of another kind, such a column is part of someone's own table.
        let others = names.iter().filter(|name| !is_a_query(name)).count();
        let is_a_log_with_remarks = others == 1 && table.time.is_some();
        let is_theirs = is_dmon || others == 0 || is_a_log_with_remarks;
        (is_theirs && table.fields.iter().any(|columns| !columns.is_empty())).then_some(table)
    }
}

impl Gpus {
    /// `None` for a line that is no row of the table.
    fn add(&mut self, table: &Table, cells: &[&str]) -> Option<()> {
        if cells.len() < table.width {
            return None;
        }
        let value = |columns: &[usize]| columns.iter().find_map(|column| reading(cells[*column]));
        let values: [Option<f64>; FIELDS.len()] = std::array::from_fn(|field| value(&table.fields[field]));
        if values.iter().all(Option::is_none) {
            return None;
        }
        let number = self.number(table, cells)?;
        let stamped = table.time.and_then(|column| self.time(cells[column]));
        if let Some(column) = table.name.filter(|_| self.name.is_empty()) {
            cells[column].clone_into(&mut self.name);
        }
        let gpu = self.by_number.entry(number).or_insert_with(|| Gpu::new(number));
        // Unless told otherwise, dmon takes a sample a second.
        let time = stamped.or(table.is_dmon.then_some(gpu.samples * 1_000_000_000));
        gpu.samples += 1;
        for ((value, series), Field(metric, _)) in values.into_iter().zip(&mut gpu.series).zip(FIELDS) {
            if let Some(value) = value {
                // dmon's MB are MiB too.
                series.push(time, if metric.unit == unit::BYTES { value * MIB } else { value });
            }
        }
        Some(())
    }

    fn number(&mut self, table: &Table, cells: &[&str]) -> Option<u16> {
        /// More GPUs than one machine has.
        const MOST: usize = 256;
        let number = match (table.index, table.identity) {
            (Some(index), _) => cells[index].parse().ok()?,
            (None, Some(identity)) => self.identities.insert_full(cells[identity].into()).0,
            (None, None) => 0,
        };
        (number < MOST).then_some(number as u16)
    }

    fn time(&mut self, stamp: &str) -> Option<i64> {
        /// Keeps a time in nanoseconds within an integer.
        const YEAR_2000: i64 = 2_451_545 * 86_400_000;
        if stamp != self.stamp {
            stamp.clone_into(&mut self.stamp);
            self.time = date::milliseconds(stamp).map(|milliseconds| (milliseconds - YEAR_2000) * 1_000_000);
        }
        self.time
    }
}

impl Gpu {
    fn new(number: u16) -> Self {
        Self {
            series: FIELDS
                .iter()
                .map(|Field(metric, _)| Series::new(*metric, number, "the samples"))
                .collect(),
            samples: 0,
        }
    }
}

/// `None` for `-`, `[N/A]` or `[Not Supported]`.
fn reading(cell: &str) -> Option<f64> {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    if cell.starts_with(|c: char| c.is_ascii_digit()) {
        number::printed(digits)
    } else {
        None
    }
}

impl Samples {
    fn row(&mut self, line: &Line<'_>) -> Option<()> {
        let table = self.table.as_ref()?;

        let mut add = |text: &str| match &mut self.csv {
            Some(csv) => self.gpus.add(table, &csv.split(text)),
            None => {
                let words: Vec<&str> = text.split_ascii_whitespace().collect();
                self.gpus.add(table, &words).filter(|()| words.len() == table.width)
            }
        };
        let starts_with_stamp = table.time == Some(0) || table.is_dmon && table.index != Some(0);
        let stamped = starts_with_stamp.then(|| with_own_stamp(line)).flatten();
        stamped.and_then(&mut add).or_else(|| add(line.text))
    }

    fn open(&mut self, text: &str) -> Option<()> {
        let text = text.trim_start_matches(['#', ' ']);
        let mut csv = CsvLine::under(text);
        let headings = match &mut csv {
            Some(csv) => csv.split(text),
            None if headings_are_one(text) => vec![text],
            None => text.split_ascii_whitespace().collect(),
        };
        let table = Table::under(&headings)?;
        self.is_pmon = table.is_dmon && headings.contains(&"pid");
        self.table = (!self.is_pmon).then_some(table);
        self.csv = csv.or_else(|| (headings_are_one(text)).then(|| CsvLine::new(b',')));
        Some(())
    }
}

/// A row with the time stamp that is its first cell, and that was taken for a logger's.
fn with_own_stamp<'a>(line: &Line<'a>) -> Option<&'a str> {
    let prefix = line.whole.strip_suffix(line.text)?.trim_end();
    let clock = prefix
        .rfind(|c: char| !c.is_ascii_digit() && !":.,".contains(c))
        .map_or(0, |before| before + 1);
    let day = clock
        .checked_sub("2026/01/31 ".len())
        .filter(|day| prefix.as_bytes()[day + 4] == b'/');
    line.whole.get(day.unwrap_or(clock)..).filter(|_| clock < prefix.len())
}

/// A query for one field has no separator.
fn headings_are_one(text: &str) -> bool {
    text.contains(['[', '.'])
}

impl Scanner for Samples {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        let may_be_header = || {
            let text = line.text.to_ascii_lowercase();
            let is_dmon = line.whole.contains('#') && text.contains("gpu");
            is_dmon
                || ["utilization.", "memory.", "power.", "temperature.", "clocks."]
                    .iter()
                    .any(|field| text.contains(field))
        };
        self.row(line).is_some() || may_be_header() && self.open(line.text).is_some()
    }

    fn is_listening(&self) -> bool {
        self.table.is_some()
    }

    fn may_be_row(&self, raw: &str) -> bool {
        /// Of dmon's last cell, and the spaces before it.
        const LAST: usize = 6;
        match (&self.table, &self.csv) {
            (Some(table), Some(csv)) => csv.may_have(raw, table.width),
            _ => raw
                .bytes()
                .rev()
                .take(LAST)
                .all(|byte| byte.is_ascii_digit() || b" -.".contains(&byte)),
        }
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        if self.gpus.by_number.is_empty() {
            return match self.table {
                _ if self.is_pmon => Err(Refusal::Unrelated(
                    "This is nvidia-smi pmon, which lists processes and is not read. Use dmon.".into(),
                )),
                Some(_) => Err(Refusal::Unrelated("nvidia-smi wrote its header, but no sample.".into())),
                None => Ok(Vec::new()),
            };
        }
        let mut run = TOOL.fragment("nvidia-smi log", Family::Alone, Grade::Raw);
        run.set(key::GPU, &self.gpus.name);
        readings::describe(
            &mut run,
            self.gpus.by_number.into_values().flat_map(|gpu| gpu.series).collect(),
        );
        Ok(vec![run])
    }
}
