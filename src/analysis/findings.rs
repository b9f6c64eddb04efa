//! What stands out in a profile, with the figures that show it.

use crate::model::{Category, GpuUse, Group, Profile};

// The least that is worth a word, as shares of a GPU's span or of all GPU time.
const IDLE: f64 = 0.2;
const EXPOSED: f64 = 0.05;
const PAGEABLE: f64 = 0.05;
const COPIES: f64 = 0.25;
const FEWEST_LAUNCHES: u64 = 50;
const SHORT_NS: u64 = 10_000;

pub enum Finding<'a> {
    Idle(&'a GpuUse),
    ExposedCommunication(&'a GpuUse),
    ShortLaunches {
        short: u64,
        all: u64,
        share: f64,
        at_least: bool,
    },
    PageableCopies {
        nanoseconds: u64,
        share: f64,
    },
    Copies {
        nanoseconds: u64,
        share: f64,
    },
}

pub fn find(profile: &Profile) -> Vec<Finding<'_>> {
    let found = [
        worst_gpu(profile, GpuUse::idle, IDLE).map(Finding::Idle),
        worst_gpu(profile, |used| used.exposed_communication, EXPOSED).map(Finding::ExposedCommunication),
        short_launches(profile),
        pageable_copies(profile),
        copies(profile),
    ];
    found.into_iter().flatten().collect()
}

fn worst_gpu(profile: &Profile, time: fn(&GpuUse) -> u64, least_share: f64) -> Option<&GpuUse> {
    let notable = profile.gpus.iter().filter(|used| used.share(time(used)) >= least_share);
    notable.max_by_key(|used| time(used))
}

fn short_launches(profile: &Profile) -> Option<Finding<'_>> {
    let all = profile.total(Group::Gpu, Category::is_kernel)?.calls;
    // A summary shows only that all launches of some names were short.
    let surely_short = || {
        let rows = profile
            .group(Group::Gpu)
            .filter(|row| row.category.is_kernel() && row.max.is_some_and(|max| max < SHORT_NS));
        rows.map(|row| row.calls).fold(0, u64::saturating_add)
    };
    let short = profile.short_launches.unwrap_or_else(surely_short);
    (all >= FEWEST_LAUNCHES && short >= all / 2).then_some(Finding::ShortLaunches {
        short,
        all,
        share: short as f64 / all as f64,
        at_least: profile.short_launches.is_none(),
    })
}

fn pageable_copies(profile: &Profile) -> Option<Finding<'_>> {
    let nanoseconds = profile.pageable_ns;
    let share = share_of_gpu_time(profile, nanoseconds)?;
    (share >= PAGEABLE).then_some(Finding::PageableCopies { nanoseconds, share })
}

/// Unless pageable memory explains most of them.
fn copies(profile: &Profile) -> Option<Finding<'_>> {
    let nanoseconds = profile.total(Group::Gpu, |category| category == Category::Copy)?.time?;
    let share = share_of_gpu_time(profile, nanoseconds)?;
    (share >= COPIES && profile.pageable_ns < nanoseconds / 2).then_some(Finding::Copies { nanoseconds, share })
}

fn share_of_gpu_time(profile: &Profile, nanoseconds: u64) -> Option<f64> {
    let all = profile.total(Group::Gpu, |_| true)?.time?;
    Some(nanoseconds as f64 / all.max(1) as f64)
}
