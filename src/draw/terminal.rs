//! Blocks as plain text.

use comfy_table::{CellAlignment, LineStyle, presets::NOTHING};
use itertools::Itertools;

use crate::present::{
    Block, Table,
    format::{self, printable},
};

const HEADING_WIDTH: usize = 14;

pub fn document(blocks: &[Block]) -> String {
    blocks
        .iter()
        .map(block)
        .filter(|text| !text.is_empty())
        .map(|text| text + "\n")
        .join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Answer(text) | Block::Heading(text) | Block::Text(text) => printable(text),
        Block::List(items) => lines(items.iter().map(|item| format!("- {item}"))),
        Block::Facts(facts) => lines(facts.iter().map(|fact| format!("  {}: {}", fact.name, fact.value))),
        Block::Figures(figures) => lines(
            figures
                .iter()
                .map(|figure| format!("  {}: {} {}", figure.label, figure.value, figure.unit)),
        ),
        Block::Notices(notices) => lines(
            notices
                .iter()
                .map(|notice| format!("{}: {notice}", notice.level.label())),
        ),
        Block::Table(shown) => table(shown),
        Block::Controls(..) | Block::Charts(_) => String::new(),
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.map(|item| printable(item.trim_end())).join("\n")
}

fn table(table: &Table) -> String {
    let mut text = comfy_table::Table::new();
    text.load_style(NOTHING.header_separator(LineStyle::none().fill('-')));
    text.set_header(table.headers.iter().map(|header| heading(&header.label)));
    for row in table.rows.iter().chain(&table.totals) {
        text.add_row(row.cells.iter().map(|cell| printable(&cell.text)));
    }
    for (column, header) in text.column_iter_mut().zip(&table.headers) {
        if header.is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    format!("{}\n{}", printable(&table.title), text.trim_fmt())
}

/// Long headings wrap, so that columns stay as narrow as their numbers.
fn heading(label: &str) -> String {
    format::wrapped(&printable(label), |line| line.len() <= HEADING_WIDTH).join("\n")
}
