//! Questions about runs: which pass, which wins, what changed.

pub mod compare;
mod condition;
pub mod derive;
pub mod findings;
pub mod gate;
pub mod guess;
pub mod headline;
pub mod kernel_diff;
mod limit;
pub mod rank;
pub mod sweep;

pub use condition::{Condition, contains};
use itertools::Itertools;
pub use limit::{Limit, LimitError, Relation};

use crate::model::{Direction, Map, Run, Sym, Tag, dimension};

/// The directions that the user has given to metrics.
pub type Directions = Map<Sym, Direction>;

pub fn direction(tag: Tag, chosen: &Directions) -> Direction {
    chosen.get(&tag.metric).copied().unwrap_or_else(|| tag.direction())
}

/// Runs with equal values of some keys.
pub struct RunGroup<'a> {
    pub values: Vec<Option<Sym>>,
    pub runs: Vec<&'a Run>,
}

/// The groups that the user asked for, in the order of their values.
pub fn group<'a>(runs: &[&'a Run], keys: &[Sym]) -> Vec<RunGroup<'a>> {
    let mut groups: Map<Vec<Option<Sym>>, Vec<&Run>> = Map::default();
    for run in runs {
        groups.entry(run.values_of(keys)).or_default().push(run);
    }
    groups.sort_unstable_by(|a, _, b, _| dimension::compare_rows(a, b));
    groups
        .into_iter()
        .map(|(values, runs)| RunGroup { values, runs })
        .collect()
}

/// How a tag stands among some runs.
#[derive(Clone, Copy, Default)]
pub struct TagUse {
    pub unit: Sym,
    pub runs: usize,
}

pub type Tags = Map<Tag, TagUse>;

/// Every tag that the runs have, in the order of the catalogue.
pub fn tags(runs: &[&Run]) -> Tags {
    let mut tags = Tags::default();
    for record in runs.iter().flat_map(|run| &run.records) {
        tags.entry(record.tag)
            .or_insert(TagUse {
                unit: record.unit,
                runs: 0,
            })
            .runs += 1;
    }
    tags.into_iter()
        .sorted_by_cached_key(|(tag, _)| tag.listing_order())
        .collect()
}

pub fn unit_of(tags: &Tags, tag: Tag) -> Sym {
    tags.get(&tag).map(|found| found.unit).unwrap_or_default()
}
