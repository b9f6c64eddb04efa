//! Which runs the view covers, and which of them count.

use itertools::Itertools;

use super::Report;
use crate::{
    analysis::Condition,
    experiment::Design,
    model::{Kind, Map, Run, Status},
};

impl Report {
    /// How many runs there are of each kind.
    pub fn kinds(&self) -> Map<Kind, usize> {
        let mut kinds: Map<Kind, usize> = Map::default();
        for run in self.runs() {
            *kinds.entry(run.kind).or_default() += 1;
        }
        kinds.sort_unstable_keys();
        kinds
    }

    /// The kind of run that tables and charts show. Kinds share too few metrics to be shown together.
    pub fn kind(&self) -> Kind {
        let kinds = self.kinds();
        let chosen = self.view.kind.filter(|kind| kinds.contains_key(kind));
        chosen.or(kinds.keys().next().copied()).unwrap_or_default()
    }

    /// The runs of that kind which pass the view's filters.
    pub fn shown(&self) -> Vec<&Run> {
        let kind = self.kind();
        self.filtered(|run| run.kind == kind)
    }

    pub(super) fn filtered(&self, is_wanted: impl Fn(&Run) -> bool) -> Vec<&Run> {
        let conditions = self.view.terms().map(Condition::parse).collect_vec();
        let runs = self.runs.iter();
        runs.filter(|run| is_wanted(run) && meets_all(run, &conditions))
            .collect()
    }

    /// Whether a run takes part in charts, rankings and comparisons.
    pub fn counts(&self, run: &Run) -> bool {
        run.status == Status::Valid || self.view.all_statuses
    }

    pub fn counted(&self) -> Vec<&Run> {
        self.shown().into_iter().filter(|run| self.counts(run)).collect()
    }

    /// The design of the runs that are shown.
    pub fn design(&self) -> Design<'_> {
        Design::of(&self.shown(), &self.experiment, |run| self.counts(run))
    }

    /// The run that the Run view shows.
    pub fn current(&self) -> Option<&Run> {
        self.view.run.and_then(|id| self.run(id)).or(self.runs.first())
    }
}

/// Two values of one dimension mean either.
fn meets_all(run: &Run, conditions: &[Condition]) -> bool {
    conditions.iter().all(|condition| {
        let mut alternatives = conditions.iter().filter(|other| condition.is_alternative_to(other));
        condition.holds(run) || alternatives.any(|other| other.holds(run))
    })
}
