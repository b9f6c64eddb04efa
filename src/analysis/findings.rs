//! What stands out in a profile, with the figures that show it.

use crate::model::{Activity, Category, GpuUse, Group, Profile};

const MOST: usize = 5;

pub enum Finding<'a> {
    Idle(&'a GpuUse),
    ExposedCommunication(&'a GpuUse),
    ShortLaunches { short: u64, all: u64, at_least: bool },
    PageableCopies { nanoseconds: u64, share: f64 },
    Copies { nanoseconds: u64, share: f64 },
    Dominant { kernel: &'a Activity, share: f64 },
}

pub fn find(profile: &Profile) -> Vec<Finding<'_>> {
    let time = |wanted: &dyn Fn(Category) -> bool| {
        profile
            .total(Group::Gpu, wanted)
            .and_then(|total| total.time)
            .unwrap_or(0)
    };
    let (all, copies) = (
        time(&|_| true).max(1) as f64,
        time(&|category| category == Category::Copy),
    );
    let kernels = || {
        profile
            .group(Group::Gpu)
            .filter(|activity| activity.category.is_kernel())
    };
    let of_span = |used: &GpuUse, time: u64| time as f64 / used.span.max(1) as f64;
    let worst = |time: fn(&GpuUse) -> u64, least: f64| {
        profile
            .gpus
            .iter()
            .filter(|used| of_span(used, time(used)) >= least)
            .max_by_key(|used| time(used))
    };
    let launches = profile
        .total(Group::Gpu, Category::is_kernel)
        .map_or(0, |total| total.calls);
    // A summary shows only that all launches of some names were short.
    let surely_short = || {
        kernels()
            .filter(|kernel| kernel.max.is_some_and(|max| max < 10_000))
            .fold(0, |sum: u64, kernel| sum.saturating_add(kernel.calls))
    };
    let short = profile.short_launches.unwrap_or_else(surely_short);
    let top = kernels()
        .max_by_key(|kernel| kernel.total)
        .map(|kernel| (kernel, kernel.total.unwrap_or(0) as f64 / all));
    let found = [
        worst(|used| used.span.saturating_sub(used.busy), 0.2).map(Finding::Idle),
        worst(|used| used.exposed_communication, 0.05).map(Finding::ExposedCommunication),
        (launches >= 50 && short >= launches / 2).then_some(Finding::ShortLaunches {
            short,
            all: launches,
            at_least: profile.short_launches.is_none(),
        }),
        Some(profile.pageable_ns as f64 / all)
            .filter(|share| *share >= 0.05)
            .map(|share| Finding::PageableCopies {
                nanoseconds: profile.pageable_ns,
                share,
            }),
        Some(copies as f64 / all)
            .filter(|share| *share >= 0.25 && profile.pageable_ns < copies / 2)
            .map(|share| Finding::Copies {
                nanoseconds: copies,
                share,
            }),
        top.filter(|(_, share)| *share >= 0.3 && kernels().count() > 1)
            .map(|(kernel, share)| Finding::Dominant { kernel, share }),
    ];
    found.into_iter().flatten().take(MOST).collect()
}
