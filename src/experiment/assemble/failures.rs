//! Files that stand where a result should, and hold none: crashes and warm-ups.

use itertools::Itertools;

use crate::{
    experiment::names::WarmUps,
    model::{Entry, Family, Grade, Kind, Level, Map, Notice, Outcome, Run, Set, Status, Sym},
};

/// The format of a failed run's file.
const NO_RESULT: &str = "no result";

/// A warm-up is known by its name, beside runs that have no such name.
pub fn mark_warm_ups(entries: &mut [Entry]) {
    let results = entries.iter().filter(|entry| !entry.outcome.runs().is_empty());
    let Some(warm_ups) = WarmUps::among(results.map(|entry| entry.path.as_str())) else {
        return;
    };
    for entry in entries.iter_mut().filter(|entry| warm_ups.holds(&entry.path)) {
        for run in entry.outcome.runs_mut() {
            run.status = run.status.max(Status::Warmup);
        }
    }
}

/// A failed run for each file that gave no result, though it is named as those that did.
pub fn failed_runs(entries: &mut [Entry]) -> Vec<Run> {
    if !entries.iter().any(|entry| cause(entry).is_some()) {
        return Vec::new();
    }
    let results = Results::of(entries);
    let mut failed = Vec::new();
    for entry in entries {
        let Some(cause) = cause(entry) else { continue };
        let Some(kind) = results.expected_of(entry) else {
            continue;
        };
        failed.push(failed_run(entry.path, kind, &cause));
        if !matches!(entry.outcome, Outcome::Failed(_)) {
            entry.outcome = Outcome::Skipped(format!("It counts as a failed run. {cause}"));
        }
    }
    failed
}

/// A file that is dropped again, and now has a result, is no longer a failed run.
pub fn forget_replaced(runs: &mut Vec<Run>, entries: &[Entry]) {
    let stands_in = |run: &Run| run.sources.first().is_some_and(|source| source.format == NO_RESULT);
    if runs.iter().any(stands_in) {
        let read = entries.iter().filter(|entry| !entry.outcome.runs().is_empty());
        let paths: Set<&str> = read.map(|entry| entry.path.as_str()).collect();
        runs.retain(|run| !(stands_in(run) && paths.contains(run.path())));
    }
}

/// Why a file has no result, if it has none.
fn cause(entry: &Entry) -> Option<String> {
    let is_bare_failure = |run: &Run| run.status == Status::Failed && run.records.is_empty();
    match &entry.outcome {
        Outcome::NoResult(why) | Outcome::Garbled(why) | Outcome::Failed(why) => Some(why.clone()),
        Outcome::Unclaimed(runs) if runs.iter().all(is_bare_failure) => Some("It holds only an error.".into()),
        _ => None,
    }
}

fn failed_run(path: Sym, kind: Kind, cause: &str) -> Run {
    let mut run = Run::fragment(kind, NO_RESULT, Family::Alone, Grade::Summary);
    run.sources[0].path = path;
    run.status = Status::Failed;
    run.notify(Notice {
        file: path,
        ..Notice::new(Level::Warning, cause)
    });
    run
}

/// How the files that gave runs are named, and the kind of those runs.
#[derive(Default)]
struct Results {
    /// A compressed file that is cut off gives what it held, and a failure besides.
    paths: Set<Sym>,
    by_outline: Map<String, Kind>,
    json_by_folder: Map<&'static str, Kind>,
    /// Folders in which several files make one run, so that one without figures is no failure.
    joined_folders: Set<&'static str>,
}

impl Results {
    fn of(entries: &[Entry]) -> Self {
        let has_known_format = entries.iter().any(|entry| matches!(entry.outcome, Outcome::Read(_)));
        let mut results = Self::default();
        for entry in entries {
            let is_left_unread = has_known_format && matches!(entry.outcome, Outcome::Unclaimed(_));
            let run = entry.outcome.runs().iter().find(|run| !run.records.is_empty());
            // An MLPerf tree has logs with no result by design, such as those of accuracy runs.
            let Some(run) = run.filter(|run| !is_left_unread && run.kind != Kind::Mlperf) else {
                continue;
            };
            let place = Place::of(entry.path);
            results.paths.insert(entry.path);
            results.by_outline.insert(place.outline(), run.kind);
            if run
                .sources
                .iter()
                .any(|source| matches!(source.family, Family::GenaiPerf | Family::Aiperf | Family::Nsys))
            {
                results.joined_folders.insert(place.folder);
            } else if place.is_json() {
                results.json_by_folder.insert(place.folder, run.kind);
            }
        }
        results
    }

    fn expected_of(&self, entry: &Entry) -> Option<Kind> {
        let place = Place::of(entry.path);
        if self.joined_folders.contains(place.folder) || self.paths.contains(&entry.path) {
            return None;
        }
        // Whole JSON with no figure may be settings or notes, unless its name says otherwise.
        let is_wreck = place.is_json() && !matches!(entry.outcome, Outcome::NoResult(_));
        let beside_json = self.json_by_folder.get(place.folder).filter(|_| is_wreck);
        self.by_outline.get(&place.outline()).or(beside_json).copied()
    }
}

struct Place {
    folder: &'static str,
    name: &'static str,
}

impl Place {
    fn of(path: Sym) -> Self {
        let (folder, name) = path.as_str().rsplit_once('/').unwrap_or(("", path.as_str()));
        Self { folder, name }
    }

    /// `run_12.json` as `run_#.json`.
    fn outline(&self) -> String {
        let masked = self.name.chars().map(|c| if c.is_ascii_digit() { '#' } else { c });
        masked.dedup().collect()
    }

    fn is_json(&self) -> bool {
        self.name.ends_with(".json") || self.name.ends_with(".jsonl")
    }
}
