//! Questions about runs: which pass, which wins, what changed.

pub mod compare;
mod condition;
pub mod derive;
pub mod findings;
pub mod gate;
pub mod headline;
pub mod kernel_diff;
pub mod pairing;
pub mod rank;
pub mod sweep;

use std::cmp::Ordering;

pub use condition::{Condition, Limit, contains};

use itertools::Itertools;

use crate::model::{Direction, Map, Run, Sym, Tag, dimension};

/// The directions that the user has given to metrics.
pub type Directions = Map<Sym, Direction>;

pub fn direction(tag: Tag, chosen: &Directions) -> Direction {
    chosen.get(&tag.metric).copied().unwrap_or_else(|| tag.direction())
}

/// Runs with equal values of the keys, in the order of those values. Tables, series and pairs all come from this.
pub fn group<'a>(runs: &[&'a Run], keys: &[Sym]) -> Vec<(Vec<Option<Sym>>, Vec<&'a Run>)> {
    let mut groups: Map<Vec<Option<Sym>>, Vec<&Run>> = Map::default();
    runs.iter()
        .for_each(|run| groups.entry(run.values_of(keys)).or_default().push(run));
    groups
        .into_iter()
        .sorted_by(|a, b| compare_values(&a.0, &b.0))
        .collect()
}

fn compare_values(a: &[Option<Sym>], b: &[Option<Sym>]) -> Ordering {
    let compare =
        |(a, b): (&Option<Sym>, &Option<Sym>)| a.zip(*b).map_or_else(|| b.cmp(a), |(a, b)| dimension::compare(&a, &b));
    a.iter()
        .zip(b)
        .filter(|(a, b)| a != b)
        .map(compare)
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// A group's values as a phrase.
pub fn describe(keys: &[Sym], values: &[Option<Sym>]) -> String {
    keys.iter()
        .zip(values)
        .filter_map(|(key, value)| Some(dimension::phrase(key, value.as_ref()?)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Every tag that the runs have, in the order of the catalogue, with its unit and how many have it.
pub fn tags(runs: &[&Run]) -> Map<Tag, (Sym, usize)> {
    let mut tags: Map<Tag, (Sym, usize)> = Map::default();
    runs.iter()
        .flat_map(|run| &run.records)
        .for_each(|record| tags.entry(record.tag).or_insert((record.unit, 0)).1 += 1);
    tags.into_iter()
        .sorted_by_cached_key(|(tag, _)| tag.listing_order())
        .collect()
}
