//! The parts that a view is made of.

use super::{Control, Table, chart::Chart};
use crate::model::Notice;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// The view's answer, in a sentence.
    Answer(String),
    Heading(String),
    Text(String),
    List(Vec<String>),
    Facts(Vec<Fact>),
    Figures(Vec<Figure>),
    Notices(Vec<Notice>),
    /// A row of them, and what the row is for.
    Controls(&'static str, Vec<Control>),
    Table(Table),
    /// Side by side, as many as fit.
    Charts(Vec<Chart>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub unit: String,
    pub tip: String,
}

impl Fact {
    pub fn new(name: &str, value: &str) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
        }
    }
}

impl Block {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Answer(text) | Self::Heading(text) | Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Facts(facts) => facts.is_empty(),
            Self::Figures(figures) => figures.is_empty(),
            Self::Notices(notices) => notices.is_empty(),
            Self::Controls(_, controls) => controls.is_empty(),
            Self::Table(_) => false,
            Self::Charts(charts) => charts.is_empty(),
        }
    }

    pub fn controls(&self) -> Vec<&Control> {
        match self {
            Self::Controls(_, controls) => controls.iter().collect(),
            Self::Table(table) => table.controls(),
            Self::Charts(charts) => charts.iter().flat_map(Chart::controls).collect(),
            _ => Vec::new(),
        }
    }

    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn charts(&self) -> &[Chart] {
        match self {
            Self::Charts(charts) => charts,
            _ => &[],
        }
    }
}
