//! Adding files, and other people's reports, to a document.

use std::{mem, sync::Arc};

use itertools::Itertools;

use super::{Document, Error, Page, Selection, Side, View, file, link};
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
    pub document: Document,
}

/// What a report holds, kept up to date while it takes in many others.
#[derive(Default)]
struct Held {
    files: Set<(Sym, u64)>,
    report_names: Set<Sym>,
    next_id: u32,
}

impl Held {
    fn by(document: &Document) -> Self {
        let mut held = Self {
            next_id: assemble::next_id(&document.runs),
            ..Self::default()
        };
        held.note(&document.runs);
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

impl Document {
    pub(super) fn add(&mut self, mut entries: Vec<Entry>) {
        // Workers finish in any order.
        entries.sort_by(|a, b| compare_paths(&a.path, &b.path));
        let mut reports = entries
            .extract_if(.., |entry| matches!(entry.outcome, Outcome::Report(_)))
            .collect_vec();
        let mut log = Vec::new();

        if self.runs.is_empty() && reports.len() == 1 {
            log = read_each(mem::take(&mut reports), |document, _| self.open(document));
        }
        let settled = self.runs.len();
        let first_new_id = assemble::next_id(&self.runs);
        if !reports.is_empty() {
            let mut held = Held::by(self);
            log = read_each(reports, |document, path| self.take_in(document, path, &mut held));
        }
        let files = self.add_files(entries);
        let has_grown = self.runs.len() > settled;
        if has_grown || files.iter().any(|logged| matches!(logged.fate, Fate::Read { .. })) {
            self.reconsider(Reach::Everything);
        }
        if has_grown {
            self.assign_from(RunId(first_new_id));
            self.view.page = self.fitting_page();
            self.clear_filters_that_hide_all();
        }
        log.extend(files);
        self.log.push(log);
    }

    /// They were meant for other runs, and a drop should not open on an empty view.
    fn clear_filters_that_hide_all(&mut self) {
        let is_filtered = !self.view.find.is_empty() || !self.view.filters.is_empty();
        if is_filtered && Selection::of(self).runs.is_empty() {
            self.view.find.clear();
            self.view.filters.clear();
        }
    }

    fn add_files(&mut self, entries: Vec<Entry>) -> Vec<Logged> {
        if entries.is_empty() {
            return Vec::new();
        }
        assemble::add(Arc::make_mut(&mut self.runs), Arc::make_mut(&mut self.systems), entries)
    }

    pub(super) fn read_anyway(&mut self, wanted: Option<Sym>) {
        let is_wanted =
            |line: &Logged| matches!(line.fate, Fate::Unclaimed(_)) && wanted.is_none_or(|path| path == line.path);
        let mut entries = Vec::new();
        for Logged { path, fate } in self.log.take(is_wanted) {
            if let Fate::Unclaimed(runs) = fate {
                entries.push(Entry {
                    path,
                    outcome: Outcome::Read(runs),
                });
            }
        }
        if !entries.is_empty() {
            self.add(entries);
        }
    }

    /// Gives new runs what the user has set on earlier ones.
    fn assign_from(&mut self, first_new: RunId) {
        for assignment in self.assignments.clone() {
            self.edit(|runs| {
                for run in runs
                    .iter_mut()
                    .filter(|run| run.id >= first_new && assignment.covers(run))
                {
                    assignment.carry_out(run);
                }
            });
        }
    }

    /// The baseline, then the candidates. They are understood together, since one side's names can explain another's.
    pub fn comparing(contenders: Vec<Contender>) -> Self {
        let key = Sym::new(SIDE);
        let own_key = Sym::new("own_side");
        let mut document = Self::default();
        let mut sides = Vec::new();
        for Contender {
            name,
            document: mut other,
        } in contenders
        {
            let mut runs = Arc::unwrap_or_clone(mem::take(&mut other.runs));
            for run in &mut runs {
                // The runs may have sides of their own, which must stay apart.
                Rules::rename_in(run, key, own_key);
                run.set_by(SetBy::User, &key, &name);
            }
            if sides.is_empty() {
                (document.title, document.note) = (other.title.clone(), other.note.clone());
            }
            document.absorb(runs, &other, assemble::next_id(&document.runs));
            sides.push(Side::Set(key, name));
        }
        document.view = View {
            page: Page::Compare,
            sides,
            ..View::default()
        };
        document.reconsider(Reach::Everything);
        document
    }

    /// Becomes the other report, as its sender saw it. Rules that were given for this one still hold.
    fn open(&mut self, other: Self) -> Fate {
        let Self { mut rules, log, .. } = mem::replace(self, other);
        self.log = log;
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

fn read_each(reports: Vec<Entry>, mut take: impl FnMut(Document, Sym) -> Fate) -> Vec<Logged> {
    let mut log = Vec::new();
    for Entry { path, outcome } in reports {
        if let Outcome::Report(text) = outcome {
            let fate = match decode(&text) {
                Ok(document) => take(document, path),
                Err(error) => Fate::Failed(error.to_string()),
            };
            log.push(Logged { path, fate });
        }
    }
    log
}

fn decode(text: &str) -> Result<Document, Error> {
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
