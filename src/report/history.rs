//! Undo and redo, to any depth.
//!
//! A step keeps its command, and the document before it. Each edit copies the runs, so only the latest steps keep their
//! document. An older one is made again when it is wanted, by applying the commands from the start on.

use super::{Command, Document, Refusal, View};

/// How many of the latest steps keep their document.
const KEPT: usize = 8;

#[derive(Default)]
pub struct History {
    start: Document,
    current: Document,
    done: Vec<Step>,
    /// The latest to be undone is last.
    undone: Vec<Step>,
}

struct Step {
    command: Command,
    /// As it was just before. The user may have looked about since the step before.
    view: View,
    before: Option<Document>,
}

impl History {
    pub fn starting_at(document: Document) -> Self {
        Self {
            start: document.clone(),
            current: document,
            ..Self::default()
        }
    }

    pub fn document(&self) -> &Document {
        &self.current
    }

    pub fn next_undo(&self) -> Option<&Command> {
        self.done.last().map(|step| &step.command)
    }

    pub fn next_redo(&self) -> Option<&Command> {
        self.undone.last().map(|step| &step.command)
    }

    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        if !command.is_a_step() {
            return self.current.apply(command);
        }
        self.take_step(command)?;
        self.undone.clear();
        Ok(())
    }

    pub fn undo(&mut self) {
        if self.done.last().is_some_and(|step| step.before.is_none()) {
            self.replay();
        }
        let Some(mut step) = self.done.pop() else { return };
        if let Some(before) = step.before.take() {
            self.current = before;
        }
        self.undone.push(step);
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.undone.pop() {
            self.current.view = step.view;
            // It was not refused the first time, by this same document.
            self.take_step(step.command).ok();
        }
    }

    fn take_step(&mut self, command: Command) -> Result<(), Refusal> {
        let before = self.current.clone();
        self.current.apply(command.clone())?;
        self.done.push(Step {
            command,
            view: before.view.clone(),
            before: Some(before),
        });
        if let Some(older) = self.done.iter_mut().nth_back(KEPT) {
            older.before = None;
        }
        Ok(())
    }

    /// Takes every step again, so that the latest have their documents.
    fn replay(&mut self) {
        self.current = self.start.clone();
        for step in std::mem::take(&mut self.done) {
            self.current.view = step.view;
            self.take_step(step.command).ok();
        }
    }
}
