//! A table as it is shown: sorted, cut to one page, and with every cell written out.

use super::{Control, Tone};
use crate::model::Sym;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub id: Sym,
    pub title: String,
    pub headers: Vec<Header>,
    pub rows: Vec<Row>,
    pub totals: Vec<Row>,
    /// Which rows of how many these are, if not all.
    pub extent: Option<String>,
    pub pager: Vec<Control>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    /// With the column's unit.
    pub label: String,
    pub tip: &'static str,
    pub is_numeric: bool,
    /// The first column says the same, so a narrow screen can do without this one.
    pub is_minor: bool,
    /// If the table is sorted by it.
    pub order: Option<Order>,
    pub sort: Option<Control>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Shown>,
    /// Opens the run that the first cell names.
    pub link: Option<Control>,
    pub tick: Option<Control>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub text: String,
    /// The whole of a name that was shortened.
    pub full: Option<Sym>,
    /// The number before it was rounded, in the column's unit.
    pub exact: Option<f64>,
    /// We wrote it, from numbers alone.
    pub is_a_figure: bool,
    pub tip: String,
    pub tone: Tone,
    /// From 0 for the worst to 1 for the best.
    pub shade: Option<f64>,
}

impl Table {
    pub fn controls(&self) -> Vec<&Control> {
        let of_rows = self.rows.iter().flat_map(|row| row.link.iter().chain(&row.tick));
        self.headers
            .iter()
            .flat_map(|header| &header.sort)
            .chain(of_rows)
            .chain(&self.pager)
            .collect()
    }
}

impl Shown {
    pub fn whole_text(&self) -> &str {
        self.full.map_or(&self.text, |full| full.as_str())
    }
}
