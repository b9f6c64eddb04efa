//! A table as people save and paste it: any separator or none, title rows, blank rows, any locale's numbers.
//!
//! [`Sheet::parse`] finds the cells, by `delimited.rs` or else by `aligned.rs`. [`Sheet::settle`] then gives numbers and
//! dates one spelling (`spelling.rs`), and drops the spreadsheet's own sums (`sums.rs`).

mod aligned;
mod delimited;
mod row;
mod spelling;
mod sums;

pub use row::Row;
pub use spelling::Ambiguous;

use super::{number::Decimal, terminal::narrowed};
use crate::model::unit;

pub struct Sheet {
    /// From the header on, without blank ones.
    pub rows: Vec<Row>,
    /// Where another table starts, which is not read.
    pub next_table: Option<u32>,
    /// What a number such as `1.250` has, if nothing else tells. Where semicolons part the cells, it may be either.
    usual_decimal: Option<Decimal>,
}

impl Sheet {
    /// `None` if the text is no table.
    pub fn parse(text: &str) -> Option<Self> {
        let shape = delimited::Shape::of(text);
        let aligned = aligned::Table::find(text, shape.map_or(0, |shape| shape.rows));
        let mut sheet = match (aligned, shape) {
            (Some(table), _) => Self {
                rows: table.rows,
                next_table: table.next,
                usual_decimal: Some(Decimal::Point),
            },
            (None, Some(shape)) => Self {
                rows: shape.read(text),
                next_table: None,
                usual_decimal: (shape.delimiter != b';').then_some(Decimal::Point),
            },
            (None, None) => return None,
        };
        for heading in &mut sheet.rows.first_mut()?.cells {
            *heading = narrowed(heading).into();
        }
        sheet.take_in_units();
        (sheet.rows.len() >= 2).then_some(sheet)
    }

    pub fn header(&self) -> &[String] {
        &self.rows[0].cells
    }

    /// Respells dates, and numbers outside the columns of labels, and drops rows of sums.
    pub fn settle(&mut self, is_label: impl Fn(&str) -> bool) -> Result<(), Ambiguous> {
        let labels: Vec<bool> = self.header().iter().map(|heading| is_label(heading)).collect();
        if let [header, rows @ ..] = &mut self.rows[..] {
            spelling::settle_dates(header, rows)?;
        }
        spelling::settle_numbers(&mut self.rows[1..], &labels, self.usual_decimal)?;
        let kept = sums::count_without_sums(&self.rows[1..]);
        self.rows.truncate(kept + 1);
        Ok(())
    }

    /// Moves a row of units into the header above it.
    fn take_in_units(&mut self) {
        let [header, second, third, ..] = &mut self.rows[..] else {
            return;
        };
        let units: Vec<&str> = second
            .cells
            .iter()
            .map(|cell| cell.trim_matches(['(', ')', '[', ']']))
            .collect();
        let is_unit = |cell: &str| unit::canonical(cell).is_some();
        if second.has_digits() || !third.has_digits() || !units.iter().skip(1).any(|cell| is_unit(cell)) {
            return;
        }
        for (heading, unit) in header.cells.iter_mut().zip(units) {
            if is_unit(unit) && unit::split_heading(heading).1.is_none() {
                *heading = format!("{heading} ({unit})");
            }
        }
        self.rows.remove(1);
    }
}
