//! The page's state, and the few ways in which it changes.

use leptos::prelude::*;

use super::{address, store};
use crate::{
    experiment::assemble::{Fate, Logged},
    model::{Entry, Outcome},
    present::{Action, format},
    report::{Report, share::Ticks},
};

#[derive(Clone, Copy, Default)]
pub struct App {
    pub report: RwSignal<Report>,
    pub log: RwSignal<Vec<Logged>>,
    /// Bytes read and bytes in all, while files are being read.
    pub progress: RwSignal<Option<(f64, f64)>>,
    /// Files have been read, and their view is yet to be drawn.
    pub is_arriving: RwSignal<bool>,
    /// What went wrong, until it is dismissed or the next files come.
    pub errors: RwSignal<Vec<String>>,
    /// What just happened.
    pub toast: RwSignal<String>,
    /// The report as it was before runs were removed.
    pub undo: RwSignal<Option<Report>>,
    pub saved: RwSignal<Vec<store::Saved>>,
    /// Kept when a dialog closes, so that text once unticked does not leave with the next link.
    pub ticks: RwSignal<Ticks>,
    pub width: RwSignal<u32>,
}

impl App {
    pub fn fail(self, error: String) {
        self.errors
            .update(|errors| errors.extend((!errors.contains(&error)).then_some(error)));
    }

    /// Every change that the user makes comes through here, and is saved.
    pub fn change<T>(self, change: impl FnOnce(&mut Report) -> T) -> T {
        let before = self.report.get_untracked();
        let result = change(&mut self.report.write());
        let after = self.report.get_untracked();
        let (removed, edited) = (
            before.runs().len().saturating_sub(after.runs().len()),
            !after.has_content_of(&before),
        );
        if edited {
            address::forget_link();
        }
        address::record(&before.view, &after.view, before.runs().is_empty());
        store::save(self, edited);
        if removed > 0 {
            self.toast.set(format!("Removed {}.", format::count(removed, "run")));
            self.undo.set(Some(before));
        } else if edited {
            self.undo.set(None);
            self.toast.set(String::new());
        }
        result
    }

    pub fn apply(self, action: &Action, value: &str) -> Result<(), String> {
        self.change(|report| action(report, value))
    }

    pub fn add(self, entries: Vec<Entry>) {
        const MOST_SHOWN: usize = 5;
        let log = self.change(|report| report.add(entries));
        let failures = log.iter().filter_map(|logged| {
            if let Fate::Failed(why) = &logged.fate {
                Some(format!("{}: {why}", logged.path))
            } else {
                None
            }
        });
        failures.take(MOST_SHOWN).for_each(|failure| self.fail(failure));
        if !log
            .iter()
            .any(|logged| matches!(logged.fate, Fate::Read { runs: 1.., .. } | Fate::Failed(_)))
        {
            self.fail(match &log[..] {
                [
                    Logged {
                        path,
                        fate: Fate::Skipped(why),
                    },
                ] => format!("{path}: {why}"),
                _ => "No new run was found in these files. The import log says what became of each.".into(),
            });
        }
        self.log.update(|all| drop(all.splice(..0, log)));
    }

    /// Reads the plain data that a folder held beside known formats: one file's, or all.
    pub fn read_anyway(self, path: Option<crate::model::Sym>) {
        let wanted = |logged: &mut Logged| {
            matches!(logged.fate, Fate::Unclaimed(_)) && path.is_none_or(|path| path == logged.path)
        };
        let taken: Vec<Logged> = self.log.write().extract_if(.., wanted).collect();
        let entry = |Logged { path, fate }| {
            if let Fate::Unclaimed(runs) = fate {
                Some(Entry {
                    path,
                    outcome: Outcome::Read(runs),
                })
            } else {
                None
            }
        };
        self.add(taken.into_iter().filter_map(entry).collect());
    }
}
