//! Archives and databases, and the limits on what they may expand to.

use std::{
    cell::Cell,
    io::{Cursor, Read, Seek},
    rc::Rc,
};

use super::{HEAD, Intake, Refusal, intake::entry};
use crate::{
    model::{Entry, Input, Level, Notice, Outcome},
    source::tar::{Event, Splitter},
};

pub const MAX_DEPTH: u8 = 4;
/// A zip or a database is read at offsets, so inside another archive it is held whole.
pub const MAX_BUFFERED: usize = 1 << 30;
const MAX_MEMBERS: usize = 1_000_000;
/// Traces shrink some 30 times; a bomb, a thousand times.
const MAX_RATIO: u64 = 400;
const FREE_EXPANSION: u64 = 256 << 20;

/// The bytes that a file has supplied, and those that it has expanded to at any depth.
#[derive(Default)]
pub struct Budget {
    supplied: Cell<u64>,
    expanded: Cell<u64>,
}

impl Budget {
    pub fn spend(&self, depth: u8, bytes: usize) -> Result<(), String> {
        if depth == 0 { &self.supplied } else { &self.expanded }.update(|total| total + bytes as u64);
        self.check()
    }

    fn check(&self) -> Result<(), String> {
        let allowed = self.expanded.get() <= FREE_EXPANSION + MAX_RATIO * self.supplied.get();
        allowed
            .then_some(())
            .ok_or_else(|| format!("It expands more than {MAX_RATIO} times, which is the limit for archives"))
    }
}

/// A format with an index, which is read at offsets and not pushed.
#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Zip,
    Sqlite,
}

impl Indexed {
    pub fn of(head: &[u8]) -> Option<Self> {
        let marks: [(&[u8], Self); 3] =
            [(b"PK\x03\x04", Self::Zip), (b"PK\x05\x06", Self::Zip), (b"SQLite format 3\0", Self::Sqlite)];
        marks.into_iter().find(|(mark, _)| head.starts_with(mark)).map(|found| found.1)
    }

    pub(super) fn read_buffered(self, input: &Input, bytes: &[u8], budget: &Rc<Budget>, depth: u8) -> Vec<Entry> {
        match self {
            Self::Zip => unzip(input, Cursor::new(bytes), budget, depth + 1),
            #[cfg(feature = "sqlite")]
            Self::Sqlite => {
                read_database(input, bytes, bytes.len() as u64, || super::profile::database::in_memory(bytes))
            }
            #[cfg(not(feature = "sqlite"))]
            Self::Sqlite => vec![entry(input, Outcome::NeedsSqlite, 0)],
        }
    }
}

/// Reads a profiler's database. Its first bytes and its length stand for its content.
#[cfg(feature = "sqlite")]
pub fn read_database(
    input: &Input,
    head: &[u8],
    length: u64,
    open: impl FnOnce() -> rusqlite::Result<rusqlite::Connection>,
) -> Vec<Entry> {
    let digest = xxhash_rust::xxh3::xxh3_64_with_seed(&head[..head.len().min(HEAD)], length);
    vec![entry(
        input,
        super::profile::database::read(open(), input.file_name()).unwrap_or_else(|refusal| refusal.outcome(input)),
        digest,
    )]
}

pub fn read_zip(input: &Input, archive: impl Read + Seek, length: u64) -> Vec<Entry> {
    unzip(input, archive, &Rc::new(Budget { supplied: length.into(), ..Budget::default() }), 1)
}

fn unzip(input: &Input, archive: impl Read + Seek, budget: &Rc<Budget>, depth: u8) -> Vec<Entry> {
    let mut archive = match zip::ZipArchive::new(archive) {
        Ok(archive) if archive.len() > MAX_MEMBERS => return damaged(input, Vec::new(), &too_many()),
        Ok(archive) => archive,
        Err(_) => return damaged(input, Vec::new(), "The zip archive is cut off or corrupt"),
    };
    let (mut entries, mut buffer) = (Vec::new(), vec![0; HEAD]);
    for index in 0..archive.len() {
        let name =
            archive.by_index_raw(index).ok().and_then(|file| Some(file.name().ok()?.into_owned())).unwrap_or_default();
        if name.ends_with('/') {
            continue;
        }
        let mut intake = Intake::inside(member(input, &name), budget.clone(), depth);
        let mut copy = || -> zip::result::ZipResult<()> {
            let mut file = archive.by_index(index)?;
            while let length @ 1.. = if intake.wants_more() { file.read(&mut buffer)? } else { 0 } {
                intake.push(&buffer[..length]);
            }
            Ok(())
        };
        if let Err(error) = copy() {
            intake.fail(&format!("It could not be unzipped ({error})"));
        }
        entries.extend(intake.finish());
        if budget.check().is_err() {
            break;
        }
    }
    or_empty(input, entries)
}

/// The files of a tar archive, read as they pass.
pub struct Members {
    splitter: Splitter,
    input: Input,
    budget: Rc<Budget>,
    depth: u8,
    current: Option<Intake>,
    entries: Vec<Entry>,
}

impl Members {
    pub fn new(input: Input, budget: Rc<Budget>, depth: u8) -> Self {
        Self { splitter: Splitter::default(), input, budget, depth, current: None, entries: Vec::new() }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.splitter.push(bytes, &mut |event| match event {
            Event::Start(name) => {
                self.current = Some(Intake::inside(member(&self.input, &name), self.budget.clone(), self.depth))
            }
            Event::Data(bytes) => {
                self.current.iter_mut().filter(|intake| intake.wants_more()).for_each(|intake| intake.push(bytes))
            }
            Event::End => self.entries.extend(self.current.take().into_iter().flat_map(|mut intake| intake.finish())),
        })?;
        if self.entries.len() > MAX_MEMBERS { Err(too_many()) } else { Ok(()) }
    }

    /// Files that passed whole before any damage are kept as they are.
    pub fn finish(mut self, cause: Option<&str>) -> Vec<Entry> {
        if let Some(cause) = cause.or((!self.splitter.ended()).then_some("The tar archive is cut off")) {
            if let Some(mut intake) = self.current.take() {
                intake.fail(cause);
                self.entries.extend(intake.finish());
            }
            self.entries.extend(damaged(&self.input, Vec::new(), cause));
        }
        or_empty(&self.input, self.entries)
    }
}

/// Marks what was read of a damaged file as incomplete, and adds the failure.
pub fn damaged(input: &Input, mut entries: Vec<Entry>, cause: &str) -> Vec<Entry> {
    entries.retain(|entry| matches!(entry.outcome, Outcome::Read(_)));
    for run in entries.iter_mut().flat_map(|entry| entry.outcome.runs_mut()) {
        let text = format!("{cause}, so this is only what came before.");
        run.notify(Notice { file: input.path.as_str().into(), ..Notice::new(Level::Partial, text) });
    }
    entries.push(entry(input, Outcome::Failed(format!("{cause}. Copy or pack the file again.")), 0));
    entries
}

fn member(archive: &Input, name: &str) -> Input {
    let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
    Input { path: steps.fold(archive.path.clone(), |path, step| path + "/" + step), picked: false, ..archive.clone() }
}

fn or_empty(input: &Input, entries: Vec<Entry>) -> Vec<Entry> {
    if entries.is_empty() {
        vec![entry(input, Refusal::Unrelated("The archive is empty.".into()).outcome(input), 0)]
    } else {
        entries
    }
}

fn too_many() -> String {
    format!("The archive holds more than {MAX_MEMBERS} files, which is the limit")
}
