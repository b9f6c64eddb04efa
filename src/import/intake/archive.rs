//! What an archive gives its files to, and the files of a tar archive.

use super::{
    budget::{Damage, MAX_MEMBERS},
    entries::{damaged, or_empty},
};
use crate::{
    model::{Entry, Input},
    source::tar::{Event, Splitter},
};

/// What takes the bytes of a file inside an archive.
pub trait Sink {
    fn wants_more(&self) -> bool;

    fn push(&mut self, bytes: &[u8]);

    /// Ends the file, early if there is damage.
    fn close(&mut self, damage: Option<&Damage>) -> Vec<Entry>;
}

/// Gives a sink for each file of an archive.
pub trait Opener {
    fn open(&self, input: Input) -> Box<dyn Sink>;

    /// Whether the archive has expanded past its limit.
    #[cfg(feature = "full")]
    fn is_spent(&self) -> bool;
}

/// The files of a tar archive, read as they pass.
pub struct Tar<O> {
    splitter: Splitter,
    input: Input,
    opener: O,
    current: Option<Box<dyn Sink>>,
    entries: Vec<Entry>,
}

impl<O: Opener> Tar<O> {
    pub fn new(input: Input, opener: O) -> Self {
        Self {
            splitter: Splitter::default(),
            input,
            opener,
            current: None,
            entries: Vec::new(),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Damage> {
        self.splitter
            .push(bytes, &mut |event| match (event, &mut self.current) {
                (Event::Start(name), _) => self.current = Some(self.opener.open(self.input.member(&name))),
                (Event::Data(bytes), Some(sink)) if sink.wants_more() => sink.push(bytes),
                (Event::End, Some(sink)) => {
                    self.entries.extend(sink.close(None));
                    self.current = None;
                }
                _ => {}
            })?;
        if self.entries.len() > MAX_MEMBERS {
            return Err(Damage::TooManyFiles);
        }
        Ok(())
    }

    /// Files that passed whole before any damage are kept as they are.
    pub fn finish(mut self, damage: Option<&Damage>) -> Vec<Entry> {
        let cut = Damage::CutTar;
        if let Some(damage) = damage.or((!self.splitter.ended()).then_some(&cut)) {
            if let Some(sink) = &mut self.current {
                self.entries.extend(sink.close(Some(damage)));
            }
            self.entries.extend(damaged(&self.input, Vec::new(), damage));
        }
        or_empty(&self.input, self.entries)
    }
}
