//! Leaves out what the sender does not want to send: other runs, other metrics, or detail.

use std::sync::Arc;

use super::{
    filters::narrow_filters,
    view::{redact_search, sides_of},
};
use crate::{
    model::{Detail, Run, RunId, Set, Tag, metric},
    report::{Document, Page},
};

/// What the current view rests on.
#[derive(Clone, Default)]
pub struct InView {
    pub runs: Set<RunId>,
    /// `None` where it shows all that the runs hold.
    pub tags: Option<Set<Tag>>,
}

/// `document` is `original` under the names that leave, with its runs and their records in the same order.
pub fn keep_view(document: &mut Document, original: &Document, in_view: &InView) {
    let is_a_comparison = document.view.page == Page::Compare;
    document.view.sides = if is_a_comparison {
        sides_of(document)
    } else {
        Vec::new()
    };
    let is_narrowed = in_view.runs.len() < document.runs.len();
    document.edit(|runs| {
        for (run, original) in runs.iter_mut().zip(original.runs()) {
            // A name says what tells a run from all the others, and would change with fewer of them.
            run.named |= is_narrowed;
            if let Some(tags) = &in_view.tags {
                keep_records(run, original, tags);
            }
        }
        runs.retain(|run| in_view.runs.contains(&run.id));
    });
    document.assignments.clear();
    narrow_filters(document);
    redact_search(document);
}

/// A table of runs shows a few of each run's records, and none of its kernels.
fn keep_records(run: &mut Run, original: &Run, tags: &Set<Tag>) {
    let mut originals = original.records.iter();
    run.records.retain(|record| {
        let original = originals.next();
        tags.contains(&record.tag) || original.is_some_and(|original| tags.contains(&original.tag))
    });
    for record in &mut run.records {
        record.derived = false;
    }
    run.profile = None;
    run.detail = Detail::default();
}

pub fn has_detail(run: &Run) -> bool {
    let mut gpus = run.profile.iter().flat_map(|profile| &profile.gpus);
    run.detail != Detail::default() || gpus.any(|used| !used.timeline.is_empty())
}

pub fn drop_detail(document: &mut Document) {
    if document.runs.iter().any(has_detail) {
        document.edit(|runs| runs.iter_mut().for_each(drop_detail_of));
    }
}

fn drop_detail_of(run: &mut Run) {
    // Goodput cannot be worked out again without the requests.
    for record in run
        .records
        .iter_mut()
        .filter(|record| record.tag.metric == metric::GOODPUT_WITHIN_LIMITS)
    {
        record.derived = false;
    }
    run.detail = Detail::default();
    for used in run
        .profile
        .iter_mut()
        .flat_map(|profile| &mut Arc::make_mut(profile).gpus)
    {
        used.timeline.clear();
    }
}
