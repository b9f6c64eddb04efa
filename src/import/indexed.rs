//! Formats with an index, which are read at offsets and not pushed.

use std::rc::Rc;

use super::{container::Budget, intake::entry};
use crate::model::{Entry, Input, Outcome, Tier};

#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Zip,
    Sqlite,
}

impl Indexed {
    pub fn of(head: &[u8]) -> Option<Self> {
        let marks: [(&[u8], Self); 3] = [
            (b"PK\x03\x04", Self::Zip),
            (b"PK\x05\x06", Self::Zip),
            (b"SQLite format 3\0", Self::Sqlite),
        ];
        marks
            .into_iter()
            .find(|(mark, _)| head.starts_with(mark))
            .map(|found| found.1)
    }

    /// The answer of a build that cannot read the format.
    pub fn beyond_reach(self, input: &Input) -> Vec<Entry> {
        vec![entry(
            input,
            Outcome::Needs(if self == Self::Zip { Tier::Extras } else { Tier::Sqlite }),
            0,
        )]
    }

    #[cfg_attr(not(feature = "extras"), expect(unused_variables))]
    pub(super) fn read_buffered(self, input: &Input, bytes: &[u8], budget: &Rc<Budget>, depth: u8) -> Vec<Entry> {
        #[cfg(feature = "extras")]
        if self == Self::Zip {
            return super::zip::unzip(input, std::io::Cursor::new(bytes), budget, depth + 1);
        }
        #[cfg(feature = "sqlite")]
        if self == Self::Sqlite {
            return read_database(input, bytes, bytes.len() as u64, || {
                super::profile::database::in_memory(bytes)
            });
        }
        self.beyond_reach(input)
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
    let digest = xxhash_rust::xxh3::xxh3_64_with_seed(&head[..head.len().min(super::HEAD)], length);
    vec![entry(
        input,
        super::profile::database::read(open(), input.file_name()).unwrap_or_else(|refusal| refusal.outcome(input)),
        digest,
    )]
}
