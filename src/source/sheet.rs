//! Delimited text as people save and paste it: any separator, title rows, blank rows, any locale's numbers.

use itertools::Itertools;

use super::{
    number::{self, Mark},
    terminal::narrowed,
};
use crate::model::unit;

/// On a tie the earlier wins: decimal commas make a semicolon file look comma-separated too.
const DELIMITERS: [u8; 4] = *b"\t;|,";
const ROWS_TO_JUDGE_BY: usize = 60;

pub struct Row {
    pub line: u32,
    pub cells: Vec<String>,
}

/// The rows from the header on, without blank ones.
pub struct Sheet {
    pub rows: Vec<Row>,
    delimiter: u8,
}

impl Sheet {
    /// `None` if the text is no table.
    pub fn parse(text: &str) -> Option<Self> {
        let shape = |delimiter: u8| {
            let widths = rows(text, delimiter)
                .take(ROWS_TO_JUDGE_BY)
                .map(|row| row.cells.len())
                .sorted()
                .dedup_with_count();
            let (count, width) = widths.filter(|(_, width)| *width > 1).max()?;
            Some((count, width, delimiter))
        };
        let (_, width, delimiter) = DELIMITERS
            .into_iter()
            .rev()
            .filter_map(shape)
            .max_by_key(|shape| shape.0)?;
        let is_header = |row: &Row| {
            let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
            filled >= 2
                && (row.cells.len() >= width && filled * 2 >= width || row.cells[0].eq_ignore_ascii_case("metric"))
        };
        let mut rows: Vec<Row> = rows(text, delimiter).skip_while(|row| !is_header(row)).collect();
        rows.first_mut()?
            .cells
            .iter_mut()
            .for_each(|heading| *heading = narrowed(heading.as_str().into()).into());
        take_in_units(&mut rows);
        // A spreadsheet's own sums are no runs.
        let is_sum = |row: &mut Row| {
            ["total", "totals", "sum", "average", "mean"]
                .contains(&row.cells[0].trim_end_matches(':').to_lowercase().as_str())
        };
        while rows.len() > 2 && rows.pop_if(is_sum).is_some() {}
        (rows.len() >= 2).then_some(Self { rows, delimiter })
    }

    pub fn header(&self) -> &[String] {
        &self.rows[0].cells
    }

    /// Rewrites every number with a decimal point and no grouping, except in columns of labels.
    /// A column's own numbers settle its decimal mark; failing that, the rest of the file's.
    pub fn settle_numbers(&mut self, is_label: impl Fn(&str) -> bool) -> Result<(), String> {
        let labels: Vec<bool> = self.header().iter().map(|heading| is_label(heading)).collect();
        let mark_of = |column: usize, cell: &str| {
            let (number, unit) = unit::split_quantity(cell);
            let is_quantity = labels.get(column) != Some(&true) && (unit.is_empty() || unit::canonical(unit).is_some());
            is_quantity.then(|| number::decimal_mark(number)).flatten()
        };
        let width = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
        let mut seen = vec![(false, false); width];
        for (column, cell) in self.rows[1..].iter().flat_map(|row| row.cells.iter().enumerate()) {
            let mark = mark_of(column, cell);
            seen[column].0 |= mark == Some(Mark::Sure('.'));
            seen[column].1 |= mark == Some(Mark::Sure(','));
        }
        let agreed = |(point, comma): (bool, bool)| (point != comma).then_some(if point { '.' } else { ',' });
        let in_file = agreed(
            seen.iter()
                .fold((false, false), |all, column| (all.0 || column.0, all.1 || column.1)),
        );
        for row in &mut self.rows[1..] {
            for (column, cell) in row.cells.iter_mut().enumerate() {
                let decimal = match mark_of(column, cell) {
                    None => continue,
                    Some(Mark::None) => '.',
                    Some(Mark::Sure(mark)) => mark,
                    Some(Mark::Unsure(mark)) => {
                        let usual = (mark == '.' && self.delimiter != b';').then_some('.');
                        agreed(seen[column])
                            .or(in_file)
                            .or(usual)
                            .ok_or_else(|| ambiguous(cell, mark, row.line))?
                    }
                };
                let (number, unit) = unit::split_quantity(cell);
                if let std::borrow::Cow::Owned(plain) = number::plain(number, decimal) {
                    *cell = format!("{plain} {unit}").trim_end().into();
                }
            }
        }
        Ok(())
    }
}

/// Moves a row of units into the header above it.
fn take_in_units(rows: &mut Vec<Row>) {
    let bare = |cell: &String| cell.trim_matches(['(', ')', '[', ']']).to_owned();
    let units: Vec<String> = rows
        .get(1)
        .map(|row| row.cells.iter().map(bare).collect())
        .unwrap_or_default();
    let is_unit = |cell: &String| unit::canonical(cell).is_some();
    let has_digits = |cells: &[String]| cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    if !has_digits(&units) && units.iter().skip(1).any(is_unit) && rows.get(2).is_some_and(|row| has_digits(&row.cells))
    {
        rows.remove(1);
        for (heading, unit) in rows[0]
            .cells
            .iter_mut()
            .zip(units)
            .filter(|(heading, unit)| is_unit(unit) && unit::split_heading(heading).1.is_none())
        {
            *heading = format!("{heading} ({unit})");
        }
    }
}

fn ambiguous(cell: &str, mark: char, line: u32) -> String {
    let number = unit::split_quantity(cell).0;
    let (small, large) = (
        number::plain(number, mark),
        number::plain(number, number::other_mark(mark)),
    );
    format!(
        "“{cell}” on line {line} is ambiguous: it may mean {small} or {large}, and no other number in the file tells which. \
         Save the file without thousands separators, with commas between cells and a decimal point."
    )
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let cell = |cell: &str| {
        let narrow = narrowed(cell.into());
        if narrow.starts_with(|c: char| c.is_ascii_digit()) {
            narrow.trim()
        } else {
            cell.trim()
        }
        .into()
    };
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(move |record| Row {
        line: record.position().map_or(0, |position| position.line() as u32),
        cells: record.iter().map(cell).collect(),
    });
    // Markdown's fences, and the dashes under its header, are as empty as a blank row.
    rows.filter(|row| {
        !row.cells
            .iter()
            .all(|cell| cell.starts_with("```") || cell.chars().all(|c| c == '-' || c == ':'))
    })
}
