//! Dimensions from the paths of the runs' files: first by the user's patterns, then by what differs between them.

use std::borrow::Cow;

use itertools::Itertools;

use super::{
    fields::{self, Finding},
    group::Group,
};
use crate::{
    experiment::{
        Pattern,
        keys::{self, is_listed},
        names::{self, plain_number, without_extension},
    },
    model::{Dimension, Family, Kind, Run, Set, SetBy, Sym, privacy},
};

/// What tools add to the name that the user chose. Which of a run's files comes first must not matter.
const TOOL_ENDINGS: [&str; 4] = ["_genai_perf", "_aiperf", "_raw", "profile_export"];
const MLPERF_STRUCTURE: &str = "results compliance performance accuracy mlperf_log_summary mlperf_log_detail";

pub fn read(group: &mut Group<'_>, patterns: &[Pattern]) {
    let unexplained = group
        .runs
        .iter_mut()
        .map(|run| apply_patterns(run, patterns))
        .collect_vec();
    let mut distinct: Set<Vec<&str>> = Set::default();
    let mut lines = Vec::with_capacity(unexplained.len());
    for (run, path) in group.runs.iter().zip(&unexplained) {
        let has_file = !run.path().is_empty();
        lines.push(has_file.then(|| distinct.insert_full(names_in(path, run)).0));
    }
    let count = distinct.len();
    let found = names::read(distinct.into_iter());
    let findings = found
        .into_iter()
        .map(|field| Finding::of(field, &lines, count))
        .collect();
    fields::settle(group, findings);
    add_file_names(group);
}

pub fn is_matched_by(run: &Run, pattern: &Pattern) -> bool {
    pattern.find(run.path(), without_extension(run.path()).len()).is_some()
}

/// Returns the path without the names that patterns account for.
fn apply_patterns(run: &mut Run, patterns: &[Pattern]) -> Cow<'static, str> {
    let mut path = Cow::Borrowed(run.path());
    for pattern in patterns {
        let Some(found) = pattern.find(&path, without_extension(&path).len()) else {
            continue;
        };
        for (key, text) in found.parts {
            let is_number = keys::numeric(&key).is_some();
            let value = if is_number {
                plain_number(text).into()
            } else {
                Sym::new(text)
            };
            overrule(run, key, value);
        }
        let range = found.range;
        path.to_mut().replace_range(range, "");
    }
    path
}

/// A pattern is the user's word, so it stands above the file's. That is kept for when the pattern goes.
fn overrule(run: &mut Run, key: Sym, value: Sym) {
    match run.dimensions.iter().find(|own| own.key == key) {
        Some(own) if own.value == value || own.set_by == SetBy::User => return,
        Some(own) if own.set_by != SetBy::Names => run.spare.push(*own),
        _ => {}
    }
    if !privacy::is_secret(&key, &value) {
        run.put(Dimension::new(key, value, SetBy::Names));
    }
}

/// The folders of a path and then the file, without what is the tool's doing.
fn names_in<'a>(path: &'a str, run: &Run) -> Vec<&'a str> {
    let mut names = path.split('/').collect_vec();
    if let Some(file) = names.last_mut() {
        *file = without_extension(file);
        if run.sources[0].family != Family::Alone {
            for ending in TOOL_ENDINGS {
                *file = file.strip_suffix(ending).unwrap_or(file);
            }
        }
    }
    if run.kind == Kind::Mlperf {
        // The tree's own folders were read with the run.
        let is_recorded = |name: &str| {
            name.contains(char::is_alphabetic) && run.dimensions.iter().any(|own| own.value.eq_ignore_ascii_case(name))
        };
        for name in names
            .iter_mut()
            .filter(|name| is_listed(MLPERF_STRUCTURE, name) || is_recorded(name))
        {
            *name = "";
        }
    }
    names
}

fn add_file_names(group: &mut Group<'_>) {
    let file_name = |run: &&mut Run| run.file_name();
    if !group.runs.iter().filter_map(file_name).all_equal() {
        let column = group.runs.iter().map(|run| file_name(run).map(Sym::new)).collect_vec();
        group.fill("file".into(), &column);
    }
}
