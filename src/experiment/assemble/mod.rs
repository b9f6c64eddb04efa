//! From what files gave to runs: fragments are joined, copies are left out, and what a crash left is a failed run.

mod copies;
mod failures;
mod merge;
mod partner;
mod printed;
mod systems;

use crate::model::{Entry, Family, Kind, MAX_RUNS, Map, Outcome, Run, RunId, Set, Sym};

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

impl Fate {
    pub fn too_many_runs() -> Self {
        Self::Failed(format!("A report holds at most {MAX_RUNS} runs. Remove some first."))
    }
}

/// Adds what files gave to the runs. `systems` keeps MLPerf's system descriptions for runs that come later.
pub fn add(runs: &mut Vec<Run>, systems: &mut Vec<Run>, mut entries: Vec<Entry>) -> Vec<Logged> {
    copies::leave_out(&mut entries);
    failures::mark_warm_ups(&mut entries);
    let failed = failures::failed_runs(&mut entries);
    failures::forget_replaced(runs, &entries);
    let mut batch = Batch::new(runs, &entries);
    let mut log = Vec::with_capacity(entries.len());
    for Entry { path, outcome } in entries {
        let fate = match outcome {
            Outcome::Unclaimed(found) if batch.known_tops.contains(top_folder(path)) => Fate::Unclaimed(found),
            Outcome::Read(found) | Outcome::Unclaimed(found) => batch.take(found),
            Outcome::System(system) => {
                systems.push(*system);
                let format = "MLPerf system description".into();
                Fate::Read {
                    format,
                    runs: 0,
                    notices: 0,
                }
            }
            Outcome::Skipped(why) | Outcome::NoResult(why) | Outcome::Garbled(why) => Fate::Skipped(why),
            Outcome::Failed(why) => Fate::Failed(why),
            Outcome::Report(_) | Outcome::NeedsFullReader => {
                Fate::Failed("It cannot be opened from here. Open it by itself.".into())
            }
        };
        log.push(Logged { path, fate });
    }
    for run in failed {
        batch.take(vec![run]);
    }
    join(runs, batch.fragments);
    printed::join(runs);
    systems::describe(runs, systems);
    log
}

/// The fragments that one drop brings.
struct Batch {
    fragments: Vec<Run>,
    room: usize,
    /// The path and digest of every file so far.
    loaded: Set<(Sym, u64)>,
    /// The dropped folders that hold a result of a known format.
    known_tops: Set<&'static str>,
}

impl Batch {
    fn new(runs: &[Run], entries: &[Entry]) -> Self {
        let sources = runs.iter().flat_map(|run| &run.sources);
        let known = entries
            .iter()
            .filter(|entry| matches!(&entry.outcome, Outcome::Read(runs) if !runs.iter().all(is_by_product)));
        Self {
            fragments: Vec::with_capacity(entries.len()),
            room: MAX_RUNS.saturating_sub(runs.len()),
            loaded: sources.map(|source| (source.path, source.digest)).collect(),
            known_tops: known.map(|entry| top_folder(entry.path)).collect(),
        }
    }

    fn take(&mut self, found: Vec<Run>) -> Fate {
        let Some(source) = found.first().and_then(|run| run.sources.first()) else {
            return Fate::Skipped("It holds no runs.".into());
        };
        if self.fragments.len() + found.len() > self.room {
            return Fate::too_many_runs();
        }
        if !self.loaded.insert((source.path, source.digest)) {
            return Fate::Skipped("It is loaded already.".into());
        }
        let fate = Fate::Read {
            format: source.format,
            runs: found.len(),
            notices: found.iter().map(|run| run.notices.len()).sum(),
        };
        self.fragments.extend(found);
        fate
    }
}

/// A log or telemetry often lies beside the table that its owner made of the results, and must not hide that.
fn is_by_product(run: &Run) -> bool {
    run.was_printed() || run.kind == Kind::Telemetry
}

fn top_folder(path: Sym) -> &'static str {
    path.as_str().split('/').next().unwrap_or_default()
}

pub fn next_id(runs: &[Run]) -> u32 {
    runs.iter().map(|run| run.id.0.saturating_add(1)).max().unwrap_or(0)
}

/// Where other files of the run could lie: in its folder, and of its family.
fn neighbourhood(run: &Run) -> Option<(Family, &'static str)> {
    let source = run.sources.iter().find(|source| source.family != Family::Alone)?;
    Some((source.family, source.folder()))
}

fn join(runs: &mut Vec<Run>, fragments: Vec<Run>) {
    let mut neighbours: Map<_, Vec<usize>> = Map::default();
    for (at, run) in runs.iter().enumerate() {
        if let Some(place) = neighbourhood(run) {
            neighbours.entry(place).or_default().push(at);
        }
    }
    runs.reserve(fragments.len());
    for (id, mut fragment) in (next_id(runs)..=u32::MAX).zip(fragments) {
        if let Some(place) = neighbourhood(&fragment) {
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
