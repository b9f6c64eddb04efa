//! nvprof's SQLite export, which the Visual Profiler opens.

use super::{Database, LAUNCH};
use crate::{
    import::profile::{
        accumulator::{Span, Work},
        names::MEMSET,
        profile_run, with_profile,
    },
    model::{Family, Grade, Group, Level, Map, Run},
};

const WORK: &str = "start end correlationId deviceId";
const PAGEABLE: i64 = 1;
/// The file stores only CUPTI's callback id; line N names the call with id N.
const CALLS: [(&str, &str); 2] = [
    ("RUNTIME", include_str!("runtime_calls.txt")),
    ("DRIVER", include_str!("driver_calls.txt")),
];

fn table(kind: &str) -> String {
    format!("CUPTI_ACTIVITY_KIND_{kind}")
}

pub fn read(mut database: Database<'_>) -> rusqlite::Result<Run> {
    let mut run = profile_run("nvprof", "nvprof database", Family::Nvprof, Grade::Raw);
    gpu_work(&mut database)?;
    calls(&mut database, &mut run)?;
    ranges(&mut database)?;
    unified_memory(&mut database)?;
    database.scan(&table("NAME"), "objectKind name", |database, cells| {
        database
            .string(cells.integer(1).filter(|_| cells.integer(0) == Some(1))?)
            .map(|command| run.set("command", command))
    })?;
    let mut devices = Map::default();
    database.scan(&table("DEVICE"), "id name", |database, cells| {
        devices
            .insert(cells.gpu(0)?, database.string(cells.integer(1)?)?)
            .map(drop)
    })?;
    database.scan(&table("METRIC"), "id", |_, _| {
        run.note(Level::Note, "The file holds metrics under bare numbers. To read them: nvprof --import-profile FILE --csv --log-file metrics.csv");
        Some(())
    })?;
    let profile = database.events.finish();
    run.set(
        "gpu",
        profile
            .gpus
            .first()
            .and_then(|used| devices.get(&used.gpu))
            .map_or("", String::as_str),
    );
    Ok(with_profile(run, profile))
}

fn gpu_work(database: &mut Database<'_>) -> rusqlite::Result<()> {
    for kind in ["CONCURRENT_KERNEL", "KERNEL"] {
        database.scan(&table(kind), &format!("{WORK} name {LAUNCH}"), |database, cells| {
            let row = database.named_row(Group::Gpu, cells.integer(4)?, cells.gpu(3));
            database
                .events
                .work(row, &cells.work(cells.integer(2))?, || cells.launch(5));
            Some(())
        })?;
    }
    for kind in ["MEMCPY", "MEMCPY2", "MEMSET"] {
        database.scan(
            &table(kind),
            &format!("{WORK} bytes copyKind srcKind dstKind"),
            |database, cells| {
                let gpu = cells.gpu(3);
                let row = if kind == "MEMSET" {
                    database.events.row(Group::Gpu, MEMSET, gpu)
                } else {
                    database.copy_row(cells.integer(5), gpu)
                };
                let pageable = [6, 7].iter().any(|column| cells.integer(*column) == Some(PAGEABLE));
                database.events.work(
                    row,
                    &Work {
                        bytes: cells.bytes(4),
                        pageable,
                        ..cells.work(cells.integer(2))?
                    },
                    || None,
                );
                Some(())
            },
        )?;
    }
    Ok(())
}

fn calls(database: &mut Database<'_>, run: &mut Run) -> rusqlite::Result<()> {
    let mut pid = None;
    for (numbering, (kind, names)) in (0..).zip(CALLS) {
        database.scan(
            &table(kind),
            "start end correlationId threadId cbid processId",
            |database, cells| {
                let ((start, duration), id) = (cells.interval()?, u16::try_from(cells.integer(4)?).ok()?);
                let name = || {
                    names
                        .lines()
                        .nth(usize::from(id).checked_sub(1)?)
                        .filter(|name| !name.is_empty())
                };
                let unknown = || format!("{} call {id}", kind.to_lowercase());
                let row = database.numbered_row(Group::Api, numbering << 16 | i64::from(id), None, |_| {
                    name().map_or_else(unknown, Into::into)
                });
                database.events.call(
                    row,
                    &Span {
                        thread: cells.integer(3)? & 0xffff_ffff,
                        start,
                        duration,
                    },
                    cells.integer(2),
                );
                pid = cells.integer(5);
                Some(())
            },
        )?;
    }
    run.set("pid", pid.map(|pid| pid.to_string()).unwrap_or_default());
    Ok(())
}

/// A range is two markers of one id, of which the first has the name.
fn ranges(database: &mut Database<'_>) -> rusqlite::Result<()> {
    let mut open: Map<i64, (i64, i64, i64)> = Map::default();
    database.scan(
        &table("MARKER"),
        "flags timestamp id name objectId",
        |database, cells| {
            let (flags, time, id) = (cells.integer(0)?, cells.integer(1)?, cells.integer(2)?);
            if flags & 2 != 0 {
                let thread = u32::from_le_bytes(*cells.0.get_ref(4).ok()?.as_blob().ok()?.get(4..)?.first_chunk()?);
                open.insert(id, (time, cells.integer(3)?, thread.into()));
            } else if flags & 4 != 0 {
                let (start, name, thread) = open.swap_remove(&id)?;
                let row = database.named_row(Group::Range, name, None);
                database.events.range(
                    row,
                    &Span {
                        thread,
                        start,
                        duration: time.checked_sub(start)?.try_into().ok()?,
                    },
                );
            }
            Some(())
        },
    )
}

fn unified_memory(database: &mut Database<'_>) -> rusqlite::Result<()> {
    const KINDS: [&str; 8] = [
        "Host To Device",
        "Device To Host",
        "CPU Page faults",
        "Gpu page fault groups",
        "Memory thrashes",
        "Throttling",
        "Remote mapping",
        "Device To Device",
    ];
    database.scan(
        &table("UNIFIED_MEMORY_COUNTER"),
        "start end counterKind value",
        |database, cells| {
            let kind = cells.integer(2)?;
            let row = database.events.row(
                Group::UnifiedMemory,
                KINDS.get(usize::try_from(kind).ok()?.checked_sub(1)?)?,
                None,
            );
            match cells.work(None) {
                Some(work) => database.events.work(
                    row,
                    &Work {
                        bytes: cells.bytes(3).filter(|_| matches!(kind, 1 | 2 | 8)),
                        ..work
                    },
                    || None,
                ),
                None => database.events.activity(row).calls += 1,
            }
            Some(())
        },
    )
}
