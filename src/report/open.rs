//! Adding files and other reports to a report, and choosing the view that fits them.

use std::mem;

use super::{Page, Report, Side, View, file};
use crate::{
    analysis::{group, sweep},
    join::{self, Fate, Logged},
    model::{Entry, MAX_RUNS, Outcome, Role, Run, RunId, Set, SetBy, Sym},
};

impl Report {
    /// Returns what became of each file.
    pub fn add(&mut self, mut entries: Vec<Entry>) -> Vec<Logged> {
        let (mut log, before) = (Vec::new(), self.runs.len());
        // Workers finish in any order.
        entries.sort_by(|a, b| natord::compare(&a.path, &b.path));
        let mut brought_view = false;
        entries.retain(|entry| {
            let Outcome::Report(text) = &entry.outcome else {
                return true;
            };
            let fate = file::decode(text.as_bytes()).map_or_else(
                |error| Fate::Failed(error.to_string()),
                |report| {
                    brought_view |= self.runs.is_empty();
                    self.take_in(report)
                },
            );
            log.push(Logged { path: entry.path, fate });
            false
        });
        let (mut systems, opened) = (mem::take(&mut self.systems), self.runs.len());
        if !entries.is_empty() {
            log.extend(self.edit(|runs| {
                let log = join::add(runs, &mut systems, entries);
                if log.iter().any(|logged| matches!(logged.fate, Fate::Read { .. })) {
                    join::folders::derive(runs);
                }
                log
            }));
        }
        self.systems = systems;
        if self.runs.len() > if brought_view { opened } else { before } {
            self.choose_page();
        }
        log
    }

    /// Two sets that were loaded each on its own, as the sides of a comparison.
    pub fn comparing(baseline: Self, candidate: &Self) -> Self {
        let (key, names) = (Sym::new("side"), ["baseline", "candidate"]);
        let mut report = Self {
            view: View {
                page: Page::Compare,
                sides: names.map(|name| Side::Set(key, name.into())).into(),
                ..View::default()
            },
            ..baseline
        };
        report.edit(|runs| {
            let count = runs.len();
            runs.extend(candidate.runs.iter().cloned());
            for (at, run) in runs.iter_mut().enumerate() {
                run.id = RunId(at as u32);
                run.set_by(SetBy::User, &key, names[usize::from(at >= count)]);
            }
        });
        report
    }

    /// Becomes the other report, or gains the runs of it that are new.
    fn take_in(&mut self, other: Self) -> Fate {
        let format = "perfdrop report".into();
        if self.runs.is_empty() {
            *self = other;
            return Fate::Read {
                format,
                runs: self.runs.len(),
                notices: 0,
            };
        }
        let loaded: Set<_> = self
            .runs
            .iter()
            .flat_map(|run| &run.sources)
            .map(|source| (source.path, source.digest))
            .collect();
        let new: Vec<&Run> = other
            .runs
            .iter()
            .filter(|run| {
                !run.sources
                    .iter()
                    .any(|source| loaded.contains(&(source.path, source.digest)))
            })
            .collect();
        if self.runs.len() + new.len() > MAX_RUNS {
            return Fate::Failed(format!("A report holds at most {MAX_RUNS} runs. Remove some first."));
        }
        self.roles = other
            .roles
            .iter()
            .chain(&self.roles)
            .map(|(key, role)| (*key, *role))
            .collect();
        self.directions = other
            .directions
            .iter()
            .chain(&self.directions)
            .map(|(metric, direction)| (*metric, *direction))
            .collect();
        self.edit(|runs| {
            runs.extend((join::next_id(runs)..=u32::MAX).zip(&new).map(|(id, run)| Run {
                id: RunId(id),
                ..(*run).clone()
            }))
        });
        Fate::Read {
            format,
            runs: new.len(),
            notices: 0,
        }
    }

    /// One run: Run. Two alike: Compare. Several that differ in load: Sweep. Otherwise Runs.
    fn choose_page(&mut self) {
        const MOST_SERIES: usize = 8;
        let runs: Vec<&Run> = self.runs.iter().filter(|run| self.counts(run)).collect();
        let loads_differ = !self.keys.loads(&runs).is_empty();
        let is_sweep = || {
            Some(sweep::series(&runs, &self.keys)).is_some_and(|series| {
                series.len() <= MOST_SERIES && series.iter().any(|series| series.points.len() > 1)
            })
        };
        let is_two_sets = || {
            self.keys.varying(&runs, &[Role::Configuration]) == [Sym::new("folder")]
                && group(&runs, &[Sym::new("folder")]).len() == 2
        };
        self.view.page = match runs[..] {
            _ if self.runs.len() == 1 => Page::Run,
            _ if self.kinds().len() > 1 => Page::Runs,
            [a, b]
                if self.runs.len() == 2
                    && !loads_differ
                    && a.records.iter().any(|record| b.record(record.tag).is_some())
                    && a.result == b.result =>
            {
                Page::Compare
            }
            _ if !loads_differ && is_two_sets() => Page::Compare,
            _ if loads_differ && is_sweep() => Page::Sweep,
            _ => Page::Runs,
        };
    }
}
