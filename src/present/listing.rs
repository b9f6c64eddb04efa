//! From rows of any kind and number to a [`Table`]. Only the page in view is ever written out.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Control, Header, Medium, Order, Row, Screen, Shown, Table, Widget,
    cell::{Cell, Value},
    format::{self, Scale},
};
use crate::{
    model::{RunId, Sym, Tag, kernel_name},
    report::{Layout, Look, Place, Sort},
};

/// How many rows a column's unit is chosen from.
const SAMPLE: usize = 64;
const LONGEST_TEXT: usize = 40;
const LONGEST_NAME: usize = 90;

pub struct Heading {
    /// What the view remembers it by, when it is sorted by.
    key: Sym,
    label: String,
    tip: &'static str,
    content: Content,
    is_minor: bool,
}

#[derive(Clone, Copy)]
enum Content {
    Text,
    /// Numbers that stay in this unit.
    Fixed(Sym),
    /// Numbers that are shown in whichever unit suits all the columns of their family.
    Scaled {
        unit: Sym,
        family: Sym,
    },
}

impl Heading {
    pub fn text(label: &str) -> Self {
        Self {
            key: label.into(),
            label: label.into(),
            tip: "",
            content: Content::Text,
            is_minor: false,
        }
    }

    pub fn number(label: &str) -> Self {
        Self::fixed(label, "")
    }

    pub fn fixed(label: &str, unit: &str) -> Self {
        Self {
            content: Content::Fixed(unit.into()),
            ..Self::text(label)
        }
    }

    pub fn scaled(label: &str, unit: &str, family: &str) -> Self {
        Self {
            content: Content::Scaled {
                unit: unit.into(),
                family: family.into(),
            },
            ..Self::text(label)
        }
    }

    /// All the statistics of one metric get one unit.
    pub fn tag(tag: Tag, unit: Sym) -> Self {
        Self {
            key: tag.into(),
            tip: tag.known().map_or("", |metric| metric.definition),
            ..Self::scaled(&format::label(tag), &unit, &tag.metric)
        }
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}

/// Rows, and how each column gets its cell from one.
pub struct Listing<'a, R> {
    rows: &'a [R],
    totals: &'a [R],
    pub draft: Draft<'a>,
}

/// A listing that knows its rows only by their positions. Those of the totals follow the others.
pub struct Draft<'a> {
    id: Sym,
    title: String,
    length: usize,
    totals: usize,
    columns: Vec<Column<'a>>,
    /// Its runs can be ticked.
    pub has_ticks: bool,
}

struct Column<'a> {
    heading: Heading,
    cell: Box<dyn Fn(usize) -> Cell + 'a>,
}

impl<'a, R> Listing<'a, R> {
    pub fn new(id: &str, title: &str, rows: &'a [R]) -> Self {
        Self::with_totals(id, title, rows, &[])
    }

    pub fn with_totals(id: &str, title: &str, rows: &'a [R], totals: &'a [R]) -> Self {
        let draft = Draft {
            id: id.into(),
            title: title.into(),
            length: rows.len(),
            totals: totals.len(),
            columns: Vec::new(),
            has_ticks: false,
        };
        Self { rows, totals, draft }
    }

    pub fn column(&mut self, heading: Heading, cell: impl Fn(&'a R) -> Cell + 'a) {
        self.add(heading, Box::new(cell));
    }

    fn add(&mut self, heading: Heading, cell: Box<dyn Fn(&'a R) -> Cell + 'a>) {
        let Self { rows, totals, .. } = *self;
        let cell = Box::new(move |at: usize| cell(rows.get(at).unwrap_or_else(|| &totals[at - rows.len()])));
        self.draft.columns.push(Column { heading, cell });
    }
}

impl Draft<'_> {
    pub fn lay_out(&self, layout: &Layout, screen: Screen) -> Table {
        let is_live = screen.medium == Medium::Page;
        let sort = layout.sorts.get(&self.id).copied();
        let last_page = self.length.saturating_sub(1) / screen.rows;
        let page = layout
            .pages
            .get(&self.id)
            .filter(|_| is_live)
            .map_or(0, |page| last_page.min(*page));
        let first = page * screen.rows;
        let shown = first..self.length.min(first.saturating_add(screen.rows));
        let scales = self
            .columns
            .iter()
            .map(|column| self.scale(column.heading.content))
            .collect_vec();
        let mut table = Table {
            id: self.id,
            title: self.title.clone(),
            ..Table::default()
        };
        for (column, scale) in self.columns.iter().zip(&scales) {
            table.headers.push(self.header(&column.heading, *scale, sort, is_live));
        }
        for at in self.order(sort, shown.clone()) {
            table.rows.push(self.row(at, &scales, is_live.then_some(layout)));
        }
        table.totals = (self.length..self.length + self.totals)
            .map(|at| self.row(at, &scales, None))
            .collect();
        if last_page > 0 {
            let [from, to, all] = [shown.start + 1, shown.end, self.length].map(format::whole);
            table.extent = Some(format!("Rows {from} to {to} of {all}"));
        }
        if last_page > 0 && is_live {
            table.pager = vec![
                self.turn("Previous", page.saturating_sub(1)),
                self.turn("Next", last_page.min(page + 1)),
            ];
        }
        table
    }

    /// Chosen from a sample of all rows, so that sorting and paging keep the unit.
    fn scale(&self, content: Content) -> Scale<'static> {
        let (unit, family) = match content {
            Content::Text => return Scale::kept(""),
            Content::Fixed(unit) => return Scale::kept(unit.as_str()),
            Content::Scaled { unit, family } => (unit, family),
        };
        let mut sample = Vec::new();
        for column in &self.columns {
            if matches!(column.heading.content, Content::Scaled { family: other, .. } if other == family) {
                for at in (0..self.length).step_by(self.length / SAMPLE + 1) {
                    if let Value::Number(value) = (column.cell)(at).value {
                        sample.push(value);
                    }
                }
            }
        }
        Scale::spanning(unit.as_str(), sample)
    }

    /// The rows that stand in these places. Those without a value come last either way.
    fn order(&self, sort: Option<Sort>, places: Range<usize>) -> Vec<usize> {
        let column = sort.and_then(|sort| self.columns.iter().find(|column| column.heading.key == sort.column));
        let Some((sort, column)) = sort.zip(column) else {
            return places.collect();
        };
        let values = (0..self.length).map(|at| (column.cell)(at).value).collect_vec();
        let is_empty = |at: usize| matches!(values[at], Value::Empty);
        let compare = |&a: &usize, &b: &usize| {
            let ascending = values[a].compare(&values[b]);
            let by_value = if sort.descending {
                ascending.reverse()
            } else {
                ascending
            };
            is_empty(a).cmp(&is_empty(b)).then(by_value).then(a.cmp(&b))
        };
        (0..self.length)
            .k_smallest_relaxed_by(places.end, compare)
            .skip(places.start)
            .collect()
    }

    fn header(&self, heading: &Heading, scale: Scale<'_>, sort: Option<Sort>, is_live: bool) -> Header {
        let label = scale.titled(&heading.label);
        let is_numeric = !matches!(heading.content, Content::Text);
        let sort = sort.filter(|sort| sort.column == heading.key);
        let next = Sort {
            column: heading.key,
            descending: sort.map_or(is_numeric, |sort| !sort.descending),
        };
        let control = || {
            Control::button(
                &format!("{}-sort-{}", self.id, heading.key),
                &label,
                Look::Sort {
                    table: self.id,
                    sort: next,
                },
            )
        };
        Header {
            sort: is_live.then(control),
            order: sort.map(|sort| {
                if sort.descending {
                    Order::Descending
                } else {
                    Order::Ascending
                }
            }),
            tip: heading.tip,
            is_minor: heading.is_minor,
            label,
            is_numeric,
        }
    }

    /// Without a layout, it has no controls.
    fn row(&self, at: usize, scales: &[Scale<'_>], layout: Option<&Layout>) -> Row {
        let cells = self.columns.iter().map(|column| (column.cell)(at)).collect_vec();
        let run = cells.first().and_then(|cell| cell.run);
        let mut row = Row {
            cells: cells
                .into_iter()
                .zip(scales)
                .map(|(cell, scale)| show(cell, *scale))
                .collect(),
            ..Row::default()
        };
        if let Some((run, layout)) = run.zip(layout) {
            let name = &row.cells[0].text;
            row.link = Some(Control::new(
                &format!("open-{}", run.0),
                name,
                Widget::Link,
                Look::Go(Place::of_run(run)),
            ));
            row.tick = self.has_ticks.then(|| tick(run, name, layout));
        }
        row
    }

    fn turn(&self, label: &str, page: usize) -> Control {
        Control::button(
            &format!("{}-{label}", self.id),
            label,
            Look::Turn { table: self.id, page },
        )
    }
}

fn tick(run: RunId, name: &str, layout: &Layout) -> Control {
    let widget = Widget::Toggle {
        is_on: layout.ticked.contains(&run),
    };
    Control::new(
        &format!("tick-{}", run.0),
        &format!("Select {name}"),
        widget,
        Look::Tick(run),
    )
}

fn show(cell: Cell, scale: Scale<'_>) -> Shown {
    let shortened = |text: String, whole: Sym| Shown {
        full: Some(whole).filter(|whole| **whole != text),
        text,
        ..Shown::default()
    };
    let mut shown = match cell.value {
        Value::Empty => Shown::default(),
        Value::Text(text) => shortened(format::clipped(&text, LONGEST_TEXT), text),
        Value::Name(name) => shortened(format::clipped(&name, LONGEST_NAME), name),
        Value::Code(name) => shortened(kernel_name::short(&name), name),
        Value::Prose(text) => Shown {
            text,
            ..Shown::default()
        },
        Value::Number(value) => Shown {
            text: scale.show(value),
            exact: Some(scale.apply(value)),
            ..Shown::default()
        },
        Value::Figure { text, .. } => Shown {
            text,
            is_a_figure: true,
            ..Shown::default()
        },
    };
    let estimate = if cell.is_estimated { "an estimate" } else { "" };
    shown.tip = [&*cell.source, &cell.remark, estimate]
        .iter()
        .filter(|part| !part.is_empty())
        .join(": ");
    if cell.is_estimated {
        shown.text.insert(0, '≈');
    }
    Shown {
        tone: cell.tone,
        shade: cell.shade,
        ..shown
    }
}
