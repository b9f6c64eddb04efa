//! nvprof's metrics and events: a row per kernel and counter, or a row per launch.

use crate::{
    import::profile::{accumulator::Accumulator, quantity},
    model::{Group, Run, unit},
    source::cells::{CsvLine, column, spaced},
};

pub struct Counters {
    csv: Option<CsvLine>,
    header: Vec<String>,
    /// Of the columns of a per-launch table.
    units: Vec<String>,
    /// In text, the kernel is named above its rows.
    kernel: String,
}

impl Counters {
    pub fn under(header: &[&str], csv: Option<CsvLine>) -> Option<Self> {
        let by_kernel = header.contains(&"Invocations") && column(header, &["Metric Name", "Event Name"]).is_some();
        let by_launch = header.starts_with(&["Device", "Context", "Stream", "Kernel"]);
        let header = header.iter().map(|heading| (*heading).into()).collect();
        (by_kernel || by_launch).then_some(Self {
            csv,
            header,
            units: Vec::new(),
            kernel: String::new(),
        })
    }

    pub fn row(&mut self, line: &str, events: &mut Accumulator, run: &mut Run) -> bool {
        let cells = match (&mut self.csv, line.trim().strip_prefix("Kernel: ")) {
            (Some(csv), _) => csv.split(line),
            (None, None) => spaced(line, usize::MAX),
            (None, Some(kernel)) => {
                kernel.clone_into(&mut self.kernel);
                return true;
            }
        };
        let position = |heading: &str| self.header.iter().position(|known| known == heading);
        // A long description leaves a single space in text, so values are counted from the right.
        let from_right = |heading: &str| {
            cells
                .get((cells.len() + position(heading)?).checked_sub(self.header.len())?)
                .copied()
        };
        let cell = |heading: &str| cells.get(position(heading)?).copied();
        let kernel = cell("Kernel").unwrap_or(&self.kernel);
        if position("Invocations").is_some() {
            let (Some(Ok(launches)), Some(name)) = (
                cell("Invocations").map(str::parse::<u64>),
                cell("Metric Name").or(cell("Event Name")),
            ) else {
                return false;
            };
            let Some((value, unit)) = from_right("Avg").and_then(value) else {
                return false;
            };
            let row = events.row(Group::Replayed, kernel, None);
            events.activity(row).calls = events.activity(row).calls.max(launches);
            events.counter(
                row,
                counter(name.split(' ').next().unwrap_or(name), value, unit),
                launches,
            );
        } else if cells.len() != self.header.len() || cell("Stream") == Some("Stream") {
            return false;
        } else if kernel.is_empty() {
            self.units = cells.iter().map(|unit| (*unit).into()).collect();
        } else {
            let row = events.row(Group::Replayed, kernel, None);
            events.activity(row).calls += 1;
            for (at, (name, cell)) in self
                .header
                .iter()
                .zip(&cells)
                .enumerate()
                .skip(4)
                .filter(|(_, (name, _))| *name != "Correlation_ID")
            {
                if let Some((value, unit)) = value(cell) {
                    events.counter(
                        row,
                        counter(name, value, self.units.get(at).map_or(unit, String::as_str)),
                        1,
                    );
                }
            }
        }
        cell("Device")
            .and_then(|device| device.rsplit_once(" ("))
            .inspect(|(name, _)| run.set_if_missing("gpu", name));
        true
    }
}

/// `12.5%`, `1.1655GB/s` or a level such as `Low (2)`.
fn value(cell: &str) -> Option<(f64, &str)> {
    match unit::split_heading(cell) {
        (_, Some(level)) => Some((level.parse().ok()?, "of 10")),
        _ => Some(unit::split_quantity(cell)).and_then(|(number, unit)| Some((quantity::number(number)?, unit))),
    }
}

fn counter(name: &str, value: f64, unit: &str) -> crate::model::Counter {
    match unit
        .strip_suffix("/s")
        .and_then(|size| quantity::bytes_in(size, 1024.0))
    {
        Some(bytes) => quantity::counter(name, value * bytes, "B/s"),
        None => quantity::counter(name, value, unit),
    }
}
