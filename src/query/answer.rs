//! The answer of whichever view is open.

use super::{Overview, compare::CompareAnswer, run::RunAnswer, runs::RunsAnswer, sweep::SweepAnswer};
use crate::{
    analysis::Condition,
    model::{Run, Set, Tag},
    report::{Document, Page, share::InView},
};

pub enum Answer<'a> {
    /// The document has no runs.
    Empty,
    Runs(Box<RunsAnswer<'a>>),
    Run(Box<RunAnswer<'a>>),
    Compare(Box<CompareAnswer<'a>>),
    Sweep(Box<SweepAnswer<'a>>),
}

impl<'a> Answer<'a> {
    /// Only Run does without an overview.
    pub(super) fn of(document: &'a Document, overview: Option<&'a Overview<'a>>) -> Self {
        let Some(run) = document.current() else {
            return Self::Empty;
        };
        match (document.view().page, overview) {
            (Page::Run, _) | (_, None) => Self::Run(Box::new(RunAnswer::of(document, run))),
            (Page::Runs, Some(overview)) => Self::Runs(Box::new(RunsAnswer::of(document, overview))),
            (Page::Compare, Some(overview)) => Self::Compare(Box::new(CompareAnswer::of(document, overview))),
            (Page::Sweep, Some(overview)) => Self::Sweep(Box::new(SweepAnswer::of(document, overview))),
        }
    }

    /// What it rests on, for a link to this view alone.
    pub fn in_view(&self) -> InView {
        match self {
            Self::Empty => InView::default(),
            Self::Run(answer) => InView {
                runs: Set::from_iter([answer.run.id]),
                tags: None,
            },
            Self::Compare(answer) => {
                let runs = answer.overview.selection.runs.iter().chain(&answer.compared);
                InView {
                    runs: runs.map(|run| run.id).collect(),
                    tags: None,
                }
            }
            Self::Runs(answer) => of_table(answer.overview, answer.tags_shown()),
            Self::Sweep(answer) => of_table(answer.overview, answer.tags_shown()),
        }
    }
}

fn of_table(overview: &Overview<'_>, mut tags: Set<Tag>) -> InView {
    let selection = &overview.selection;
    tags.extend(selection.conditions().filter_map(Condition::key).map(Tag::from));
    // What is shown unasked is chosen by these.
    tags.extend(overview.telling_tags.iter().copied());
    InView {
        runs: selection.runs.iter().map(|run: &&Run| run.id).collect(),
        tags: Some(tags),
    }
}
