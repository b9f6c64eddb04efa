//! One summary report of `nsys stats`.

use super::{names, quantity, shares::Shares};
use crate::{
    model::{Activity, Group, unit::split_heading},
    source::{
        cells::column,
        number::{self, Mark},
    },
};

pub struct Summary {
    pub kind: &'static str,
    pub width: usize,
    pub rows: Vec<Activity>,
    pub shares: Shares,
    /// `None` where only the rows tell API calls from OS calls.
    group: Option<Group>,
    /// Nanoseconds in the table's unit, or bytes in the table of sizes.
    unit: f64,
    percent: Option<usize>,
    category: Option<usize>,
    name: usize,
    calls: usize,
    total: usize,
    /// Minimum, maximum and deviation.
    spread: [Option<usize>; 3],
}

impl Summary {
    /// Several reports share a header, so the title decides where there is one.
    pub fn under(header: &[&str], title: &str) -> Option<Self> {
        let find = |names: &[&str]| column(header, names);
        let titled = |words: &[&str]| words.iter().any(|word| title.contains(word));
        let (percent, category) = (
            find(&["Time"]).filter(|at| header[*at].contains('%')),
            find(&["Category"]),
        );
        let (calls, total) = (
            find(&["Instances", "Num Calls", "Calls", "Count", "Operations"])?,
            find(&["Total Time", "Total"])?,
        );
        let name = find(&["Name", "Operation", "Range"])?;
        let is_calls = header[calls].to_ascii_lowercase().ends_with("calls");
        let (kind, group) = match (header[name].to_ascii_lowercase().as_str(), percent) {
            ("operation" | "name", None) if total == 0 && (header[0].contains('(') || titled(&["size"])) => {
                ("copy sizes", Some(Group::Gpu))
            }
            (_, None | Some(1..)) => return None,
            ("operation", _) if category.is_some() => ("all GPU work", Some(Group::Gpu)),
            ("operation", _) => ("copies", Some(Group::Gpu)),
            ("range", _) => ("NVTX ranges", Some(Group::Range)),
            ("name", _) if !is_calls && find(&["Source"]).is_none() && (title.is_empty() || titled(&["kern"])) => {
                ("kernels", Some(Group::Gpu))
            }
            ("name", _) if titled(&["memoryoperation"]) => ("copies", Some(Group::Gpu)),
            ("name", _) if titled(&["osrt", "osruntime", "operatingsystem"]) => ("OS calls", Some(Group::Os)),
            ("name", _) if titled(&["cudaapi"]) => ("API calls", Some(Group::Api)),
            ("name", _) if titled(&["openacc", "openmp"]) => ("directives", Some(Group::Directive)),
            ("name", _) if is_calls && title.is_empty() => ("calls", None),
            _ => return None,
        };
        let unit = match (percent, split_heading(header[total]).1) {
            (Some(_), unit) => quantity::nanoseconds_in(unit.unwrap_or("ns"))?,
            (None, unit) => quantity::bytes_in(unit.unwrap_or("KiB"), 1e3)?,
        };
        let spread = [find(&["Min", "Minimum"]), find(&["Max", "Maximum"]), find(&["StdDev"])];
        Some(Self {
            kind,
            width: header.len(),
            rows: Vec::new(),
            shares: Shares::default(),
            group,
            unit,
            percent,
            category,
            name,
            calls,
            total,
            spread,
        })
    }

    pub fn row(&mut self, cells: &[&str], decimal: &mut Option<char>, line: u32) -> bool {
        cells.len() == self.width
            && self
                .activity(cells, decimal, line)
                .map(|activity| self.rows.push(activity))
                .is_some()
    }

    fn activity(&mut self, cells: &[&str], decimal: &mut Option<char>, line: u32) -> Option<Activity> {
        // A percentage always has decimals and never a group, so it shows the locale.
        let mark = match (self.percent, number::decimal_mark(cells[0])) {
            (_, Some(Mark::Sure(mark))) | (Some(_), Some(Mark::Unsure(mark))) => mark,
            _ => decimal.unwrap_or('.'),
        };
        let number = |column: usize| number::parse(cells[column], mark).filter(|number| *number >= 0.0);
        let scaled = |column: usize| number(column).map(|number| (number * self.unit).round() as u64);
        let (first, calls, total, name) = (
            number(0)?,
            number(self.calls)? as u64,
            scaled(self.total)?,
            cells[self.name],
        );
        *decimal = Some(mark);
        let group = *self
            .group
            .get_or_insert(if name.starts_with("cu") { Group::Api } else { Group::Os });
        let group = if self.category.is_some_and(|column| cells[column] == "CUDA_API") {
            Group::Api
        } else {
            group
        };
        let activity = Activity {
            calls,
            ..Activity::new(group, &names::usual(group, name))
        };
        if self.percent.is_none() {
            return Some(Activity {
                bytes: Some(total),
                ..activity
            });
        }
        if matches!(group, Group::Gpu | Group::Api) {
            // In some locales nsys drops the fraction.
            self.shares.add(
                first,
                if first.fract() == 0.0 && mark == ',' { 1.0 } else { 0.05 },
                line,
            );
        }
        let [min, max, std] = self.spread.map(|column| scaled(column?));
        Some(Activity {
            total: Some(total),
            min,
            max,
            std,
            ..activity
        })
    }
}
