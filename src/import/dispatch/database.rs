//! Hands a SQLite file to the format whose table it has.

use rusqlite::Connection;

use crate::{
    import::{
        format::Form,
        profile::database::columns,
        refusal::{Reading, Refusal},
        registry,
    },
    model::{Input, Outcome, Run},
};

pub fn read(connection: rusqlite::Result<Connection>, input: &Input) -> Reading {
    match connection.and_then(|connection| read_known(&connection, input)) {
        Ok(Some(run)) => Ok(Outcome::Read(vec![run])),
        Ok(None) => Err(Refusal::Unrelated(
            "This database is from neither nvprof nor Nsight Systems.".into(),
        )),
        Err(error) => Err(Refusal::Broken(format!(
            "The database is cut off or corrupt ({error}). Copy or export it again."
        ))),
    }
}

fn read_known(connection: &Connection, input: &Input) -> rusqlite::Result<Option<Run>> {
    for form in registry::forms() {
        if let Form::Database { table, read } = form
            && !columns(connection, table)?.is_empty()
        {
            return read(connection, input).map(Some);
        }
    }
    Ok(None)
}
