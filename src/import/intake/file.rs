//! Takes one file's bytes as they come, and routes them by what the first of them say.

use std::{
    io::{self, Write},
    mem,
    rc::Rc,
};

use flate2::write::MultiGzDecoder;

use super::{
    archive::{Opener, Sink, Tar},
    budget::{Budget, Damage, MAX_DEPTH},
    entries::{damaged, refused},
    indexed::Indexed,
    text::Text,
    unopened::is_unopened,
};
use crate::{
    import::{dispatch::HEAD, refusal::Refusal},
    model::{Entry, Input},
    source::tar,
};

/// A zip or a database is read at offsets, so inside another archive it is held whole.
const MAX_HELD: usize = 1 << 30;
const GZIP: [u8; 2] = [0x1f, 0x8b];

pub struct Intake {
    input: Input,
    nesting: Nesting,
    state: State,
}

/// Where a file stands among the archives around it.
#[derive(Clone, Default)]
struct Nesting {
    budget: Rc<Budget>,
    /// How many archives and compressions it is inside.
    depth: u8,
}

enum State {
    Head(Vec<u8>),
    Text(Box<Text>),
    Gzip(Box<MultiGzDecoder<Intake>>),
    Tar(Box<Tar<Nesting>>),
    Held(Indexed, Vec<u8>),
    Done(Vec<Entry>),
}

pub fn read_bytes(input: Input, bytes: &[u8]) -> Vec<Entry> {
    let mut intake = Intake::new(input);
    intake.push(bytes);
    intake.finish()
}

#[cfg(feature = "full")]
pub fn read_zip(input: &Input, file: impl io::Read + io::Seek, length: u64) -> Vec<Entry> {
    let nesting = Nesting::default();
    nesting.budget.supply(length);
    super::zip::unzip(input, file, &nesting.deeper())
}

impl Nesting {
    fn deeper(&self) -> Self {
        Self {
            budget: self.budget.clone(),
            depth: self.depth + 1,
        }
    }

    fn intake(&self, input: Input) -> Intake {
        let state = if is_unopened(&input) {
            State::Done(refused(&input, Refusal::Unrelated("Not a result file.".into())))
        } else {
            State::Head(Vec::new())
        };
        Intake {
            input,
            nesting: self.clone(),
            state,
        }
    }
}

impl Opener for Nesting {
    fn open(&self, input: Input) -> Box<dyn Sink> {
        Box::new(self.intake(input))
    }

    #[cfg(feature = "full")]
    fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }
}

impl Intake {
    pub fn new(input: Input) -> Self {
        Nesting::default().intake(input)
    }

    /// False once the outcome is known, so that the rest of a large file need not be read.
    pub fn wants_more(&self) -> bool {
        match &self.state {
            State::Gzip(decoder) => decoder.get_ref().wants_more(),
            state => !matches!(state, State::Done(_)),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let Nesting { budget, depth } = &self.nesting;
        match depth {
            0 => budget.supply(bytes.len() as u64),
            _ => budget.expand(bytes.len() as u64),
        }
        if budget.is_spent() {
            self.fail(&Damage::Bomb)
        } else {
            self.route(bytes)
        }
    }

    pub fn finish(&mut self) -> Vec<Entry> {
        self.close(None)
    }

    fn fail(&mut self, damage: &Damage) {
        self.state = State::Done(self.close(Some(damage)));
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.state = State::Done(refused(&self.input, refusal));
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
                    if decoder.get_ref().wants_more() && decoder.write_all(piece).is_err() {
                        return self.fail(&Damage::Gzip);
                    }
                }
            }
            State::Tar(members) => {
                if let Err(damage) = members.push(bytes) {
                    self.fail(&damage);
                }
            }
            State::Held(_, held) if held.len() + bytes.len() <= MAX_HELD => held.extend(bytes),
            State::Held(..) => self.refuse(Refusal::Broken(format!(
                "A database or zip inside an archive or a pipe may be at most {} MiB. Unpack it, and open it by itself.",
                MAX_HELD >> 20
            ))),
            State::Done(_) => {}
        }
    }

    fn recognise(&mut self) {
        let State::Head(head) = &mut self.state else { return };
        let head = mem::take(head);
        if self.nesting.depth > MAX_DEPTH {
            let why = format!("Archives are nested more than {MAX_DEPTH} deep. Unpack the outer ones.");
            return self.refuse(Refusal::Broken(why));
        }
        if let Some(packed) = self.packing(&head) {
            self.state = packed;
            return self.route(&head);
        }
        match Text::open(&self.input, &head) {
            Ok(text) => self.state = State::Text(Box::new(text)),
            Err(refusal) => self.refuse(refusal),
        }
    }

    fn packing(&self, head: &[u8]) -> Option<State> {
        if head.starts_with(&GZIP) {
            let inner = self.nesting.deeper().intake(self.input.clone());
            return Some(State::Gzip(Box::new(MultiGzDecoder::new(inner))));
        }
        if tar::is_tar(head) {
            return Some(State::Tar(Box::new(Tar::new(
                self.input.clone(),
                self.nesting.deeper(),
            ))));
        }
        Indexed::of(head).map(|indexed| State::Held(indexed, Vec::new()))
    }
}

impl Sink for Intake {
    fn wants_more(&self) -> bool {
        Self::wants_more(self)
    }

    fn push(&mut self, bytes: &[u8]) {
        Self::push(self, bytes);
    }

    fn close(&mut self, damage: Option<&Damage>) -> Vec<Entry> {
        let has_nothing_to_tell = damage.is_some() && matches!(&self.state, State::Head(head) if head.is_empty());
        if !has_nothing_to_tell {
            self.recognise();
        }
        let entries = match mem::replace(&mut self.state, State::Done(Vec::new())) {
            State::Done(entries) => return entries,
            State::Gzip(decoder) => return close_gzip(*decoder, damage),
            State::Tar(members) => return members.finish(damage),
            State::Text(text) => vec![text.finish(&self.input)],
            State::Head(_) => Vec::new(),
            // Without its end it has no index.
            State::Held(..) if damage.is_some() => Vec::new(),
            State::Held(indexed, bytes) => self.read_held(indexed, bytes),
        };
        match damage {
            Some(damage) => damaged(&self.input, entries, damage),
            None => entries,
        }
    }
}

impl Intake {
    #[cfg(feature = "full")]
    fn read_held(&self, indexed: Indexed, bytes: Vec<u8>) -> Vec<Entry> {
        match indexed {
            Indexed::Zip => super::zip::unzip(&self.input, io::Cursor::new(bytes), &self.nesting.deeper()),
            Indexed::Sqlite => super::database::read_held(&self.input, bytes),
        }
    }

    #[cfg(not(feature = "full"))]
    fn read_held(&self, _: Indexed, _: Vec<u8>) -> Vec<Entry> {
        super::entries::needs_full_reader(&self.input)
    }
}

fn close_gzip(mut decoder: MultiGzDecoder<Intake>, damage: Option<&Damage>) -> Vec<Entry> {
    if decoder.get_ref().wants_more() && decoder.try_finish().is_err() {
        // What was unpacked before the fault is still worth reading.
        let _ = decoder.flush();
        return decoder.get_mut().close(damage.or(Some(&Damage::Gzip)));
    }
    decoder.get_mut().close(damage)
}

/// Lets the gzip decoder write into the intake of what it unpacks.
impl Write for Intake {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
