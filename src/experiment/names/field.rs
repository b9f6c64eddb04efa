//! What names have been found to say.

use super::counters::Counter;
use crate::model::Sym;

/// One thing that differs between names.
pub struct Field {
    pub key: Sym,
    /// The position of each name that has the field, and its value there.
    pub values: Vec<(usize, Sym)>,
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// A level, under the name's own word for it (`tp2`) or under our guess (`fp8`).
    Level,
    /// A level after a letter that often stands for the key, as `r` does for a rate.
    Abbreviated(Sym),
    /// Written as `key=value`.
    Assigned,
    /// A commit, or an id.
    Hash,
    /// A number that may count repeats or jobs.
    Counter(Counter),
    /// A stamp, an id or a marker.
    Provenance,
}
