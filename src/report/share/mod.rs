//! From a report to what may leave its owner's machine. This one step comes before any encoding.

mod lighten;
mod redact;
mod spare;

pub use lighten::DIGITS;

use super::{Page, Report};
use crate::{
    analysis::{Limit, headline},
    model::{Detail, Run, RunId, Set, Tag},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    /// Command lines, hosts, addresses and absolute paths.
    pub private: bool,
    /// Single requests, telemetry and timelines.
    pub detail: bool,
    /// Only the runs that the current view shows.
    pub view_only: bool,
}

impl Choices {
    /// Every run with all its detail, and nothing private.
    pub const WHOLE: Self = Self {
        private: false,
        detail: true,
        view_only: false,
    };
}

pub fn for_file(report: &Report, choices: Choices) -> Report {
    let mut shared = report.clone();
    if choices.view_only {
        keep_view(report, &mut shared);
    }
    if !choices.private {
        redact::redact(&mut shared);
    }
    if !choices.detail && report.runs.iter().any(has_detail) {
        shared.edit(|runs| runs.iter_mut().for_each(drop_detail));
    }
    shared
}

/// Rounded, and without the keys that values came from.
pub fn for_link(report: &Report, choices: Choices) -> Report {
    let mut shared = for_file(report, choices);
    shared.view.ticked.clear();
    shared.edit(|runs| lighten::lighten(runs));
    shared
}

pub fn has_detail(run: &Run) -> bool {
    run.detail != Detail::default()
        || run
            .profile
            .iter()
            .flat_map(|profile| &profile.gpus)
            .any(|used| !used.timeline.is_empty())
}

fn keep_view(report: &Report, shared: &mut Report) {
    let page = report.view.page;
    let sides = if page == Page::Compare {
        report.sides()
    } else {
        Vec::new()
    };
    let in_view: Vec<&Run> = match page {
        Page::Run => report.current().into_iter().collect(),
        Page::Compare => sides.iter().flat_map(|side| report.side(side)).collect(),
        Page::Runs | Page::Sweep => report.shown(),
    };
    let ids: Set<RunId> = in_view.iter().map(|run| run.id).collect();
    let tags = tags_in_view(report, &in_view);
    shared.view.sides = sides;
    shared.edit(|runs| {
        runs.retain(|run| ids.contains(&run.id));
        for run in runs {
            run.named = true;
            // A table of runs shows a few of each run's records, and none of its kernels.
            if matches!(page, Page::Runs | Page::Sweep) && !tags.is_empty() {
                run.profile = None;
                run.records.retain(|record| tags.contains(&record.tag));
                run.records.iter_mut().for_each(|record| record.derived = false);
            }
        }
    });
}

fn tags_in_view(report: &Report, runs: &[&Run]) -> Set<Tag> {
    let view = &report.view;
    let mut tags: Set<Tag> = headline::of_runs(runs, &report.directions).into_iter().collect();
    tags.extend(
        view.columns
            .keys()
            .chain(&view.x)
            .chain(&view.y)
            .map(|key| Tag::parse(key)),
    );
    tags.extend(view.limits.iter().map(|limit| limit.tag));
    tags.extend(view.objectives.iter().map(|objective| objective.tag));
    tags.extend(view.metric);
    tags.extend(
        view.terms()
            .filter_map(|term| term.parse::<Limit>().ok())
            .map(|limit| limit.tag),
    );
    tags
}

fn drop_detail(run: &mut Run) {
    // Goodput cannot be worked out again without the requests.
    run.records
        .iter_mut()
        .filter(|record| record.tag.metric == "goodput_within_limits")
        .for_each(|record| record.derived = false);
    run.detail = Detail::default();
    run.profile
        .iter_mut()
        .flat_map(|profile| &mut profile.gpus)
        .for_each(|used| used.timeline.clear());
}
