//! Nsight Systems' SQLite export.

use super::{Cells, Database, LAUNCH};
use crate::{
    import::profile::{
        accumulator::{Span, Work},
        names::MEMSET,
        nsys_stats::stem,
        profile_run, with_profile,
    },
    model::{Family, Grade, Group, Map, Run},
};

const WORK: &str = "start end correlationId globalPid deviceId";
const BACKTRACE: i64 = 67;
const PAGEABLE: i64 = 0;

pub fn read(mut database: Database<'_>, file_name: &str) -> rusqlite::Result<Run> {
    database.scan(
        "CUPTI_ACTIVITY_KIND_KERNEL",
        &format!("{WORK} demangledName|shortName {LAUNCH}"),
        |database, cells| {
            let row = database.named_row(Group::Gpu, cells.integer(5)?, cells.gpu(4));
            database
                .events
                .work(row, &cells.work(correlation(cells))?, || cells.launch(6));
            Some(())
        },
    )?;
    database.scan(
        "CUPTI_ACTIVITY_KIND_MEMCPY",
        &format!("{WORK} bytes copyKind srcKind dstKind"),
        |database, cells| {
            let row = database.copy_row(cells.integer(6), cells.gpu(4));
            let pageable =
                cells.integer(6) <= Some(10) && [7, 8].iter().any(|column| cells.integer(*column) == Some(PAGEABLE));
            database.events.work(
                row,
                &Work {
                    bytes: cells.bytes(5),
                    pageable,
                    ..cells.work(correlation(cells))?
                },
                || None,
            );
            Some(())
        },
    )?;
    database.scan(
        "CUPTI_ACTIVITY_KIND_MEMSET",
        &format!("{WORK} bytes"),
        |database, cells| {
            let row = database.events.row(Group::Gpu, MEMSET, cells.gpu(4));
            database.events.work(
                row,
                &Work {
                    bytes: cells.bytes(5),
                    ..cells.work(correlation(cells))?
                },
                || None,
            );
            Some(())
        },
    )?;
    database.scan(
        "CUPTI_ACTIVITY_KIND_RUNTIME",
        "start end correlationId globalTid nameId eventClass",
        |database, cells| {
            let ((start, duration), thread) = (
                cells.interval().filter(|_| cells.integer(5) != Some(BACKTRACE))?,
                cells.integer(3).unwrap_or(0),
            );
            let row = database.named_row(Group::Api, cells.integer(4)?, None);
            database.events.call(
                row,
                &Span {
                    thread,
                    start,
                    duration,
                },
                correlation(cells),
            );
            Some(())
        },
    )?;
    database.scan(
        "NVTX_EVENTS",
        "start end eventType globalTid text textId",
        |database, cells| {
            let (start, duration) = cells
                .interval()
                .filter(|_| matches!(cells.integer(2), Some(59 | 60 | 70 | 71)))?;
            let row = match cells.text(4) {
                Some(text) => database.events.row(Group::Range, &text, None),
                None => database.named_row(Group::Range, cells.integer(5)?, None),
            };
            database.events.range(
                row,
                &Span {
                    thread: cells.integer(3).unwrap_or(0),
                    start,
                    duration,
                },
            );
            Some(())
        },
    )?;
    let mut devices = Map::default();
    database.scan("TARGET_INFO_GPU", "id|deviceId name", |_, cells| {
        devices.insert(cells.gpu(0)?, cells.text(1)?.into_owned()).map(drop)
    })?;
    let profile = database.events.finish();
    let mut run = profile_run("nsys", "Nsight Systems database", Family::Nsys, Grade::Raw);
    run.set(
        "gpu",
        profile
            .gpus
            .first()
            .and_then(|used| devices.get(&used.gpu))
            .map_or("", String::as_str),
    );
    run.set("profile", stem(file_name));
    Ok(with_profile(run, profile))
}

/// Each process numbers its own calls.
fn correlation(cells: &Cells<'_>) -> Option<i64> {
    let process = cells.integer(3).unwrap_or(0) >> 24 & 0xff_ffff;
    Some(process << 32 | cells.integer(2)? & 0xffff_ffff)
}
