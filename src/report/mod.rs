//! A report is runs, the user's corrections to them, and the view. Links, files and the browser's store all hold one.
//!
//! `open.rs` adds files, `corrections.rs` holds the user's edits, and `selection.rs` and `sides.rs` say which runs the
//! view covers. Every change to the runs must end by working out the [`Experiment`] again, as [`Report::edit`] does.

mod corrections;
pub mod file;
mod first_page;
pub mod link;
mod open;
mod selection;
pub mod share;
mod sides;
mod stored;
mod view;

use std::sync::Arc;

pub use corrections::RenameError;
pub use open::Contender;
pub use view::{Page, Side, View};

use crate::{
    analysis::{Directions, Limit, derive::derive},
    experiment::{Experiment, Reach, Rules, name_runs, understand},
    model::{Run, RunId, Set, Sym},
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "This link is cut off or altered. Chat and mail programs shorten long links: ask for it again, or for the report as a file."
    )]
    Damaged,
    #[error("This report was made by a newer perfdrop (format {0}). Reload the page, or update the program.")]
    Newer(u64),
    #[error("This link unpacks to more than {} MiB, which is the limit. Ask for the report as a file.", link::MAX_UNPACKED >> 20)]
    TooLarge,
    #[error("This report is cut off or not valid ({0}). Save it again.")]
    Invalid(String),
}

impl From<stored::Fault> for Error {
    fn from(fault: stored::Fault) -> Self {
        Self::Invalid(fault.to_string())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub title: String,
    pub note: String,
    pub directions: Directions,
    /// Limits on single requests.
    pub goodput: Vec<Limit>,
    pub view: View,
    rules: Rules,
    runs: Arc<Vec<Run>>,
    /// The keys that the runs showed to be provenance when they were last understood.
    inferred: Set<Sym>,
    experiment: Arc<Experiment>,
    /// MLPerf system descriptions, for runs that are added later.
    systems: Vec<Run>,
}

impl Report {
    /// An empty report whose rules will hold for the files that it is given.
    pub fn with_rules(rules: Rules) -> Self {
        Self {
            rules,
            ..Self::default()
        }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn run(&self, id: RunId) -> Option<&Run> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Whether the two differ in their view at most. It is quick, and says no to runs that are merely equal.
    pub fn has_content_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.runs, &other.runs)
            && (&self.title, &self.note, &self.directions) == (&other.title, &other.note, &other.directions)
    }

    /// Changes the runs, then works out again all that follows from them and from the settings.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<Run>) -> T) -> T {
        let runs = Arc::make_mut(&mut self.runs);
        let result = change(runs);
        for run in runs.iter_mut() {
            derive(run, &self.goodput);
        }
        self.experiment = Arc::new(Experiment::of(runs, &self.rules.roles, &self.inferred));
        name_runs(runs, &self.experiment);
        result
    }

    /// Brings derived records and names up to date after a setting has changed.
    pub fn refresh(&mut self) {
        self.edit(|_| ());
    }

    /// Works out the dimensions anew, after the files or the rules have changed.
    fn reconsider(&mut self, reach: Reach) {
        let runs: &mut Vec<Run> = Arc::make_mut(&mut self.runs);
        self.inferred = understand(runs, &self.rules, reach);
        self.refresh();
    }
}
