//! The sides of a comparison: which they are, and which runs they hold.

use itertools::Itertools;

use super::{Document, Selection, Side};
use crate::{
    experiment::{
        Design, Factor,
        keys::{Meaning, is_listed},
    },
    model::{Role, Run},
};

/// Words in the name of what is likely the baseline.
const EARLIER: &str = "old base baseline before main master ref reference previous orig original";
/// How many sides are compared unasked.
const MOST_SIDES: usize = 9;

impl Document {
    /// The baseline and the candidates: those of the user's that have runs, or else the levels of the likeliest contrast.
    pub fn sides(&self, selection: &Selection<'_>, design: &Design<'_>) -> Vec<Side> {
        let has_runs = |side: &Side| !self.side(*side, selection).is_empty();
        let chosen = self.view.sides.iter().copied().filter(has_runs).collect_vec();
        if chosen.len() >= 2 {
            return chosen;
        }
        let mut sides = selection.plainest_sides(design);
        if let Some(at) = sides.iter().position(|side| sounds_earlier(&self.side_name(*side))) {
            sides[..=at].rotate_right(1);
        }
        sides.truncate(MOST_SIDES);
        sides
    }

    pub fn side_name(&self, side: Side) -> String {
        match side {
            Side::Run(id) => self.run(id).map(|run| run.name.to_string()).unwrap_or_default(),
            Side::Set(key, level) => self
                .experiment
                .phrase_or_default(key, Some(level).filter(|level| !level.is_empty())),
        }
    }

    /// The runs of one side, with those that failed. A run that was picked by itself is there whatever the filters.
    pub fn side<'a>(&'a self, side: Side, selection: &Selection<'a>) -> Vec<&'a Run> {
        let among = match side {
            Side::Run(id) => return self.run(id).into_iter().collect(),
            // Runs of other kinds lack the key too.
            Side::Set(_, level) if level.is_empty() => &selection.runs,
            Side::Set(..) => &selection.passing,
        };
        among.iter().copied().filter(|run| selection.is_on(side, run)).collect()
    }
}

impl Selection<'_> {
    fn plainest_sides(&self, design: &Design<'_>) -> Vec<Side> {
        let runs = self.counted();
        match self.contrast(design) {
            Some(Factor { key, levels, .. }) if runs.len() != 2 => levels
                .iter()
                .map(|level| Side::Set(*key, level.unwrap_or_default()))
                .collect(),
            // One build at several loads has no other to be compared with.
            None if runs.len() > 2 && !design.factors.is_empty() => Vec::new(),
            _ => runs.iter().take(2).map(|run| Side::Run(run.id)).collect(),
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

    fn is_on(&self, side: Side, run: &Run) -> bool {
        match side {
            Side::Run(id) => run.id == id,
            Side::Set(key, level) => {
                run.get(key) == Some(level) || self.experiment.level(run, key).unwrap_or_default() == level
            }
        }
    }
}

fn sounds_earlier(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| is_listed(EARLIER, word))
}
