//! A run that crashed has only its file's name. It takes the settings that its neighbours agree on, so that it stands
//! in its place in the design, and not at a level of its own.

use itertools::Itertools;

use super::group::Group;
use crate::{
    experiment::keys,
    model::{Dimension, Map, Role, Run, Set, SetBy, Status, Sym},
};

/// The runs that agree in some of the keys.
#[derive(PartialEq, Eq, Hash)]
enum Neighbourhood {
    Repeats(Vec<Option<Sym>>),
    Level(Sym, Option<Sym>),
    All,
}

pub fn complete(group: &mut Group<'_>) {
    let placeholders = group.runs.iter().filter(|run| is_placeholder(run));
    if placeholders.clone().next().is_none() {
        return;
    }
    let is_setting = |key: &Sym| keys::meaning(key).role() != Role::Provenance && !group.provenance.contains(key);
    let named = placeholders
        .flat_map(|run| &run.dimensions)
        .map(|own| own.key)
        .unique()
        .filter(is_setting)
        .collect_vec();
    let all_keys = group.runs.iter().flat_map(|run| &run.dimensions).map(|own| own.key);
    let settings: Set<Sym> = all_keys.unique().filter(is_setting).collect();
    let mut agreed: Map<Neighbourhood, Vec<Dimension>> = Map::default();
    for run in group.runs.iter().filter(|run| !is_placeholder(run)) {
        let is_recorded = |own: &&Dimension| own.set_by != SetBy::Names && settings.contains(&own.key);
        for neighbourhood in neighbourhoods(run, &named) {
            let shared = agreed
                .entry(neighbourhood)
                .or_insert_with(|| run.dimensions.iter().filter(is_recorded).copied().collect());
            shared.retain(|dimension| run.get(dimension.key) == Some(dimension.value));
        }
    }
    for run in group.runs.iter_mut().filter(|run| is_placeholder(run)) {
        let shared = neighbourhoods(run, &named)
            .into_iter()
            .filter_map(|near| agreed.get(&near))
            .flatten();
        for dimension in shared {
            if run.get(dimension.key).is_none() {
                run.dimensions.push(Dimension {
                    set_by: SetBy::Names,
                    ..*dimension
                });
            }
        }
    }
}

fn is_placeholder(run: &Run) -> bool {
    let records_nothing = run
        .dimensions
        .iter()
        .all(|own| own.set_by != SetBy::File || own.key == keys::REPORT);
    run.status == Status::Failed && run.records.is_empty() && records_nothing
}

/// The nearest first.
fn neighbourhoods(run: &Run, named: &[Sym]) -> Vec<Neighbourhood> {
    let mut near = vec![Neighbourhood::Repeats(run.values_of(named))];
    near.extend(named.iter().map(|key| Neighbourhood::Level(*key, run.get(*key))));
    near.push(Neighbourhood::All);
    near
}
