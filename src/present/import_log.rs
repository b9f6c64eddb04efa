//! What became of the files, in words.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::format::count;
use crate::{
    experiment::assemble::{Fate, Logged},
    report::Log,
};

const MOST_LINES: usize = 300;
const MOST_FAILURES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportLog {
    /// Empty where nothing was ever dropped.
    pub summary: String,
    /// Those that need the user most come first.
    pub lines: Vec<Line>,
    pub more: String,
    pub unclaimed: usize,
    /// How many of the files were pasted text.
    pub pastes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub path: String,
    pub text: String,
    pub urgency: Urgency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Urgency {
    Failed,
    /// The user may want it read anyway.
    Unclaimed,
    Noticed,
    Skipped,
    Read,
}

impl ImportLog {
    pub fn of(log: &Log) -> Self {
        if log.is_empty() {
            return Self::default();
        }
        let first = log
            .lines()
            .sorted_by_cached_key(|logged| urgency(&logged.fate))
            .take(MOST_LINES);
        let others = log.lines().skip(MOST_LINES).count();
        Self {
            summary: summary(log.lines()),
            lines: first.map(line).collect(),
            more: if others > 0 {
                format!("And {} more.", count(others, "file"))
            } else {
                String::new()
            },
            pastes: log.lines().filter(|logged| logged.path.starts_with("paste ")).count(),
            unclaimed: log
                .lines()
                .filter(|logged| urgency(&logged.fate) == Urgency::Unclaimed)
                .count(),
        }
    }
}

/// `16 files read, 2 skipped, 1 notice`.
pub fn summary<'a>(lines: impl IntoIterator<Item = &'a Logged>) -> String {
    let (mut read, mut failed, mut skipped, mut noticed) = (0, 0, 0, 0_usize);
    for logged in lines {
        match logged.fate {
            Fate::Read { notices, .. } => {
                read += 1;
                noticed = noticed.saturating_add(notices);
            }
            Fate::Failed(_) => failed += 1,
            Fate::Skipped(_) | Fate::Unclaimed(_) => skipped += 1,
        }
    }
    let mut parts = vec![format!("{} read", count(read, "file"))];
    parts.extend((failed > 0).then(|| format!("{failed} failed")));
    parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    parts.extend((noticed > 0).then(|| count(noticed, "notice")));
    parts.join(", ")
}

/// What the user must be told of one drop at once.
pub fn complaints(lines: &[Logged]) -> Vec<String> {
    let failure = |logged: &Logged| match &logged.fate {
        Fate::Failed(why) => Some(format!("{}: {why}", logged.path)),
        _ => None,
    };
    let failures = lines.iter().filter_map(failure).take(MOST_FAILURES).collect_vec();
    if !failures.is_empty()
        || lines
            .iter()
            .any(|logged| matches!(logged.fate, Fate::Read { runs: 1.., .. }))
    {
        return failures;
    }
    vec![match lines {
        [
            Logged {
                path,
                fate: Fate::Skipped(why),
            },
        ] => format!("{path}: {why}"),
        _ => "No new run was found in these files. The import log says what became of each.".into(),
    }]
}

fn urgency(fate: &Fate) -> Urgency {
    match fate {
        Fate::Failed(_) => Urgency::Failed,
        Fate::Unclaimed(_) => Urgency::Unclaimed,
        Fate::Read { notices: 1.., .. } => Urgency::Noticed,
        Fate::Skipped(_) => Urgency::Skipped,
        Fate::Read { .. } => Urgency::Read,
    }
}

fn line(Logged { path, fate }: &Logged) -> Line {
    let text = match fate {
        Fate::Read {
            format,
            runs,
            notices: 0,
        } => format!("{format}, {}", count(*runs, "run")),
        Fate::Read { format, runs, notices } => format!(
            "{format}, {}, {} (see the run)",
            count(*runs, "run"),
            count(*notices, "notice")
        ),
        Fate::Skipped(why) => format!("Skipped. {why}"),
        Fate::Unclaimed(_) => "Skipped. Plain data of no known format.".into(),
        Fate::Failed(why) => format!("Failed. {why}"),
    };
    Line {
        path: path.to_string(),
        text,
        urgency: urgency(fate),
    }
}
