//! A piece of text that would leave its owner's machine, and every place in a run where one can stand.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{Category, Dimension, Group, Map, Run, Sym, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// Of the dimension with this key.
    Value(Sym),
    /// The name of a dimension, a metric, a counter or a unit.
    Key,
    /// The name of a kernel or a function.
    Kernel(Category),
    /// The name of a range or an operator, which a program may have made of anything.
    Range,
    /// The name of one file or folder.
    File,
    Notice,
    /// A title, a note or a name that the user typed.
    Remark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piece {
    pub place: Place,
    pub text: Sym,
}

impl Piece {
    pub fn value_of(dimension: &Dimension) -> Self {
        Self {
            place: Place::Value(dimension.key),
            text: dimension.value,
        }
    }
}

/// The user's word on single pieces: whether each leaves as it is.
pub type Ticks = Map<Piece, bool>;

/// What becomes of a piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fate {
    /// Empty where it is left out.
    pub sent: Sym,
    /// It leaves as it is, but for any secret in it.
    pub is_whole: bool,
    /// It leaves as it is unless the user says otherwise.
    pub is_plain: bool,
}

/// Replaces each piece of a run by what `pass` makes of it.
pub fn visit(run: &mut Run, pass: &mut impl FnMut(Place, Sym) -> Sym) {
    // Spelt out, so that a new field must be thought about here.
    let Run {
        id: _,
        name,
        named,
        kind: _,
        status: _,
        sources,
        dimensions,
        spare,
        records,
        result,
        profile,
        detail,
        notices,
        own_keys: _,
    } = run;
    if *named {
        *name = pass(Place::Remark, *name);
    }
    for source in sources {
        source.path = visit_path(source.path, pass);
    }
    for dimension in dimensions.iter_mut().chain(spare) {
        dimension.value = pass(Place::Value(dimension.key), dimension.value);
        dimension.key = pass(Place::Key, dimension.key);
        dimension.unit = pass(Place::Key, dimension.unit);
    }
    for record in records.iter_mut().filter(|record| record.tag.known().is_none()) {
        let tag = visit_tag(record.tag, pass);
        if tag != record.tag && !record.key.is_empty() {
            record.key = tag.into();
        }
        record.tag = tag;
        record.unit = pass(Place::Key, record.unit);
    }
    *result = result.map(|tag| visit_tag(tag, pass));
    for series in &mut detail.telemetry {
        series.metric = pass(Place::Key, series.metric);
    }
    for notice in notices {
        notice.text = pass(Place::Notice, Sym::new(&notice.text)).to_string();
        notice.file = visit_path(notice.file, pass);
    }
    for row in profile
        .iter_mut()
        .flat_map(|profile| &mut Arc::make_mut(profile).activities)
    {
        let is_code = matches!(row.group, Group::Gpu | Group::Replayed | Group::Api | Group::Os);
        row.name = pass(
            if is_code {
                Place::Kernel(row.category)
            } else {
                Place::Range
            },
            row.name,
        );
        for counter in &mut row.counters {
            counter.name = pass(Place::Key, counter.name);
            counter.unit = pass(Place::Key, counter.unit);
        }
    }
}

pub fn visit_tag(tag: Tag, pass: &mut impl FnMut(Place, Sym) -> Sym) -> Tag {
    Tag {
        metric: pass(Place::Key, tag.metric),
        ..tag
    }
}

fn visit_path(path: Sym, pass: &mut impl FnMut(Place, Sym) -> Sym) -> Sym {
    path.split('/')
        .map(|name| pass(Place::File, name.into()))
        .join("/")
        .into()
}
