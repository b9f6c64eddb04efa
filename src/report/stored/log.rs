//! The import log to its stored form, and back.

use super::{v2, word::Fault};
use crate::{
    experiment::assemble::{Fate, Logged},
    model::Run,
    report::Log,
};

/// The runs of the files that the user may want read after all, in the order of the log.
pub fn runs_set_aside(log: &Log) -> impl Iterator<Item = &Run> {
    log.drops().flatten().flat_map(|line| match &line.fate {
        Fate::Unclaimed(runs) => runs.as_slice(),
        _ => &[],
    })
}

pub fn write_log(log: &Log) -> Vec<Vec<v2::Logged>> {
    log.drops()
        .map(|lines| lines.iter().map(write_line).collect())
        .collect()
}

fn write_line(Logged { path, fate }: &Logged) -> v2::Logged {
    let line = |fate: &str, text: &str| v2::Logged {
        path: *path,
        fate: fate.into(),
        text: text.into(),
        ..v2::Logged::default()
    };
    match fate {
        Fate::Read { format, runs, notices } => v2::Logged {
            runs: *runs,
            notices: *notices,
            ..line("read", format)
        },
        Fate::Skipped(why) => line("skipped", why),
        Fate::Unclaimed(runs) => v2::Logged {
            runs: runs.len(),
            ..line("unclaimed", "")
        },
        Fate::Failed(why) => line("failed", why),
    }
}

pub fn read_log(drops: Vec<Vec<v2::Logged>>, aside: Vec<Run>) -> Result<Log, Fault> {
    let mut aside = aside.into_iter();
    let mut log = Log::default();
    for stored in drops {
        let mut lines = Vec::with_capacity(stored.len());
        for v2::Logged {
            path,
            fate,
            text,
            runs,
            notices,
        } in stored
        {
            let fate = match fate.as_str() {
                "read" => Fate::Read {
                    format: text.into(),
                    runs,
                    notices,
                },
                "skipped" => Fate::Skipped(text),
                "unclaimed" => Fate::Unclaimed(aside.by_ref().take(runs).collect()),
                "failed" => Fate::Failed(text),
                unknown => return Err(Fault::Word(unknown.into())),
            };
            lines.push(Logged { path, fate });
        }
        log.push(lines);
    }
    Ok(log)
}
