//! Finds a metric by its name.

use std::sync::LazyLock;

use super::{
    collections::Set,
    metric::{self, Metric},
};

pub fn find(name: &str) -> Option<&'static Metric> {
    position(name).map(|at| &metric::ALL[at])
}

/// Where a metric stands in the catalogue, which is the order in which tables list metrics.
pub fn position(name: &str) -> Option<usize> {
    static NAMES: LazyLock<Set<&str>> = LazyLock::new(|| metric::ALL.iter().map(|metric| metric.name).collect());
    NAMES.get_index_of(name)
}
