//! Keys whose names say nothing, and whose values show that they only say which run it is.

use itertools::Itertools;

use super::group::{Group, has_twins, splits};
use crate::{
    experiment::{
        keys::{self, Meaning},
        names::{counts_up, without_provenance},
    },
    model::{Kind, Map, Set, Sym},
};

/// `iter` 1, 2, 3 numbers repeats, and `iter` 10, 1000 is a setting.
pub fn find_counters(group: &mut Group<'_>) {
    for key in group.varying_keys() {
        if keys::may_number_repeats(&key) && counts_up(&group.column(key).into_iter().flatten().collect()) {
            group.provenance.insert(key);
        }
    }
}

/// Finds the keys that would keep true repeats apart: output paths that hold a marker, and commits of marked runs.
pub fn find(group: &mut Group<'_>) {
    let values = group.values();
    for key in group.varying_keys() {
        let is_provenance = match keys::meaning(&key) {
            Meaning::Origin => markers_tell_runs_apart(group),
            Meaning::Unknown => is_mlperf_remark(group, key) || differs_only_in_markers(group, key, &values[&key]),
            Meaning::Circumstance => keys::is(&key, "command") && differs_only_in_markers(group, key, &values[&key]),
            _ => false,
        };
        if is_provenance {
            group.provenance.insert(key);
        }
    }
}

/// The published tables say of each result where it is filed, and how accurate it was.
fn is_mlperf_remark(group: &Group<'_>, key: Sym) -> bool {
    (key == "location" || key == "accuracy") && group.runs.iter().all(|run| run.kind == Kind::Mlperf)
}

/// Not so where each of two commits has its `run_1`.
fn markers_tell_runs_apart(group: &Group<'_>) -> bool {
    let markers = group.markers();
    markers.iter().all(|marker| !marker.is_empty()) && !has_twins(&markers, &group.cells())
}

/// `--out fp8/run_1` and `--out fp8/run_2`, where other dimensions say the rest.
fn differs_only_in_markers(group: &Group<'_>, key: Sym, values: &Set<Sym>) -> bool {
    let stem_of = |value: &Sym| without_provenance(value).map_or(*value, Sym::from);
    let stems: Map<Sym, Sym> = values.iter().map(|value| (*value, stem_of(value))).collect();
    if stems.values().all_unique() {
        return false;
    }
    let stems_of_runs = group
        .column(key)
        .iter()
        .map(|value| value.map(|value| stems[&value]))
        .collect_vec();
    let cells = group.cells_by(|other| other != key && keys::meaning(&other).was_set());
    !splits(&cells, &stems_of_runs)
}
