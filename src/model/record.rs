//! One measured number.

use serde::{Deserialize, Serialize};

use super::{sym::Sym, tag::Tag, unit};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub tag: Tag,
    pub value: f64,
    pub unit: Sym,
    pub estimated: bool,
    /// Computed from the run's other records, and again whenever they change.
    pub derived: bool,
    /// Which of the run's sources holds the value.
    pub source: u8,
    /// Where in that file, or how the value was computed.
    pub key: Sym,
}

/// A top-level entry of a JSON file, as the ml-auto-solutions converter would write it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnKey {
    pub key: Sym,
    pub json: Sym,
    pub is_metric: bool,
}

impl Record {
    /// For a value that is in its metric's unit already.
    pub fn new(tag: Tag, value: f64, key: &str) -> Self {
        Self {
            tag,
            value,
            unit: tag.known().map_or_else(Sym::default, |metric| metric.unit.into()),
            estimated: false,
            derived: false,
            source: 0,
            key: key.into(),
        }
    }

    /// For a value in the unit that its file spells. A unit that we do not know is kept as it is.
    pub fn converted(tag: Tag, value: f64, spelling: &str, key: &str) -> Self {
        let conversion = unit::canonical(spelling);
        let mut record = Self::new(tag, conversion.map_or(value, |known| known.apply(value)), key);
        if tag.known().is_none() {
            record.unit = conversion.map_or(spelling, |known| known.unit).into();
        }
        record
    }
}
