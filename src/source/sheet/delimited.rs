//! A table whose cells a sign sets apart: CSV, TSV, Markdown or pasted cells.

use itertools::Itertools;

use super::row::Row;

/// On a tie the later wins: decimal commas make a semicolon file look comma-separated too.
const DELIMITERS: [u8; 4] = *b",|;\t";
pub const ROWS_TO_JUDGE_BY: usize = 60;

/// How a delimiter divides the first rows of a text.
#[derive(Clone, Copy)]
pub struct Shape {
    pub delimiter: u8,
    /// The commonest number of cells, and how many rows have it.
    width: usize,
    pub rows: usize,
}

impl Shape {
    /// By the delimiter that gives most rows one width.
    pub fn of(text: &str) -> Option<Self> {
        let shapes = DELIMITERS.into_iter().filter_map(|delimiter| Self::by(delimiter, text));
        shapes.max_by_key(|shape| shape.rows)
    }

    fn by(delimiter: u8, text: &str) -> Option<Self> {
        let widths = rows(text, delimiter).take(ROWS_TO_JUDGE_BY).map(|row| row.cells.len());
        let widths = widths.filter(|width| *width > 1).collect_vec();
        let with_count = |width: &usize| (widths.iter().filter(|other| *other == width).count(), *width);
        let (rows, width) = widths.iter().map(with_count).max()?;
        Some(Self { delimiter, width, rows })
    }

    /// The rows from the header on.
    pub fn read(self, text: &str) -> Vec<Row> {
        rows(text, self.delimiter)
            .skip_while(|row| !self.is_header(row))
            .collect()
    }

    /// A title fills one cell. GenAI-Perf's first table may be narrower than its later ones.
    fn is_header(self, row: &Row) -> bool {
        let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let is_wide = row.cells.len() >= self.width && filled * 2 >= self.width;
        filled >= 2 && (is_wide || row.cells[0].eq_ignore_ascii_case("metric"))
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let line_of = |record: &csv::StringRecord| record.position().map_or(0, |position| position.line() as u32);
    let rows = reader
        .into_records()
        .flatten()
        .map(move |record| Row::new(line_of(&record), &record));
    rows.filter(|row| !row.is_blank())
}
