//! nvprof's metrics and events: a row per kernel and counter, or a row per launch.

use crate::{
    import::profile::{accumulator::Accumulator, quantity},
    model::{Counter, Group, Run, key, unit},
    source::{
        cells::{CsvLine, column, spaced},
        number,
    },
};

/// The first columns of a table by launch. Its counters follow.
const LAUNCH_COLUMNS: [&str; 4] = ["Device", "Context", "Stream", "Kernel"];

pub struct Counters {
    csv: Option<CsvLine>,
    table: Table,
}

struct Table {
    header: Vec<String>,
    /// Of the columns of a table by launch.
    units: Vec<String>,
    /// In text, the kernel is named above its rows.
    kernel: String,
}

impl Counters {
    pub fn under(header: &[&str], csv: Option<CsvLine>) -> Option<Self> {
        let is_by_kernel = header.contains(&"Invocations") && column(header, &["Metric Name", "Event Name"]).is_some();
        let table = Table {
            header: header.iter().map(|heading| (*heading).into()).collect(),
            units: Vec::new(),
            kernel: String::new(),
        };
        (is_by_kernel || header.starts_with(&LAUNCH_COLUMNS)).then_some(Self { csv, table })
    }

    pub fn row(&mut self, line: &str, events: &mut Accumulator, run: &mut Run) -> bool {
        let table = &mut self.table;
        if let Some(kernel) = line.trim().strip_prefix("Kernel: ").filter(|_| self.csv.is_none()) {
            kernel.clone_into(&mut table.kernel);
            return true;
        }
        let cells = self
            .csv
            .as_mut()
            .map_or_else(|| spaced(line, usize::MAX), |csv| csv.split(line));
        let is_row = match table.position("Invocations") {
            Some(_) => table.row_of_kernel(&cells, events).is_some(),
            None => table.row_of_launch(&cells, events),
        };
        if is_row && let (name, Some(_)) = unit::split_heading(table.cell(&cells, "Device").unwrap_or_default()) {
            run.set_if_missing(key::GPU, name);
        }
        is_row
    }
}

impl Table {
    fn position(&self, heading: &str) -> Option<usize> {
        self.header.iter().position(|known| known == heading)
    }

    fn cell<'a>(&self, cells: &[&'a str], heading: &str) -> Option<&'a str> {
        cells.get(self.position(heading)?).copied()
    }

    fn row_of_kernel(&self, cells: &[&str], events: &mut Accumulator) -> Option<()> {
        let launches: u64 = self.cell(cells, "Invocations")?.parse().ok()?;
        let name = self.cell(cells, "Metric Name").or(self.cell(cells, "Event Name"))?;
        // A long description leaves a single space in text, so values are counted from the right.
        let mean = cells.iter().rev().nth(self.header.len() - 1 - self.position("Avg")?)?;
        let counter = counter(name.split(' ').next()?, mean, None)?;
        let row = events.row(
            Group::Replayed,
            self.cell(cells, "Kernel").unwrap_or(&self.kernel),
            None,
        );
        let activity = events.activity(row);
        activity.calls = activity.calls.max(launches);
        events.counter(row, counter, launches);
        Some(())
    }

    fn row_of_launch(&mut self, cells: &[&str], events: &mut Accumulator) -> bool {
        if cells.len() != self.header.len() || cells.starts_with(&LAUNCH_COLUMNS) {
            return false;
        }
        let kernel = self.cell(cells, "Kernel").unwrap_or_default();
        if kernel.is_empty() {
            self.units = cells.iter().map(|unit| (*unit).into()).collect();
            return true;
        }
        let row = events.row(Group::Replayed, kernel, None);
        events.activity(row).calls += 1;
        for (at, name) in self.header.iter().enumerate().skip(LAUNCH_COLUMNS.len()) {
            let unit = self.units.get(at).map(String::as_str);
            if let Some(counter) = counter(name, cells[at], unit).filter(|_| name != "Correlation_ID") {
                events.counter(row, counter, 1);
            }
        }
        true
    }
}

/// From `12.5%`, `1.1655GB/s` or a level such as `Low (2)`.
fn counter(name: &str, cell: &str, column_unit: Option<&str>) -> Option<Counter> {
    let (digits, own_unit) = match unit::split_heading(cell) {
        (_, Some(level)) => (level, "of 10"),
        _ => unit::split_quantity(cell),
    };
    let value = number::printed(digits)?;
    let unit = column_unit.unwrap_or(own_unit);
    Some(
        match unit
            .strip_suffix("/s")
            .and_then(|size| quantity::bytes_in(size, 1024.0))
        {
            Some(bytes) => quantity::counter(name, value * bytes, "B/s"),
            None => quantity::counter(name, value, unit),
        },
    )
}
