//! A report is runs and the view of them. Links, files and the browser's store all hold one.

pub mod file;
pub mod link;
mod open;
pub mod share;
mod stored;
mod view;

use std::sync::Arc;

pub use view::{Page, Side, View};

use itertools::Itertools;

use crate::{
    analysis::{
        Condition, Directions, Limit,
        compare::{Comparison, compare},
        derive::derive,
    },
    join::{self, Keys},
    model::{Kind, Map, Record, Role, Run, RunId, SetBy, Status, Sym, Tag},
};

/// Words in the name of what is likely the baseline.
const EARLIER: &[&str] = &[
    "old",
    "base",
    "baseline",
    "before",
    "main",
    "master",
    "ref",
    "reference",
    "previous",
];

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
    /// Roles that the user has chosen.
    pub roles: Map<Sym, Role>,
    pub directions: Directions,
    /// Limits on single requests.
    pub goodput: Vec<Limit>,
    pub view: View,
    runs: Arc<Vec<Run>>,
    keys: Arc<Keys>,
    /// MLPerf system descriptions, for runs that are added later.
    systems: Vec<Run>,
}

impl Report {
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Whether the two differ in their view at most. It is quick, and says no to runs that are merely equal.
    pub fn has_content_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.runs, &other.runs)
            && (&self.title, &self.note, &self.directions) == (&other.title, &other.note, &other.directions)
    }

    pub fn run(&self, id: RunId) -> Option<&Run> {
        self.runs.iter().find(|run| run.id == id)
    }

    /// Changes the runs, then works out again all that follows from them and from the settings.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<Run>) -> T) -> T {
        let runs = Arc::make_mut(&mut self.runs);
        let result = change(runs);
        runs.iter_mut().for_each(|run| derive(run, &self.goodput));
        self.keys = Arc::new(Keys::of(runs, &self.roles));
        join::names::assign(runs, &self.keys);
        result
    }

    /// Sets a dimension on the chosen runs. An empty value removes it.
    pub fn set_dimension(&mut self, chosen: impl Fn(&Run) -> bool, key: &str, value: &str) {
        let set = |run: &mut Run| match Status::from_key(value).filter(|_| key == "status") {
            Some(status) => run.status = status,
            None if value.is_empty() => run.unset(key),
            None => run.set_by(SetBy::User, key, value),
        };
        self.edit(|runs| runs.iter_mut().filter(|run| chosen(run)).for_each(set));
    }

    /// Turns a column of numbers into a dimension, or a dimension's numbers into a metric.
    pub fn convert(&mut self, key: Sym) {
        let tag = Tag::parse(&key);
        let is_metric = self.runs.iter().any(|run| run.record(tag).is_some());
        let convert = |run: &mut Run| match (run.value(tag), run.get(key).and_then(|text| text.parse().ok())) {
            (Some(value), _) => {
                run.records.retain(|record| record.tag != tag);
                run.set_by(SetBy::User, &key, &value.to_string());
            }
            (None, Some(value)) if !is_metric && f64::is_finite(value) => {
                run.unset(&key);
                run.add(Record::new(tag, value, &key));
            }
            _ => {}
        };
        self.edit(|runs| runs.iter_mut().for_each(convert));
    }

    /// How many runs there are of each kind.
    pub fn kinds(&self) -> Map<Kind, usize> {
        let mut kinds: Map<Kind, usize> = Map::default();
        self.runs
            .iter()
            .for_each(|run| *kinds.entry(run.kind).or_default() += 1);
        kinds.into_iter().sorted().collect()
    }

    /// The kind of run that tables and charts show. Kinds share too few metrics to be shown together.
    pub fn kind(&self) -> Kind {
        let kinds = self.kinds();
        self.view
            .kind
            .filter(|kind| kinds.contains_key(kind))
            .or(kinds.keys().next().copied())
            .unwrap_or_default()
    }

    /// The runs of that kind which pass the view's filters.
    pub fn shown(&self) -> Vec<&Run> {
        let kind = self.kind();
        self.filtered(|run| run.kind == kind)
    }

    fn filtered(&self, wanted: impl Fn(&Run) -> bool) -> Vec<&Run> {
        let terms = self
            .view
            .filters
            .iter()
            .map(String::as_str)
            .chain(self.view.find.split_whitespace());
        let conditions: Vec<Condition> = terms.map(Condition::parse).collect();
        // Two values of one dimension mean either.
        let either = |run: &Run, condition: &Condition| {
            conditions
                .iter()
                .any(|other| condition.is_alternative_to(other) && other.holds(run))
        };
        self.runs
            .iter()
            .filter(|run| {
                wanted(run)
                    && conditions
                        .iter()
                        .all(|condition| condition.holds(run) || either(run, condition))
            })
            .collect()
    }

    /// Whether a run takes part in charts, rankings and comparisons.
    pub fn counts(&self, run: &Run) -> bool {
        run.status == Status::Valid || self.view.all_statuses
    }

    pub fn counted(&self) -> Vec<&Run> {
        self.shown().into_iter().filter(|run| self.counts(run)).collect()
    }

    /// The runs of one side of a comparison. One that was picked by itself counts whatever its status.
    pub fn side(&self, side: &Side) -> Vec<&Run> {
        match side {
            Side::Run(id) => self.run(*id).into_iter().collect(),
            Side::Set(key, value) => self.filtered(|run| self.counts(run) && run.get(*key) == Some(*value)),
        }
    }

    pub fn compare(&self, sides: [&Side; 2]) -> Comparison<'_> {
        let [baseline, candidate] = sides.map(|side| self.side(side));
        let broken = sides.map(|side| {
            let Side::Set(key, value) = side else { return Vec::new() };
            self.filtered(|run| {
                run.get(*key) == Some(*value)
                    && !self.counts(run)
                    && matches!(run.status, Status::Failed | Status::Invalid)
            })
        });
        Comparison {
            broken,
            ..compare([&baseline, &candidate], &self.keys, &self.directions, &self.view.judged)
        }
    }

    /// The baseline and the candidates: the user's, or else the two that most plainly differ.
    pub fn sides(&self) -> Vec<Side> {
        let exists = |side: &Side| match side {
            Side::Run(id) => self.run(*id).is_some(),
            Side::Set(key, value) => self.runs.iter().any(|run| run.get(*key) == Some(*value)),
        };
        let chosen: Vec<Side> = self.view.sides.iter().copied().filter(exists).collect();
        if chosen.len() >= 2 {
            return chosen;
        }
        let runs = self.counted();
        let key = self
            .keys
            .varying(&runs, &[Role::Configuration])
            .first()
            .copied()
            .filter(|_| runs.len() > 2);
        let sets = key.map(|key| {
            crate::analysis::group(&runs, &[key])
                .into_iter()
                .filter_map(|(values, _)| Some(Side::Set(key, values[0]?)))
                .take(2)
                .collect::<Vec<_>>()
        });
        let mut sides = sets
            .filter(|sets| sets.len() == 2)
            .unwrap_or_else(|| runs.iter().take(2).map(|run| Side::Run(run.id)).collect());
        let is_earlier = |side: &Side| {
            let name = match side {
                Side::Run(id) => self.run(*id).map(|run| run.name).unwrap_or_default(),
                Side::Set(_, value) => *value,
            };
            name.to_lowercase()
                .split(|c: char| !c.is_alphabetic())
                .any(|word| EARLIER.contains(&word))
        };
        if sides.len() == 2 && is_earlier(&sides[1]) && !is_earlier(&sides[0]) {
            sides.reverse();
        }
        sides
    }

    /// The run that the Run view shows.
    pub fn current(&self) -> Option<&Run> {
        self.view.run.and_then(|id| self.run(id)).or(self.runs.first())
    }
}
