//! A cell of a table, before its column has a unit.

use std::cmp::Ordering;

use crate::model::{Record, Run, RunId, Sym, Tag, dimension};

/// How a value should strike the reader. Its text always says the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Bad,
    Muted,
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
    /// Text that is never shortened.
    Prose(String),
    Number(f64),
    /// A number that is written in a way of its own.
    Figure {
        text: String,
        order: f64,
    },
}

#[derive(Clone, Default)]
pub struct Cell {
    pub value: Value,
    pub tone: Tone,
    pub shade: Option<f64>,
    pub is_estimated: bool,
    /// The run that it names.
    pub run: Option<RunId>,
    /// Where it came from, or what it means.
    pub source: Sym,
    pub remark: Sym,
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

    pub fn count(count: usize) -> Self {
        Self::number(count as f64)
    }

    /// In a column of milliseconds.
    pub fn nanoseconds(time: impl Into<Option<u64>>) -> Self {
        Self::number(time.into().map(|time| time as f64 / 1e6))
    }

    pub fn figure(text: String, order: f64) -> Self {
        Self::of(Value::Figure { text, order })
    }

    /// A run's name, which leads to the run.
    pub fn name(run: &Run) -> Self {
        Self {
            run: Some(run.id),
            ..Self::of(Value::Name(run.name))
        }
    }

    pub fn metric(run: &Run, tag: Tag) -> Self {
        run.record(tag)
            .map(|record| Self::record(run, record))
            .unwrap_or_default()
    }

    /// A value with the file and the key that it came from.
    pub fn record(run: &Run, record: &Record) -> Self {
        Self {
            source: run.file_of(record).unwrap_or_default(),
            remark: record.key,
            is_estimated: record.estimated,
            ..Self::number(record.value)
        }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

impl Value {
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a) | Self::Figure { order: a, .. }, Self::Number(b) | Self::Figure { order: b, .. }) => {
                a.total_cmp(b)
            }
            (Self::Text(a), Self::Text(b)) => dimension::compare_levels(Some(*a), Some(*b)),
            (Self::Name(a), Self::Name(b)) => natord::compare_ignore_case(a, b),
            (Self::Code(a), Self::Code(b)) => a.cmp(b),
            (Self::Prose(a), Self::Prose(b)) => a.cmp(b),
            _ => self.is_a_number().cmp(&other.is_a_number()).reverse(),
        }
    }

    fn is_a_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Figure { .. })
    }
}
