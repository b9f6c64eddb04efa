//! Takes one file's bytes as they come, and routes them by what the first of them say.

use std::{io, mem, rc::Rc};

use flate2::write::MultiGzDecoder;

use super::{
    Indexed, Refusal,
    container::{Budget, MAX_BUFFERED, MAX_DEPTH, Members, damaged},
    registry,
    text::Text,
};
use crate::{
    model::{Entry, Input, Outcome},
    source::tar,
};

/// How much of a file its format is recognised by.
pub const HEAD: usize = 64 << 10;

pub struct Intake {
    input: Input,
    budget: Rc<Budget>,
    /// How many archives and compressions the file is inside.
    depth: u8,
    state: State,
}

enum State {
    Head(Vec<u8>),
    Text(Box<Text>),
    Gzip(Box<MultiGzDecoder<Intake>>),
    Tar(Box<Members>),
    Buffered(Indexed, Vec<u8>),
    Done(Vec<Entry>),
}

pub fn read_bytes(input: Input, bytes: &[u8]) -> Vec<Entry> {
    let mut intake = Intake::new(input);
    intake.push(bytes);
    intake.finish()
}

impl Intake {
    pub fn new(input: Input) -> Self {
        Self::inside(input, Rc::default(), 0)
    }

    pub(super) fn inside(input: Input, budget: Rc<Budget>, depth: u8) -> Self {
        let refusal = registry::by_name(&input);
        let mut intake = Self {
            input,
            budget,
            depth,
            state: State::Head(Vec::new()),
        };
        if let Some(refusal) = refusal {
            intake.refuse(refusal);
        }
        intake
    }

    /// False once the outcome is known, so that the rest of a large file need not be read.
    pub fn wants_more(&self) -> bool {
        match &self.state {
            State::Gzip(decoder) => decoder.get_ref().wants_more(),
            state => !matches!(state, State::Done(_)),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        match self.budget.spend(self.depth, bytes.len()) {
            Ok(()) => self.route(bytes),
            Err(cause) => self.fail(&cause),
        }
    }

    pub fn finish(&mut self) -> Vec<Entry> {
        if matches!(self.state, State::Head(_)) {
            self.recognise();
        }
        self.close(None)
    }

    /// Ends the file early, because it could not be read further.
    pub fn fail(&mut self, cause: &str) {
        if matches!(&self.state, State::Head(head) if !head.is_empty()) {
            self.recognise();
        }
        self.state = State::Done(self.close(Some(cause)));
    }

    fn route(&mut self, bytes: &[u8]) {
        match &mut self.state {
            State::Head(head) => {
                let (first, rest) = bytes.split_at(bytes.len().min(HEAD - head.len()));
                head.extend(first);
                if head.len() == HEAD {
                    self.recognise();
                    self.route(rest);
                }
            }
            State::Text(text) => {
                if let Err(refusal) = text.push(bytes) {
                    self.refuse(refusal);
                }
            }
            State::Gzip(decoder) => {
                for piece in bytes.chunks(HEAD) {
                    if decoder.get_ref().wants_more() && io::Write::write_all(decoder, piece).is_err() {
                        return self.fail("The gzip data is corrupt");
                    }
                }
            }
            State::Tar(members) => {
                if let Err(cause) = members.push(bytes) {
                    self.fail(&cause);
                }
            }
            State::Buffered(_, buffer) if buffer.len() + bytes.len() <= MAX_BUFFERED => buffer.extend(bytes),
            State::Buffered(..) => self.refuse(Refusal::Broken(format!(
                "A database or zip inside an archive or a pipe may be at most {} MiB. Unpack it, and open it by itself.",
                MAX_BUFFERED >> 20
            ))),
            State::Done(_) => {}
        }
    }

    fn recognise(&mut self) {
        let State::Head(head) = mem::replace(&mut self.state, State::Done(Vec::new())) else {
            return;
        };
        let (input, budget, depth) = (self.input.clone(), self.budget.clone(), self.depth + 1);
        self.state = if self.depth > MAX_DEPTH {
            return self.refuse(Refusal::Broken(format!(
                "Archives are nested more than {MAX_DEPTH} deep. Unpack the outer ones."
            )));
        } else if head.starts_with(&[0x1f, 0x8b]) {
            State::Gzip(Box::new(MultiGzDecoder::new(Self::inside(input, budget, depth))))
        } else if tar::is_tar(&head) {
            State::Tar(Box::new(Members::new(input, budget, depth)))
        } else if let Some(indexed) = Indexed::of(&head) {
            State::Buffered(indexed, Vec::new())
        } else {
            self.state = match Text::open(&self.input, &head) {
                Ok(text) => State::Text(Box::new(text)),
                Err(refusal) => return self.refuse(refusal),
            };
            return self.route(&[]);
        };
        self.route(&head);
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.state = State::Done(vec![entry(&self.input, refusal.outcome(&self.input), 0)]);
    }

    fn close(&mut self, mut cause: Option<&str>) -> Vec<Entry> {
        let entries = match mem::replace(&mut self.state, State::Done(Vec::new())) {
            State::Done(entries) => return entries,
            State::Head(_) => Vec::new(),
            State::Text(text) => {
                let (reading, digest) = text.finish();
                vec![entry(
                    &self.input,
                    reading.unwrap_or_else(|refusal| refusal.outcome(&self.input)),
                    digest,
                )]
            }
            State::Gzip(mut decoder) => {
                if decoder.get_ref().wants_more() && decoder.try_finish().is_err() {
                    cause = cause.or(Some("The gzip data is cut off or corrupt"));
                    let _ = io::Write::flush(&mut decoder);
                }
                cause.inspect(|cause| decoder.get_mut().fail(cause));
                return decoder.get_mut().finish();
            }
            State::Tar(members) => return members.finish(cause),
            State::Buffered(..) if cause.is_some() => Vec::new(),
            State::Buffered(indexed, buffer) => indexed.read_buffered(&self.input, &buffer, &self.budget, self.depth),
        };
        match cause {
            Some(cause) => damaged(&self.input, entries, cause),
            None => entries,
        }
    }
}

/// Signs every fragment with the file that it came from.
pub(super) fn entry(input: &Input, mut outcome: Outcome, digest: u64) -> Entry {
    let path = input.path.as_str().into();
    for run in outcome.runs_mut() {
        run.sources
            .iter_mut()
            .for_each(|source| (source.path, source.digest) = (path, digest));
        run.notices.iter_mut().for_each(|notice| notice.file = path);
    }
    let is_mangled = |run: &crate::model::Run| {
        run.profile
            .iter()
            .flat_map(|profile| &profile.activities)
            .any(|row| row.name.starts_with("_Z"))
    };
    if !cfg!(feature = "extras") && outcome.runs_mut().iter().any(is_mangled) {
        outcome = Outcome::Needs(crate::model::Tier::Extras);
    }
    Entry { path, outcome }
}

impl io::Write for Intake {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
