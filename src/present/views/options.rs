//! Tags as the options of a select.

use crate::{analysis::Tags, model::Tag};

const MOST: usize = 400;

/// A GPU's own are too many to list.
pub fn offered_tags(tags: &Tags) -> impl Iterator<Item = Tag> {
    tags.keys().copied().filter(|tag| tag.gpu.is_none()).take(MOST)
}
