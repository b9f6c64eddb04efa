//! A trace table, with a row per launch or call: nvprof's and `nsys stats`', as text or CSV.

use std::borrow::Cow;

use super::{accumulator::Accumulator, events::Work, quantity};
use crate::{
    model::{Group, Launch, unit::split_heading},
    source::{
        cells::column,
        number::{self, Decimal},
    },
};

/// What nvprof mostly means by `KB`.
const USUAL_KILO: f64 = 1024.0;

pub struct LaunchTable {
    columns: Columns,
    /// Of each column, from the header or from a row of units.
    units: Vec<String>,
    /// Nanoseconds in the units of those two columns.
    start_unit: Option<f64>,
    duration_unit: Option<f64>,
    /// Bytes in a `KB`, once known.
    pub kilo: Option<f64>,
    /// Where digits are grouped by locale.
    pub decimal: Option<Decimal>,
    /// The first device's name.
    pub gpu_name: Option<String>,
}

struct Columns {
    start: usize,
    duration: usize,
    name: usize,
    grid: Option<usize>,
    block: Option<usize>,
    registers: Option<usize>,
    static_shared: Option<usize>,
    dynamic_shared: Option<usize>,
    size: Option<usize>,
    throughput: Option<usize>,
    source_memory: Option<usize>,
    target_memory: Option<usize>,
    device: Option<usize>,
}

impl Columns {
    fn of(header: &[&str]) -> Option<Self> {
        let find = |names: &[&str]| column(header, names);
        Some(Self {
            start: find(&["Start"])?,
            duration: find(&["Duration"])?,
            name: find(&["Name"])?,
            grid: find(&["Grid Size", "Grid X", "GrdX"]),
            block: find(&["Block Size", "Block X", "BlkX"]),
            registers: find(&["Regs", "Registers Per Thread", "Reg/Trd"]),
            static_shared: find(&["SSMem", "Static SMem", "StcSMem"]),
            dynamic_shared: find(&["DSMem", "Dynamic SMem", "DymSMem"]),
            size: find(&["Size", "Bytes"]),
            throughput: find(&["Throughput"]),
            source_memory: find(&["SrcMemType", "SrcMemKd"]),
            target_memory: find(&["DstMemType", "DstMemKd"]),
            device: find(&["Device"]),
        })
    }
}

impl LaunchTable {
    pub fn under(header: &[&str]) -> Option<Self> {
        let mut table = Self {
            columns: Columns::of(header)?,
            units: Vec::new(),
            start_unit: None,
            duration_unit: None,
            kilo: None,
            decimal: None,
            gpu_name: None,
        };
        table.set_units(header.iter().map(|heading| split_heading(heading).1.unwrap_or("B")));
        Some(table)
    }

    pub fn is_on_gpu(&self) -> bool {
        self.columns.grid.is_some()
    }

    /// Counts a row, or takes in a row of units. Returns false for any other line.
    pub fn row(&mut self, cells: &[&str], events: &mut Accumulator) -> bool {
        if cells.len() < self.units.len() {
            return false;
        }
        let duration_cell = cells[self.columns.duration];
        let Some(start) = quantity::time(&self.plain(cells[self.columns.start]), self.start_unit) else {
            let is_units = quantity::nanoseconds_in(duration_cell).is_some();
            if is_units {
                self.set_units(cells[..self.units.len()].iter().copied());
            }
            return is_units;
        };
        let name = cells[self.columns.name];
        match quantity::time(&self.plain(duration_cell), self.duration_unit) {
            _ if name.is_empty() => return false,
            Some(duration) if self.is_on_gpu() => self.count_work(cells, start, duration, events),
            Some(duration) => {
                let row = events.row(Group::Api, name.split(" (").next().unwrap_or(name), None);
                events.time(row, duration);
            }
            // A page fault on the CPU is a moment.
            None if group_of(name) == Group::UnifiedMemory => {
                let row = events.row(Group::UnifiedMemory, name, None);
                events.activity(row).calls += 1;
            }
            None => return false,
        }
        true
    }

    fn count_work(&mut self, cells: &[&str], start: u64, duration: u64, events: &mut Accumulator) {
        let cell = |column: Option<usize>| column.map_or("", |column| cells[column]);
        let (device, index) = split_heading(cell(self.columns.device));
        if self.gpu_name.is_none() && index.is_some() {
            self.gpu_name = Some(device.into());
        }
        if self.kilo.is_none() {
            self.kilo = self.kilo_by_throughput(cells, duration);
        }
        let name = cells[self.columns.name];
        let row = events.row(
            group_of(name),
            without_correlation(name),
            index.and_then(|index| index.parse().ok()),
        );
        // Starts printed to five digits, or in seconds by locale, cannot tell overlaps.
        let is_exact = self
            .start_unit
            .is_some_and(|unit| self.decimal.is_none() || unit == 1.0);
        let bytes = self.bytes(cells, self.columns.size, self.kilo.unwrap_or(USUAL_KILO));
        let work = Work {
            start: is_exact.then_some(start as i64),
            duration,
            bytes: bytes.map(|bytes| bytes.round() as u64),
            pageable: cell(self.columns.source_memory) == "Pageable" || cell(self.columns.target_memory) == "Pageable",
            ..Work::default()
        };
        events.work(row, &work, || self.launch(cells));
    }

    fn set_units<'a>(&mut self, units: impl Iterator<Item = &'a str>) {
        self.units = units.map(Into::into).collect();
        self.start_unit = quantity::nanoseconds_in(&self.units[self.columns.start]);
        self.duration_unit = quantity::nanoseconds_in(&self.units[self.columns.duration]);
    }

    fn plain<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        self.decimal.map_or(cell.into(), |decimal| number::plain(cell, decimal))
    }

    fn bytes(&self, cells: &[&str], column: Option<usize>, kilo: f64) -> Option<f64> {
        match cells[column?].trim_end_matches("/s") {
            "" | "-" => None,
            cell => quantity::bytes(&self.plain(cell), &self.units[column?], kilo),
        }
    }

    /// nvprof does not say whether its `KB` is 1,000 or 1,024 bytes; a size and a rate with different prefixes do.
    fn kilo_by_throughput(&self, cells: &[&str], duration: u64) -> Option<f64> {
        let error = |kilo: f64| {
            let rate = self.bytes(cells, self.columns.size, kilo)? / (duration as f64 / 1e9);
            Some((rate / self.bytes(cells, self.columns.throughput, kilo)? - 1.0).abs())
        };
        let decimal = error(1e3)?;
        let binary = error(1024.0)?;
        ((decimal - binary).abs() > 0.01).then_some(if decimal < binary { 1e3 } else { 1024.0 })
    }

    fn launch(&self, cells: &[&str]) -> Option<Launch> {
        let shared = |column: Option<usize>| self.bytes(cells, column, self.kilo.unwrap_or(USUAL_KILO));
        let parts = shared(self.columns.static_shared).zip(shared(self.columns.dynamic_shared));
        Some(Launch {
            grid: self.shape(&cells[self.columns.grid?..])?,
            block: self.shape(&cells[self.columns.block?..])?,
            registers: self.columns.registers.and_then(|column| self.count(cells[column])),
            shared_bytes: parts.map(|(fixed, dynamic)| (fixed + dynamic).round() as u32),
        })
    }

    /// From one cell such as `(8 1 1)`, or from three.
    fn shape(&self, cells: &[&str]) -> Option<[u32; 3]> {
        match cells {
            [packed, ..] if packed.starts_with('(') => quantity::triple(packed),
            [x, y, z, ..] => Some([self.count(x)?, self.count(y)?, self.count(z)?]),
            _ => None,
        }
    }

    fn count(&self, cell: &str) -> Option<u32> {
        number::plain(cell, self.decimal.unwrap_or_default()).parse().ok()
    }
}

fn group_of(name: &str) -> Group {
    if name.starts_with("[Unified Memory") {
        Group::UnifiedMemory
    } else {
        Group::Gpu
    }
}

/// nvprof puts ` [123]` after a kernel.
fn without_correlation(name: &str) -> &str {
    let open = name
        .strip_suffix(']')
        .map(|open| open.trim_end_matches(|c: char| c.is_ascii_digit()));
    open.and_then(|open| open.strip_suffix(" [")).unwrap_or(name)
}
