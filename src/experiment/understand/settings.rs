//! Makes dimensions of the settings that a tool recorded, where they vary.

use itertools::Itertools;

use super::group::Group;
use crate::{
    experiment::{keys, names::is_round},
    model::{Map, Role, Run, Set, SetBy, Sym},
};

/// The values of one setting in the files of one format.
#[derive(Default)]
struct Seen {
    values: Set<Sym>,
    runs: usize,
}

pub fn promote(group: &mut Group<'_>) {
    if group.runs.iter().all(|run| run.spare.is_empty()) {
        return;
    }
    let mut promoted = varying(group);
    // A shared report holds only the settings that varied in it, and its partner must have those too.
    for dimension in group.runs.iter().flat_map(|run| &run.dimensions) {
        if dimension.set_by == SetBy::Settings {
            promoted.insert(dimension.key);
        }
    }
    for run in &mut group.runs {
        let settings = run
            .spare
            .extract_if(.., |spare| promoted.contains(&spare.key))
            .collect_vec();
        for setting in settings {
            if run.get(setting.key).is_none() {
                run.dimensions.push(setting);
            }
        }
    }
}

/// Format by format, since one tool's settings do not vary merely because another tool has none of them.
fn varying(group: &Group<'_>) -> Set<Sym> {
    let mut by_format: Map<Option<Sym>, Vec<&Run>> = Map::default();
    for run in group.runs.iter().filter(|run| !run.spare.is_empty()) {
        let format = run.sources.first().map(|source| source.format);
        by_format.entry(format).or_default().push(run);
    }
    let mut keys = Set::default();
    for runs in by_format.values() {
        let mut settings: Map<Sym, Seen> = Map::default();
        for setting in runs.iter().flat_map(|run| &run.spare) {
            let seen = settings.entry(setting.key).or_default();
            seen.values.insert(setting.value);
            seen.runs += 1;
        }
        for (key, seen) in settings {
            let varies = seen.values.len() > 1 || seen.runs < runs.len();
            if varies && keys::meaning(&key).role() != Role::Provenance && !are_readings(key, &seen.values) {
                keys.insert(key);
            }
        }
    }
    keys
}

/// Tools keep some readings among their settings, such as the memory that was free at the start.
fn are_readings(key: Sym, values: &Set<Sym>) -> bool {
    const CLOSE: f64 = 1.05;
    const MOST_TYPED_CHARACTERS: usize = 7;
    let Ok(numbers) = values
        .iter()
        .map(|value| value.parse())
        .collect::<Result<Vec<f64>, _>>()
    else {
        return false;
    };
    if keys::find(&key).is_some() || numbers.iter().all(|number| is_round(*number)) {
        return false;
    }
    let range = numbers.iter().minmax().into_option();
    let are_close = range.is_some_and(|(least, most)| least < most && *most < least * CLOSE);
    let are_long = values
        .iter()
        .any(|value| value.contains('.') && value.len() > MOST_TYPED_CHARACTERS);
    are_close || are_long || keys::is_measurement(&key)
}
