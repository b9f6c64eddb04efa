//! A spreadsheet's own rows of totals and means, which are no runs. An operator called `sum` is one.

use super::row::Row;
use crate::model::{unit, words::is_listed};

const NAMES: &str = "total totals sum average avg mean";

/// How many of the rows come before the sums at their end.
pub fn count_without_sums(rows: &[Row]) -> usize {
    /// A table ends in a total and a mean, or little more.
    const MOST: usize = 4;
    let named = rows
        .iter()
        .skip(1)
        .rev()
        .take(MOST)
        .take_while(|row| is_named_as_sum(row))
        .count();
    let surely_runs = rows.len() - named;
    let mut kept = rows;
    while let [above @ .., last] = kept
        && above.len() >= surely_runs
    {
        // A mean may or may not stand under a total, and a total may count an operator called `sum`.
        if !(surely_runs..=above.len()).any(|count| sums_up(last, &above[..count])) {
            break;
        }
        kept = above;
    }
    kept.len()
}

fn is_named_as_sum(row: &Row) -> bool {
    let name = row.cells.iter().find(|cell| !cell.is_empty());
    name.is_some_and(|name| is_listed(NAMES, name.trim_matches([':', '*'])))
}

/// Whether half its figures or more are the sum or the mean of their columns.
fn sums_up(row: &Row, above: &[Row]) -> bool {
    let mut figures = 0;
    let mut agreeing = 0;
    for (column, cell) in row.cells.iter().enumerate() {
        let Some(figure) = value(cell) else { continue };
        let values: Vec<f64> = above.iter().filter_map(|row| value(row.cells.get(column)?)).collect();
        // A setting that all rows share is its own mean, and shows nothing.
        if !values.is_empty() && values.iter().all(|value| *value == figure) {
            continue;
        }
        let sum: f64 = values.iter().sum();
        let is_near = |exact: f64| (figure - exact).abs() <= (exact.abs() / 1000.0).max(half_of_last_digit(cell));
        figures += 1;
        agreeing += usize::from(is_near(sum) || is_near(sum / values.len() as f64));
    }
    agreeing * 2 >= figures
}

fn value(cell: &str) -> Option<f64> {
    unit::quantity(cell).map(|quantity| quantity.value)
}

fn half_of_last_digit(cell: &str) -> f64 {
    let (_, decimals) = unit::split_quantity(cell).0.split_once('.').unwrap_or_default();
    0.5 / 10_f64.powi(decimals.len() as i32)
}
