//! Paths to a report: reads files on every core.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use rayon::prelude::*;
use rusqlite::{Connection, OpenFlags};

use super::{
    Exit,
    arguments::Settings,
    find::{Found, find},
    terminal::say,
};
use crate::{
    import::{self, HEAD, Indexed, Intake},
    join::Fate,
    model::{Entry, Input, Outcome},
    present::import_summary,
    report::Report,
};

const MOST_LINES: usize = 20;

/// Also says on standard error what became of the files.
pub fn load(paths: &[PathBuf], settings: &Settings, own_keys: bool) -> (Report, Exit) {
    let files = find(paths, own_keys);
    let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::hidden().with_style(style);
    let progress = Progress {
        bar: &bar,
        files: &files,
    };
    let entries = |(path, input): &Found| match path {
        Ok(path) => read(path, input, &progress).unwrap_or_else(|error| vec![unreadable(&input.path, &error)]),
        Err(error) => vec![unreadable(&input.path, error)],
    };
    let mut entries: Vec<Entry> = files.par_iter().flat_map_iter(entries).collect();
    bar.finish_and_clear();
    for entry in entries.iter_mut().filter(|_| settings.read_anyway) {
        if let Outcome::Unclaimed(runs) = &mut entry.outcome {
            entry.outcome = Outcome::Read(std::mem::take(runs));
        }
    }
    let mut report = Report::default();
    let log = report.add(entries);
    for key in &settings.dimension {
        if report.runs().iter().all(|run| run.dimension(key).is_none()) {
            report.convert(key.as_str().into());
        }
    }
    settings
        .set
        .iter()
        .for_each(|(key, value)| report.set_dimension(|_| true, key, value));
    let notices = report
        .runs()
        .iter()
        .flat_map(|run| &run.notices)
        .map(|notice| (notice.level.key(), notice.to_string()))
        .unique();
    let skipped = log.iter().filter_map(|logged| match &logged.fate {
        Fate::Skipped(why) => Some(("skipped", format!("{}: {why}", logged.path))),
        Fate::Unclaimed(_) => Some((
            "skipped",
            format!(
                "{}: Plain data of no known format. --read-anyway reads it.",
                logged.path
            ),
        )),
        _ => None,
    });
    notices
        .take(MOST_LINES)
        .chain(skipped.take(MOST_LINES))
        .for_each(|(label, text)| say(label, &text));
    let failures = log
        .iter()
        .filter_map(|logged| {
            if let Fate::Failed(why) = &logged.fate {
                Some(format!("{}: {why}", logged.path))
            } else {
                None
            }
        })
        .collect_vec();
    failures.iter().for_each(|failure| say("error", failure));
    if log.len() > 1 {
        say("", &import_summary(&log));
    }
    let found_nothing = report.runs().is_empty()
        && !(log.len() == 1 && files.iter().all(|(_, input)| input.picked) && files.len() == 1);
    if found_nothing && failures.is_empty() {
        say("error", "No run was found.");
    }
    (
        report,
        if failures.is_empty() && !found_nothing {
            Exit::Done
        } else {
            Exit::Trouble
        },
    )
}

fn unreadable(path: &str, error: &io::Error) -> Entry {
    Entry {
        path: path.into(),
        outcome: Outcome::Failed(format!("It cannot be opened: {error}.")),
    }
}

/// A bar that only appears, and only sizes the files, once the work has proved long.
struct Progress<'a> {
    bar: &'a ProgressBar,
    files: &'a [Found],
}

impl Progress<'_> {
    fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
        if self.bar.elapsed() > Duration::from_millis(700) && self.bar.length().is_none() {
            self.bar.set_length(0);
            self.bar.set_length(
                self.files
                    .iter()
                    .filter_map(|(path, _)| path.as_ref().ok()?.metadata().ok())
                    .map(|metadata| metadata.len())
                    .sum(),
            );
            self.bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
        }
    }
}

fn read(path: &Path, input: &Input, progress: &Progress<'_>) -> io::Result<Vec<Entry>> {
    let mut intake = Intake::new(input.clone());
    if !intake.wants_more() {
        return Ok(intake.finish());
    }
    let mut source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut buffer = Vec::with_capacity(HEAD);
    source.by_ref().take(HEAD as u64).read_to_end(&mut buffer)?;
    if let Some(indexed) = Indexed::of(&buffer).filter(|_| path.is_file()) {
        let length = path.metadata()?.len();
        progress.advance(length);
        return Ok(match indexed {
            Indexed::Zip => import::read_zip(input, io::BufReader::new(File::open(path)?), length),
            Indexed::Sqlite => import::read_database(input, &buffer, length, || open_database(path)),
        });
    }
    loop {
        intake.push(&buffer);
        progress.advance(buffer.len() as u64);
        if buffer.len() < HEAD || !intake.wants_more() {
            return Ok(intake.finish());
        }
        buffer.clear();
        source.by_ref().take(4 * HEAD as u64).read_to_end(&mut buffer)?;
    }
}

/// As immutable, so that nothing is written beside the file.
fn open_database(path: &Path) -> rusqlite::Result<Connection> {
    let escaped = path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .format_with("", |byte, write| write(&format_args!("%{byte:02X}")));
    Connection::open_with_flags(
        format!("file:{escaped}?immutable=1"),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )
}
