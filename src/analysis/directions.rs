//! Which way is better for a metric.

use crate::model::{Direction, Map, Sym, Tag};

/// The directions that the user has given to metrics.
pub type Directions = Map<Sym, Direction>;

pub fn direction(tag: Tag, chosen: &Directions) -> Direction {
    chosen.get(&tag.metric).copied().unwrap_or_else(|| tag.direction())
}
