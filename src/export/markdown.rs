//! A view as GitHub's Markdown, for a pull request or a chat.

use itertools::Itertools;

use crate::present::{Block, Table, format::printable};

/// Text that stays text: no markup, no link, and no mention of a person or an issue.
pub fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for c in printable(text).chars() {
        plain.extend(
            "\\`*_[]<>|~$&!"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
                .chain("@#".contains(c).then_some('\u{2060}')),
        );
    }
    plain.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.")
}

pub fn table(table: &Table) -> String {
    let line = |cells: &mut dyn Iterator<Item = String>| format!("| {} |\n", cells.collect_vec().join(" | "));
    let mut text = line(&mut table.headers.iter().map(|header| escaped(&header.control.label)));
    text += &line(
        &mut table
            .headers
            .iter()
            .map(|header| if header.numeric { "--:" } else { ":--" }.into()),
    );
    for row in &table.rows {
        text += &line(&mut row.cells.iter().map(|cell| {
            if row.is_total && !cell.text.is_empty() {
                format!("**{}**", escaped(&cell.text))
            } else {
                escaped(&cell.text)
            }
        }));
    }
    text + &table
        .extent
        .as_ref()
        .map(|extent| format!("\n{extent}.\n"))
        .unwrap_or_default()
}

pub fn document(blocks: &[Block]) -> String {
    let list = |items: &mut dyn Iterator<Item = String>| {
        items.fold(String::new(), |text, item| text + "- " + &escaped(&item) + "\n")
    };
    let block = |block: &Block| match block {
        Block::Answer(text) => format!("**{}**\n", escaped(text.trim())),
        Block::Heading(text) => format!("### {}\n", escaped(text)),
        Block::Text(text) => escaped(text) + "\n",
        Block::List(items) => list(&mut items.iter().cloned()),
        Block::Facts(facts) => {
            facts
                .iter()
                .map(|(key, value)| escaped(&format!("{key}: {value}")))
                .join(" · ")
                + "\n"
        }
        Block::Figures(figures) => list(
            &mut figures
                .iter()
                .map(|figure| format!("{}: {} {}", figure.label, figure.value, figure.unit)),
        ),
        Block::Notices(notices) => list(
            &mut notices
                .iter()
                .map(|notice| format!("{}: {notice}", notice.level.label())),
        ),
        Block::Table(shown) => format!("#### {}\n\n{}", escaped(&shown.title), table(shown)),
        Block::Fold(_, inner) => document(inner),
        Block::Controls(_) | Block::Charts(_) => String::new(),
    };
    blocks
        .iter()
        .map(block)
        .filter(|text| !text.trim().is_empty())
        .join("\n")
}
