//! Nsight Systems' SQLite export.

use rusqlite::Connection;

use super::names::{TOOL, stem};
use crate::{
    import::profile::{
        database::{Cell, Database, Numbered, Series, span},
        events::Work,
        names::MEMSET,
    },
    model::{Family, Grade, Group, Input, Level, Run, key},
};

const BACKTRACE: i64 = 67;
const PAGEABLE: i64 = 0;
/// Later kinds of copy are those of unified memory.
const LAST_EXPLICIT_COPY: usize = 10;
/// The types of NVTX event that are ranges.
const RANGES: [i64; 4] = [59, 60, 70, 71];

pub fn read(connection: &Connection, input: &Input) -> rusqlite::Result<Run> {
    let mut run = TOOL.fragment("Nsight Systems database", Family::Nsys, Grade::Raw);
    let mut database = Database::new(connection, "SELECT value FROM StringIds WHERE id = ?");
    kernels(&mut database)?;
    graphs(&mut database, &mut run)?;
    copies(&mut database)?;
    memsets(&mut database)?;
    calls(&mut database)?;
    ranges(&mut database)?;
    database.scan("TARGET_INFO_GPU", ["id|deviceId", "name"], |database, [id, name]| {
        database.devices.insert(id.integer()?, name.text()?.into());
        Some(())
    })?;
    let mut run = database.finish(run);
    run.set(key::PROFILE, stem(input.file_name()));
    Ok(run)
}

fn kernels(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let columns = [
        "start",
        "end",
        "correlationId",
        "globalPid",
        "deviceId",
        "streamId",
        "demangledName|shortName",
    ];
    database.scan_kernels(
        "CUPTI_ACTIVITY_KIND_KERNEL",
        columns,
        |database, [start, end, id, process, gpu, stream, name]| {
            let row = database.named_row(Group::Gpu, name.integer()?, gpu.integer());
            let mut work = database.work(start, end, of_process(id, process))?;
            work.stream = of_process(stream, process);
            database.events.work(row, &work, || name.launch());
            Some(())
        },
    )
}

/// By default a replay of a CUDA graph is recorded whole, and its kernels are not.
fn graphs(database: &mut Database<'_>, run: &mut Run) -> rusqlite::Result<()> {
    let mut has_graphs = false;
    let columns = ["start", "end", "correlationId", "globalPid", "deviceId", "graphId"];
    database.scan(
        "CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
        columns,
        |database, [start, end, id, process, gpu, graph]| {
            let number = graph.integer().unwrap_or(0);
            let numbered = Numbered {
                group: Group::Gpu,
                series: Series::Graphs,
                number,
                gpu: gpu.integer(),
            };
            let row = database.numbered_row(numbered, |_| format!("[CUDA graph {number}]"));
            let work = database.work(start, end, of_process(id, process))?;
            database.events.work(row, &work, || None);
            has_graphs = true;
            Some(())
        },
    )?;
    if has_graphs {
        run.note(Level::Note, "Each replay of a CUDA graph counts as one kernel. To see inside them, profile with --cuda-graph-trace=node.");
    }
    Ok(())
}

fn copies(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let columns = [
        "start",
        "end",
        "correlationId",
        "globalPid",
        "deviceId",
        "bytes",
        "copyKind",
        "srcKind",
        "dstKind",
    ];
    database.scan(
        "CUPTI_ACTIVITY_KIND_MEMCPY",
        columns,
        |database, [start, end, id, process, gpu, bytes, kind, from, to]| {
            let row = database.copy_row(kind.integer(), gpu.integer());
            let work = Work {
                bytes: bytes.integer(),
                pageable: kind.integer() <= Some(LAST_EXPLICIT_COPY) && (from.is(PAGEABLE) || to.is(PAGEABLE)),
                ..database.work(start, end, of_process(id, process))?
            };
            database.events.work(row, &work, || None);
            Some(())
        },
    )
}

fn memsets(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let columns = ["start", "end", "correlationId", "globalPid", "deviceId", "bytes"];
    database.scan(
        "CUPTI_ACTIVITY_KIND_MEMSET",
        columns,
        |database, [start, end, id, process, gpu, bytes]| {
            let row = database.events.row(Group::Gpu, MEMSET, gpu.integer());
            let mut work = database.work(start, end, of_process(id, process))?;
            work.bytes = bytes.integer();
            database.events.work(row, &work, || None);
            Some(())
        },
    )
}

fn calls(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let columns = ["start", "end", "correlationId", "globalTid", "nameId", "eventClass"];
    database.scan(
        "CUPTI_ACTIVITY_KIND_RUNTIME",
        columns,
        |database, [start, end, id, thread, name, class]| {
            let span = span(start, end, thread.integer().unwrap_or(0)).filter(|_| !class.is(BACKTRACE))?;
            let row = database.named_row(Group::Api, name.integer()?, None);
            database.events.call(row, &span, of_process(id, thread));
            Some(())
        },
    )
}

fn ranges(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let columns = ["start", "end", "eventType", "globalTid", "text", "textId"];
    database.scan(
        "NVTX_EVENTS",
        columns,
        |database, [start, end, kind, thread, text, text_id]| {
            let is_range = RANGES.contains(&kind.integer()?);
            let span = span(start, end, thread.integer().unwrap_or(0)).filter(|_| is_range)?;
            let row = match text.text() {
                Some(text) => database.events.row(Group::Range, &text, None),
                None => database.named_row(Group::Range, text_id.integer()?, None),
            };
            database.events.range(row, &span);
            Some(())
        },
    )
}

/// Each process numbers its own calls and streams. A global id has the process in its second 24 bits.
fn of_process(number: Cell<'_>, global_id: Cell<'_>) -> Option<i64> {
    let process = (global_id.integer().unwrap_or(0_i64) >> 24) & 0xff_ffff;
    Some((process << 32) | (number.integer::<i64>()? & 0xffff_ffff))
}
