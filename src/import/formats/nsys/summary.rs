//! One summary report of `nsys stats`.

use crate::{
    import::profile::{names, quantity, shares::Shares},
    model::{Activity, Group, unit::split_heading},
    source::{
        cells::column,
        number::{self, Decimal, Mark},
    },
};

pub struct Summary {
    /// What the import log calls it.
    pub kind: &'static str,
    pub width: usize,
    pub rows: Vec<Activity>,
    pub shares: Shares,
    /// `None` where only the rows tell API calls from OS calls.
    group: Option<Group>,
    /// Nanoseconds in the table's unit, or bytes in the table of sizes.
    unit: f64,
    columns: Columns,
}

struct Columns {
    /// Only the table of sizes has none.
    percent: Option<usize>,
    category: Option<usize>,
    name: usize,
    calls: usize,
    total: usize,
    min: Option<usize>,
    max: Option<usize>,
    deviation: Option<usize>,
}

/// Which report a table is.
struct Report {
    kind: &'static str,
    group: Option<Group>,
}

impl Columns {
    fn of(header: &[&str]) -> Option<Self> {
        let find = |names: &[&str]| column(header, names);
        Some(Self {
            // The viewer puts the sign in the cells.
            percent: find(&["Time"]).filter(|at| header[*at].contains('%') || find(&["Total Time"]).is_some()),
            category: find(&["Category"]),
            name: find(&["Name", "Operation", "Range"])?,
            calls: find(&["Instances", "Num Calls", "Calls", "Count", "Operations"])?,
            total: find(&["Total Time", "Total"])?,
            min: find(&["Min", "Minimum"]),
            max: find(&["Max", "Maximum"]),
            deviation: find(&["StdDev"]),
        })
    }

    /// Several reports share a header, so the title decides where there is one.
    fn report(&self, header: &[&str], title: &str) -> Option<Report> {
        let report = |kind: &'static str, group: Group| {
            Some(Report {
                kind,
                group: Some(group),
            })
        };
        let is_titled = |words: &[&str]| words.iter().any(|word| title.contains(word));
        let subject = header[self.name].to_ascii_lowercase();
        if self.percent.is_none() {
            let (total, unit) = split_heading(header[self.total]);
            let has_sizes =
                total.eq_ignore_ascii_case("total") && subject != "range" && (unit.is_some() || is_titled(&["size"]));
            return report("copy sizes", Group::Gpu).filter(|_| has_sizes);
        }
        let counts_calls = header[self.calls].to_ascii_lowercase().ends_with("calls");
        let may_be_kernels = !counts_calls && column(header, &["Source"]).is_none();
        match subject.as_str() {
            "operation" if self.category.is_some() => report("all GPU work", Group::Gpu),
            "operation" => report("copies", Group::Gpu),
            "range" => report("NVTX ranges", Group::Range),
            _ if may_be_kernels && (title.is_empty() || is_titled(&["kern"])) => report("kernels", Group::Gpu),
            _ if is_titled(&["memoryoperation"]) => report("copies", Group::Gpu),
            _ if is_titled(&["osrt", "osruntime", "operatingsystem"]) => report("OS calls", Group::Os),
            _ if is_titled(&["cudaapi"]) => report("API calls", Group::Api),
            _ if is_titled(&["openacc", "openmp"]) => report("directives", Group::Directive),
            _ if counts_calls && title.is_empty() => Some(Report {
                kind: "calls",
                group: None,
            }),
            _ => None,
        }
    }
}

impl Summary {
    pub fn under(header: &[&str], title: &str) -> Option<Self> {
        let columns = Columns::of(header)?;
        let Report { kind, group } = columns.report(header, title)?;
        let (_, spelling) = split_heading(header[columns.total]);
        let unit = match columns.percent {
            Some(_) => quantity::nanoseconds_in(spelling.unwrap_or("ns"))?,
            None => quantity::bytes_in(spelling.unwrap_or("KiB"), 1e3)?,
        };
        Some(Self {
            kind,
            width: header.len(),
            rows: Vec::new(),
            shares: Shares::default(),
            group,
            unit,
            columns,
        })
    }

    /// `decimal` is the mark that the log has shown so far.
    pub fn row(&mut self, cells: &[&str], decimal: &mut Option<Decimal>, line: u32) -> bool {
        if cells.len() != self.width {
            return false;
        }
        let mark = self.decimal_of(cells).or(*decimal).unwrap_or_default();
        let Some(activity) = self.activity(cells, mark, line) else {
            return false;
        };
        *decimal = Some(mark);
        self.rows.push(activity);
        true
    }

    fn decimal_of(&self, cells: &[&str]) -> Option<Decimal> {
        match number::decimal_mark(split_unit(cells[self.columns.percent.unwrap_or(self.columns.total)]).0)? {
            Mark::Sure(mark) => Some(mark),
            // A percentage never has a group of thousands.
            Mark::Unsure(mark) => self.columns.percent.map(|_| mark),
            Mark::Absent => None,
        }
    }

    fn activity(&mut self, cells: &[&str], decimal: Decimal, line: u32) -> Option<Activity> {
        let unit = self.unit;
        let number =
            |column: usize| number::parse(split_unit(cells[column]).0, decimal).filter(|number| *number >= 0.0);
        let amount = |column: usize| {
            // Cells that were copied from the viewer each have a unit of their own.
            let unit = match split_unit(cells[column]).1 {
                "" => unit,
                own if self.columns.percent.is_some() => quantity::nanoseconds_in(own)?,
                own => quantity::bytes_in(own, 1e3)?,
            };
            Some((number(column)? * unit).round() as u64)
        };
        let calls = number(self.columns.calls)? as u64;
        let total = amount(self.columns.total)?;
        let group = self.group_of(cells);
        self.group.get_or_insert(group);
        let mut activity = Activity {
            calls,
            ..Activity::new(group, &names::usual(group, cells[self.columns.name]))
        };
        let Some(percent) = self.columns.percent else {
            activity.bytes = Some(total);
            return Some(activity);
        };
        activity.total = Some(total);
        activity.min = self.columns.min.and_then(amount);
        activity.max = self.columns.max.and_then(amount);
        activity.std = self.columns.deviation.and_then(amount);
        if let Some(percent) = number(percent)
            && matches!(group, Group::Gpu | Group::Api)
        {
            // In some locales nsys drops the fraction.
            let is_truncated = percent.fract() == 0.0 && decimal == Decimal::Comma;
            self.shares.add(percent, if is_truncated { 1.0 } else { 0.05 }, line);
        }
        Some(activity)
    }

    fn group_of(&self, cells: &[&str]) -> Group {
        if self.columns.category.is_some_and(|column| cells[column] == "CUDA_API") {
            return Group::Api;
        }
        let by_name = if cells[self.columns.name].starts_with("cu") {
            Group::Api
        } else {
            Group::Os
        };
        self.group.unwrap_or(by_name)
    }
}

/// Splits `1,5 ms` or `40%` before its unit.
fn split_unit(cell: &str) -> (&str, &str) {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    (digits, cell[digits.len()..].trim_start())
}
