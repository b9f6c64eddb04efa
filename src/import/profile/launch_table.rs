//! A trace table, with a row per launch or call: nvprof's and `nsys stats`', as text or CSV.

use super::{
    accumulator::{Accumulator, Work},
    quantity,
};
use crate::{
    model::{Group, Launch, unit::split_heading},
    source::{cells::column, number},
};

pub struct LaunchTable {
    group: Group,
    width: usize,
    start: usize,
    duration: usize,
    name: usize,
    grid: Option<usize>,
    block: Option<usize>,
    registers: Option<usize>,
    shared: [Option<usize>; 2],
    size: Option<usize>,
    throughput: Option<usize>,
    memory: [Option<usize>; 2],
    device: Option<usize>,
    units: Vec<String>,
    /// Nanoseconds in the units of start and duration.
    time_units: [Option<f64>; 2],
    /// Bytes in a `KB`, once known.
    pub kilo: Option<f64>,
    /// The decimal mark, where digits are grouped by locale.
    pub decimal: Option<char>,
    /// The first device's name.
    pub gpu_name: Option<String>,
}

impl LaunchTable {
    pub fn under(header: &[&str]) -> Option<Self> {
        let find = |names: &[&str]| column(header, names);
        let grid = find(&["Grid Size", "Grid X", "GrdX"]);
        let mut table = Self {
            group: if grid.is_some() { Group::Gpu } else { Group::Api },
            width: header.len(),
            start: find(&["Start"])?,
            duration: find(&["Duration"])?,
            name: find(&["Name"])?,
            grid,
            block: find(&["Block Size", "Block X", "BlkX"]),
            registers: find(&["Regs", "Registers Per Thread", "Reg/Trd"]),
            shared: [
                find(&["SSMem", "Static SMem", "StcSMem"]),
                find(&["DSMem", "Dynamic SMem", "DymSMem"]),
            ],
            size: find(&["Size", "Bytes"]),
            throughput: find(&["Throughput"]),
            memory: [find(&["SrcMemType", "SrcMemKd"]), find(&["DstMemType", "DstMemKd"])],
            device: find(&["Device"]),
            units: Vec::new(),
            time_units: [None; 2],
            kilo: None,
            decimal: None,
            gpu_name: None,
        };
        table.set_units(
            &header
                .iter()
                .map(|heading| split_heading(heading).1.unwrap_or("B"))
                .collect::<Vec<_>>(),
        );
        Some(table)
    }

    pub fn is_on_gpu(&self) -> bool {
        self.group == Group::Gpu
    }

    /// Counts a row, or takes in a row of units. Returns false for any other line.
    pub fn row(&mut self, cells: &[&str], accumulator: &mut Accumulator) -> bool {
        if cells.len() < self.width {
            return false;
        }
        let time = |column: usize, unit: Option<f64>| match self.decimal {
            Some(decimal) => quantity::time(&number::plain(cells[column], decimal), unit),
            None => quantity::time(cells[column], unit),
        };
        let (Some(start), Some(duration)) = (
            time(self.start, self.time_units[0]),
            time(self.duration, self.time_units[1]),
        ) else {
            let is_units = quantity::nanoseconds_in(cells[self.duration]).is_some();
            is_units.then(|| self.set_units(cells));
            return is_units;
        };
        let name = cells[self.name];
        if self.group == Group::Api {
            let row = accumulator.row(Group::Api, name.split(" (").next().unwrap_or(name), None);
            accumulator.time(row, duration);
            return true;
        }
        let cell = |column: Option<usize>| column.map_or("", |column| cells[column]);
        let device = cell(self.device)
            .strip_suffix(')')
            .and_then(|open| open.rsplit_once(" ("));
        if self.gpu_name.is_none() {
            self.gpu_name = device.map(|device| device.0.into());
        }
        if self.kilo.is_none() {
            self.kilo = self.kilo_by_throughput(cells, duration);
        }
        let group = if name.starts_with("[Unified Memory") {
            Group::UnifiedMemory
        } else {
            Group::Gpu
        };
        let row = accumulator.row(
            group,
            without_correlation(name),
            device.and_then(|device| device.1.parse().ok()),
        );
        // Starts printed to five digits, or in seconds by locale, cannot tell overlaps.
        let exact = self.time_units[0].is_some_and(|unit| self.decimal.is_none() || unit == 1.0);
        let work = Work {
            start: exact.then_some(start as i64),
            duration,
            bytes: self
                .bytes(cells, self.size, self.kilo.unwrap_or(1024.0))
                .map(|bytes| bytes.round() as u64),
            pageable: self.memory.iter().any(|column| cell(*column) == "Pageable"),
            correlation: None,
        };
        accumulator.work(row, &work, || self.launch(cells));
        true
    }

    fn set_units(&mut self, units: &[&str]) {
        self.units = units.iter().map(|unit| (*unit).into()).collect();
        self.time_units = [self.start, self.duration].map(|column| quantity::nanoseconds_in(units[column]));
    }

    fn bytes(&self, cells: &[&str], column: Option<usize>, kilo: f64) -> Option<f64> {
        let cell = Some(cells[column?].trim_end_matches("/s")).filter(|cell| cell.len() > usize::from(*cell == "-"))?;
        quantity::bytes(
            &self.decimal.map_or(cell.into(), |decimal| number::plain(cell, decimal)),
            &self.units[column?],
            kilo,
        )
    }

    /// nvprof does not say whether its `KB` is 1,000 or 1,024 bytes; a size and a rate with different prefixes do.
    fn kilo_by_throughput(&self, cells: &[&str], duration: u64) -> Option<f64> {
        let error = |kilo: f64| {
            let rate = self.bytes(cells, self.size, kilo)? / (duration as f64 / 1e9);
            Some((rate / self.bytes(cells, self.throughput, kilo)? - 1.0).abs())
        };
        let (decimal, binary) = (error(1e3)?, error(1024.0)?);
        ((decimal - binary).abs() > 0.01).then_some(if decimal < binary { 1e3 } else { 1024.0 })
    }

    fn launch(&self, cells: &[&str]) -> Option<Launch> {
        let count = |cell: &str| number::plain(cell, self.decimal.unwrap_or('.')).parse().ok();
        let shape = |column: usize| -> Option<[u32; 3]> {
            let packed = cells[column]
                .strip_prefix('(')
                .map(|open| open.trim_end_matches(')').split(' ').collect::<Vec<_>>());
            let [x, y, z] = *packed.as_deref().unwrap_or(&cells[column..]).first_chunk()?;
            Some([count(x)?, count(y)?, count(z)?])
        };
        let shared = self
            .shared
            .iter()
            .map(|column| self.bytes(cells, *column, self.kilo.unwrap_or(1024.0)))
            .sum::<Option<f64>>();
        Some(Launch {
            grid: shape(self.grid?)?,
            block: shape(self.block?)?,
            registers: self.registers.and_then(|column| count(cells[column])),
            shared_bytes: shared.map(|bytes| bytes.round() as u32),
        })
    }
}

fn without_correlation(name: &str) -> &str {
    let before_id = name
        .strip_suffix(']')
        .and_then(|open| open.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(" ["));
    before_id.unwrap_or(name)
}
