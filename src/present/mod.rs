//! A report's current view as plain values: sentences, tables, charts and controls. The page and the exports draw them.

pub mod chart;
mod contents;
mod control;
mod describe;
pub mod format;
mod import_summary;
mod pages;
pub mod pieces;
mod table;

pub use contents::contents;
pub use control::{Action, Control, Widget};
pub use import_summary::import_summary;
pub use pages::{explain, render};
pub use table::{Header, Row, Shown, Table};

use crate::model::Notice;

/// What a view is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// In pixels. Zero leaves charts out.
    pub width: u32,
    /// Rows on a page of a table.
    pub rows: usize,
}

impl Screen {
    pub const TEXT: Self = Self {
        width: 0,
        rows: usize::MAX,
    };
    pub const DOCUMENT: Self = Self {
        width: 1100,
        rows: 2000,
    };

    /// A terminal or Markdown, which has no charts, controls or folds.
    pub fn is_text(self) -> bool {
        self.width == 0
    }
}

#[derive(Clone)]
pub enum Block {
    /// The view's answer, in a sentence.
    Answer(String),
    Heading(String),
    Text(String),
    List(Vec<String>),
    Facts(Vec<(String, String)>),
    Figures(Vec<Figure>),
    Notices(Vec<Notice>),
    Controls(Vec<Control>),
    Table(Table),
    Charts(Vec<chart::Chart>),
    /// A section that is only worked out while it is open.
    Fold(Control, Vec<Block>),
}

/// The table with an id, wherever it is folded away.
pub fn find_table(blocks: &[Block], id: crate::model::Sym) -> Option<&Table> {
    blocks.iter().find_map(|block| match block {
        Block::Table(table) => Some(table).filter(|table| table.id == id),
        Block::Fold(_, inner) => find_table(inner, id),
        Block::Charts(charts) => charts
            .iter()
            .find_map(|chart| find_table(std::slice::from_ref(&chart.data), id)),
        _ => None,
    })
}

pub fn charts(blocks: &[Block]) -> impl Iterator<Item = &chart::Chart> {
    blocks.iter().flat_map(|block| {
        if let Block::Charts(charts) = block {
            &charts[..]
        } else {
            &[]
        }
    })
}

#[derive(Clone)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub unit: String,
    pub tip: String,
}

/// How a value should strike the reader. Its text always says the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Bad,
    Muted,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Muted => "muted",
        }
    }
}
