//! nvprof's summary table in its three layouts: with a Type column, without, and with fixed units.

use crate::{
    import::profile::{names, quantity},
    model::{Activity, Group},
    source::{
        cells::{CsvLine, column, words_then_rest},
        number,
    },
};

const HEADINGS: [&str; 7] = ["Time(%)", "Time", "Calls", "Avg", "Min", "Max", "Name"];

#[derive(Default)]
pub struct Summary {
    csv: Option<Csv>,
    /// Nanoseconds in the unit of each column, where a row of units gave them.
    units: Times<Option<f64>>,
    /// Text labels only a group's first row.
    label: String,
}

struct Csv {
    line: CsvLine,
    /// Of the headings.
    columns: [usize; HEADINGS.len()],
    label: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Times<T> {
    total: T,
    mean: T,
    min: T,
    max: T,
}

/// A line in its cells.
struct Cells<'a> {
    label: Option<&'a str>,
    percent: &'a str,
    calls: &'a str,
    times: Times<&'a str>,
    name: &'a str,
}

pub struct Row {
    pub activity: Activity,
    pub percent: f64,
    pub starts_group: bool,
}

impl<'a> Cells<'a> {
    fn of_csv(csv: &'a mut Csv, line: &str) -> Self {
        let cells = csv.line.split(line);
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let [percent, total, calls, mean, min, max, name] = csv.columns.map(cell);
        Self {
            label: csv.label.map(cell),
            percent,
            calls,
            times: Times { total, mean, min, max },
            name,
        }
    }

    fn of_text(line: &'a str) -> Option<Self> {
        let text = line.trim_start();
        if text.starts_with('%') {
            let ([percent, total, mean, min], max) = words_then_rest(text)?;
            return Some(Self {
                label: None,
                percent,
                calls: "",
                times: Times { total, mean, min, max },
                name: "",
            });
        }
        let labelled = text.split_once(':').filter(|_| text.starts_with(char::is_alphabetic));
        let ([percent, total, calls, mean, min, max], name) = words_then_rest(labelled.map_or(text, |(_, rest)| rest))?;
        Some(Self {
            label: labelled.map(|(label, _)| label),
            percent,
            calls,
            times: Times { total, mean, min, max },
            name,
        })
    }
}

impl Summary {
    /// For a header, or for a labelled row that was pasted without one.
    pub fn under(line: &str, header: &[&str]) -> Option<Self> {
        let last_words = line
            .split_whitespace()
            .rev()
            .take(HEADINGS.len())
            .map(str::to_lowercase);
        if last_words.eq(HEADINGS.iter().rev().map(|heading| heading.to_lowercase())) && line.contains(' ') {
            return Some(Self::default());
        }
        let position = |name: &&str| header.iter().position(|heading| heading.eq_ignore_ascii_case(name));
        if let Some(columns) = HEADINGS.iter().map(position).collect::<Option<Vec<usize>>>() {
            let csv = Csv {
                line: CsvLine::under(line)?,
                columns: columns.try_into().ok()?,
                label: column(header, &["Type"]),
            };
            return Some(Self {
                csv: Some(csv),
                ..Self::default()
            });
        }
        Self::default().row(line, Group::Gpu)?.starts_group.then(Self::default)
    }

    /// `unlabelled` is the group of a table that names none.
    pub fn row(&mut self, line: &str, unlabelled: Group) -> Option<Row> {
        let cells = match &mut self.csv {
            Some(csv) => Cells::of_csv(csv, line),
            None => Cells::of_text(line)?,
        };
        let Times { total, mean, min, max } = cells.times;
        if cells.percent == "%" {
            let [total, mean, min, max] = [total, mean, min, max].map(quantity::nanoseconds_in);
            self.units = Times { total, mean, min, max };
            return None;
        }
        let percent = number::printed(cells.percent.trim_end_matches('%'))?;
        let calls = number::printed(cells.calls).filter(|calls| calls.fract() == 0.0 && !cells.name.is_empty())? as u64;
        let times = Times {
            total: quantity::time(total, self.units.total)?,
            mean: quantity::time(mean, self.units.mean)?,
            min: quantity::time(min, self.units.min)?,
            max: quantity::time(max, self.units.max)?,
        };
        // From 1,000 s on the total keeps one or two digits.
        let is_coarse = total.split_once("e+").is_some_and(|(digits, _)| digits.len() <= 3);
        let starts_group = cells.label.is_some_and(|label| label != self.label);
        if let Some(label) = cells.label {
            label.clone_into(&mut self.label);
        }
        let group = group(&self.label).unwrap_or(unlabelled);
        let mut name = names::usual(group, cells.name);
        if self.label.contains("(incl)") {
            name.push_str(" (inclusive)");
        }
        let activity = Activity {
            calls,
            total: Some(if is_coarse {
                times.mean.saturating_mul(calls)
            } else {
                times.total
            }),
            min: Some(times.min),
            max: Some(times.max),
            ..Activity::new(group, &name)
        };
        Some(Row {
            activity,
            percent,
            starts_group,
        })
    }
}

/// The program's own output may stand before the label.
fn group(label: &str) -> Option<Group> {
    match label.to_ascii_lowercase().trim_end_matches(':') {
        "" => None,
        label if label.ends_with("gpu activities") => Some(Group::Gpu),
        label if label.ends_with("api calls") => Some(Group::Api),
        label if label.ends_with("range") => Some(Group::Range),
        _ => Some(Group::Directive),
    }
}
