//! A profile to its stored columns, and back.

use super::{
    v1::{self, is_default},
    word::{Fault, read_word, write_word},
};
use crate::model::{Activity, Attributed, Category, Counter, GpuUse, Group, Launch, Profile, TIMELINE_BINS};

const MAX_GPUS: usize = 256;

pub fn write_profile(profile: &Profile) -> v1::Profile {
    let groups = profile.activities.chunk_by(|a, b| a.group == b.group);
    v1::Profile {
        rows: groups.map(write_rows).collect(),
        gpus: profile.gpus.iter().map(write_gpu).collect(),
        short_launches: profile.short_launches,
        pageable: profile.pageable_ns,
    }
}

fn write_rows(rows: &[Activity]) -> v1::Rows {
    let launch = |launch: Launch| (launch.grid, launch.block, launch.registers, launch.shared_bytes);
    let counter = |counter: &Counter| (counter.name, counter.unit, counter.value);
    v1::Rows {
        group: write_word(rows[0].group),
        name: rows.iter().map(|row| row.name).collect(),
        gpu: column(rows, |row| row.gpu),
        calls: column(rows, |row| row.calls),
        total: column(rows, |row| row.total),
        min: column(rows, |row| row.min),
        max: column(rows, |row| row.max),
        std: column(rows, |row| row.std),
        bytes: column(rows, |row| row.bytes),
        delay: column(rows, |row| row.delay),
        launch: column(rows, |row| row.launch.map(launch)),
        attributed: column(rows, |row| row.attributed.map(|time| (time.total, time.own))),
        counters: column(rows, |row| row.counters.iter().map(counter).collect()),
    }
}

fn column<T: Default + PartialEq>(rows: &[Activity], cell: impl Fn(&Activity) -> T) -> Vec<T> {
    let cells: Vec<T> = rows.iter().map(cell).collect();
    if cells.iter().all(is_default) {
        Vec::new()
    } else {
        cells
    }
}

fn write_gpu(used: &GpuUse) -> v1::Gpu {
    let timeline = used.timeline.iter();
    v1::Gpu {
        gpu: used.gpu,
        span: used.span,
        busy: used.busy,
        exposed_communication: used.exposed_communication,
        timeline_span: used.timeline_span,
        timeline: timeline
            .map(|(category, shares)| (category.key().into(), shares.clone()))
            .collect(),
    }
}

pub fn read_profile(stored: v1::Profile) -> Result<Profile, Fault> {
    if stored.gpus.len() > MAX_GPUS {
        return Err(Fault::Shape);
    }
    let mut activities = Vec::new();
    for rows in &stored.rows {
        let group = read_word(rows.group)?;
        activities.extend((0..rows.name.len()).map(|at| read_activity(rows, group, at)));
    }
    Ok(Profile {
        activities,
        gpus: stored.gpus.into_iter().map(read_gpu).collect::<Result<_, _>>()?,
        short_launches: stored.short_launches,
        pageable_ns: stored.pageable,
        ..Profile::default()
    })
}

fn read_activity(rows: &v1::Rows, group: Group, at: usize) -> Activity {
    let counter = |(name, unit, value)| Counter { name, unit, value };
    Activity {
        gpu: cell(&rows.gpu, at),
        calls: cell(&rows.calls, at),
        total: cell(&rows.total, at),
        min: cell(&rows.min, at),
        max: cell(&rows.max, at),
        std: cell(&rows.std, at),
        bytes: cell(&rows.bytes, at),
        delay: cell(&rows.delay, at),
        launch: cell(&rows.launch, at).map(read_launch),
        attributed: cell(&rows.attributed, at).map(|(total, own)| Attributed { total, own }),
        counters: cell(&rows.counters, at).into_iter().map(counter).collect(),
        ..Activity::new(group, &rows.name[at])
    }
}

fn cell<T: Clone + Default>(column: &[T], at: usize) -> T {
    column.get(at).cloned().unwrap_or_default()
}

fn read_launch((grid, block, registers, shared_bytes): v1::Launch) -> Launch {
    Launch {
        grid,
        block,
        registers,
        shared_bytes,
    }
}

fn read_gpu(stored: v1::Gpu) -> Result<GpuUse, Fault> {
    let mut timeline = Vec::new();
    for (category, shares) in stored.timeline {
        if shares.len() != TIMELINE_BINS || timeline.len() == Category::ALL.len() {
            return Err(Fault::Shape);
        }
        timeline.push((read_word(category)?, shares));
    }
    Ok(GpuUse {
        gpu: stored.gpu,
        span: stored.span,
        busy: stored.busy,
        exposed_communication: stored.exposed_communication,
        timeline_span: stored.timeline_span,
        timeline,
    })
}
