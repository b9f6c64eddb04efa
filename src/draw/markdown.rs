//! Blocks as GitHub's Markdown, for a pull request or a chat.

use itertools::Itertools;

use crate::present::{Block, Table, format::printable};

/// Takes no room, and keeps a mention or an address from becoming a link.
const WORD_JOINER: char = '\u{2060}';

/// Text that stays text: no markup, no link, and no mention of a person or an issue.
pub fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|~$&!".contains(c) {
            plain.push('\\');
        }
        plain.push(c);
        if "@#".contains(c) {
            plain.push(WORD_JOINER);
        }
    }
    plain
        .replace("://", &format!(":{WORD_JOINER}//"))
        .replace("www.", &format!("www{WORD_JOINER}."))
}

pub fn document(blocks: &[Block]) -> String {
    blocks
        .iter()
        .map(block)
        .filter(|text| !text.trim().is_empty())
        .join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Answer(text) => format!("**{}**\n", escaped(text.trim())),
        Block::Heading(text) => format!("### {}\n", escaped(text)),
        Block::Text(text) => escaped(text) + "\n",
        Block::List(items) => list(items.clone()),
        Block::Facts(facts) => {
            facts
                .iter()
                .map(|fact| escaped(&format!("{}: {}", fact.name, fact.value)))
                .join(" · ")
                + "\n"
        }
        Block::Figures(figures) => list(
            figures
                .iter()
                .map(|figure| format!("{}: {} {}", figure.label, figure.value, figure.unit))
                .collect(),
        ),
        Block::Notices(notices) => list(
            notices
                .iter()
                .map(|notice| format!("{}: {notice}", notice.level.label()))
                .collect(),
        ),
        Block::Table(shown) => format!("#### {}\n\n{}", escaped(&shown.title), table(shown)),
        Block::Controls(..) | Block::Charts(_) => String::new(),
    }
}

fn list(items: Vec<String>) -> String {
    items
        .iter()
        .map(|item| format!("- {}\n", escaped(item.trim_end())))
        .join("")
}

pub fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let bold = |text: &str| {
        if text.is_empty() {
            String::new()
        } else {
            format!("**{}**", escaped(text))
        }
    };
    let mut text = line(table.headers.iter().map(|header| escaped(&header.label)).collect());
    text += &line(
        table
            .headers
            .iter()
            .map(|header| if header.is_numeric { "--:" } else { ":--" }.into())
            .collect(),
    );
    for row in &table.rows {
        text += &line(row.cells.iter().map(|cell| escaped(&cell.text)).collect());
    }
    for row in &table.totals {
        text += &line(row.cells.iter().map(|cell| bold(&cell.text)).collect());
    }
    if let Some(extent) = &table.extent {
        text += &format!("\n{extent}.\n");
    }
    text
}
