//! The dimensions of a set of runs: their roles, and which of them vary.

use itertools::Itertools;

use crate::model::{
    Map, Role, Run, Set, Sym,
    dimension::{self, CONFIGURATIONS, LOADS},
};

/// The role of every key that some run has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys(Map<Sym, Role>);

impl Keys {
    pub fn of(runs: &[Run], chosen: &Map<Sym, Role>) -> Self {
        let keys: Set<Sym> = runs
            .iter()
            .flat_map(|run| &run.dimensions)
            .map(|dimension| dimension.key)
            .collect();
        let loads: Vec<Sym> = keys
            .iter()
            .copied()
            .filter(|key| LOADS.contains(&key.as_str()))
            .collect();
        let role = |key: Sym| match dimension::usual_role(&key) {
            Role::Configuration if !loads.is_empty() && follows(runs, key, &loads) => Role::Load,
            usual => usual,
        };
        let roles = keys
            .into_iter()
            .map(|key| (key, chosen.get(&key).copied().unwrap_or_else(|| role(key))));
        Self(
            roles
                .sorted_by_cached_key(|(key, role)| {
                    (
                        *role,
                        dimension::position(key),
                        key.starts_with("folder").then_some(*key),
                    )
                })
                .collect(),
        )
    }

    pub fn role(&self, key: Sym) -> Role {
        self.0.get(&key).copied().unwrap_or_default()
    }

    /// Configurations, then loads, then provenance.
    pub fn all(&self) -> impl Iterator<Item = Sym> {
        self.0.keys().copied()
    }

    /// The keys of these roles whose value is not the same in all the runs.
    pub fn varying(&self, runs: &[&Run], roles: &[Role]) -> Vec<Sym> {
        let mut seen: Map<Sym, (Sym, usize)> = Map::default();
        for dimension in runs.iter().flat_map(|run| &run.dimensions) {
            let (first, agreeing) = seen.entry(dimension.key).or_insert((dimension.value, 0));
            *agreeing += usize::from(*first == dimension.value);
        }
        self.all()
            .filter(|key| roles.contains(&self.role(*key)) && seen.get(key).is_some_and(|seen| seen.1 < runs.len()))
            .collect()
    }

    /// The loads that vary, without those that only follow another.
    pub fn loads(&self, runs: &[&Run]) -> Vec<Sym> {
        let mut loads = self.varying(runs, &[Role::Load]);
        if loads.iter().any(|key| LOADS.contains(&key.as_str())) {
            loads.retain(|key| key != &"num_prompts");
        }
        loads
    }
}

/// Whether a number varies only with the load, as the count of prompts does in most sweeps.
fn follows(runs: &[Run], key: Sym, loads: &[Sym]) -> bool {
    if CONFIGURATIONS.contains(&key.as_str()) || key.starts_with("folder") {
        return false;
    }
    let scope = [loads, &["tool".into(), "model".into()]].concat();
    let mut by_load: Map<Vec<Option<Sym>>, Sym> = Map::default();
    for (run, value) in runs.iter().filter_map(|run| Some((run, run.get(key)?))) {
        if value.parse::<f64>().is_err() || *by_load.entry(run.values_of(&scope)).or_insert(value) != value {
            return false;
        }
    }
    let values: Set<&Sym> = by_load.values().collect();
    values.len() > 1 && (key == "num_prompts" || values.len() == by_load.len() && values.len() > 2)
}
