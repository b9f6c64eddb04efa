//! Tags, keys and runs as the options of a menu.

use crate::{
    model::{Run, Sym, Tag},
    present::format,
    report::View,
};

/// A GPU's own are too many to list.
pub fn tag_options(tags: impl Iterator<Item = Tag>) -> impl Iterator<Item = (String, String)> {
    tags.filter(|tag| tag.gpu.is_none())
        .take(400)
        .map(|tag| (tag.to_string(), format::label(tag)))
}

pub fn key_options(keys: &[Sym]) -> impl Iterator<Item = (String, String)> {
    keys.iter().map(|key| (key.to_string(), key.to_string()))
}

/// Enough runs for a menu: the ticked, the chosen, and the first of the rest.
pub fn run_options<'a>(runs: &[&'a Run], view: &View, chosen: impl Fn(&Run) -> bool) -> Vec<&'a Run> {
    runs.iter()
        .enumerate()
        .filter(|(at, run)| *at < 200 || view.ticked.contains(&run.id) || chosen(run))
        .map(|(_, run)| *run)
        .collect()
}
