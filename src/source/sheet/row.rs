//! One row of a table.

use crate::source::{cells::is_rule, terminal::narrowed};

pub struct Row {
    pub line: u32,
    pub cells: Vec<String>,
}

impl Row {
    pub(super) fn new<'a>(line: u32, cells: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            line,
            cells: cells.into_iter().map(tidy).collect(),
        }
    }

    /// Markdown's fences, and the dashes under a header, are as empty as a blank row.
    pub(super) fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.starts_with("```") || is_rule(cell))
    }

    pub(super) fn has_digits(&self) -> bool {
        self.cells
            .iter()
            .any(|cell| cell.contains(|c: char| c.is_ascii_digit()))
    }
}

/// Full-width signs are narrowed in a number, and stay as typed in a name.
fn tidy(cell: &str) -> String {
    let narrow = narrowed(cell);
    let is_number = narrow.trim_start().starts_with(|c: char| c.is_ascii_digit());
    if is_number { narrow.trim() } else { cell.trim() }.into()
}
