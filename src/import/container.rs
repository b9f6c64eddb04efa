//! Archives, and the limits on what they may expand to.

use std::{cell::Cell, rc::Rc};

use super::{Intake, Refusal, intake::entry};
use crate::{
    model::{Entry, Input, Level, Notice, Outcome},
    source::tar::{Event, Splitter},
};

pub const MAX_DEPTH: u8 = 4;
/// A zip or a database is read at offsets, so inside another archive it is held whole.
pub const MAX_BUFFERED: usize = 1 << 30;
pub const MAX_MEMBERS: usize = 1_000_000;
/// Traces shrink some 30 times; a bomb, a thousand times.
const MAX_RATIO: u64 = 400;
const FREE_EXPANSION: u64 = 256 << 20;

/// The bytes that a file has supplied, and those that it has expanded to at any depth.
#[derive(Default)]
pub struct Budget {
    pub supplied: Cell<u64>,
    expanded: Cell<u64>,
}

impl Budget {
    pub fn spend(&self, depth: u8, bytes: usize) -> Result<(), String> {
        if depth == 0 { &self.supplied } else { &self.expanded }.update(|total| total + bytes as u64);
        self.check()
    }

    pub fn check(&self) -> Result<(), String> {
        let allowed = self.expanded.get() <= FREE_EXPANSION + MAX_RATIO * self.supplied.get();
        allowed
            .then_some(())
            .ok_or_else(|| format!("It expands more than {MAX_RATIO} times, which is the limit for archives"))
    }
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
        Self {
            splitter: Splitter::default(),
            input,
            budget,
            depth,
            current: None,
            entries: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.splitter.push(bytes, &mut |event| match event {
            Event::Start(name) => {
                self.current = Some(Intake::inside(
                    member(&self.input, &name),
                    self.budget.clone(),
                    self.depth,
                ))
            }
            Event::Data(bytes) => self
                .current
                .iter_mut()
                .filter(|intake| intake.wants_more())
                .for_each(|intake| intake.push(bytes)),
            Event::End => self
                .entries
                .extend(self.current.take().into_iter().flat_map(|mut intake| intake.finish())),
        })?;
        if self.entries.len() > MAX_MEMBERS {
            Err(too_many())
        } else {
            Ok(())
        }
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
    entries.retain(|entry| matches!(entry.outcome, Outcome::Read(_) | Outcome::Needs(_)));
    for run in entries.iter_mut().flat_map(|entry| entry.outcome.runs_mut()) {
        let text = format!("{cause}, so this is only what came before.");
        run.notify(Notice {
            file: input.path.as_str().into(),
            ..Notice::new(Level::Partial, text)
        });
    }
    entries.push(entry(
        input,
        Outcome::Failed(format!("{cause}. Copy or pack the file again.")),
        0,
    ));
    entries
}

pub fn member(archive: &Input, name: &str) -> Input {
    let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
    Input {
        path: steps.fold(archive.path.clone(), |path, step| path + "/" + step),
        picked: false,
        ..archive.clone()
    }
}

pub fn or_empty(input: &Input, entries: Vec<Entry>) -> Vec<Entry> {
    if entries.is_empty() {
        vec![entry(
            input,
            Refusal::Unrelated("The archive is empty.".into()).outcome(input),
            0,
        )]
    } else {
        entries
    }
}

pub fn too_many() -> String {
    format!("The archive holds more than {MAX_MEMBERS} files, which is the limit")
}
