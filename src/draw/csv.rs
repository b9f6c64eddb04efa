//! A table as CSV: its rows, names and units. A column of one unit has its numbers unrounded.

use crate::present::{Shown, Table, format::printable};

pub fn table(table: &Table) -> Vec<u8> {
    // Writing to memory cannot fail.
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(table.headers.iter().map(|header| text(&header.label)))
        .ok();
    for row in table.rows.iter().chain(&table.totals) {
        writer.write_record(row.cells.iter().map(cell)).ok();
    }
    writer.into_inner().unwrap_or_default()
}

fn cell(shown: &Shown) -> String {
    match shown.exact {
        Some(number) => number.to_string(),
        // A spreadsheet knows neither our minus sign, nor a plus sign but as the start of a formula.
        None if shown.is_a_figure => text(shown.text.replace('−', "-").trim_start_matches('+')),
        None => text(shown.whole_text()),
    }
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
pub fn text(text: &str) -> String {
    let starts_a_formula = text
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    let is_a_number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().is_ok();
    format!(
        "{}{}",
        if starts_a_formula && !is_a_number { "'" } else { "" },
        printable(text)
    )
}
