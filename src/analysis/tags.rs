//! What a set of runs measured.

use crate::model::{Map, Run, Sym, Tag};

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
    // Neighbours mostly have the same tags, and are then counted together.
    for alike in runs.chunk_by(|a, b| a.has_tags_of(b)) {
        for record in &alike[0].records {
            let unit = record.unit;
            tags.entry(record.tag).or_insert(TagUse { unit, runs: 0 }).runs += alike.len();
        }
    }
    tags.sort_by_cached_key(|tag, _| tag.listing_order());
    tags
}

pub fn unit_of(tags: &Tags, tag: Tag) -> Sym {
    tags.get(&tag).map(|found| found.unit).unwrap_or_default()
}
