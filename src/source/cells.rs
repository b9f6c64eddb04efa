//! The cells of one line of a profiler's table, which stands among other output.

use csv_core::{ReadRecordResult, ReaderBuilder};

/// Splits line after line without allocating.
pub struct CsvLine {
    reader: Box<csv_core::Reader>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl CsvLine {
    /// For a table whose header is this line. A spreadsheet may have saved it with another separator.
    pub fn under(header: &str) -> Option<Self> {
        let delimiter = header.bytes().find(|byte| b",;\t".contains(byte))?;
        Some(Self {
            reader: Box::new(ReaderBuilder::new().delimiter(delimiter).build()),
            text: Vec::new(),
            ends: Vec::new(),
        })
    }

    pub fn split(&mut self, line: &str) -> Vec<&str> {
        if self.text.len() <= line.len() {
            self.text.resize(line.len() + 1, 0);
            self.ends.resize(line.len() + 2, 0);
        }
        self.reader.reset();
        let (_, _, written, closed) = self.reader.read_record(line.as_bytes(), &mut self.text, &mut self.ends);
        let (result, _, _, last) = self
            .reader
            .read_record(&[], &mut self.text[written..], &mut self.ends[closed..]);
        let (ReadRecordResult::Record, Ok(text)) = (result, str::from_utf8(&self.text[..written])) else {
            return Vec::new();
        };
        let mut start = 0;
        let cell = |&end: &usize| {
            text.get(std::mem::replace(&mut start, end)..end)
                .unwrap_or_default()
                .trim_ascii()
        };
        self.ends[..closed + last].iter().map(cell).collect()
    }
}

/// Where each group of dashes in a rule such as `----  ------` ends; `None` for any other line.
pub fn rule_ends(line: &str) -> Option<Vec<usize>> {
    let bytes = line.as_bytes();
    let is_rule = line.trim_ascii_start().starts_with("--") && bytes.iter().all(|byte| matches!(byte, b'-' | b' '));
    is_rule.then(|| {
        (1..=bytes.len())
            .filter(|&at| bytes[at - 1] == b'-' && bytes.get(at) != Some(&b'-'))
            .collect()
    })
}

/// Cuts a line at columns. The last cell takes the rest of the line.
pub fn cut_at<'a>(line: &'a str, ends: &[usize]) -> Vec<&'a str> {
    let (mut start, is_ascii) = (0, line.is_ascii());
    let offset = |end: usize| {
        if is_ascii {
            end.min(line.len())
        } else {
            line.char_indices().nth(end).map_or(line.len(), |found| found.0)
        }
    };
    let cell = |(column, &end): (usize, &usize)| {
        let end = if column + 1 == ends.len() {
            line.len()
        } else {
            offset(end).max(start)
        };
        line[std::mem::replace(&mut start, end)..end].trim_ascii()
    };
    ends.iter().enumerate().map(cell).collect()
}

/// At most `most` cells that stand two spaces or more apart. The last takes the rest of the line.
pub fn spaced(line: &str, most: usize) -> Vec<&str> {
    let (mut cells, mut rest) = (Vec::new(), line.trim());
    while let Some((cell, after)) = rest.split_once("  ").filter(|_| cells.len() + 1 < most) {
        cells.push(cell);
        rest = after.trim_start();
    }
    cells.push(rest);
    cells
}

/// The first `N` words of a line, and the rest of it.
pub fn words_then_rest<const N: usize>(mut line: &str) -> Option<([&str; N], &str)> {
    let mut words = [""; N];
    for word in &mut words {
        (*word, line) = line.trim_start().split_once(char::is_whitespace)?;
    }
    Some((words, line.trim()))
}

/// The position of the first heading that is one of the names, whatever its unit.
pub fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let matches = |heading: &str, name: &str| {
        crate::model::unit::split_heading(heading)
            .0
            .trim_end_matches('*')
            .eq_ignore_ascii_case(name)
    };
    names
        .iter()
        .find_map(|name| header.iter().position(|heading| matches(heading, name)))
}
