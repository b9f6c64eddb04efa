//! A table whose columns are lined up with spaces or drawn as a box, as scripts, `column -t` and pandas print it.
//!
//! Any line could be such a row, so the evidence must be good: a header without numbers, and right under it rows that
//! fit it and hold a number.

use std::ops::Range;

use super::{delimited::ROWS_TO_JUDGE_BY, row::Row};
use crate::{
    model::unit::split_quantity,
    source::{cells, number},
};

pub struct Table {
    /// The header first.
    pub rows: Vec<Row>,
    /// The line of another table, under another header.
    pub next: Option<u32>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: u32,
    text: &'a str,
}

/// What sets the cells of a line apart.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Wall,
    TwoSpaces,
    AnySpace,
}

/// A line that is tried as a header.
struct Header<'a> {
    line: Line<'a>,
    gap: Gap,
    headings: Vec<&'a str>,
    /// pandas numbers its rows in a first column that has no heading.
    has_index: bool,
}

impl Table {
    /// The longest table of the text, if it has more rows than the delimited table that is its rival.
    pub fn find(text: &str, rival_rows: usize) -> Option<Self> {
        if rival_rows >= ROWS_TO_JUDGE_BY {
            return None;
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        text.lines().nth(rival_rows)?;
        let mut tables = all_tables(&filled_lines(&text));
        // A list of `Label:  value` is one result, and no table of many.
        tables.retain(|rows| {
            !rows
                .iter()
                .all(|row| row.cells.first().is_some_and(|cell| cell.ends_with(':')))
        });
        let longest = tables.iter().map(Vec::len).max().filter(|rows| *rows > rival_rows)?;
        let mut rows = tables.remove(tables.iter().position(|table| table.len() == longest)?);
        let mut next = None;
        for table in tables {
            if table[0].cells == rows[0].cells {
                rows.extend(table.into_iter().skip(1));
            } else {
                next = next.or(Some(table[0].line));
            }
        }
        rows[1..].sort_unstable_by_key(|row| row.line);
        Some(Self { rows, next })
    }
}

fn filled_lines(text: &str) -> Vec<Line<'_>> {
    let lines = (1..=u32::MAX)
        .zip(text.lines())
        .map(|(number, text)| Line { number, text });
    lines
        .filter(|line| !cells::is_rule(line.text) && !line.text.starts_with("```"))
        .collect()
}

fn all_tables(mut lines: &[Line<'_>]) -> Vec<Vec<Row>> {
    let line_count = lines.len();
    let mut tables = Vec::new();
    while let [first, below @ ..] = lines {
        let rows = Header::above(*first, below).map(|header| header.table(below, line_count));
        let rows = rows.unwrap_or_default();
        lines = &lines[rows.len().max(1)..];
        if !rows.is_empty() {
            tables.push(rows);
        }
    }
    tables
}

impl Gap {
    fn split(self, text: &str) -> Vec<&str> {
        match self {
            Self::Wall => cells::boxed(text).unwrap_or_default(),
            Self::TwoSpaces => cells::spaced(text, usize::MAX),
            Self::AnySpace => text.split_whitespace().collect(),
        }
    }
}

impl<'a> Header<'a> {
    /// With the kind of gap under which the first row fits it.
    fn above(line: Line<'a>, below: &[Line<'a>]) -> Option<Self> {
        let first_row = below.first()?.text;
        let mut fitting = None;
        for gap in [Gap::Wall, Gap::TwoSpaces, Gap::AnySpace] {
            let headings = gap.split(line.text);
            let row = gap.split(first_row);
            let has_index = line.text.starts_with(' ') && row.len() == headings.len() + 1 && is_number(row[0]);
            if headings.len() < 2 || headings.iter().any(|heading| is_number(heading)) {
                continue;
            }
            let is_exact = has_index || row.len() == headings.len();
            let header = Self {
                line,
                gap,
                headings,
                has_index,
            };
            if is_exact {
                return Some(header);
            }
            // The first row may have a blank cell.
            fitting = fitting.or(Some(header).filter(|header| header.gap == Gap::TwoSpaces));
        }
        fitting
    }

    /// The header and its rows, or nothing where they may as well be prose.
    fn table(&self, below: &[Line<'a>], line_count: usize) -> Vec<Row> {
        let mut rows = vec![Row::new(self.line.number, self.headings.iter().copied())];
        rows.extend(
            below
                .iter()
                .map_while(|line| Some(Row::new(line.number, self.row(line.text)?))),
        );
        let is_padded = self.gap != Gap::AnySpace || below[0].text.trim().contains("  ");
        let is_table = rows.len() > 1 && (is_padded || rows.len() == line_count);
        if is_table { rows } else { Vec::new() }
    }

    fn row(&self, text: &'a str) -> Option<Vec<&'a str>> {
        // With a blank cell and a unit, a row has the right count of words by chance. So its place decides before they do.
        let is_well_spaced = self.by_count(Gap::TwoSpaces, text).is_some();
        let placed = (self.gap == Gap::TwoSpaces && !is_well_spaced)
            .then(|| self.by_place(text))
            .flatten();
        let gaps = [self.gap, Gap::TwoSpaces, Gap::AnySpace];
        let cells = placed.or_else(|| gaps.into_iter().find_map(|gap| self.by_count(gap, text)))?;
        // A run that failed may have no figure, but is still lined up.
        let is_lined_up = || text.trim().contains("  ") && self.by_place(text).is_some();
        (cells.iter().any(|cell| is_number(cell)) || is_lined_up()).then_some(cells)
    }

    /// The cells between such gaps, if there is one for each heading.
    fn by_count(&self, gap: Gap, text: &'a str) -> Option<Vec<&'a str>> {
        let cells: Vec<&str> = gap.split(text).into_iter().skip(usize::from(self.has_index)).collect();
        (cells.len() == self.headings.len()).then_some(cells)
    }

    /// Puts each cell under the one heading that it shares a column with.
    fn by_place(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let cells = Gap::TwoSpaces.split(text);
        let mut row = vec![""; self.headings.len()];
        let mut columns = self.headings.iter().zip(&mut row);
        for cell in cells.iter().skip(usize::from(self.has_index)) {
            let place = columns_of(text, cell);
            let (_, slot) = columns.find(|(heading, _)| overlap(&columns_of(self.line.text, heading), &place))?;
            *slot = cell;
        }
        (cells.len() >= 2).then_some(row)
    }
}

fn columns_of(line: &str, cell: &str) -> Range<usize> {
    line.substr_range(cell).map_or(0..0, |range| range.start..range.end)
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn is_number(cell: &str) -> bool {
    let (digits, unit) = split_quantity(cell.split(" ± ").next().unwrap_or(cell));
    number::decimal_mark(digits).is_some() && (unit.is_empty() || crate::model::unit::canonical(unit).is_some())
}
