//! The role of each dimension, and which of its values count as one level.

use itertools::Itertools;

use super::{
    keys::{self, Meaning},
    names::is_hash,
    partition::{FEW_KEYS, Partition, varying_keys},
    rates,
};
use crate::model::{Dimension, Map, Role, Run, Set, SetBy, Sym, dimension};

/// What the dimensions of a report's runs are for. Every view uses this one account.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experiment {
    /// Configurations, then loads, then provenance.
    keys: Map<Sym, Key>,
    /// From a key and a value to the level that stands for it.
    aliases: Map<(Sym, Sym), Sym>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    role: Role,
    meaning: Meaning,
    set_by: SetBy,
    is_private: bool,
    unit: Sym,
}

impl Experiment {
    /// `chosen` are the user's roles, and `provenance` is what [`understand`](super::understand) found.
    pub fn of(runs: &[Run], chosen: &Map<Sym, Role>, provenance: &Set<Sym>) -> Self {
        let mut keys: Map<Sym, Key> = Map::default();
        for dimension in runs.iter().flat_map(|run| &run.dimensions) {
            let key = keys.entry(dimension.key).or_insert_with(|| Key::like(dimension));
            key.is_private |= dimension.private;
            if key.unit.is_empty() {
                key.unit = dimension.unit;
            }
            key.set_by = key.set_by.min(dimension.set_by);
        }
        for (name, key) in &mut keys {
            if let Some(role) = chosen.get(name) {
                key.take_role(*role);
            } else if provenance.contains(name) {
                key.role = Role::Provenance;
            }
        }
        let mut experiment = Self {
            keys,
            aliases: Map::default(),
        };
        let runs = runs.iter().collect_vec();
        for key in experiment.true_loads() {
            let joined = rates::join_near(&runs, key).into_iter();
            experiment
                .aliases
                .extend(joined.map(|(value, level)| ((key, value), level)));
        }
        experiment.find_load_followers(&runs, chosen);
        experiment
            .keys
            .sort_by_cached_key(|name, key| (key.role, dimension::position(name)));
        experiment
    }

    pub fn keys(&self) -> impl Iterator<Item = Sym> {
        self.keys.keys().copied()
    }

    pub fn role(&self, key: Sym) -> Role {
        self.keys.get(&key).map(|key| key.role).unwrap_or_default()
    }

    pub fn meaning(&self, key: Sym) -> Meaning {
        self.keys.get(&key).map_or(Meaning::Unknown, |key| key.meaning)
    }

    pub fn set_by(&self, key: Sym) -> SetBy {
        self.keys.get(&key).map(|key| key.set_by).unwrap_or_default()
    }

    pub fn is_private(&self, key: Sym) -> bool {
        self.keys.get(&key).is_some_and(|key| key.is_private)
    }

    pub fn unit(&self, key: Sym) -> Sym {
        self.keys.get(&key).map(|key| key.unit).unwrap_or_default()
    }

    /// The run's level of a dimension.
    pub fn level(&self, run: &Run, key: Sym) -> Option<Sym> {
        run.get(key).map(|value| self.alias(key, value))
    }

    /// The levels that the runs have, in order, with a lack first.
    pub fn levels(&self, runs: &[&Run], key: Sym) -> Vec<Option<Sym>> {
        let mut levels = self.unordered_levels(runs, key);
        levels.sort_unstable_by(|a, b| dimension::compare_levels(*a, *b));
        levels
    }

    pub fn unordered_levels(&self, runs: &[&Run], key: Sym) -> Vec<Option<Sym>> {
        let values: Set<Option<Sym>> = runs.iter().map(|run| run.get(key)).collect();
        let levels: Set<Option<Sym>> = values.into_iter().map(|value| Some(self.alias(key, value?))).collect();
        levels.into_iter().collect()
    }

    /// The keys of these roles whose value is not the same in all the runs.
    pub fn varying(&self, runs: &[&Run], roles: &[Role]) -> Vec<Sym> {
        let mut keys = self.keys().filter(|key| roles.contains(&self.role(*key))).collect_vec();
        if keys.len() <= FEW_KEYS {
            keys.retain(|key| !runs.iter().map(|run| run.get(*key)).all_equal());
        } else {
            let varying: Set<Sym> = varying_keys(runs).into_iter().collect();
            keys.retain(|key| varying.contains(key));
        }
        keys
    }

    /// The keys that tell some of the runs apart: all that vary, but for provenance.
    pub fn telling(&self, runs: &[&Run]) -> Vec<Sym> {
        self.varying(runs, &[Role::Configuration, Role::Load])
    }

    /// For each run a number, which it shares with its repeats alone.
    pub fn repeat_groups(&self, runs: &[&Run]) -> Vec<usize> {
        let cells = self.partition(runs, &self.telling(runs));
        Partition::by(runs.iter().map(|run| run.kind).zip(cells.classes)).classes
    }

    pub(super) fn partition(&self, runs: &[&Run], keys: &[Sym]) -> Partition {
        Partition::of_runs(runs, keys, |key, value| self.alias(key, value))
    }

    fn alias(&self, key: Sym, value: Sym) -> Sym {
        self.aliases.get(&(key, value)).copied().unwrap_or(value)
    }

    fn true_loads(&self) -> Vec<Sym> {
        self.keys().filter(|key| self.role(*key) == Role::Load).collect()
    }

    /// A number that only follows the load, as the count of prompts does in most sweeps, must not cut its line.
    fn find_load_followers(&mut self, runs: &[&Run], chosen: &Map<Sym, Role>) {
        const MOST_TRIED: usize = 64;
        let mut keys = self.true_loads();
        if keys.is_empty() {
            return;
        }
        let varying = self.varying(runs, &[Role::Configuration]);
        keys.extend(["tool", "model", keys::SIDE].map(Sym::new));
        let is_open =
            |key: &Sym| matches!(self.meaning(*key), Meaning::Amount | Meaning::Unknown) && !chosen.contains_key(key);
        let is_number = |key: &Sym| {
            runs.iter()
                .filter_map(|run| run.get(*key))
                .all(|value| value.parse::<f64>().is_ok())
        };
        for key in varying
            .into_iter()
            .filter(is_open)
            .filter(is_number)
            .take(MOST_TRIED)
            .collect_vec()
        {
            let holders = runs.iter().copied().filter(|run| run.get(key).is_some()).collect_vec();
            let levels = self.partition(&holders, &[key]);
            let loads = self.partition(&holders, &self.true_loads());
            let follows = match self.meaning(key) {
                Meaning::Amount => levels.count > 1 && self.partition(&holders, &keys).determines(&levels),
                _ => levels.count > 2 && levels == loads,
            };
            if follows && loads.count > 1 {
                self.keys[&key].role = Role::Load;
            }
        }
    }
}

impl Key {
    /// A hash or a path under an unknown name keeps runs apart, but plainer dimensions name them.
    fn like(first: &Dimension) -> Self {
        let meaning = match keys::meaning(&first.key) {
            Meaning::Unknown if first.private || is_hash(&first.value) => Meaning::Circumstance,
            meaning => meaning,
        };
        Self {
            role: meaning.role(),
            meaning,
            set_by: first.set_by,
            is_private: false,
            unit: first.unit,
        }
    }

    /// The user's word overrules whatever the name suggested.
    fn take_role(&mut self, role: Role) {
        self.role = role;
        self.meaning = match role {
            Role::Configuration => Meaning::Setting,
            Role::Load => Meaning::Load,
            Role::Provenance => Meaning::Incidental,
        };
    }
}
