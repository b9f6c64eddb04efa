//! The shape of some runs: their factors, a point for each combination that was tried, and the series through them.

use itertools::Itertools;

use super::{
    Experiment, Point,
    factors::{self, Factor, Follower},
    keys::Meaning,
    naming::{self, Layout},
    point::median,
};
use crate::model::{Map, Role, Run, Sym, Tag, metric};

pub struct Design<'a> {
    /// Configurations, then loads.
    pub factors: Vec<Factor>,
    /// In the order of their levels.
    pub points: Vec<Point<'a>>,
    pub(super) experiment: &'a Experiment,
}

/// Points that differ only along some factors.
pub struct Series<'d, 'a> {
    pub name: String,
    pub points: Vec<&'d Point<'a>>,
}

impl<'a> Design<'a> {
    /// A run that does not count is a broken try of its point, or no part of the design if it is a warm-up or an audit.
    pub fn of(runs: &[&'a Run], experiment: &'a Experiment, counts: impl Fn(&Run) -> bool) -> Self {
        let tried = tried_runs(runs, &counts);
        let Layout {
            repeats,
            firsts,
            factors,
            names,
        } = Layout::of(&tried, experiment);
        let mut points = Vec::with_capacity(firsts.len());
        for (first, name) in firsts.iter().zip(names) {
            points.push(Point {
                levels: factors
                    .iter()
                    .map(|factor| experiment.level(first, factor.key))
                    .collect(),
                name: if name.is_empty() {
                    naming::own_name(first, experiment)
                } else {
                    name
                },
                ..Point::default()
            });
        }
        for (run, class) in tried.into_iter().zip(repeats.classes) {
            let point = &mut points[class];
            if counts(run) {
                point.runs.push(run)
            } else {
                point.broken.push(run)
            }
        }
        sort_by_levels(&mut points, &factors);
        Self {
            factors,
            points,
            experiment,
        }
    }

    pub fn followers(&self) -> Vec<Follower> {
        factors::followers(&self.firsts(), &self.factors, self.experiment)
    }

    pub fn factors_of(&self, role: Role) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(move |factor| factor.role == role)
    }

    /// The factors that change what was asked of the system, so that their levels do not compete.
    pub fn workloads(&self) -> Vec<Sym> {
        let mut keys = self.experiment.telling(&self.firsts());
        keys.retain(|key| self.experiment.meaning(*key) == Meaning::Workload);
        if keys.is_empty() {
            let configurations = self.factors_of(Role::Configuration).map(|factor| factor.key);
            keys.extend(configurations.filter(|key| self.sets_lengths(*key)));
        }
        keys
    }

    /// `short` and `long` are workloads by what they did to the prompts, whatever their dimension is called.
    fn sets_lengths(&self, key: Sym) -> bool {
        const LEAST_RATIO: f64 = 2.0;
        let tag = Tag::avg(metric::INPUT_SEQUENCE_LENGTH);
        let mut firsts = self.firsts();
        firsts.retain(|run| run.record(tag).is_some());
        let length = |members: &Vec<usize>| median(&members.iter().map(|at| firsts[*at]).collect_vec(), tag);
        let levels = self.experiment.partition(&firsts, &[key]).members();
        let range = levels.iter().filter_map(length).minmax().into_option();
        range.is_some_and(|(shortest, longest)| longest > shortest * LEAST_RATIO)
    }

    /// The loads that a line runs along: that with the most levels, and any that is never crossed with it.
    pub fn swept(&self) -> Vec<Sym> {
        let loads = self.factors_of(Role::Load).collect_vec();
        let Some(main) = loads
            .iter()
            .rev()
            .max_by_key(|load| load.levels.iter().flatten().count())
        else {
            return Vec::new();
        };
        let mut keys = self
            .factors_of(Role::Configuration)
            .map(|factor| factor.key)
            .collect_vec();
        keys.push(main.key);
        let mut firsts = self.firsts();
        firsts.retain(|run| run.get(main.key).is_some_and(|level| level != "inf"));
        let places = self.experiment.partition(&firsts, &keys);
        let is_uncrossed =
            |key: &Sym| *key != main.key && places.determines(&self.experiment.partition(&firsts, &[*key]));
        std::iter::once(main.key)
            .chain(loads.iter().map(|load| load.key).filter(is_uncrossed))
            .collect()
    }

    /// A series for each combination of the factors other than those that it runs along.
    pub fn series(&self, along: &[Sym]) -> Vec<Series<'_, 'a>> {
        let measured = self.points.iter().filter(|point| !point.runs.is_empty()).collect_vec();
        let firsts = measured.iter().map(|point| point.runs[0]).collect_vec();
        let mirrored = self.mirrored_by(along, &firsts);
        let is_across = |factor: &&Factor| !along.contains(&factor.key) && mirrored != Some(factor.key);
        let across = self.factors.iter().filter(is_across).collect_vec();
        let lines = self
            .experiment
            .partition(&firsts, &across.iter().map(|factor| factor.key).collect_vec());
        let leaders = lines.firsts().into_iter().map(|at| firsts[at]).collect_vec();
        let names = naming::by_levels(&leaders, &across, self.experiment);
        let series = |(name, members): (String, Vec<usize>)| Series {
            name,
            points: members.into_iter().map(|at| measured[at]).collect(),
        };
        names.into_iter().zip(lines.members()).map(series).collect()
    }

    /// How many series there would be.
    pub fn count_series(&self, along: &[Sym]) -> usize {
        let across = self
            .factors
            .iter()
            .map(|factor| factor.key)
            .filter(|key| !along.contains(key))
            .collect_vec();
        self.experiment.partition(&self.firsts(), &across).count
    }

    /// A chart may run along a dimension that is no factor, but has the levels of one.
    fn mirrored_by(&self, along: &[Sym], runs: &[&Run]) -> Option<Sym> {
        let mut keys = self.factors.iter().map(|factor| factor.key);
        if keys.clone().any(|key| along.contains(&key)) {
            return None;
        }
        let levels = self.experiment.partition(runs, along);
        keys.find(|key| self.experiment.partition(runs, &[*key]) == levels)
    }

    /// One run of each point.
    fn firsts(&self) -> Vec<&'a Run> {
        self.points.iter().filter_map(|point| point.tries().next()).collect()
    }
}

fn sort_by_levels(points: &mut [Point<'_>], factors: &[Factor]) {
    let order = |factor: &Factor| {
        factor
            .levels
            .iter()
            .copied()
            .zip(0..)
            .collect::<Map<Option<Sym>, usize>>()
    };
    let orders = factors.iter().map(order).collect_vec();
    points.sort_by_cached_key(|point| {
        point
            .levels
            .iter()
            .zip(&orders)
            .map(|(level, order)| order[level])
            .collect_vec()
    });
}

/// The runs that were meant as measurements: those that count, and those that broke.
pub(super) fn tried_runs<'a>(runs: &[&'a Run], counts: impl Fn(&Run) -> bool) -> Vec<&'a Run> {
    runs.iter()
        .copied()
        .filter(|run| counts(run) || run.status.is_broken())
        .collect()
}
