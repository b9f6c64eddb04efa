//! A configuration at a load, with its repeats. This is what is ranked, compared and charted.

use std::borrow::Cow;

use itertools::Itertools;

use crate::{
    model::{Map, Record, Run, Sym, Tag},
    stats,
};

#[derive(Clone, Default)]
pub struct Point<'a> {
    /// Its level of each factor of the design.
    pub levels: Vec<Option<Sym>>,
    pub name: String,
    /// The repeats that count. There are none where every try failed.
    pub runs: Vec<&'a Run>,
    /// The repeats that failed or were cut off.
    pub broken: Vec<&'a Run>,
}

impl<'a> Point<'a> {
    pub fn tries(&self) -> impl Iterator<Item = &'a Run> {
        self.runs.iter().chain(&self.broken).copied()
    }

    /// The name of its one run, which the user may have chosen, or else its own.
    pub fn label(&self) -> &str {
        match self.runs[..] {
            [only] => &only.name,
            _ => &self.name,
        }
    }

    pub fn median(&self, tag: Tag) -> Option<f64> {
        median(&self.runs, tag)
    }

    /// The one run, or a run made of each figure's median over the repeats.
    pub fn typical(&self) -> Option<Cow<'a, Run>> {
        let (first, rest) = self.runs.split_first()?;
        if rest.is_empty() {
            return Some(Cow::Borrowed(first));
        }
        let mut dimensions = first.dimensions.clone();
        dimensions.retain(|own| rest.iter().all(|run| run.get(own.key) == Some(own.value)));
        let mut records: Map<Tag, Vec<&Record>> = Map::default();
        for record in self.runs.iter().flat_map(|run| &run.records) {
            records.entry(record.tag).or_default().push(record);
        }
        Some(Cow::Owned(Run {
            id: first.id,
            name: self.name.as_str().into(),
            kind: first.kind,
            status: first.status,
            result: first.result,
            dimensions,
            records: records.values().map(|repeats| middle(repeats)).collect(),
            ..Run::default()
        }))
    }
}

pub fn median(repeats: &[&Run], tag: Tag) -> Option<f64> {
    stats::median(repeats.iter().filter_map(|run| run.value(tag)).collect())
}

fn middle(repeats: &[&Record]) -> Record {
    let values = repeats.iter().map(|record| record.value).collect_vec();
    let first = *repeats[0];
    // A median would hide the one repeat in which requests failed.
    let (value, how) = if first.tag == Tag::error_rate() {
        (stats::mean(&values), "mean")
    } else {
        (stats::median(values).unwrap_or(first.value), "median")
    };
    Record {
        value,
        key: format!("{how} of {} repeats", repeats.len()).into(),
        estimated: repeats.iter().any(|record| record.estimated),
        ..first
    }
}
