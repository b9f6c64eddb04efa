//! One spelling for a table's numbers and dates. A cell that could be read in two ways follows its column.

use std::borrow::Cow;

use super::row::Row;
use crate::{
    model::{
        date::{self, Order},
        privacy::Wording,
        unit,
    },
    source::number::{self, Decimal, Evidence, Mark},
};

#[derive(Debug, thiserror::Error)]
pub enum Ambiguous {
    #[error(
        "“{cell}” on line {line} is ambiguous: it may mean {small} or {large}, and no other number in the file tells which. \
         Save the file without thousands separators, with commas between cells and a decimal point."
    )]
    Number {
        cell: String,
        line: u32,
        small: String,
        large: String,
    },
    #[error(
        "“{cell}” on line {line} is ambiguous: the day or the month may come first, and no other date in its column tells \
         which. Save dates with the year first, as in 2026-01-15."
    )]
    Date { cell: String, line: u32 },
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or_default()
}

/// Gives dates one spelling, except under a heading that calls them versions.
pub fn settle_dates(header: &Row, rows: &mut [Row]) -> Result<(), Ambiguous> {
    let is_version = |heading: &String| Wording::under(heading) == Wording::Version;
    let versions: Vec<bool> = header.cells.iter().map(is_version).collect();
    let mut orders: Vec<Option<Order>> = vec![None; width(rows)];
    for row in rows.iter() {
        for (cell, order) in row.cells.iter().zip(&mut orders) {
            *order = order.or_else(|| Order::shown_by(cell));
        }
    }
    for row in rows {
        for (column, (cell, order)) in row.cells.iter_mut().zip(&orders).enumerate() {
            if versions.get(column) == Some(&true) {
                continue;
            }
            if let Some(usual) = date::usual(cell, *order) {
                *cell = usual;
            } else if date::is_ambiguous(cell) {
                return Err(Ambiguous::Date {
                    cell: cell.clone(),
                    line: row.line,
                });
            }
        }
    }
    Ok(())
}

/// Rewrites every number with a decimal point and no grouping, except in the columns that are `labels`.
/// A column's own numbers settle its decimal mark; failing that, the rest of the file's.
pub fn settle_numbers(rows: &mut [Row], labels: &[bool], usual: Option<Decimal>) -> Result<(), Ambiguous> {
    let mark_of = |column: usize, cell: &str| mark(cell).filter(|_| labels.get(column) != Some(&true));
    let mut in_file = Evidence::default();
    let mut in_columns = vec![Evidence::default(); width(rows)];
    for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        let mark = mark_of(column, cell);
        in_columns[column].note(mark);
        in_file.note(mark);
    }
    for row in rows {
        for (column, cell) in row.cells.iter_mut().enumerate() {
            let decimal = match mark_of(column, cell) {
                None => continue,
                Some(Mark::Unsure(sign)) => {
                    let by_others = in_columns[column].agreed().or(in_file.agreed());
                    let decimal = by_others.or(usual.filter(|usual| *usual == sign));
                    decimal.ok_or_else(|| ambiguous(cell, sign, row.line))?
                }
                // Beside numbers with points, `0,1` lists two GPUs.
                Some(Mark::Sure(Decimal::Comma))
                    if cell.len() == "0,1".len()
                        && usual == Some(Decimal::Point)
                        && in_file.agreed().is_none()
                        && in_columns[column].agreed().is_some() =>
                {
                    continue;
                }
                Some(mark) => mark.or(Decimal::Point),
            };
            respell(cell, decimal);
        }
    }
    Ok(())
}

fn mark(cell: &str) -> Option<Mark> {
    let (digits, unit) = unit::split_quantity(cell);
    number::decimal_mark(digits).filter(|_| unit.is_empty() || unit::canonical(unit).is_some())
}

fn respell(cell: &mut String, decimal: Decimal) {
    let (digits, unit) = unit::split_quantity(cell);
    if let Cow::Owned(plain) = number::plain(digits, decimal) {
        *cell = format!("{plain} {unit}").trim_end().into();
    }
}

fn ambiguous(cell: &str, sign: Decimal, line: u32) -> Ambiguous {
    let (digits, _) = unit::split_quantity(cell);
    Ambiguous::Number {
        cell: cell.into(),
        line,
        small: number::plain(digits, sign).into(),
        large: number::plain(digits, sign.other()).into(),
    }
}
