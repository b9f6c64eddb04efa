//! What profilers' SQLite files share. Only named columns are read: the environment, user and host never are.

use std::borrow::Cow;

use rusqlite::{Connection, Row, types::ValueRef};

use super::{
    accumulator::{Accumulator, RowId},
    events::{Span, Work},
    run::with_profile,
};
use crate::model::{Group, Launch, Map, Run, key};

/// The columns that [`Cell::launch`] reads, which follow the one that it is asked of.
const LAUNCH: [&str; 9] = [
    "gridX",
    "gridY",
    "gridZ",
    "blockX",
    "blockY",
    "blockZ",
    "registersPerThread",
    "staticSharedMemory",
    "dynamicSharedMemory",
];
/// CUPTI's kinds of copy, by their numbers.
const COPIES: [&str; 14] = [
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

pub struct Database<'a> {
    connection: &'a Connection,
    /// The query that gives a string by its number.
    strings: &'static str,
    pub events: Accumulator,
    rows: Map<Numbered, RowId>,
    /// The names of the GPUs.
    pub devices: Map<u16, String>,
}

/// A row of the profile, by a number that the file has for its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numbered {
    pub group: Group,
    /// Which of the file's series of numbers it is from.
    pub series: Series,
    pub number: i64,
    pub gpu: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Series {
    Strings,
    Copies,
    Graphs,
    RuntimeCalls,
    DriverCalls,
}

/// A cell of a row, which is read only if it is asked for.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    row: &'a Row<'a>,
    column: usize,
}

impl<'a> Cell<'a> {
    pub fn integer<T: TryFrom<i64>>(self) -> Option<T> {
        self.row.get_ref(self.column).ok()?.as_i64().ok()?.try_into().ok()
    }

    pub fn is(self, number: i64) -> bool {
        self.integer() == Some(number)
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let ValueRef::Text(bytes) = self.row.get_ref(self.column).ok()? else {
            return None;
        };
        Some(String::from_utf8_lossy(bytes))
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        self.row.get_ref(self.column).ok()?.as_blob().ok()
    }

    /// For the last cell that [`Database::scan_kernels`] gives.
    pub fn launch(self) -> Option<Launch> {
        let [
            grid_x,
            grid_y,
            grid_z,
            block_x,
            block_y,
            block_z,
            registers,
            fixed,
            dynamic,
        ]: [Option<u32>; LAUNCH.len()] = std::array::from_fn(|at| {
            Self {
                column: self.column + 1 + at,
                ..self
            }
            .integer()
        });
        Some(Launch {
            grid: [grid_x?, grid_y?, grid_z?],
            block: [block_x?, block_y?, block_z?],
            registers,
            shared_bytes: fixed.zip(dynamic).map(|(fixed, dynamic)| fixed.saturating_add(dynamic)),
        })
    }
}

/// `None` where the profiler lost the time, and left zeros.
pub fn span(start: Cell<'_>, end: Cell<'_>, thread: i64) -> Option<Span> {
    let start: i64 = start.integer()?;
    let end: i64 = end.integer().filter(|end| *end != 0)?;
    Some(Span {
        thread,
        start,
        duration: end.checked_sub(start)?.try_into().ok()?,
    })
}

impl<'a> Database<'a> {
    pub fn new(connection: &'a Connection, strings: &'static str) -> Self {
        Self {
            connection,
            strings,
            events: Accumulator::default(),
            rows: Map::default(),
            devices: Map::default(),
        }
    }

    /// Visits a table's rows as they are stored. A column may have several names, as in `id|deviceId`. A missing table
    /// has no rows, and a missing column is null. A visit that gives up with `None` skips only its row.
    pub fn scan<const N: usize>(
        &mut self,
        table: &str,
        wanted: [&str; N],
        visit: impl FnMut(&mut Self, [Cell<'_>; N]) -> Option<()>,
    ) -> rusqlite::Result<()> {
        self.scan_with(table, wanted, &[], visit)
    }

    /// As `scan`, with the columns of a launch behind the wanted ones, where [`Cell::launch`] reads them only if asked.
    pub fn scan_kernels<const N: usize>(
        &mut self,
        table: &str,
        wanted: [&str; N],
        visit: impl FnMut(&mut Self, [Cell<'_>; N]) -> Option<()>,
    ) -> rusqlite::Result<()> {
        self.scan_with(table, wanted, &LAUNCH, visit)
    }

    fn scan_with<const N: usize>(
        &mut self,
        table: &str,
        wanted: [&str; N],
        behind: &[&str],
        mut visit: impl FnMut(&mut Self, [Cell<'_>; N]) -> Option<()>,
    ) -> rusqlite::Result<()> {
        let present = columns(self.connection, table)?;
        if present.is_empty() {
            return Ok(());
        }

        let list: Vec<String> = wanted
            .iter()
            .chain(behind)
            .map(|names| selected(names, &present))
            .collect();
        let mut statement = self
            .connection
            .prepare(&format!("SELECT {} FROM {table}", list.join(",")))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(self, std::array::from_fn(|column| Cell { row, column }));
        }
        Ok(())
    }

    pub fn string(&self, id: i64) -> Option<String> {
        let text = |row: &Row<'_>| Ok(Cell { row, column: 0 }.text().map(Into::into));
        self.connection.query_row(self.strings, [id], text).ok()?
    }

    /// The GPU work between two times. Where they were lost, that is counted.
    pub fn work(&mut self, start: Cell<'_>, end: Cell<'_>, correlation: Option<i64>) -> Option<Work> {
        let Some(span) = span(start, end, 0) else {
            self.events.lose_work();
            return None;
        };
        Some(Work {
            start: Some(span.start),
            duration: span.duration,
            correlation,
            ..Work::default()
        })
    }

    pub fn numbered_row(&mut self, numbered: Numbered, name: impl FnOnce(&Self) -> String) -> RowId {
        if let Some(row) = self.rows.get(&numbered) {
            return *row;
        }
        let name = name(self);
        let row = self.events.row(numbered.group, &name, numbered.gpu);
        self.rows.insert(numbered, row);
        row
    }

    pub fn named_row(&mut self, group: Group, number: i64, gpu: Option<u16>) -> RowId {
        let name = |database: &Self| database.string(number).unwrap_or_else(|| format!("(unnamed {number})"));
        self.numbered_row(
            Numbered {
                group,
                series: Series::Strings,
                number,
                gpu,
            },
            name,
        )
    }

    pub fn copy_row(&mut self, kind: Option<usize>, gpu: Option<u16>) -> RowId {
        let kind = kind.filter(|kind| *kind < COPIES.len()).unwrap_or(0);
        let numbered = Numbered {
            group: Group::Gpu,
            series: Series::Copies,
            number: kind as i64,
            gpu,
        };
        self.numbered_row(numbered, |_| format!("[CUDA memcpy {}]", COPIES[kind]))
    }

    pub fn finish(self, mut run: Run) -> Run {
        let profile = self.events.finish(&mut run);
        if let Some(name) = profile.gpus.first().and_then(|used| self.devices.get(&used.gpu)) {
            run.set(key::GPU, name);
        }
        with_profile(run, profile)
    }
}

fn selected(names: &str, present: &[String]) -> String {
    let name = names.split('|').find(|name| present.iter().any(|known| known == name));
    name.map_or("NULL".into(), |name| format!("[{name}]"))
}

/// The columns of a real table. A view could run any query, without end.
pub fn columns(connection: &Connection, table: &str) -> rusqlite::Result<Vec<String>> {
    let query = "SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?";
    connection
        .prepare(query)?
        .query_map([table], |row| row.get(0))?
        .collect()
}
