//! Which runs the view covers, and which of them count. Find, filters and status apply here, and nowhere else.

use itertools::Itertools;

use super::Document;
use crate::{
    analysis::{
        self, Condition,
        find::{self, Fault, Term, Vocabulary},
        meets_all,
    },
    experiment::{Design, Experiment},
    model::{Kind, Run, Status},
};

pub struct Selection<'a> {
    pub experiment: &'a Experiment,
    pub kind: Kind,
    pub filters: Vec<Condition>,
    /// What Find's text was taken to mean.
    pub terms: Vec<Term>,
    /// The runs of any kind that pass both.
    pub passing: Vec<&'a Run>,
    /// Those of them that are of the kind.
    pub runs: Vec<&'a Run>,
    /// Whether runs that are not valid count too.
    pub counts_all: bool,
}

impl<'a> Selection<'a> {
    pub fn of(document: &'a Document) -> Self {
        let kind = document.kind();
        let filters = document
            .view
            .filters
            .iter()
            .map(|filter| Condition::parse(filter))
            .collect_vec();
        let terms = Self::terms(document);
        let passing = match to_meet(&filters, &terms) {
            Some(conditions) => document.runs.iter().filter(|run| meets_all(run, &conditions)).collect(),
            None => Vec::new(),
        };
        Self {
            experiment: &document.experiment,
            runs: passing.iter().copied().filter(|run| run.kind == kind).collect(),
            counts_all: document.view.all_statuses,
            kind,
            filters,
            terms,
            passing,
        }
    }

    pub(super) fn terms(document: &Document) -> Vec<Term> {
        if document.view.find.trim().is_empty() {
            return Vec::new();
        }
        document.with_vocabulary(|vocabulary| find::read(&document.view.find, vocabulary))
    }

    /// The filters, and then the terms of Find that were understood.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.filters
            .iter()
            .chain(self.terms.iter().flat_map(|term| &term.condition))
    }

    /// Whether a run takes part in charts, rankings and comparisons.
    pub fn counts(&self, run: &Run) -> bool {
        run.status == Status::Valid || self.counts_all
    }

    pub fn counted(&self) -> Vec<&'a Run> {
        self.runs.iter().copied().filter(|run| self.counts(run)).collect()
    }

    pub fn design(&self) -> Design<'a> {
        Design::of(&self.runs, self.experiment, |run| self.counts(run))
    }
}

impl Document {
    /// The names and values of the kind of run that is in view.
    pub fn with_vocabulary<T>(&self, read: impl FnOnce(&Vocabulary<'_>) -> T) -> T {
        let runs = self.runs_of(self.kind());
        read(&Vocabulary {
            runs: &runs,
            tags: &analysis::tags(&runs),
            experiment: &self.experiment,
        })
    }
}

/// `None` where a term is faulty. It then finds nothing, lest all the runs be taken for what it found.
fn to_meet(filters: &[Condition], terms: &[Term]) -> Option<Vec<Condition>> {
    let mut conditions = filters.to_vec();
    for term in terms {
        match &term.condition {
            Ok(condition) => conditions.push(condition.clone()),
            Err(Fault::Unfinished(_)) => {}
            Err(_) => return None,
        }
    }
    Some(conditions)
}
