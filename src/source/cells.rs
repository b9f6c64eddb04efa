//! The cells of one line of a tool's table, which stands among other output.
//!
//! A whole file of cells is a [`Sheet`](super::sheet::Sheet). These functions serve scanners, which see a line at a time.

use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::model::unit::split_heading;

/// Splits line after line of delimited text in the same buffers.
pub struct CsvLine {
    reader: Box<csv_core::Reader>,
    delimiter: u8,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl CsvLine {
    /// For a table whose header is this line. A spreadsheet may have saved it with another separator.
    pub fn under(header: &str) -> Option<Self> {
        header.bytes().find(|byte| b",;\t|".contains(byte)).map(Self::new)
    }

    pub fn new(delimiter: u8) -> Self {
        Self {
            reader: Box::new(ReaderBuilder::new().delimiter(delimiter).build()),
            delimiter,
            text: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Whether a line has the delimiters for so many cells.
    pub fn may_have(&self, line: &str, cells: usize) -> bool {
        memchr::memchr_iter(self.delimiter, line.as_bytes()).count() + 1 >= cells
    }

    pub fn split(&mut self, line: &str) -> Vec<&str> {
        if self.text.len() <= line.len() {
            self.text.resize(line.len() + 1, 0);
            self.ends.resize(line.len() + 2, 0);
        }
        self.reader.reset();
        let (_, _, written, closed) = self.reader.read_record(line.as_bytes(), &mut self.text, &mut self.ends);
        // Empty input tells the reader that the record has ended.
        let (result, _, _, last) = self
            .reader
            .read_record(&[], &mut self.text[written..], &mut self.ends[closed..]);
        let (ReadRecordResult::Record, Ok(text)) = (result, str::from_utf8(&self.text[..written])) else {
            return Vec::new();
        };
        let mut cells = Vec::with_capacity(closed + last);
        let mut start = 0;
        for &end in &self.ends[..closed + last] {
            cells.push(text.get(start..end).unwrap_or_default().trim_ascii());
            start = end;
        }
        cells
    }
}

/// A line that may be the header of a table, delimited or aligned with spaces.
pub struct Header {
    /// What splits the rows of a delimited table.
    pub csv: Option<CsvLine>,
    headings: Vec<String>,
}

impl Header {
    pub fn of(line: &str) -> Self {
        let mut csv = CsvLine::under(line);
        let cells = match &mut csv {
            Some(csv) => csv.split(line),
            None => spaced(line, usize::MAX),
        };
        let headings = cells.into_iter().map(Into::into).collect();
        Self { csv, headings }
    }

    pub fn headings(&self) -> Vec<&str> {
        self.headings.iter().map(String::as_str).collect()
    }
}

/// Where each group of dashes in a rule such as `----  ------` ends; `None` for any other line.
pub fn rule_ends(line: &str) -> Option<Vec<usize>> {
    let is_rule = line.trim_ascii_start().starts_with("--") && line.bytes().all(|byte| matches!(byte, b'-' | b' '));
    is_rule.then(|| ends_of(line, line.split_ascii_whitespace()))
}

/// Where cells that were taken from this line end in it.
pub fn ends_of<'a>(line: &'a str, cells: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
    let ranges = cells.into_iter().filter_map(|cell| line.substr_range(cell));
    ranges.map(|range| range.end).collect()
}

/// Cuts a line at columns. The last cell takes the rest of the line.
pub fn cut_at<'a>(line: &'a str, ends: &[usize]) -> Vec<&'a str> {
    let is_ascii = line.is_ascii();
    let mut cells = Vec::with_capacity(ends.len());
    let mut rest = line;
    let mut start = 0;
    for &end in &ends[..ends.len().saturating_sub(1)] {
        let width = end.saturating_sub(start);
        let length = if is_ascii {
            width.min(rest.len())
        } else {
            rest.chars().take(width).map(char::len_utf8).sum()
        };
        cells.push(rest[..length].trim_ascii());
        rest = &rest[length..];
        start += width;
    }
    if !ends.is_empty() {
        cells.push(rest.trim_ascii());
    }
    cells
}

/// At most `most` cells that stand two spaces or more apart. The last takes the rest of the line.
pub fn spaced(line: &str, most: usize) -> Vec<&str> {
    let mut cells = Vec::new();
    let mut rest = line.trim();
    while cells.len() + 1 < most
        && let Some((cell, after)) = rest.split_once("  ")
    {
        cells.push(cell);
        rest = after.trim_start();
    }
    cells.push(rest);
    cells
}

/// The cells of a row of a Markdown table or a drawn box; `None` for any other line.
pub fn boxed(line: &str) -> Option<Vec<&str>> {
    const WALLS: [char; 3] = ['|', '│', '┃'];
    let inside = line.trim().strip_prefix(WALLS)?;
    let cells = inside.strip_suffix(WALLS).unwrap_or(inside).split(WALLS);
    Some(cells.map(|cell| cell.trim().trim_matches(['*', '`'])).collect())
}

/// Whether text is only a line that is drawn.
pub fn is_rule(text: &str) -> bool {
    let is_drawn = |c: char| matches!(c, '-' | '=' | '+' | ':' | '|' | ' ' | '─'..='╿');
    text.chars().all(is_drawn)
}

/// The first `N` words of a line, and the rest of it.
pub fn words_then_rest<const N: usize>(mut line: &str) -> Option<([&str; N], &str)> {
    let mut words = [""; N];
    for word in &mut words {
        (*word, line) = line.trim_start().split_once(char::is_whitespace)?;
    }
    Some((words, line.trim()))
}

/// The position of the first heading that is one of the names, whatever its unit, and however it joins its words.
pub fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let letters = |text: &str| text.replace([' ', '_', '*'], "").to_ascii_lowercase();
    let header: Vec<String> = header.iter().map(|heading| letters(split_heading(heading).0)).collect();
    let is_named = |heading: &str, name: &str| heading == letters(name);
    names
        .iter()
        .find_map(|name| header.iter().position(|heading| is_named(heading, name)))
}
