//! Gives runs the dimensions that only their whole set reveals.
//!
//! The steps go from the firmest evidence to the weakest, because each looks only at runs that those before it have
//! left alike: recorded settings, the user's patterns, paths, labels, and last what merely looks like a setting.

mod apart;
mod columns;
mod fields;
mod group;
mod labels;
mod paths;
mod placeholders;
mod provenance;
mod settings;
mod tables;

use group::Group;
pub use paths::is_matched_by;

use super::Rules;
use crate::model::{Kind, Map, Run, Set, SetBy, Sym};

/// How much may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Everything,
    /// No record becomes a dimension, so that a stored report keeps its numbers.
    Names,
}

/// Returns the keys that the set shows to be provenance, though their names do not say so.
pub fn understand(runs: &mut [Run], rules: &Rules, reach: Reach) -> Set<Sym> {
    for run in runs.iter_mut() {
        forget_guesses(run);
        rules.rename(run);
    }
    let mut by_kind: Map<Kind, Group<'_>> = Map::default();
    for run in runs.iter_mut() {
        by_kind.entry(run.kind).or_default().runs.push(run);
    }
    for group in by_kind.values_mut() {
        understand_group(group, rules, reach);
    }
    let provenance = provenance_in_every_kind(&by_kind);
    for run in runs {
        rules.rename(run);
        rules.drop_from(run);
    }
    provenance.into_iter().map(|key| rules.renamed(key)).collect()
}

fn understand_group(group: &mut Group<'_>, rules: &Rules, reach: Reach) {
    settings::promote(group);
    if reach == Reach::Everything {
        columns::follow_rules(group, rules);
        tables::promote_named(group, rules);
    }
    provenance::find_counters(group);
    paths::read(group, &rules.patterns);
    labels::read(group);
    if reach == Reach::Everything {
        tables::promote_grids(group, rules);
        tables::promote_marked(group, rules);
    }
    apart::keep_apart(group);
    provenance::find(group);
    placeholders::complete(group);
}

/// Back to what the files and the user said, since new files may change every guess.
fn forget_guesses(run: &mut Run) {
    run.dimensions.retain(|dimension| dimension.set_by != SetBy::Names);
    for dimension in run.spare.extract_if(.., |spare| spare.set_by != SetBy::Settings) {
        if run.dimensions.iter().all(|own| own.key != dimension.key) {
            run.dimensions.push(dimension);
        }
    }
}

/// A role holds for all kinds of run, so a key that is a factor of one kind stays a factor.
fn provenance_in_every_kind(groups: &Map<Kind, Group<'_>>) -> Set<Sym> {
    let mut keys: Set<Sym> = groups.values().flat_map(|group| &group.provenance).copied().collect();
    if groups.len() > 1 {
        for group in groups.values() {
            let varying = group.varying_keys();
            keys.retain(|key| group.provenance.contains(key) || !varying.contains(key));
        }
    }
    keys
}
