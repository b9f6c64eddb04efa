//! A line or a row for each run.

use itertools::Itertools;
use serde::Serialize;

use super::value::{Object, Value};
use crate::{
    analysis::{self, Directions},
    model::{Direction, Map, Run, Status, Sym, Tag, key, unit::COLUMN_SUFFIX},
    report::Document,
};

/// The last three are there only where the catalogue and the dimensions do not say them.
#[derive(Serialize)]
struct Line<D, M> {
    dimensions: D,
    metrics: M,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Sym>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    units: Map<Sym, Sym>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    directions: Map<Tag, Direction>,
}

pub fn line<'a>(run: &'a Run, directions: &Directions) -> impl Serialize + use<'a> {
    let dimensions = run.dimensions.iter().filter(|dimension| dimension.key != key::STATUS);
    let dimensions = dimensions.map(|dimension| (dimension.key.as_str(), dimension.value.as_str()));
    // A file's own `status`, such as "ok", is kept where the run is valid.
    let own_status = run.dimension(key::STATUS).filter(|_| run.status == Status::Valid);
    let chosen = |tag: Tag| Some((tag, *directions.get(&tag.metric)?));
    Line {
        dimensions: Object(dimensions.chain([("status", own_status.map_or(run.status.key(), Sym::as_str))])),
        metrics: Object(run.records.iter().map(|record| (record.tag, record.value))),
        name: run.named.then_some(run.name),
        units: own_units(run).collect(),
        directions: run.records.iter().filter_map(|record| chosen(record.tag)).collect(),
    }
}

/// Of the dimensions and the metrics that came from the user's own columns.
fn own_units(run: &Run) -> impl Iterator<Item = (Sym, Sym)> {
    let records = run
        .records
        .iter()
        .filter(|record| !record.unit.is_empty() && record.tag.known().is_none());
    let dimensions = run.dimensions.iter().filter(|dimension| !dimension.unit.is_empty());
    dimensions
        .map(|dimension| (dimension.key, dimension.unit))
        .chain(records.map(|record| (record.tag.into(), record.unit)))
}

/// The columns of the CSV: the name, the dimensions, the status, the metrics, and the units of the user's own.
pub struct Columns {
    keys: Vec<Sym>,
    tags: Vec<Tag>,
    with_units: Vec<Sym>,
}

impl Columns {
    pub fn of(document: &Document) -> Self {
        let runs = document.runs().iter().collect_vec();
        Self {
            keys: document.experiment().keys().filter(|key| *key != key::STATUS).collect(),
            tags: analysis::tags(&runs).into_keys().collect(),
            with_units: runs
                .iter()
                .flat_map(|run| own_units(run))
                .map(|(key, _)| key)
                .unique()
                .collect(),
        }
    }

    pub fn header(&self) -> Vec<Value<'static>> {
        let mut names = vec![Sym::new("run_name")];
        names.extend(&self.keys);
        names.push(key::STATUS.into());
        names.extend(self.tags.iter().copied().map(Sym::from));
        names.extend(
            self.with_units
                .iter()
                .map(|key| Sym::from(format!("{key}{COLUMN_SUFFIX}"))),
        );
        names.into_iter().map(|name| Value::Text(name.as_str())).collect()
    }

    pub fn row(&self, run: &Run) -> Vec<Value<'static>> {
        let text = |text: Option<Sym>| Value::Text(text.unwrap_or_default().as_str());
        let units: Map<Sym, Sym> = own_units(run).collect();
        let mut row = vec![text(Some(run.name))];
        row.extend(self.keys.iter().map(|key| text(run.get(*key))));
        row.push(Value::Text(run.status.key()));
        row.extend(self.tags.iter().map(|tag| Value::number(run.value(*tag))));
        row.extend(self.with_units.iter().map(|key| text(units.get(key).copied())));
        row
    }
}
