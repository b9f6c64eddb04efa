//! Paths, links and settings to a document.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    arguments::Settings,
    find::find,
    outcome::{Error, Exit},
    output,
    read::read_all,
    terminal::say,
};
use crate::{
    experiment::{
        ColumnUse,
        assemble::{Fate, Logged},
    },
    model::{Entry, Map, Notice, Outcome, Sym, Tag, words::snake_case},
    present::{format, import_log},
    report::{Command, Document, Edit, Scope, link},
};

const MOST_LINES: usize = 20;

pub struct Loader<'a> {
    settings: &'a Settings,
    /// Keep each JSON object under its own keys too.
    pub own_keys: bool,
    /// Tags that the user has named as metrics, and that must not be taken for settings.
    pub metrics: Vec<Tag>,
    /// The file that is about to be written.
    pub output: Option<&'a Path>,
}

pub struct Loaded {
    pub document: Document,
    /// Trouble where a file could not be read, or no run was found.
    pub exit: Exit,
}

impl<'a> Loader<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            own_keys: false,
            metrics: Vec::new(),
            output: None,
        }
    }

    pub fn load(&self, paths: &[PathBuf]) -> Result<Loaded, Error> {
        let loaded = self.load_part(paths)?;
        self.check_corrections(&loaded.document)?;
        Ok(loaded)
    }

    /// Also says on standard error what became of the files.
    pub fn load_part(&self, paths: &[PathBuf]) -> Result<Loaded, Error> {
        let (links, paths): (Vec<PathBuf>, Vec<PathBuf>) = paths.iter().cloned().partition(|path| is_link(path));
        let mut files = find(&paths, self.own_keys);
        if let Some(output) = self.output {
            output::set_aside(output, &mut files)?;
        }
        let mut entries = read_all(&files);
        entries.extend(links.iter().enumerate().map(|(at, link)| link_entry(link, at)));
        if self.settings.read_anyway {
            entries.iter_mut().for_each(claim);
        }
        let mut document = Document::default();
        for correction in self.corrections() {
            document.apply(correction)?;
        }
        document.apply(Command::Add(entries))?;
        for &(key, value) in &self.settings.set {
            document.apply(Edit::SetDimension {
                runs: Scope::All,
                key,
                value,
            })?;
        }
        let log = document.log().last_drop();
        let has_failures = tell(&document, log);
        // One file that was named, and rightly holds no run, has said so itself.
        let is_one_file = log.len() == 1 && matches!(&files[..], [(_, input)] if input.picked);
        let found_nothing = document.runs().is_empty() && !is_one_file;
        if found_nothing && !has_failures {
            say("error", "No run was found.");
        }
        let exit = if has_failures || found_nothing {
            Exit::Trouble
        } else {
            Exit::Done
        };
        Ok(Loaded { document, exit })
    }

    /// The flags that correct what is understood. They are rules, and so can come before the files.
    fn corrections(&self) -> Vec<Edit> {
        let Settings {
            pattern,
            role,
            dimension,
            ..
        } = self.settings;
        let use_as = |chosen: ColumnUse| move |key: Sym| Edit::UseColumn { key, chosen };
        let own_metrics = self
            .metrics
            .iter()
            .filter(|tag| tag.known().is_none())
            .copied()
            .map(Sym::from);
        // Only a dimension has a role.
        let dimensions = dimension
            .iter()
            .flat_map(|key| spellings(key))
            .chain(role.iter().map(|(key, _)| *key));
        // The pattern that was added last is tried first.
        let mut edits = pattern.iter().rev().cloned().map(Edit::AddPattern).collect_vec();
        edits.extend(role.iter().map(|&(key, role)| Edit::SetRole { key, role }));
        edits.extend(own_metrics.map(use_as(ColumnUse::Metric)));
        edits.extend(dimensions.map(use_as(ColumnUse::Dimension)));
        edits
    }

    /// A mistyped correction must not pass for one that worked.
    pub fn check_corrections(&self, document: &Document) -> Result<(), Error> {
        let Some(first) = document.runs().first() else {
            return Ok(());
        };
        if let Some(pattern) = self
            .settings
            .pattern
            .iter()
            .find(|pattern| !document.is_matched_by(pattern))
        {
            return Err(Error::said(format!(
                "No file or folder has a name of the form {pattern}. One is {}.",
                first.path()
            )));
        }
        let keys = document.experiment().keys().collect_vec();
        for key in self
            .settings
            .dimension
            .iter()
            .filter(|key| !spellings(key).iter().any(|key| keys.contains(key)))
        {
            say("warning", &format!("No run has {key}, so --dimension changed nothing."));
        }
        if let Some((key, _)) = self.settings.role.iter().find(|(key, _)| !keys.contains(key)) {
            let known = format::first_few(&keys, keys.len(), MOST_LINES);
            return Err(Error::said(format!(
                "No run has the dimension {key}. They have: {known}."
            )));
        }
        Ok(())
    }
}

/// A table's keys are its headers in snake case, and people type either.
fn spellings(key: &str) -> [Sym; 2] {
    [key.into(), snake_case(key).into()]
}

pub fn is_link(path: &Path) -> bool {
    let fragment = path
        .to_str()
        .and_then(|text| text.rsplit_once('#'))
        .map(|(_, fragment)| fragment);
    fragment.is_some_and(link::is_report) && !path.exists()
}

fn link_entry(link: &Path, position: usize) -> Entry {
    Entry {
        path: format!("link {}", position + 1).into(),
        outcome: Outcome::Report(link.to_string_lossy().into()),
    }
}

fn claim(entry: &mut Entry) {
    if let Outcome::Unclaimed(runs) = &mut entry.outcome {
        entry.outcome = Outcome::Read(std::mem::take(runs));
    }
}

/// Returns whether any file failed.
fn tell(document: &Document, log: &[Logged]) -> bool {
    tell_notices(document);
    for (path, why) in log
        .iter()
        .filter_map(|logged| Some((logged.path, why_skipped(&logged.fate)?)))
        .take(MOST_LINES)
    {
        say("skipped", &format!("{path}: {why}"));
    }
    let mut has_failures = false;
    for Logged { path, fate } in log {
        if let Fate::Failed(why) = fate {
            say("error", &format!("{path}: {why}"));
            has_failures = true;
        }
    }
    if log.len() > 1 {
        say("", &import_log::summary(log));
    }
    has_failures
}

/// What many files have in common is said once.
fn tell_notices(document: &Document) {
    let mut by_text: Map<&str, Vec<&Notice>> = Map::default();
    for notice in document.runs().iter().flat_map(|run| &run.notices) {
        by_text.entry(&notice.text).or_default().push(notice);
    }
    by_text.sort_by_key(|_, alike| Reverse(alike[0].level));
    for alike in by_text.values().take(MOST_LINES) {
        let first = alike[0];
        match alike.iter().map(|notice| notice.file).unique().count() - 1 {
            0 => say(first.level.key(), &first.to_string()),
            others => say(
                first.level.key(),
                &format!("{first} So too in {}.", format::count(others, "more file")),
            ),
        }
    }
}

fn why_skipped(fate: &Fate) -> Option<&str> {
    match fate {
        Fate::Skipped(why) => Some(why),
        Fate::Unclaimed(_) => Some("Plain data of no known format. --read-anyway reads it."),
        Fate::Read { .. } | Fate::Failed(_) => None,
    }
}
