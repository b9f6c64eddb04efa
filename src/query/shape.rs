//! What some runs measured: their design, and the part that each dimension plays in it.

use itertools::Itertools;

use crate::{
    experiment::{Design, Experiment, Holes},
    model::{Kind, Map, Role, Run, Status, Sym, dimension},
    report::Document,
};

/// No chip or table has room for more.
const MOST_LEVELS: usize = 32;

pub struct Shape<'a> {
    pub design: Design<'a>,
    pub holes: Option<Holes>,
    /// The dimensions that vary, the factors first.
    pub parts: Vec<Part>,
    /// How often a point was tried.
    pub fewest_tries: usize,
    pub most_tries: usize,
    /// The runs that are not valid, those that broke first.
    pub not_valid: Map<Status, Vec<&'a Run>>,
}

pub struct Part {
    pub key: Sym,
    pub play: Play,
    /// The first of them, in order. A lack comes first.
    pub levels: Vec<Option<Sym>>,
    pub level_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Factor,
    /// It varies with one factor, or with several.
    Follows(Option<Sym>),
    Provenance,
}

impl<'a> Shape<'a> {
    /// `runs` are those of the design, with any that it sets aside.
    pub fn of(design: Design<'a>, runs: &[&'a Run], experiment: &Experiment) -> Self {
        let tries = design.points.iter().map(|point| point.runs.len() + point.broken.len());
        let (fewest_tries, most_tries) = tries.minmax().into_option().unwrap_or_default();
        Self {
            holes: design.holes(),
            parts: parts(&design, runs, experiment),
            fewest_tries,
            most_tries,
            not_valid: not_valid(runs),
            design,
        }
    }

    /// Of all the runs of one kind, whatever the filters.
    pub fn of_kind(document: &'a Document, kind: Kind) -> Self {
        let runs = document.runs_of(kind);
        let counts = |run: &Run| run.status == Status::Valid || document.view().all_statuses;
        Self::of(
            Design::of(&runs, document.experiment(), counts),
            &runs,
            document.experiment(),
        )
    }

    /// The keys that tell some of the runs apart.
    pub fn telling(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.play != Play::Provenance)
    }

    pub fn varies(&self, key: Sym) -> bool {
        self.parts.iter().any(|part| part.key == key)
    }
}

fn parts(design: &Design<'_>, runs: &[&Run], experiment: &Experiment) -> Vec<Part> {
    let part = |key: Sym, play: Play, levels: &[Option<Sym>]| Part {
        key,
        play,
        levels: levels
            .iter()
            .copied()
            .k_smallest_by(MOST_LEVELS, |a, b| dimension::compare_levels(*a, *b))
            .collect(),
        level_count: levels.len(),
    };
    let levels = |key: Sym| experiment.unordered_levels(runs, key);
    let mut parts = design
        .factors
        .iter()
        .map(|factor| part(factor.key, Play::Factor, &factor.levels))
        .collect_vec();
    for follower in design.followers() {
        parts.push(part(
            follower.key,
            Play::Follows(follower.leader),
            &levels(follower.key),
        ));
    }
    for key in experiment.varying(runs, &[Role::Provenance]) {
        parts.push(part(key, Play::Provenance, &levels(key)));
    }
    parts
}

fn not_valid<'a>(runs: &[&'a Run]) -> Map<Status, Vec<&'a Run>> {
    let mut by_status: Map<Status, Vec<&Run>> = Map::default();
    for run in runs.iter().filter(|run| run.status != Status::Valid) {
        by_status.entry(run.status).or_default().push(run);
    }
    by_status.sort_by_cached_key(|status, _| (!status.is_broken(), *status));
    by_status
}
