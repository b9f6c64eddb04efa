//! A profile in format 1. Rows are stored as columns, which compress better.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::stored::{is_default, sparse};
use crate::model::{Activity, Attributed, Category, Counter, GpuUse, Group, Launch, Profile, Sym, TIMELINE_BINS};

const MAX_GPUS: usize = 256;

sparse!(
    struct StoredProfile {
        rows: Vec<Rows>,
        gpus: Vec<StoredGpu>,
        short_launches: Option<u64>,
        pageable: u64,
    }
);

sparse!(
    /// Consecutive rows of one group. A column in which no row has a value is empty.
    struct Rows {
        group: Group,
        name: Vec<Sym>,
        gpu: Vec<Option<u16>>,
        calls: Vec<u64>,
        total: Vec<Option<u64>>,
        min: Vec<Option<u64>>,
        max: Vec<Option<u64>>,
        std: Vec<Option<u64>>,
        bytes: Vec<Option<u64>>,
        delay: Vec<Option<u64>>,
        launch: Vec<Option<StoredLaunch>>,
        /// Total and own.
        attributed: Vec<Option<(u64, u64)>>,
        /// Name, unit and value.
        counters: Vec<Vec<(Sym, Sym, f64)>>,
    }
);

/// Grid, block, registers and shared bytes.
type StoredLaunch = ([u32; 3], [u32; 3], Option<u32>, Option<u32>);

sparse!(
    struct StoredGpu {
        gpu: u16,
        span: u64,
        busy: u64,
        exposed_communication: u64,
        timeline_span: u64,
        timeline: Vec<(Category, Vec<u16>)>,
    }
);

fn column<T: Default + PartialEq>(rows: &[Activity], cell: impl Fn(&Activity) -> T) -> Vec<T> {
    Some(rows.iter().map(cell).collect_vec())
        .filter(|cells| !cells.iter().all(is_default))
        .unwrap_or_default()
}

fn cell<T: Clone + Default>(column: &[T], at: usize) -> T {
    column.get(at).cloned().unwrap_or_default()
}

impl From<&Profile> for StoredProfile {
    fn from(profile: &Profile) -> Self {
        let rows = |rows: &[Activity]| Rows {
            group: rows[0].group,
            name: rows.iter().map(|row| row.name).collect(),
            gpu: column(rows, |row| row.gpu),
            calls: column(rows, |row| row.calls),
            total: column(rows, |row| row.total),
            min: column(rows, |row| row.min),
            max: column(rows, |row| row.max),
            std: column(rows, |row| row.std),
            bytes: column(rows, |row| row.bytes),
            delay: column(rows, |row| row.delay),
            launch: column(rows, |row| {
                row.launch
                    .map(|launch| (launch.grid, launch.block, launch.registers, launch.shared_bytes))
            }),
            attributed: column(rows, |row| row.attributed.map(|time| (time.total, time.own))),
            counters: column(rows, |row| {
                row.counters
                    .iter()
                    .map(|counter| (counter.name, counter.unit, counter.value))
                    .collect()
            }),
        };
        let gpu = |GpuUse {
                       gpu,
                       span,
                       busy,
                       exposed_communication,
                       timeline_span,
                       timeline,
                   }| StoredGpu {
            gpu,
            span,
            busy,
            exposed_communication,
            timeline_span,
            timeline,
        };
        Self {
            rows: profile
                .activities
                .chunk_by(|a, b| a.group == b.group)
                .map(rows)
                .collect(),
            gpus: profile.gpus.iter().cloned().map(gpu).collect(),
            short_launches: profile.short_launches,
            pageable: profile.pageable_ns,
        }
    }
}

impl StoredProfile {
    pub fn into_profile(self) -> Option<Profile> {
        let activity = |rows: &Rows, at: usize| Activity {
            gpu: cell(&rows.gpu, at),
            calls: cell(&rows.calls, at),
            total: cell(&rows.total, at),
            min: cell(&rows.min, at),
            max: cell(&rows.max, at),
            std: cell(&rows.std, at),
            bytes: cell(&rows.bytes, at),
            delay: cell(&rows.delay, at),
            launch: cell(&rows.launch, at).map(|(grid, block, registers, shared_bytes)| Launch {
                grid,
                block,
                registers,
                shared_bytes,
            }),
            attributed: cell(&rows.attributed, at).map(|(total, own)| Attributed { total, own }),
            counters: cell(&rows.counters, at)
                .into_iter()
                .map(|(name, unit, value)| Counter { name, unit, value })
                .collect(),
            ..Activity::new(rows.group, &rows.name[at])
        };
        let fits = |used: &StoredGpu| {
            used.timeline.len() <= Category::ALL.len()
                && used.timeline.iter().all(|(_, shares)| shares.len() == TIMELINE_BINS)
        };
        let gpu = |StoredGpu {
                       gpu,
                       span,
                       busy,
                       exposed_communication,
                       timeline_span,
                       timeline,
                   }| GpuUse {
            gpu,
            span,
            busy,
            exposed_communication,
            timeline_span,
            timeline,
        };
        (self.gpus.len() <= MAX_GPUS && self.gpus.iter().all(fits)).then(|| Profile {
            activities: self
                .rows
                .iter()
                .flat_map(|rows| (0..rows.name.len()).map(move |at| activity(rows, at)))
                .collect(),
            gpus: self.gpus.into_iter().map(gpu).collect(),
            short_launches: self.short_launches,
            pageable_ns: self.pageable,
        })
    }
}
