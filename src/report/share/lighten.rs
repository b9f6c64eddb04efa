//! Leaves out of runs what a link can do without.

use std::sync::Arc;

use itertools::Itertools;

use super::spare::is_needed_to_compare;
use crate::{
    experiment::is_a_date,
    model::{Map, Run, SetBy, Source, Sym, unit::round_significant},
};

/// The precision of a link.
pub const DIGITS: usize = 6;

pub fn lighten(runs: &mut [Run]) {
    fix_constant_guesses(runs);
    let shared = shared_folder(runs);
    for run in runs {
        keep_first_path(run, shared);
        round_numbers(run);
        run.own_keys.clear();
        run.spare.retain(is_needed_to_compare);
        // In one order, runs with the same tags share their list of them.
        run.records.sort_by_cached_key(|record| record.tag.listing_order());
        for notice in &mut run.notices {
            (notice.file, notice.line) = Default::default();
        }
    }
}

/// What only the shared folder's name says could not be worked out again.
fn fix_constant_guesses(runs: &mut [Run]) {
    let Some(first) = runs.first() else { return };
    let guessed = first.dimensions.iter().filter(|own| own.set_by == SetBy::Names);
    let mut constant: Map<Sym, Sym> = guessed.map(|own| (own.key, own.value)).collect();
    constant.retain(|key, value| runs.iter().all(|run| run.get(*key) == Some(*value)));
    for dimension in runs.iter_mut().flat_map(|run| &mut run.dimensions) {
        if dimension.set_by == SetBy::Names && constant.contains_key(&dimension.key) {
            dimension.set_by = SetBy::File;
        }
    }
}

/// The folders that hold every run, with the `/` after them. A date stays, as it shows that a time follows.
fn shared_folder(runs: &[Run]) -> &'static str {
    let paths = runs.iter().map(Run::path).filter(|path| !path.is_empty()).collect_vec();
    let first = paths.first().copied().unwrap_or_default();
    let ends_in_a_date = |folder: &str| folder.rsplit('/').nth(1).is_some_and(is_a_date);
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders
        .find(|folder| !ends_in_a_date(folder) && paths.iter().all(|path| path.starts_with(folder)))
        .unwrap_or_default()
}

/// By its name a run finds its partner in a folder that the link is compared with.
fn keep_first_path(run: &mut Run, shared: &str) {
    run.sources.truncate(1);
    for source in &mut run.sources {
        let path = source.path.strip_prefix(shared).unwrap_or_default().into();
        *source = Source {
            path,
            digest: 0,
            ..*source
        };
    }
}

fn round_numbers(run: &mut Run) {
    match &mut run.profile {
        Some(profile) => {
            let counters = Arc::make_mut(profile)
                .activities
                .iter_mut()
                .flat_map(|activity| &mut activity.counters);
            counters.for_each(|counter| round(&mut counter.value));
        }
        None => {
            for record in &mut run.records {
                (record.source, record.key) = Default::default();
                round(&mut record.value);
            }
        }
    }
    for (time, value) in run.detail.telemetry.iter_mut().flat_map(|series| &mut series.points) {
        round(time);
        round(value);
    }
    if let Some(requests) = run.detail.requests.as_mut().map(Arc::make_mut) {
        let values = requests
            .rows
            .iter_mut()
            .flat_map(|request| request.values_mut())
            .flatten();
        values.chain(&mut requests.gap_by_position).for_each(round);
    }
}

/// Counts stay exact.
fn round(value: &mut f64) {
    if value.fract() != 0.0 || value.abs() >= 1e15 {
        *value = round_significant(*value, DIGITS);
    }
}
