//! From a report to what may leave its owner's machine. This one step comes before any encoding.
//!
//! Each [`Piece`] of text passes the scrubber (`scrubber.rs`), which knows the report's private values (`private.rs`)
//! and the user's [`Ticks`]. `redact.rs` takes the runs through it, and `view.rs` what the view remembers. A link is
//! then lightened.

mod lighten;
mod piece;
mod private;
mod redact;
mod scrubber;
mod spare;
mod view;

use std::sync::Arc;

pub use lighten::DIGITS;
pub use piece::{Fate, Piece, Place, Ticks};
use redact::Privacy;

use super::{Page, Report};
use crate::{
    analysis::{Limit, headline},
    model::{Detail, Map, Run, RunId, Set, Sym, Tag, metric},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    /// Private text leaves too, unless its own tick says no.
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

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    File,
    /// Rounded, and without the keys that values came from.
    Link,
}

#[derive(Clone, PartialEq)]
pub struct Shared {
    pub report: Report,
    /// Each piece of text that leaves, or would if it were ticked.
    pub fates: Map<Piece, Fate>,
}

pub fn for_file(report: &Report, choices: Choices) -> Report {
    prepare(report, choices, &Ticks::default(), Form::File).report
}

pub fn for_link(report: &Report, choices: Choices) -> Report {
    prepare(report, choices, &Ticks::default(), Form::Link).report
}

pub fn prepare(report: &Report, choices: Choices, ticks: &Ticks, form: Form) -> Shared {
    let mut shared = report.clone();
    let privacy = if choices.private {
        Privacy::Waived
    } else {
        Privacy::Kept
    };
    // First, so that the names which this view alone keeps are made of what may leave.
    let mut fates = redact::redact(&mut shared, ticks, privacy);
    let every_piece = texts_of_runs(&mut shared);
    if choices.view_only {
        keep_view(&shared.clone(), &mut shared);
    }
    if !choices.detail && report.runs.iter().any(has_detail) {
        shared.edit(|runs| runs.iter_mut().for_each(drop_detail));
    }
    if form == Form::Link {
        shared.view.ticked.clear();
        shared.edit(|runs| lighten::lighten(runs));
    }
    let remaining = texts_of_runs(&mut shared);
    fates.retain(|_, fate| remaining.contains(&fate.sent) || !every_piece.contains(&fate.sent));
    Shared { report: shared, fates }
}

fn texts_of_runs(report: &mut Report) -> Set<Sym> {
    let mut texts = Set::default();
    for run in Arc::make_mut(&mut report.runs) {
        piece::visit(run, &mut |_, text| {
            texts.insert(text);
            text
        });
    }
    texts.swap_remove(&Sym::default());
    texts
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
        .filter(|record| record.tag.metric == metric::GOODPUT_WITHIN_LIMITS)
        .for_each(|record| record.derived = false);
    run.detail = Detail::default();
    run.profile
        .iter_mut()
        .flat_map(|profile| &mut profile.gpus)
        .for_each(|used| used.timeline.clear());
}
