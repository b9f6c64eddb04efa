//! nvprof's summary table in its three layouts: with a Type column, without, and with fixed units.

use crate::{
    import::profile::{names, quantity},
    model::{Activity, Group},
    source::cells::{CsvLine, column, words_then_rest},
};

const HEADINGS: [&str; 7] = ["Time(%)", "Time", "Calls", "Avg", "Min", "Max", "Name"];

pub struct Summary {
    /// With the columns of the headings, and of the type.
    csv: Option<(CsvLine, Vec<usize>, Option<usize>)>,
    /// Nanoseconds in the units of time, avg, min and max, where a row of units gave them.
    units: [Option<f64>; 4],
    /// Text labels only a group's first row.
    label: String,
}

pub struct Row {
    pub activity: Activity,
    pub percent: f64,
    pub starts_group: bool,
}

impl Summary {
    /// For a header, or for a labelled row that was pasted without one.
    pub fn under(line: &str, header: &[&str]) -> Option<Self> {
        let is_header = |words: &[&str]| {
            words.len() >= 7
                && words[words.len() - 7..]
                    .iter()
                    .zip(HEADINGS)
                    .all(|(word, heading)| word.eq_ignore_ascii_case(heading))
        };
        let mut table = Self {
            csv: None,
            units: [None; 4],
            label: String::new(),
        };
        if is_header(&line.split_whitespace().collect::<Vec<_>>()) && line.contains(' ') {
            return Some(table);
        }
        if let Some(columns) = HEADINGS
            .iter()
            .map(|name| header.iter().position(|heading| heading.eq_ignore_ascii_case(name)))
            .collect()
        {
            return Some(Self {
                csv: Some((CsvLine::under(line)?, columns, column(header, &["Type"]))),
                ..table
            });
        }
        table
            .row(line, Group::Gpu)
            .filter(|row| row.starts_group)
            .map(|_| Self {
                label: String::new(),
                ..table
            })
    }

    pub fn row(&mut self, line: &str, unlabelled: Group) -> Option<Row> {
        let (label, cells, name) = match &mut self.csv {
            Some((csv, columns, typed)) => {
                let cells = csv.split(line);
                let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
                (
                    typed.map(cell),
                    std::array::from_fn(|at| cell(columns[at])),
                    cell(columns[6]),
                )
            }
            None => {
                let text = line.trim_start();
                let labelled = text
                    .starts_with(char::is_alphabetic)
                    .then(|| text.split_once(':'))
                    .flatten();
                let words: Vec<&str> = if text.starts_with('%') {
                    text.split_whitespace().collect()
                } else {
                    Vec::new()
                };
                if let ["%", time, avg, min, max] = words[..] {
                    self.units = [time, avg, min, max].map(quantity::nanoseconds_in);
                }
                let (cells, name) = words_then_rest::<6>(labelled.map_or(text, |(_, rest)| rest))?;
                (labelled.map(|(label, _)| label), cells, name)
            }
        };
        let [percent, time, calls, avg, min, max] = cells;
        if percent == "%" {
            self.units = [time, avg, min, max].map(quantity::nanoseconds_in);
        }
        let percent = quantity::number(percent.trim_end_matches('%'))?;
        let calls: u64 = quantity::number(calls).filter(|calls| calls.fract() == 0.0 && !name.is_empty())? as u64;
        let times = [time, avg, min, max]
            .into_iter()
            .zip(self.units)
            .map(|(cell, unit)| quantity::time(cell, unit));
        let [total, avg, min, max] = times.collect::<Option<Vec<u64>>>()?[..] else {
            return None;
        };
        // From 1,000 s on the total keeps one or two digits.
        let is_coarse = time.split_once("e+").is_some_and(|(digits, _)| digits.len() <= 3);
        let total = if is_coarse { avg.saturating_mul(calls) } else { total };
        let starts_group = label.is_some_and(|label| label != self.label);
        if let Some(label) = label {
            label.clone_into(&mut self.label);
        }
        let group = group(&self.label).unwrap_or(unlabelled);
        let name = if self.label.contains("(incl)") {
            format!("{name} (inclusive)").into()
        } else {
            names::usual(group, name)
        };
        let activity = Activity {
            calls,
            total: Some(total),
            min: Some(min),
            max: Some(max),
            ..Activity::new(group, &name)
        };
        Some(Row {
            activity,
            percent,
            starts_group,
        })
    }
}

fn group(label: &str) -> Option<Group> {
    let label = label.to_ascii_lowercase();
    let known = [
        ("gpu activities", Group::Gpu),
        ("api calls", Group::Api),
        ("range", Group::Range),
    ];
    let found = known
        .into_iter()
        .find(|(text, _)| label.trim_end_matches(':').ends_with(text));
    (!label.is_empty()).then(|| found.map_or(Group::Directive, |found| found.1))
}
