//! What became of each file that was ever dropped.

use std::sync::Arc;

use crate::experiment::assemble::Logged;

/// Copies share their lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    drops: Vec<Arc<[Logged]>>,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.drops.is_empty()
    }

    /// It is quick, and says no to lines that are merely equal.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.drops.len() == other.drops.len() && self.drops.iter().zip(&other.drops).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// The oldest first.
    pub fn drops(&self) -> impl DoubleEndedIterator<Item = &[Logged]> {
        self.drops.iter().map(|lines| &**lines)
    }

    pub fn last_drop(&self) -> &[Logged] {
        self.drops().next_back().unwrap_or_default()
    }

    /// The latest drop's first.
    pub fn lines(&self) -> impl Iterator<Item = &Logged> {
        self.drops().rev().flatten()
    }

    pub(super) fn push(&mut self, lines: Vec<Logged>) {
        self.drops.push(lines.into());
    }

    /// Takes the wanted lines out.
    pub(super) fn take(&mut self, is_wanted: impl Fn(&Logged) -> bool) -> Vec<Logged> {
        let mut taken = Vec::new();
        for lines in &mut self.drops {
            let mut kept = lines.to_vec();
            taken.extend(kept.extract_if(.., |line| is_wanted(line)));
            *lines = kept.into();
        }
        self.drops.retain(|lines| !lines.is_empty());
        taken
    }
}
