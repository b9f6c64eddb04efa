//! A view as plain text.

use std::io::{self, Write};

use comfy_table::{CellAlignment, LineStyle, presets::NOTHING};
use itertools::Itertools;

use super::outcome::{Error, unless_closed};
use crate::present::{Block, Table, format::printable};

/// A line on standard error. If that is closed, there is nowhere left to say so.
pub fn say(label: &str, text: &str) {
    let separator = if label.is_empty() { "" } else { ": " };
    writeln!(io::stderr(), "{label}{separator}{}", printable(text)).ok();
}

pub fn print(text: &str) -> Result<(), Error> {
    unless_closed(io::stdout().write_all(text.as_bytes()))
}

pub fn document(blocks: &[Block]) -> String {
    let lines = |items: &mut dyn Iterator<Item = String>| items.map(|item| printable(item.trim_end())).join("\n");
    let block = |block: &Block| match block {
        Block::Answer(text) | Block::Heading(text) | Block::Text(text) => printable(text),
        Block::List(items) => lines(&mut items.iter().map(|item| format!("- {item}"))),
        Block::Facts(facts) => lines(&mut facts.iter().map(|(key, value)| format!("  {key}: {value}"))),
        Block::Figures(figures) => lines(
            &mut figures
                .iter()
                .map(|figure| format!("  {}: {} {}", figure.label, figure.value, figure.unit)),
        ),
        Block::Notices(notices) => lines(
            &mut notices
                .iter()
                .map(|notice| format!("{}: {notice}", notice.level.label())),
        ),
        Block::Table(shown) => table(shown),
        Block::Fold(_, inner) => document(inner).trim_end().into(),
        Block::Controls(_) | Block::Charts(_) => String::new(),
    };
    blocks
        .iter()
        .map(block)
        .filter(|text| !text.is_empty())
        .map(|text| text + "\n")
        .join("\n")
}

fn table(table: &Table) -> String {
    const HEADING_WIDTH: usize = 14;
    // Long headings wrap, so that columns stay as narrow as their numbers.
    let wrapped = |label: &str| {
        label
            .split(' ')
            .map(str::to_owned)
            .coalesce(|a, b| {
                if a.len() + b.len() < HEADING_WIDTH {
                    Ok(format!("{a} {b}"))
                } else {
                    Err((a, b))
                }
            })
            .join("\n")
    };
    let mut text = comfy_table::Table::new();
    text.load_style(NOTHING.header_separator(LineStyle::none().fill('-')));
    text.set_header(
        table
            .headers
            .iter()
            .map(|header| wrapped(&printable(&header.control.label))),
    );
    text.add_rows(
        table
            .rows
            .iter()
            .map(|row| row.cells.iter().map(|cell| printable(&cell.text)).collect_vec()),
    );
    text.column_iter_mut()
        .zip(&table.headers)
        .filter(|(_, header)| header.numeric)
        .for_each(|(column, _)| column.set_cell_alignment(CellAlignment::Right));
    format!("{}\n{}", printable(&table.title), text.trim_fmt())
}
