//! Profilers' SQLite files. Only named columns are read: the environment, user and host that they hold never are.

mod nsys;
mod nvprof;

use rusqlite::{Connection, Row, types::ValueRef};

use super::accumulator::{Accumulator, RowId, Work};
use crate::{
    import::{Reading, Refusal},
    model::{Group, Launch, Map, Outcome},
};

const LAUNCH: &str = "gridX gridY gridZ blockX blockY blockZ registersPerThread staticSharedMemory dynamicSharedMemory";

pub fn in_memory(bytes: &[u8]) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    // Bytes 18 and 19 ask for a write-ahead log, which a database in memory cannot have.
    let rest = bytes.get(20..).unwrap_or_default();
    let patched = std::io::Read::chain(
        std::io::Read::chain(&bytes[..bytes.len().min(18)], &[1_u8, 1][..]),
        rest,
    );
    connection.deserialize_read_exact(rusqlite::MAIN_DB, patched, rest.len() + 20, true)?;
    Ok(connection)
}

pub fn read(connection: rusqlite::Result<Connection>, file_name: &str) -> Reading {
    let read = || {
        let connection = connection?;
        let database = Database {
            connection: &connection,
            events: Accumulator::default(),
            rows: Map::default(),
            strings: "",
        };
        if !columns(&connection, "StringIds")?.is_empty() {
            nsys::read(
                Database {
                    strings: "SELECT value FROM StringIds WHERE id = ?",
                    ..database
                },
                file_name,
            )
            .map(Some)
        } else if !columns(&connection, "StringTable")?.is_empty() {
            nvprof::read(Database {
                strings: "SELECT value FROM StringTable WHERE _id_ = ?",
                ..database
            })
            .map(Some)
        } else {
            Ok(None)
        }
    };
    match read() {
        Ok(Some(run)) => Ok(Outcome::Read(vec![run])),
        Ok(None) => Err(Refusal::Unrelated(
            "This database is from neither nvprof nor Nsight Systems.".into(),
        )),
        Err(error) => Err(Refusal::Broken(format!(
            "The database is cut off or corrupt ({error}). Copy or export it again."
        ))),
    }
}

struct Database<'a> {
    connection: &'a Connection,
    events: Accumulator,
    /// By group, the number that the file has for a name, and GPU.
    rows: Map<(Group, i64, Option<u16>), RowId>,
    /// The query that gives a string by its number.
    strings: &'static str,
}

/// A row's cells, in the order asked for.
struct Cells<'a>(&'a Row<'a>);

impl Cells<'_> {
    fn integer(&self, column: usize) -> Option<i64> {
        self.0.get_ref(column).ok()?.as_i64().ok()
    }

    fn text(&self, column: usize) -> Option<std::borrow::Cow<'_, str>> {
        let ValueRef::Text(bytes) = self.0.get_ref(column).ok()? else {
            return None;
        };
        Some(String::from_utf8_lossy(bytes))
    }

    /// Start and duration, from the first two columns. Profilers leave zeros where they lost a time.
    fn interval(&self) -> Option<(i64, u64)> {
        let (start, end) = (self.integer(0)?, self.integer(1).filter(|end| *end != 0)?);
        Some((start, end.checked_sub(start)?.try_into().ok()?))
    }

    fn bytes(&self, column: usize) -> Option<u64> {
        self.integer(column)?.try_into().ok()
    }

    fn gpu(&self, column: usize) -> Option<u16> {
        self.integer(column)?.try_into().ok()
    }

    fn work(&self, correlation: Option<i64>) -> Option<Work> {
        self.interval().map(|(start, duration)| Work {
            start: Some(start),
            duration,
            correlation,
            ..Work::default()
        })
    }

    /// From the columns of `LAUNCH`.
    fn launch(&self, first: usize) -> Option<Launch> {
        let cell = |offset: usize| self.integer(first + offset).and_then(|value| u32::try_from(value).ok());
        let shared_bytes = cell(7)
            .zip(cell(8))
            .map(|(fixed, dynamic)| fixed.saturating_add(dynamic));
        Some(Launch {
            grid: [cell(0)?, cell(1)?, cell(2)?],
            block: [cell(3)?, cell(4)?, cell(5)?],
            registers: cell(6),
            shared_bytes,
        })
    }
}

impl Database<'_> {
    /// Visits a table's rows as they are stored. A missing table has none, and a missing column is null.
    fn scan(
        &mut self,
        table: &str,
        wanted: &str,
        mut visit: impl FnMut(&mut Self, &Cells<'_>) -> Option<()>,
    ) -> rusqlite::Result<()> {
        let present = columns(self.connection, table)?;
        if present.is_empty() {
            return Ok(());
        }
        let pick = |names: &'_ str| {
            names
                .split('|')
                .find(|name| present.iter().any(|known| known == name))
                .map_or("NULL".into(), |name| format!("[{name}]"))
        };
        let list: Vec<String> = wanted.split(' ').map(pick).collect();
        let mut statement = self
            .connection
            .prepare(&format!("SELECT {} FROM {table}", list.join(",")))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(self, &Cells(row));
        }
        Ok(())
    }

    fn string(&self, id: i64) -> Option<String> {
        self.connection
            .query_row(self.strings, [id], |row| Ok(Cells(row).text(0).map(Into::into)))
            .ok()?
    }

    fn numbered_row(&mut self, group: Group, id: i64, gpu: Option<u16>, name: impl FnOnce(&Self) -> String) -> RowId {
        self.rows.get(&(group, id, gpu)).copied().unwrap_or_else(|| {
            let name = name(self);
            let row = self.events.row(group, &name, gpu);
            self.rows.insert((group, id, gpu), row);
            row
        })
    }

    fn named_row(&mut self, group: Group, id: i64, gpu: Option<u16>) -> RowId {
        self.numbered_row(group, id, gpu, |database| {
            database.string(id).unwrap_or_else(|| format!("(unnamed {id})"))
        })
    }

    fn copy_row(&mut self, kind: Option<i64>, gpu: Option<u16>) -> RowId {
        const KINDS: [&str; 14] = [
            "unknown",
            "HtoD",
            "DtoH",
            "HtoA",
            "AtoH",
            "AtoA",
            "AtoD",
            "DtoA",
            "DtoD",
            "HtoH",
            "PtoP",
            "Unified HtoD",
            "Unified DtoH",
            "Unified DtoD",
        ];
        let kind = kind.filter(|kind| (0..KINDS.len() as i64).contains(kind)).unwrap_or(0);
        self.numbered_row(Group::Gpu, !kind, gpu, |_| {
            format!("[CUDA memcpy {}]", KINDS[kind as usize])
        })
    }
}

/// The columns of a real table. A view could run any query, without end.
fn columns(connection: &Connection, table: &str) -> rusqlite::Result<Vec<String>> {
    let query = "SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?";
    connection
        .prepare(query)?
        .query_map([table], |row| row.get(0))?
        .collect()
}
