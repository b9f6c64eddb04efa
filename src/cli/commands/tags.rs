//! A mistyped tag must not pass for a result.

use itertools::Itertools;

use crate::{
    analysis,
    cli::outcome::Error,
    model::{Run, Tag, unit, words::snake_case},
};

const MOST_SUGGESTED: usize = 14;

/// Refuses the first tag that is neither in the catalogue nor a metric or dimension of the runs.
pub fn check(runs: &[&Run], tags: &[Tag]) -> Result<(), Error> {
    let present = analysis::tags(runs);
    let is_dimension = |tag: &Tag| runs.iter().any(|run| run.get((*tag).into()).is_some());
    let Some(unknown) = tags
        .iter()
        .find(|tag| !present.contains_key(*tag) && tag.known().is_none() && !is_dimension(tag))
    else {
        return Ok(());
    };
    // People type a column's header, with its capitals and its unit.
    let stem = snake_case(unit::split_heading(&unknown.metric).0);
    let alike = present
        .keys()
        .filter(|other| other.gpu.is_none() && other.metric.contains(&stem));
    let advice = match alike.take(MOST_SUGGESTED).join(", ") {
        names if names.is_empty() => "perfdrop export --table records lists their tags.".into(),
        names => format!("They have {names}."),
    };
    Err(Error::said(format!("No run has {unknown}. {advice}")))
}
