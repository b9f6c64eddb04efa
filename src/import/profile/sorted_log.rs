//! Tens of millions of events in a few bytes each, read back in order.
//!
//! Profilers write events nearly in order, so within a sorted chunk each field differs little from the event before.
//! Only those differences are kept, each in as few bytes as it needs.

use std::marker::PhantomData;

use itertools::Itertools;

const CHUNK: usize = 1 << 15;
const MOST_BYTES_AN_INTEGER: usize = 10;

/// Declares a struct of `N` integers for a [`SortedLog`], which sorts by its fields from first to last.
macro_rules! logged {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident[$count:literal] { $($(#[$doc:meta])* $field:ident),+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $visibility struct $name { $($(#[$doc])* pub $field: i64,)+ }

        impl From<$name> for [i64; $count] {
            fn from(entry: $name) -> Self {
                [$(entry.$field),+]
            }
        }

        impl From<[i64; $count]> for $name {
            fn from([$($field),+]: [i64; $count]) -> Self {
                Self { $($field),+ }
            }
        }
    };
}
pub(super) use logged;

pub struct SortedLog<T, const N: usize> {
    open: Vec<[i64; N]>,
    packed: Vec<Box<[u8]>>,
    entries: PhantomData<T>,
}

impl<T, const N: usize> Default for SortedLog<T, N> {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            packed: Vec::new(),
            entries: PhantomData,
        }
    }
}

impl<T: From<[i64; N]> + Into<[i64; N]>, const N: usize> SortedLog<T, N> {
    pub fn push(&mut self, entry: T) {
        self.open.push(entry.into());
        if self.open.len() == CHUNK {
            self.pack();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty() && self.packed.is_empty()
    }

    /// Frees each chunk as it is passed.
    pub fn into_sorted(mut self) -> impl Iterator<Item = T> {
        self.pack();
        let chunks = self.packed.into_iter().map(|bytes| Chunk {
            bytes,
            read: 0,
            entry: [0; N],
        });
        chunks.kmerge().map(T::from)
    }

    fn pack(&mut self) {
        self.open.sort_unstable();
        let mut bytes = vec![0; self.open.len() * N * MOST_BYTES_AN_INTEGER];
        let mut length = 0;
        let mut previous = [0; N];
        for entry in self.open.drain(..) {
            for (value, before) in entry.into_iter().zip(previous) {
                let written = postcard::to_slice(&value.wrapping_sub(before), &mut bytes[length..]);
                length += written.map_or(0, |written| written.len());
            }
            previous = entry;
        }
        self.packed.push(bytes[..length].into());
    }
}

/// A packed chunk that is being read.
struct Chunk<const N: usize> {
    bytes: Box<[u8]>,
    read: usize,
    entry: [i64; N],
}

impl<const N: usize> Iterator for Chunk<N> {
    type Item = [i64; N];

    fn next(&mut self) -> Option<[i64; N]> {
        for value in &mut self.entry {
            let (difference, rest) = postcard::take_from_bytes(&self.bytes[self.read..]).ok()?;
            *value = value.wrapping_add(difference);
            self.read = self.bytes.len() - rest.len();
        }
        Some(self.entry)
    }
}
