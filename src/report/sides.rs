//! The sides of a comparison: which they are, and which runs they hold.

use itertools::Itertools;

use super::{Report, Side};
use crate::{
    analysis::compare::{Comparison, Criteria, compare},
    experiment::{
        DEFAULT_LEVEL, Design, Factor, Sides,
        keys::{Meaning, is_listed},
        pairing, phrase,
    },
    model::{Kind, Role, Run},
};

/// Words in the name of what is likely the baseline.
const EARLIER: &str = "old base baseline before main master ref reference previous orig original";
/// How many sides are compared unasked.
const MOST_SIDES: usize = 9;

impl Report {
    /// The baseline and the candidates: the user's, or else the levels of the likeliest contrast.
    pub fn sides(&self) -> Vec<Side> {
        let exists = |side: &Side| self.runs.iter().any(|run| self.is_on(side, run));
        let chosen = self.view.sides.iter().copied().filter(exists).collect_vec();
        if chosen.len() >= 2 {
            return chosen;
        }
        let mut sides = self.plainest_sides();
        if let Some(at) = sides.iter().position(|side| sounds_earlier(&self.side_name(side))) {
            sides[..=at].rotate_right(1);
        }
        sides.truncate(MOST_SIDES);
        sides
    }

    fn plainest_sides(&self) -> Vec<Side> {
        let runs = self.counted();
        let design = self.design();
        match self.contrast(&design).filter(|_| runs.len() != 2) {
            Some(Factor { key, levels, .. }) => levels
                .iter()
                .map(|level| Side::Set(*key, level.unwrap_or_default()))
                .collect(),
            None => runs.iter().take(2).map(|run| Side::Run(run.id)).collect(),
        }
    }

    /// The factor whose levels are the likeliest to be builds. Workloads do not compete.
    pub(super) fn contrast<'d>(&self, design: &'d Design<'_>) -> Option<&'d Factor> {
        let configurations = design.factors_of(Role::Configuration);
        let settings = configurations
            .filter(|factor| self.experiment.meaning(factor.key) != Meaning::Workload)
            .collect_vec();
        let names_a_baseline = |factor: &&Factor| factor.levels.iter().flatten().any(|level| sounds_earlier(level));
        let fits = |factor: &&Factor| factor.levels.len() <= MOST_SIDES;
        let with_baseline = settings.iter().copied().find(names_a_baseline);
        let fitting = settings.iter().copied().find(fits);
        with_baseline.or(fitting).or(settings.first().copied())
    }

    pub fn side_name(&self, side: &Side) -> String {
        match side {
            Side::Run(id) => self.run(*id).map(|run| run.name.to_string()).unwrap_or_default(),
            Side::Set(_, level) if level.is_empty() => DEFAULT_LEVEL.into(),
            Side::Set(key, level) => phrase(key, level),
        }
    }

    /// The runs of one side, with those that failed.
    pub fn side(&self, side: &Side) -> Vec<&Run> {
        match side {
            Side::Run(id) => self.run(*id).into_iter().collect(),
            Side::Set(key, level) if level.is_empty() => {
                // Runs of other kinds lack the key too.
                let kind = self.kind();
                self.filtered(|run| run.kind == kind && run.get(*key).is_none())
            }
            Side::Set(..) => self.filtered(|run| self.is_on(side, run)),
        }
    }

    fn is_on(&self, side: &Side, run: &Run) -> bool {
        match *side {
            Side::Run(id) => run.id == id,
            Side::Set(key, level) => {
                run.get(key) == Some(level) || self.experiment.level(run, key).unwrap_or_default() == level
            }
        }
    }

    /// A run that was picked by itself counts whatever its status.
    pub fn compare(&self, sides: Sides<Side>) -> Comparison<'_> {
        let counts = |run: &Run| self.counts(run) || sides.both().contains(&Side::Run(run.id));
        let pairing = pairing::pair(
            &sides.map(|side| results_first(self.side(side))),
            &self.experiment,
            counts,
        );
        let criteria = Criteria {
            directions: &self.directions,
            named: &self.view.judged,
            thresholds: &self.view.thresholds,
        };
        compare(pairing, criteria)
    }

    /// The baseline with each candidate.
    pub fn matches(&self) -> Vec<Sides<Side>> {
        let sides = self.sides();
        let Some((&baseline, candidates)) = sides.split_first() else {
            return Vec::new();
        };
        candidates
            .iter()
            .map(|&candidate| Sides { baseline, candidate })
            .collect()
    }
}

/// A faster build may draw more power, so telemetry is judged only where there is nothing else.
fn results_first(mut runs: Vec<&Run>) -> Vec<&Run> {
    if runs.iter().any(|run| run.kind != Kind::Telemetry) {
        runs.retain(|run| run.kind != Kind::Telemetry);
    }
    runs
}

fn sounds_earlier(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| is_listed(EARLIER, word))
}
