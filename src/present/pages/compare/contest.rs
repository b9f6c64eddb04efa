//! One candidate against the baseline.

use crate::{analysis::compare::Comparison, experiment::Sides, report::Side};

pub struct Contest<'a> {
    /// Its place among the candidates, which keeps the ids of its tables apart from theirs.
    pub number: usize,
    pub sides: Sides<Side>,
    pub names: Sides<String>,
    pub comparison: Comparison<'a>,
}
