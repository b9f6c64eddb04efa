//! Which runs of two sets answer each other.
//!
//! Sets pair on the dimensions that vary within a set, so two that differ throughout in, say, model still pair by load.
//! A dimension that the sides do not share, such as a label for each run, is passed over if the others make it needless.

use itertools::Itertools;

use super::{
    Experiment, Sides,
    design::tried_runs,
    factors,
    keys::Meaning,
    naming,
    obstacles::{self, Difference, Obstacle},
};
use crate::model::{Run, Set, Status, Sym, dimension};

pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub left_out: LeftOut<'a>,
}

/// The runs that no pair holds.
#[derive(Default)]
pub struct LeftOut<'a> {
    /// The runs that count, and have no partner that does.
    pub unpaired: Sides<Vec<&'a Run>>,
    /// The keys in which unpaired runs have levels that the other side lacks.
    pub unshared: Vec<Sym>,
    pub broken: Sides<Vec<&'a Run>>,
    /// The candidate's broken runs, where the baseline has fewer of the same configuration.
    pub newly_broken: Vec<&'a Run>,
}

pub struct Pair<'a> {
    /// Empty where nothing varies within a side.
    pub name: String,
    /// Each side's repeats.
    pub runs: Sides<Vec<&'a Run>>,
    pub differences: Vec<Difference>,
    pub obstacles: Vec<Obstacle>,
}

/// Runs that do not count are broken, or are ignored if they are warm-ups or audits.
pub fn pair<'a>(sides: &Sides<Vec<&'a Run>>, experiment: &Experiment, counts: impl Fn(&Run) -> bool) -> Pairing<'a> {
    let tried = sides.map(|runs| tried_runs(runs, &counts));
    let keys = pairing_keys(&tried, experiment);
    let mut left_out = LeftOut::default();
    let mut matched = Vec::new();
    for cell in cells(&tried, &keys, experiment) {
        let broken = cell.map(|runs| runs.iter().copied().filter(|run| !counts(run)).collect_vec());
        if broken.candidate.len() > broken.baseline.len() {
            left_out.newly_broken.extend(&broken.candidate);
        }
        left_out.broken.baseline.extend(broken.baseline);
        left_out.broken.candidate.extend(broken.candidate);
        let usable = cell.map(|runs| usable(runs, &counts));
        if usable.both().all(|runs| !runs.is_empty()) {
            matched.push(usable);
        } else {
            left_out
                .unpaired
                .baseline
                .extend(usable.baseline.into_iter().filter(|run| counts(run)));
            left_out
                .unpaired
                .candidate
                .extend(usable.candidate.into_iter().filter(|run| counts(run)));
        }
    }
    if !left_out.unpaired.baseline.is_empty() {
        left_out.unshared = keys
            .iter()
            .copied()
            .filter(|key| is_on_both(&tried, *key) && overlap(&tried, *key, experiment) == Overlap::None)
            .collect();
    }
    let pairs = named_pairs(matched, &keys, experiment);
    Pairing { pairs, left_out }
}

/// A cut-off run is shown where its side has nothing better. It gets no verdict.
fn usable<'a>(runs: &[&'a Run], counts: impl Fn(&Run) -> bool) -> Vec<&'a Run> {
    let counted = runs.iter().copied().filter(|run| counts(run)).collect_vec();
    if counted.is_empty() {
        runs.iter()
            .copied()
            .filter(|run| run.status == Status::Incomplete)
            .collect()
    } else {
        counted
    }
}

/// The runs of both sides that agree in the keys.
fn cells<'a>(sides: &Sides<Vec<&'a Run>>, keys: &[Sym], experiment: &Experiment) -> Vec<Sides<Vec<&'a Run>>> {
    let all = sides.both().flatten().copied().collect_vec();
    let partition = experiment.partition(&all, keys);
    let mut cells: Vec<Sides<Vec<&Run>>> = vec![Sides::default(); partition.count];
    let kinds = sides.map(|runs| runs.iter().map(|run| run.kind).collect::<Set<_>>());
    for (at, (run, class)) in all.into_iter().zip(partition.classes).enumerate() {
        let cell = &mut cells[class];
        if at < sides.baseline.len() {
            cell.baseline.push(run)
        } else {
            cell.candidate.push(run)
        }
    }
    if kinds.both().all(|kinds| kinds.len() < 2) {
        return cells;
    }
    let by_kind = |cell: Sides<Vec<&'a Run>>| {
        let kinds = cell.both().flatten().map(|run| run.kind).unique().collect_vec();
        kinds
            .into_iter()
            .map(move |kind| cell.map(|runs| runs.iter().copied().filter(|run| run.kind == kind).collect()))
    };
    cells.into_iter().flat_map(by_kind).collect()
}

fn is_on_both(sides: &Sides<Vec<&Run>>, key: Sym) -> bool {
    sides.both().all(|runs| runs.iter().any(|run| run.get(key).is_some()))
}

#[derive(PartialEq)]
enum Overlap {
    None,
    Some,
    All,
}

fn overlap(sides: &Sides<Vec<&Run>>, key: Sym, experiment: &Experiment) -> Overlap {
    let levels = sides.map(|runs| runs.iter().map(|run| experiment.level(run, key)).collect::<Set<_>>());
    if levels.baseline == levels.candidate {
        Overlap::All
    } else if levels
        .baseline
        .intersection(&levels.candidate)
        .flatten()
        .next()
        .is_none()
    {
        Overlap::None
    } else {
        Overlap::Some
    }
}

fn pairing_keys(sides: &Sides<Vec<&Run>>, experiment: &Experiment) -> Vec<Sym> {
    const MOST_TRIED: usize = 512;
    let varying: Set<Sym> = sides.both().flat_map(|runs| experiment.telling(runs)).collect();
    let mut keys = experiment.keys().filter(|key| varying.contains(key)).collect_vec();
    let weakest_first = keys
        .iter()
        .copied()
        .sorted_by_cached_key(|key| experiment.meaning(*key))
        .rev();
    for key in weakest_first.take(MOST_TRIED).collect_vec() {
        let must_agree = match experiment.meaning(key) {
            Meaning::Load | Meaning::Workload => true,
            Meaning::Setting => overlap(sides, key, experiment) != Overlap::None,
            _ => overlap(sides, key, experiment) == Overlap::All,
        };
        if must_agree {
            continue;
        }
        let others = keys.iter().copied().filter(|other| *other != key).collect_vec();
        let is_needless =
            |runs: &Vec<&Run>| experiment.partition(runs, &others).count == experiment.partition(runs, &keys).count;
        if sides.both().all(is_needless) {
            keys = others;
        }
    }
    keys
}

fn named_pairs<'a>(mut matched: Vec<Sides<Vec<&'a Run>>>, keys: &[Sym], experiment: &Experiment) -> Vec<Pair<'a>> {
    let firsts = |matched: &[Sides<Vec<&'a Run>>]| matched.iter().map(|runs| runs.baseline[0]).collect_vec();
    let factors = factors::choose(&firsts(&matched), keys, experiment);
    let order = factors.iter().map(|factor| factor.key).collect_vec();
    matched.sort_unstable_by(|a, b| {
        dimension::compare_rows(&a.baseline[0].values_of(&order), &b.baseline[0].values_of(&order))
    });
    let names = naming::by_levels(&firsts(&matched), &factors.iter().collect_vec(), experiment);
    let pair = |(runs, name): (Sides<Vec<&'a Run>>, String)| {
        let differences = obstacles::differences(&runs, experiment);
        Pair {
            // The one pair of a larger set says which it is.
            name: if name.is_empty() {
                levels_of(runs.baseline[0], keys, experiment)
            } else {
                name
            },
            obstacles: obstacles::find(&runs, &differences, experiment),
            differences,
            runs,
        }
    };
    matched.into_iter().zip(names).map(pair).collect()
}

fn levels_of(run: &Run, keys: &[Sym], experiment: &Experiment) -> String {
    keys.iter()
        .filter_map(|key| Some(experiment.phrase(*key, &run.get(*key)?)))
        .take(3)
        .join(", ")
}
