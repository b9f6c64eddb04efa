//! Tables of any length, of which only the page in view is ever formatted.

use std::cmp::Ordering;

use super::{
    Control, Screen, Tone, Widget,
    control::toggle,
    format::{self, Scale},
};
use crate::{
    model::{Run, RunId, Sym, Tag, dimension, kernel_name},
    report::{Page, View},
    stats,
};

#[derive(Clone, Default)]
pub struct Table {
    pub id: Sym,
    pub title: String,
    pub headers: Vec<Header>,
    pub rows: Vec<Row>,
    /// Which rows of how many these are, if not all.
    pub extent: Option<String>,
    pub pager: Vec<Control>,
}

#[derive(Clone)]
pub struct Header {
    /// Sorts by the column. Its label has the unit.
    pub control: Control,
    pub tip: &'static str,
    pub numeric: bool,
    /// Whether the table is sorted by it, descending.
    pub descending: Option<bool>,
}

#[derive(Clone, Default)]
pub struct Row {
    pub cells: Vec<Shown>,
    pub tick: Option<Control>,
    pub is_total: bool,
}

#[derive(Clone, Default)]
pub struct Shown {
    pub text: String,
    /// The whole of a name that was shortened.
    pub full: Option<Sym>,
    pub tip: String,
    pub tone: Tone,
    /// From 0 for the worst to 1 for the best.
    pub shade: Option<f64>,
    pub link: Option<Control>,
}

pub struct Column {
    key: Sym,
    label: String,
    tip: &'static str,
    /// The unit of a column of numbers, and whether it is kept however large they are.
    unit: Option<(Sym, bool)>,
}

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Empty,
    Text(Sym),
    /// The name of a run or a pair, which is given more room than other text.
    Name(Sym),
    /// A kernel's or a function's name.
    Code(Sym),
    Number(f64),
    /// A number as text of its own.
    Written(String, f64),
}

#[derive(Clone, Default)]
pub struct Cell {
    pub value: Value,
    pub tip: [Sym; 2],
    pub tone: Tone,
    pub shade: Option<f64>,
    pub estimated: bool,
    pub run: Option<RunId>,
}

impl Column {
    pub fn text(label: &str) -> Self {
        Self {
            key: label.into(),
            label: label.into(),
            tip: "",
            unit: None,
        }
    }

    pub fn number(label: &str, unit: &str) -> Self {
        Self {
            unit: Some((unit.into(), false)),
            ..Self::text(label)
        }
    }

    pub fn fixed(label: &str, unit: &str) -> Self {
        Self {
            unit: Some((unit.into(), true)),
            ..Self::text(label)
        }
    }

    pub fn tag(tag: Tag, unit: Sym) -> Self {
        Self {
            key: tag.into(),
            tip: tag.known().map_or("", |metric| metric.definition),
            ..Self::number(&format::label(tag), &unit)
        }
    }
}

impl Cell {
    pub fn of(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }

    pub fn text(text: impl Into<Sym>) -> Self {
        Self::of(Value::Text(text.into()))
    }

    pub fn number(value: impl Into<Option<f64>>) -> Self {
        Self::of(value.into().map_or(Value::Empty, Value::Number))
    }

    pub fn written(text: String, order: f64) -> Self {
        Self::of(Value::Written(text, order))
    }

    pub fn label(name: &str) -> Self {
        Self::of(Value::Name(name.into()))
    }

    /// Text that is never shortened.
    pub fn whole(text: String) -> Self {
        Self::written(text, 0.0)
    }

    /// A run's name, which leads to the run.
    pub fn name(run: &Run) -> Self {
        Self {
            run: Some(run.id),
            ..Self::of(Value::Name(run.name))
        }
    }

    /// A value with the file and key that it came from.
    pub fn record(run: &Run, tag: Tag) -> Self {
        let Some(record) = run.record(tag) else {
            return Self::default();
        };
        Self {
            tip: [run.file_of(record).unwrap_or_default(), record.key],
            estimated: record.estimated,
            ..Self::number(record.value)
        }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    fn show(self, scale: Scale<'_>) -> Shown {
        let (text, full) = match self.value {
            Value::Empty => (String::new(), None),
            Value::Text(text) => (format::clipped(&text, 40), Some(text)),
            Value::Name(name) => (format::clipped(&name, 90), Some(name)),
            Value::Code(name) => (kernel_name::short(&name), Some(name)),
            Value::Number(value) => (scale.show(value), None),
            Value::Written(text, _) => (text, None),
        };
        let open = |id: RunId| {
            Control::view("", &text, Widget::Button, move |view, _| {
                (view.page, view.run, view.zoom) = (Page::Run, Some(id), None)
            })
        };
        let tip: Vec<&str> = self
            .tip
            .iter()
            .map(|part| part.as_str())
            .chain(self.estimated.then_some("an estimate"))
            .filter(|part| !part.is_empty())
            .collect();
        Shown {
            full: full.filter(|full| **full != *text),
            tip: tip.join(": "),
            tone: self.tone,
            shade: self.shade,
            link: self.run.map(open),
            text: if self.estimated { format!("≈{text}") } else { text },
        }
    }
}

fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Number(a) | Value::Written(_, a), Value::Number(b) | Value::Written(_, b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) if a == b => Ordering::Equal,
        (Value::Text(a), Value::Text(b)) | (Value::Name(a), Value::Name(b)) => dimension::compare(a, b),
        (Value::Code(a), Value::Code(b)) => a.cmp(b),
        _ => matches!(a, Value::Text(_) | Value::Code(_)).cmp(&matches!(b, Value::Text(_) | Value::Code(_))),
    }
}

/// A table before it is sorted and paged. `cell` gives the cell of a row and a column.
pub struct Source<'a> {
    pub id: &'a str,
    pub title: &'a str,
    pub columns: Vec<Column>,
    pub length: usize,
    pub cell: &'a dyn Fn(usize, usize) -> Cell,
    pub totals: Vec<Vec<Cell>>,
    /// Each row is a run, in the first column, that can be ticked.
    pub ticks: bool,
}

impl<'a> Source<'a> {
    pub fn new(
        id: &'a str,
        title: &'a str,
        columns: Vec<Column>,
        length: usize,
        cell: &'a dyn Fn(usize, usize) -> Cell,
    ) -> Self {
        Self {
            id,
            title,
            columns,
            length,
            cell,
            totals: Vec::new(),
            ticks: false,
        }
    }

    pub fn lay_out(self, view: &View, screen: Screen) -> Table {
        let id = Sym::new(self.id);
        let sort = view.sorts.get(&id).and_then(|(key, descending)| {
            Some((self.columns.iter().position(|column| column.key == *key)?, *descending))
        });
        let order = sort.map_or_else(
            || (0..self.length).collect(),
            |(column, descending)| self.sorted(column, descending),
        );
        let last_page = self.length.saturating_sub(1) / screen.rows;
        let page = view.pages.get(&id).map_or(0, |page| last_page.min(*page));
        let rows = order.chunks(screen.rows).nth(page).unwrap_or_default();
        let scales: Vec<Scale<'_>> = (0..self.columns.len()).map(|column| self.scale(column)).collect();
        let header = |(at, (column, scale)): (usize, (&Column, &Scale<'_>))| {
            let (descending, key, numeric) = (
                sort.filter(|sort| sort.0 == at).map(|sort| sort.1),
                column.key,
                column.unit.is_some(),
            );
            let control = Control::view(
                &format!("{id}-sort-{at}"),
                &scale.titled(&column.label),
                Widget::Button,
                move |view, _| {
                    view.sorts
                        .insert(id, (key, descending.map_or(numeric, |descending| !descending)));
                    view.pages.shift_remove(&id);
                },
            );
            Header {
                control,
                tip: column.tip,
                numeric,
                descending,
            }
        };
        let show = |cells: Vec<Cell>| {
            cells
                .into_iter()
                .zip(&scales)
                .map(|(cell, scale)| cell.show(*scale))
                .collect()
        };
        let row = |&at: &usize| {
            let cells: Vec<Cell> = (0..self.columns.len()).map(|column| (self.cell)(at, column)).collect();
            let tick = |run: RunId| {
                Control::view(
                    &format!("tick-{}", run.0),
                    "Select this run",
                    Widget::Toggle(view.ticked.contains(&run)),
                    move |view, _| toggle(&mut view.ticked, run),
                )
            };
            Row {
                tick: cells.first().and_then(|cell| cell.run).filter(|_| self.ticks).map(tick),
                cells: show(cells),
                is_total: false,
            }
        };
        let totals = self.totals.iter().map(|cells| Row {
            cells: show(cells.clone()),
            tick: None,
            is_total: true,
        });
        let turn = |label: &str, to: usize| {
            Control::view(&format!("{id}-{label}"), label, Widget::Button, move |view, _| {
                view.pages.extend([(id, to)])
            })
        };
        let [first, last, all] = [page * screen.rows + 1, page * screen.rows + rows.len(), self.length]
            .map(|row| format::number(row as f64));
        Table {
            id,
            title: self.title.into(),
            headers: self.columns.iter().zip(&scales).enumerate().map(header).collect(),
            rows: rows.iter().map(row).chain(totals).collect(),
            extent: (last_page > 0).then(|| format!("Rows {first} to {last} of {all}")),
            pager: if last_page > 0 {
                vec![
                    turn("Previous", page.saturating_sub(1)),
                    turn("Next", last_page.min(page + 1)),
                ]
            } else {
                Vec::new()
            },
        }
    }

    /// Rows without a value come last either way.
    fn sorted(&self, column: usize, descending: bool) -> Vec<usize> {
        let values = (0..self.length).map(|row| (row, (self.cell)(row, column).value));
        let (empty, mut filled): (Vec<_>, Vec<_>) = values.partition(|(_, value)| matches!(value, Value::Empty));
        filled.sort_by(|a, b| {
            if descending {
                compare(&b.1, &a.1)
            } else {
                compare(&a.1, &b.1)
            }
        });
        filled.into_iter().chain(empty).map(|(row, _)| row).collect()
    }

    /// Chosen from a sample of all rows, so that sorting and paging keep the unit.
    fn scale(&self, column: usize) -> Scale<'static> {
        let Some((unit, false)) = self.columns[column].unit else {
            return Scale {
                unit: self.columns[column].unit.unwrap_or_default().0.as_str(),
                size: 1.0,
            };
        };
        let sample =
            (0..self.length)
                .step_by(self.length / 64 + 1)
                .filter_map(|row| match (self.cell)(row, column).value {
                    Value::Number(value) if value != 0.0 => Some(value.abs()),
                    _ => None,
                });
        Scale::fitting(unit.as_str(), stats::median(sample.collect()).unwrap_or(0.0))
    }
}
