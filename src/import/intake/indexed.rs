//! Files with an index, which are read at offsets and not pushed.

use crate::model::{Entry, Input};

#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Zip,
    Sqlite,
}

impl Indexed {
    pub fn of(head: &[u8]) -> Option<Self> {
        // The second starts an empty archive.
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            return Some(Self::Zip);
        }
        head.starts_with(b"SQLite format 3\0").then_some(Self::Sqlite)
    }
}

/// Reads a profiler's database. Its first bytes and its length stand for its content.
#[cfg(feature = "full")]
pub fn read_database(
    input: &Input,
    head: &[u8],
    length: u64,
    connection: rusqlite::Result<rusqlite::Connection>,
) -> Vec<Entry> {
    use crate::import::dispatch::{HEAD, database};

    let digest = xxhash_rust::xxh3::xxh3_64_with_seed(&head[..head.len().min(HEAD)], length);
    vec![super::entries::signed(input, database::read(connection, input), digest)]
}

#[cfg(feature = "full")]
pub fn read_held_database(input: &Input, mut bytes: Vec<u8>) -> Vec<Entry> {
    let head = bytes[..bytes.len().min(crate::import::dispatch::HEAD)].to_vec();
    // These two bytes may ask for a write-ahead log, which a database in memory cannot have.
    if let Some(journal_modes) = bytes.get_mut(18..20) {
        journal_modes.fill(1);
    }
    let connection = rusqlite::Connection::open_in_memory().and_then(|mut connection| {
        connection.deserialize_read_exact(rusqlite::MAIN_DB, &bytes[..], bytes.len(), true)?;
        Ok(connection)
    });
    read_database(input, &head, bytes.len() as u64, connection)
}

#[cfg(not(feature = "full"))]
pub fn read_held_database(input: &Input, _: Vec<u8>) -> Vec<Entry> {
    super::entries::needs_full_reader(input)
}
