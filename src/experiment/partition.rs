//! Which items agree with each other: the one idea behind repeats, factors and pairs.

use std::hash::Hash;

use crate::model::{Map, Run, Set, Sym};

/// So few keys are quickest looked up one by one in each run.
pub const FEW_KEYS: usize = 12;

/// A class for each item, numbered from 0 in order of first appearance.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    pub classes: Vec<usize>,
    pub count: usize,
}

impl Partition {
    /// Items with equal values share a class.
    pub fn by<T: Hash + Eq>(values: impl IntoIterator<Item = T>) -> Self {
        let mut seen: Set<T> = Set::default();
        let classes = values.into_iter().map(|value| seen.insert_full(value).0).collect();
        Self {
            classes,
            count: seen.len(),
        }
    }

    /// Runs that agree in all the keys share a class. `level` may make near values equal.
    pub fn of_runs(runs: &[&Run], keys: &[Sym], level: impl Fn(Sym, Sym) -> Sym) -> Self {
        if !(1..=FEW_KEYS).contains(&keys.len()) {
            return Self::by_keys_held(runs, keys, level);
        }
        let mut table = Vec::with_capacity(runs.len() * keys.len());
        for run in runs {
            table.extend(keys.iter().map(|key| Some(level(*key, run.get(*key)?))));
        }
        Self::by(table.chunks(keys.len()))
    }

    /// Only the keys that a run has are listed, so that many keys of one run each cost no more than a few.
    fn by_keys_held(runs: &[&Run], keys: &[Sym], level: impl Fn(Sym, Sym) -> Sym) -> Self {
        let places: Set<Sym> = keys.iter().copied().collect();

        Self::by(runs.iter().map(|run| {
            let mut levels = Vec::new();
            for dimension in &run.dimensions {
                if let Some(place) = places.get_index_of(&dimension.key) {
                    levels.push((place, level(dimension.key, dimension.value)));
                }
            }
            levels.sort_unstable_by_key(|(place, _)| *place);
            levels
        }))
    }

    /// Items share a class where they do in all the parts.
    pub fn join<'a>(items: usize, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut joined = Self::by(std::iter::repeat_n((), items));
        for part in parts {
            joined = Self::by(joined.classes.iter().zip(&part.classes));
        }
        joined
    }

    /// Whether an item's class here tells its class in the other.
    pub fn determines(&self, other: &Self) -> bool {
        let mut implied = vec![None; self.count];
        let mut pairs = self.classes.iter().zip(&other.classes);
        self.count >= other.count && pairs.all(|(own, theirs)| *implied[*own].get_or_insert(theirs) == theirs)
    }

    /// The position of the first item of each class.
    pub fn firsts(&self) -> Vec<usize> {
        let mut firsts = Vec::with_capacity(self.count);
        for (at, class) in self.classes.iter().enumerate() {
            if *class == firsts.len() {
                firsts.push(at);
            }
        }
        firsts
    }

    /// The positions of the items of each class.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (at, class) in self.classes.iter().enumerate() {
            members[*class].push(at);
        }
        members
    }
}

/// The keys whose value is not the same in all the runs, in order of first appearance. A lack is a value too.
pub fn varying_keys(runs: &[&Run]) -> Vec<Sym> {
    struct Seen {
        first: Sym,
        agreeing: usize,
    }

    let mut keys: Map<Sym, Seen> = Map::default();
    for dimension in runs.iter().flat_map(|run| &run.dimensions) {
        let first = dimension.value;
        let seen = keys.entry(dimension.key).or_insert(Seen { first, agreeing: 0 });
        seen.agreeing += usize::from(seen.first == dimension.value);
    }
    keys.retain(|_, seen| seen.agreeing < runs.len());
    keys.into_keys().collect()
}
