//! Runs, the user's edits and the view. Links, report files and the browser's store all hold one.

use std::sync::Arc;

use super::{Assignment, Log, View};
use crate::{
    analysis::{Directions, Limit, derive::derive},
    experiment::{Experiment, Reach, Rules, name_runs, understand},
    model::{Kind, Map, Run, RunId, Set, Sym},
};

/// A copy is cheap: it shares the runs until either changes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub(super) title: String,
    pub(super) note: String,
    pub(super) view: View,
    pub(super) log: Log,

    // The user's edits, as rules that hold for later files too.
    pub(super) rules: Rules,
    pub(super) assignments: Vec<Assignment>,
    pub(super) directions: Directions,
    /// Limits on single requests.
    pub(super) goodput: Vec<Limit>,

    pub(super) runs: Arc<Vec<Run>>,
    /// MLPerf system descriptions, for runs that are added later.
    pub(super) systems: Arc<Vec<Run>>,
    /// The keys that the runs showed to be provenance when they were last understood.
    pub(super) inferred: Set<Sym>,
    pub(super) experiment: Arc<Experiment>,
}

impl Document {
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn note(&self) -> &str {
        &self.note
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    pub fn directions(&self) -> &Directions {
        &self.directions
    }

    pub fn goodput(&self) -> &[Limit] {
        &self.goodput
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn run(&self, id: RunId) -> Option<&Run> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn runs_of(&self, kind: Kind) -> Vec<&Run> {
        self.runs.iter().filter(|run| run.kind == kind).collect()
    }

    /// The run that the Run view shows.
    pub fn current(&self) -> Option<&Run> {
        self.view.run.and_then(|id| self.run(id)).or(self.runs.first())
    }

    /// How many runs there are of each kind.
    pub fn kinds(&self) -> Map<Kind, usize> {
        let mut kinds: Map<Kind, usize> = Kind::ALL.iter().map(|kind| (*kind, 0)).collect();
        for alike in self.runs.chunk_by(|a, b| a.kind == b.kind) {
            *kinds.entry(alike[0].kind).or_default() += alike.len();
        }
        kinds.retain(|_, runs| *runs > 0);
        kinds
    }

    /// The kind of run that tables and charts show. Kinds share too few metrics to be shown together.
    pub fn kind(&self) -> Kind {
        let kinds = self.kinds();
        let chosen = self.view.kind.filter(|kind| kinds.contains_key(kind));
        chosen.or(kinds.keys().next().copied()).unwrap_or_default()
    }

    /// Whether every question has the same answer in both. It is quick, and says no to runs that are merely equal.
    pub fn has_figures_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.runs, &other.runs)
            && Arc::ptr_eq(&self.experiment, &other.experiment)
            && self.directions == other.directions
    }

    /// Whether the two differ in their view at most. It is as quick.
    pub fn has_content_of(&self, other: &Self) -> bool {
        self.has_figures_of(other)
            && self.title == other.title
            && self.note == other.note
            && self.assignments == other.assignments
            && self.log.is_copy_of(&other.log)
    }

    /// Changes the runs, then works out again all that follows from them and from the rules.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Vec<Run>)) {
        change(Arc::make_mut(&mut self.runs));
        self.refresh();
    }

    /// Brings derived records, roles and names up to date.
    pub(super) fn refresh(&mut self) {
        let runs: &mut Vec<Run> = Arc::make_mut(&mut self.runs);
        for run in runs.iter_mut() {
            derive(run, &self.goodput);
        }
        self.experiment = Arc::new(Experiment::of(runs, &self.rules.roles, &self.inferred));
        name_runs(runs, &self.experiment);
    }

    /// Works out the dimensions anew, after the files or the rules have changed.
    pub(super) fn reconsider(&mut self, reach: Reach) {
        let runs: &mut Vec<Run> = Arc::make_mut(&mut self.runs);
        self.inferred = understand(runs, &self.rules, reach);
        self.refresh();
    }
}
