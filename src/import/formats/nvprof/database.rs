//! nvprof's SQLite export, which the Visual Profiler opens.

use rusqlite::Connection;

use super::process::TOOL;
use crate::{
    import::profile::{
        database::{Database, Numbered, Series, span},
        events::{Span, Work},
        names::MEMSET,
    },
    model::{Family, Grade, Group, Input, Level, Map, Run, key},
};

const PAGEABLE: i64 = 1;
/// The kind of object whose name is the command line.
const PROCESS: i64 = 1;
/// Flags of a marker.
const OPENS_RANGE: i64 = 2;
const CLOSES_RANGE: i64 = 4;

struct Api {
    table: &'static str,
    series: Series,
    /// The file stores only CUPTI's callback id; line N names the call with id N.
    names: &'static str,
}

const APIS: [Api; 2] = [
    Api {
        table: "RUNTIME",
        series: Series::RuntimeCalls,
        names: include_str!("runtime_calls.txt"),
    },
    Api {
        table: "DRIVER",
        series: Series::DriverCalls,
        names: include_str!("driver_calls.txt"),
    },
];

/// By their numbers, from 1.
const UNIFIED_MEMORY_EVENTS: [&str; 8] = [
    "Host To Device",
    "Device To Host",
    "CPU Page faults",
    "Gpu page fault groups",
    "Memory thrashes",
    "Throttling",
    "Remote mapping",
    "Device To Device",
];

fn table(kind: &str) -> String {
    format!("CUPTI_ACTIVITY_KIND_{kind}")
}

pub fn read(connection: &Connection, _: &Input) -> rusqlite::Result<Run> {
    let mut run = TOOL.fragment("nvprof database", Family::Nvprof, Grade::Raw);
    let mut database = Database::new(connection, "SELECT value FROM StringTable WHERE _id_ = ?");
    kernels(&mut database, "CONCURRENT_KERNEL")?;
    kernels(&mut database, "KERNEL")?;
    for kind in ["MEMCPY", "MEMCPY2", "MEMSET"] {
        copies(&mut database, kind)?;
    }
    for api in &APIS {
        calls(&mut database, api, &mut run)?;
    }
    ranges(&mut database)?;
    unified_memory(&mut database)?;
    describe(&mut database, &mut run)?;
    Ok(database.finish(run))
}

fn describe(database: &mut Database<'_>, run: &mut Run) -> rusqlite::Result<()> {
    database.scan(&table("NAME"), ["objectKind", "name"], |database, [kind, name]| {
        run.set(
            key::COMMAND,
            database.string(name.integer().filter(|_| kind.is(PROCESS))?)?,
        );
        Some(())
    })?;
    database.scan(&table("DEVICE"), ["id", "name"], |database, [id, name]| {
        let name = database.string(name.integer()?)?;
        database.devices.insert(id.integer()?, name);
        Some(())
    })?;
    database.scan(&table("METRIC"), ["id"], |_, _| {
        run.note(
            Level::Note,
            "The file holds metrics under bare numbers. To read them: nvprof --import-profile FILE --csv --log-file metrics.csv",
        );
        Some(())
    })
}

fn kernels(database: &mut Database<'_>, kind: &str) -> rusqlite::Result<()> {
    let columns = ["start", "end", "correlationId", "deviceId", "streamId", "name"];
    database.scan_kernels(
        &table(kind),
        columns,
        |database, [start, end, id, gpu, stream, name]| {
            let row = database.named_row(Group::Gpu, name.integer()?, gpu.integer());
            let mut work = database.work(start, end, id.integer())?;
            work.stream = stream.integer();
            database.events.work(row, &work, || name.launch());
            Some(())
        },
    )
}

fn copies(database: &mut Database<'_>, kind: &str) -> rusqlite::Result<()> {
    let columns = [
        "start",
        "end",
        "correlationId",
        "deviceId",
        "bytes",
        "copyKind",
        "srcKind",
        "dstKind",
    ];
    database.scan(
        &table(kind),
        columns,
        |database, [start, end, id, gpu, bytes, direction, from, to]| {
            let row = match kind {
                "MEMSET" => database.events.row(Group::Gpu, MEMSET, gpu.integer()),
                _ => database.copy_row(direction.integer(), gpu.integer()),
            };
            let work = Work {
                bytes: bytes.integer(),
                pageable: from.is(PAGEABLE) || to.is(PAGEABLE),
                ..database.work(start, end, id.integer())?
            };
            database.events.work(row, &work, || None);
            Some(())
        },
    )
}

fn calls(database: &mut Database<'_>, api: &Api, run: &mut Run) -> rusqlite::Result<()> {
    let mut pid: Option<i64> = None;
    let columns = ["start", "end", "correlationId", "threadId", "cbid", "processId"];
    database.scan(
        &table(api.table),
        columns,
        |database, [start, end, id, thread, callback, process]| {
            let span = span(start, end, thread.integer::<i64>()? & 0xffff_ffff)?;
            let callback: u16 = callback.integer()?;
            let numbered = Numbered {
                group: Group::Api,
                series: api.series,
                number: callback.into(),
                gpu: None,
            };
            let row = database.numbered_row(numbered, |_| api.name_of(callback));
            database.events.call(row, &span, id.integer());
            pid = process.integer();
            Some(())
        },
    )?;
    if let Some(pid) = pid {
        run.set(key::PID, pid.to_string());
    }
    Ok(())
}

impl Api {
    fn name_of(&self, callback: u16) -> String {
        match usize::from(callback)
            .checked_sub(1)
            .and_then(|line| self.names.lines().nth(line))
        {
            Some(name) if !name.is_empty() => name.into(),
            _ => format!("{} call {callback}", self.table.to_lowercase()),
        }
    }
}

struct OpenRange {
    start: i64,
    name: i64,
    thread: u32,
}

/// A range is two markers of one id, of which the first has the name.
fn ranges(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let mut open: Map<i64, OpenRange> = Map::default();
    database.scan(
        &table("MARKER"),
        ["flags", "timestamp", "id", "name", "objectId"],
        |database, [flags, time, id, name, owner]| {
            let flags: i64 = flags.integer()?;
            let time: i64 = time.integer()?;
            if flags & OPENS_RANGE != 0 {
                // The owner is a process id and then a thread id.
                let thread = u32::from_le_bytes(*owner.bytes()?.get(4..)?.first_chunk()?);
                open.insert(
                    id.integer()?,
                    OpenRange {
                        start: time,
                        name: name.integer()?,
                        thread,
                    },
                );
            } else if flags & CLOSES_RANGE != 0 {
                let OpenRange { start, name, thread } = open.swap_remove(&id.integer::<i64>()?)?;
                let duration = time.checked_sub(start)?.try_into().ok()?;
                let row = database.named_row(Group::Range, name, None);
                database.events.range(
                    row,
                    &Span {
                        thread: thread.into(),
                        start,
                        duration,
                    },
                );
            }
            Some(())
        },
    )
}

fn unified_memory(database: &mut Database<'_>) -> rusqlite::Result<()> {
    database.scan(
        &table("UNIFIED_MEMORY_COUNTER"),
        ["start", "end", "counterKind", "value"],
        |database, [start, end, kind, value]| {
            let name = UNIFIED_MEMORY_EVENTS.get(kind.integer::<usize>()?.checked_sub(1)?)?;
            let row = database.events.row(Group::UnifiedMemory, name, None);
            match span(start, end, 0) {
                Some(Span { duration, .. }) => {
                    let bytes = value.integer().filter(|_| name.contains(" To "));
                    database.events.work(
                        row,
                        &Work {
                            duration,
                            bytes,
                            ..Work::default()
                        },
                        || None,
                    );
                }
                None => database.events.activity(row).calls += 1,
            }
            Some(())
        },
    )
}
