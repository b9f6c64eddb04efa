//! Reads files on every core.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use rayon::prelude::*;
use rusqlite::{Connection, OpenFlags};

use super::find::Found;
use crate::{
    import::{self, HEAD, Indexed, Intake},
    model::{Entry, Input, Outcome},
};

pub fn read_all(files: &[Found]) -> Vec<Entry> {
    let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::hidden().with_style(style);
    let progress = Progress {
        bar: &bar,
        files,
        is_seen: io::stderr().is_terminal(),
    };
    let entries = |(path, input): &Found| match path {
        Ok(path) => read(path, input, &progress).unwrap_or_else(|error| vec![unreadable(&input.path, &error)]),
        Err(error) => vec![unreadable(&input.path, error)],
    };
    let entries = files.par_iter().flat_map_iter(entries).collect();
    bar.finish_and_clear();
    entries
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
    /// Standard error is a terminal.
    is_seen: bool,
}

impl Progress<'_> {
    fn advance(&self, bytes: u64) {
        self.bar.inc(bytes);
        if self.is_seen && self.bar.elapsed() > Duration::from_millis(700) && self.bar.length().is_none() {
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
            Indexed::Sqlite => import::read_database(input, &buffer, length, open_database(path)),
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
