//! A SQLite file, whether the shell opened it or it is held in memory.

use rusqlite::{Connection, MAIN_DB};

use super::entries::signed;
use crate::{
    import::dispatch::{HEAD, database},
    model::{Entry, Input},
};

/// Reads a profiler's database. Its first bytes and its length stand for its content.
pub fn read_database(input: &Input, head: &[u8], length: u64, connection: rusqlite::Result<Connection>) -> Vec<Entry> {
    let digest = xxhash_rust::xxh3::xxh3_64_with_seed(&head[..head.len().min(HEAD)], length);
    vec![signed(input, database::read(connection, input), digest)]
}

pub fn read_held(input: &Input, mut bytes: Vec<u8>) -> Vec<Entry> {
    let head = bytes[..bytes.len().min(HEAD)].to_vec();
    // These two bytes may ask for a write-ahead log, which a database in memory cannot have.
    if let Some(journal_modes) = bytes.get_mut(18..20) {
        journal_modes.fill(1);
    }
    let connection = Connection::open_in_memory().and_then(|mut connection| {
        connection.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
        Ok(connection)
    });
    read_database(input, &head, bytes.len() as u64, connection)
}
