//! Fragments to runs, and what follows from the set as a whole: folder dimensions, roles and names.

pub mod folders;
mod merge;
pub mod names;
mod partner;
mod roles;

pub use roles::Keys;

use crate::model::{Entry, Family, MAX_RUNS, Map, Outcome, Run, RunId, Set, Sym};

/// What became of a file, for the import log.
#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    pub path: Sym,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Read {
        format: Sym,
        runs: usize,
        notices: usize,
    },
    Skipped(String),
    /// Plain data beside files of known formats, which the user may want after all.
    Unclaimed(Vec<Run>),
    Failed(String),
}

/// Adds what files gave to the runs. `systems` keeps MLPerf's system descriptions for runs that come later.
pub fn add(runs: &mut Vec<Run>, systems: &mut Vec<Run>, entries: Vec<Entry>) -> Vec<Logged> {
    let top = |path: Sym| path.as_str().split('/').next().unwrap_or_default();
    let known: Set<&str> = entries
        .iter()
        .filter(|entry| matches!(entry.outcome, Outcome::Read(_)))
        .map(|entry| top(entry.path))
        .collect();
    let mut loaded: Set<(Sym, u64)> = runs
        .iter()
        .flat_map(|run| &run.sources)
        .map(|source| (source.path, source.digest))
        .collect();
    let mut fragments = Vec::new();
    let mut take = |path: Sym, found: Vec<Run>| {
        let Some(source) = found.first().and_then(|run| run.sources.first()).copied() else {
            return Fate::Skipped("It holds no runs.".into());
        };
        if runs.len() + fragments.len() + found.len() > MAX_RUNS {
            return Fate::Failed(format!("A report holds at most {MAX_RUNS} runs. Remove some first."));
        }
        if !loaded.insert((path, source.digest)) {
            return Fate::Skipped("It is loaded already.".into());
        }
        let fate = Fate::Read {
            format: source.format,
            runs: found.len(),
            notices: found.iter().map(|run| run.notices.len()).sum(),
        };
        fragments.extend(found);
        fate
    };
    let mut log = Vec::with_capacity(entries.len());
    for Entry { path, outcome } in entries {
        let fate = match outcome {
            Outcome::Unclaimed(found) if known.contains(top(path)) => Fate::Unclaimed(found),
            Outcome::Read(found) | Outcome::Unclaimed(found) => take(path, found),
            Outcome::System(system) => {
                systems.push(*system);
                Fate::Read {
                    format: "MLPerf system description".into(),
                    runs: 0,
                    notices: 0,
                }
            }
            Outcome::Skipped(why) => Fate::Skipped(why),
            Outcome::Failed(why) => Fate::Failed(why),
            Outcome::Report(_) | Outcome::Needs(_) => {
                Fate::Failed("It cannot be opened from here. Open it by itself.".into())
            }
        };
        log.push(Logged { path, fate });
    }
    join(runs, fragments);
    describe_systems(runs, systems);
    log
}

pub fn next_id(runs: &[Run]) -> u32 {
    runs.iter().map(|run| run.id.0.saturating_add(1)).max().unwrap_or(0)
}

fn folder(run: &Run) -> Option<(Family, &'static str)> {
    let source = run.sources.first().filter(|source| source.family != Family::Alone)?;
    Some((
        source.family,
        source.path.as_str().rsplit_once('/').unwrap_or_default().0,
    ))
}

fn join(runs: &mut Vec<Run>, fragments: Vec<Run>) {
    let mut neighbours: Map<_, Vec<usize>> = Map::default();
    runs.iter()
        .enumerate()
        .filter_map(|(at, run)| Some((folder(run)?, at)))
        .for_each(|(place, at)| neighbours.entry(place).or_default().push(at));
    for (id, mut fragment) in (next_id(runs)..=u32::MAX).zip(fragments) {
        if let Some(place) = folder(&fragment) {
            let near = neighbours.entry(place).or_default();
            if let Some(at) = partner::find(&fragment, near.iter().map(|&at| (at, &runs[at]))) {
                merge::merge(&mut runs[at], fragment);
                continue;
            }
            merge::sort_dimensions(&mut fragment);
            near.push(runs.len());
        }
        fragment.id = RunId(id);
        runs.push(fragment);
    }
}

/// A system's name is unique only within its submitter's folder.
fn describe_systems(runs: &mut [Run], systems: &[Run]) {
    let mut by_name: Map<Option<Sym>, Vec<&Run>> = Map::default();
    systems
        .iter()
        .for_each(|system| by_name.entry(system.dimension("system")).or_default().push(system));
    for run in runs.iter_mut().filter(|_| !systems.is_empty()) {
        let Some((Family::Mlperf, place)) = folder(run) else {
            continue;
        };
        let holds_run = |system: &&&Run| {
            folder(system).is_some_and(|(_, home)| format!("{place}/").starts_with(home.trim_end_matches("systems")))
        };
        let Some(system) = by_name
            .get(&run.dimension("system"))
            .and_then(|named| named.iter().find(holds_run))
        else {
            continue;
        };
        for dimension in &system.dimensions {
            if !run
                .dimensions
                .iter()
                .any(|own| own.key == dimension.key && own.set_by == crate::model::SetBy::User)
            {
                run.put(*dimension);
            }
        }
    }
}
