//! Tens of millions of events in a few bytes each, read back in order.

use itertools::Itertools;

const CHUNK: usize = 1 << 15;

/// Profilers write events nearly in order, so a sorted chunk's differences are small numbers.
#[derive(Default)]
pub struct SortedLog<const N: usize> {
    open: Vec<[i64; N]>,
    packed: Vec<Box<[u8]>>,
}

impl<const N: usize> SortedLog<N> {
    pub fn push(&mut self, entry: [i64; N]) {
        self.open.push(entry);
        if self.open.len() == CHUNK {
            self.pack();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty() && self.packed.is_empty()
    }

    /// Frees each chunk as it is passed.
    pub fn into_sorted(mut self) -> impl Iterator<Item = [i64; N]> {
        self.pack();
        self.packed.into_iter().map(unpack).kmerge()
    }

    fn pack(&mut self) {
        self.open.sort_unstable();
        // An integer takes at most ten bytes.
        let (mut bytes, mut length, mut previous) = (vec![0; self.open.len() * N * 10], 0, [0; N]);
        for entry in self.open.drain(..) {
            for (value, before) in entry.into_iter().zip(previous) {
                length += postcard::to_slice(&value.wrapping_sub(before), &mut bytes[length..])
                    .map_or(0, |written| written.len());
            }
            previous = entry;
        }
        self.packed.push(bytes[..length].into());
    }
}

fn unpack<const N: usize>(bytes: Box<[u8]>) -> impl Iterator<Item = [i64; N]> {
    let (mut left, mut entry) = (bytes.len(), [0_i64; N]);
    std::iter::from_fn(move || {
        for value in &mut entry {
            let (difference, rest) = postcard::take_from_bytes(&bytes[bytes.len() - left..]).ok()?;
            (*value, left) = (value.wrapping_add(difference), rest.len());
        }
        Some(entry)
    })
}
