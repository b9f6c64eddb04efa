//! Adding files and other reports to a report.

use std::{mem, sync::Arc};

use itertools::Itertools;

use super::{Error, Page, Report, Side, View, file, link};
use crate::{
    experiment::{
        Reach, Rules,
        assemble::{self, Fate, Logged},
        keys::{REPORT, SIDE},
    },
    model::{Entry, MAX_RUNS, Outcome, Run, RunId, Set, SetBy, Source, Sym, add_missing, compare_paths},
};

/// One side of a comparison, loaded by itself.
pub struct Contender {
    pub name: Sym,
    pub report: Report,
}

/// What a report holds, kept up to date while it takes in many others.
#[derive(Default)]
struct Held {
    files: Set<(Sym, u64)>,
    report_names: Set<Sym>,
    next_id: u32,
}

impl Held {
    fn by(report: &Report) -> Self {
        let mut held = Self {
            next_id: assemble::next_id(&report.runs),
            ..Self::default()
        };
        held.note(&report.runs);
        held
    }

    fn note(&mut self, runs: &[Run]) {
        self.files
            .extend(runs.iter().flat_map(|run| &run.sources).filter_map(Source::identity));
        self.report_names
            .extend(runs.iter().filter_map(|run| run.dimension(REPORT)));
    }

    fn has(&self, run: &Run) -> bool {
        run.sources
            .iter()
            .filter_map(Source::identity)
            .any(|file| self.files.contains(&file))
    }

    fn free_report_name(&self, path: Sym) -> String {
        let stem = path.trim_end_matches(".gz").trim_end_matches(".json").to_owned();
        let numbered = (2..).map(|number| format!("{stem} ({number})"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        names
            .find(|name| !self.report_names.contains(&Sym::new(name)))
            .unwrap_or_default()
    }
}

impl Report {
    /// Returns what became of each file.
    pub fn add(&mut self, mut entries: Vec<Entry>) -> Vec<Logged> {
        // Workers finish in any order.
        entries.sort_by(|a, b| compare_paths(&a.path, &b.path));
        let reports = entries
            .extract_if(.., |entry| matches!(entry.outcome, Outcome::Report(_)))
            .collect_vec();
        let is_one_report = self.runs.is_empty() && reports.len() == 1;
        let mut settled = self.runs.len();
        let mut log = Vec::new();
        let mut held = if reports.is_empty() {
            Held::default()
        } else {
            Held::by(self)
        };
        for Entry { path, outcome } in reports {
            let Outcome::Report(text) = outcome else { continue };
            let fate = match decode(&text) {
                Ok(report) if is_one_report => self.open(report),
                Ok(report) => self.take_in(report, path, &mut held),
                Err(error) => Fate::Failed(error.to_string()),
            };
            log.push(Logged { path, fate });
        }
        if is_one_report {
            settled = self.runs.len();
        }
        let has_files = !entries.is_empty();
        if has_files {
            log.extend(assemble::add(Arc::make_mut(&mut self.runs), &mut self.systems, entries));
        }
        let has_grown = self.runs.len() > settled;
        if has_grown || has_files && log.iter().any(|logged| matches!(logged.fate, Fate::Read { .. })) {
            self.reconsider(Reach::Everything);
        }
        if has_grown {
            self.view.page = self.fitting_page();
        }
        log
    }

    /// The baseline, then the candidates. They are understood together, since one side's names can explain another's.
    pub fn comparing(contenders: Vec<Contender>) -> Self {
        let key = Sym::new(SIDE);
        let own_key = Sym::new("own_side");
        let mut report = Self::default();
        let mut sides = Vec::new();
        for Contender {
            name,
            report: mut other,
        } in contenders
        {
            let mut runs = Arc::unwrap_or_clone(mem::take(&mut other.runs));
            for run in &mut runs {
                // The runs may have sides of their own, which must stay apart.
                Rules::rename_in(run, key, own_key);
                run.set_by(SetBy::User, &key, &name);
            }
            if sides.is_empty() {
                (report.title, report.note) = (other.title.clone(), other.note.clone());
            }
            report.absorb(runs, &other, assemble::next_id(&report.runs));
            sides.push(Side::Set(key, name));
        }
        report.view = View {
            page: Page::Compare,
            sides,
            ..View::default()
        };
        report.reconsider(Reach::Everything);
        report
    }

    /// Becomes the other report, as its sender saw it. Rules that were given for this one still hold.
    fn open(&mut self, other: Self) -> Fate {
        let mut rules = mem::replace(self, other).rules;
        if rules != Rules::default() {
            let reach = if rules.columns.is_empty() {
                Reach::Names
            } else {
                Reach::Everything
            };
            rules.adopt(&self.rules);
            self.rules = rules;
            self.reconsider(reach);
        }
        read_report(self.runs.len())
    }

    /// Gains the other report's new runs. They keep its name, since nothing else may tell two builds apart.
    fn take_in(&mut self, mut other: Self, path: Sym, held: &mut Held) -> Fate {
        let mut runs = Arc::unwrap_or_clone(mem::take(&mut other.runs));
        runs.retain(|run| !held.has(run));
        let count = runs.len();
        if self.runs.len() + count > MAX_RUNS {
            return Fate::too_many_runs();
        }
        let name = held.free_report_name(path);
        for run in &mut runs {
            let within = run.dimension(REPORT).map(|inner| format!("{name}/{inner}"));
            run.set_by(SetBy::File, REPORT, within.as_deref().unwrap_or(&name));
        }
        held.note(&runs);
        self.absorb(runs, &other, held.next_id);
        held.next_id = held.next_id.saturating_add(count as u32);
        read_report(count)
    }

    /// Takes runs of another report, and those of its settings that this one lacks.
    fn absorb(&mut self, runs: Vec<Run>, other: &Self, first_id: u32) {
        self.rules.adopt(&other.rules);
        add_missing(&mut self.directions, &other.directions);
        if self.goodput.is_empty() {
            self.goodput.clone_from(&other.goodput);
        }
        let own = Arc::make_mut(&mut self.runs);
        for (id, run) in (first_id..=u32::MAX).zip(runs) {
            own.push(Run { id: RunId(id), ..run });
        }
    }
}

fn decode(text: &str) -> Result<Report, Error> {
    match link::fragment_in(text) {
        Some(fragment) => link::decode(fragment),
        None => file::decode(text.as_bytes()),
    }
}

fn read_report(runs: usize) -> Fate {
    let format = "perfdrop report".into();
    Fate::Read {
        format,
        runs,
        notices: 0,
    }
}
