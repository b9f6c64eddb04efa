//! A profile in the Run view: findings, charts, then the tables.

use itertools::Itertools;

use super::{
    profile_tables,
    sheet::{Drawing, Sheet},
    timeline,
};
use crate::{
    analysis::findings::{self, Finding},
    model::{Category, Group, Profile, kernel_name},
    present::{
        Block,
        chart::{Bar, Bars},
        format::{self, nanoseconds, percent},
    },
};

const TOP: usize = 10;

pub fn write(sheet: &mut Sheet<'_>, profile: &Profile) {
    sheet.push(Block::List(findings::find(profile).iter().map(sentence).collect()));
    let total = profile
        .total(Group::Gpu, |_| true)
        .and_then(|total| total.time)
        .filter(|time| *time > 0);
    sheet.charts(|| {
        total
            .map(|total| vec![top_kernels(profile, total), categories(profile, total)])
            .unwrap_or_default()
    });
    profile_tables::write(sheet, profile);
    timeline::write(sheet, profile);
}

fn sentence(finding: &Finding<'_>) -> String {
    let of = |part: u64, whole: u64| percent(part as f64 / whole.max(1) as f64);
    match *finding {
        Finding::Idle(used) => {
            let idle = used.span.saturating_sub(used.busy);
            format!(
                "GPU {} is idle {} of the time: {} of the {} from its first activity to its last.",
                used.gpu,
                of(idle, used.span),
                nanoseconds(idle),
                nanoseconds(used.span)
            )
        }
        Finding::ExposedCommunication(used) => {
            format!(
                "GPU {} communicates with no other kernel running for {}, {} of its time.",
                used.gpu,
                nanoseconds(used.exposed_communication),
                of(used.exposed_communication, used.span)
            )
        }
        Finding::ShortLaunches { short, all, at_least } => {
            format!(
                "{}{} of launches run under 10 µs: {} of {}.",
                if at_least { "At least " } else { "" },
                of(short, all),
                format::number(short as f64),
                format::number(all as f64)
            )
        }
        Finding::PageableCopies {
            nanoseconds: time,
            share,
        } => {
            format!(
                "Copies from or to pageable memory take {}, {} of GPU time.",
                nanoseconds(time),
                percent(share)
            )
        }
        Finding::Copies {
            nanoseconds: time,
            share,
        } => {
            format!("Copies take {}, {} of GPU time.", nanoseconds(time), percent(share))
        }
        Finding::Dominant { kernel, share } => {
            format!(
                "One kernel takes {} of GPU time: {}, {} in {}.",
                percent(share),
                kernel_name::short(&kernel.name),
                nanoseconds(kernel.total.unwrap_or(0)),
                format::count(kernel.calls as usize, "call")
            )
        }
    }
}

fn bar(label: String, time: u64, total: u64, category: Category) -> Bar {
    Bar {
        label,
        value: time as f64,
        text: format!("{}, {}", nanoseconds(time), percent(time as f64 / total as f64)),
        colour: category as usize,
    }
}

fn top_kernels(profile: &Profile, total: u64) -> Drawing {
    let top = profile
        .group(Group::Gpu)
        .filter(|activity| activity.category.is_kernel())
        .sorted_by_cached_key(|activity| std::cmp::Reverse(activity.total))
        .take(TOP);
    let on_gpu = |gpu: Option<u16>| {
        gpu.filter(|_| profile.gpus.len() > 1)
            .map(|gpu| format!("GPU {gpu}: "))
            .unwrap_or_default()
    };
    let bars = top
        .map(|kernel| {
            bar(
                on_gpu(kernel.gpu) + &kernel_name::short(&kernel.name),
                kernel.total.unwrap_or(0),
                total,
                kernel.category,
            )
        })
        .collect();
    Drawing::Bars(Bars {
        title: "Top kernels".into(),
        bars,
        note: String::new(),
    })
}

fn categories(profile: &Profile, total: u64) -> Drawing {
    let time = |wanted: &dyn Fn(Category) -> bool| profile.total(Group::Gpu, wanted).and_then(|total| total.time);
    let times = Category::ALL
        .iter()
        .filter_map(|&category| Some((time(&|other| other == category)?, category)))
        .sorted_unstable()
        .rev();
    let label = |category: Category| {
        if category == Category::Other {
            "Other kernels"
        } else {
            category.label()
        }
        .into()
    };
    let share = |wanted: &dyn Fn(Category) -> bool| percent(time(wanted).unwrap_or(0) as f64 / total as f64);
    let note = format!(
        "Kernels {}, copies {}, memsets {}.",
        share(&Category::is_kernel),
        share(&|category| category == Category::Copy),
        share(&|category| category == Category::Memset)
    );
    Drawing::Bars(Bars {
        title: "GPU time by category".into(),
        bars: times
            .map(|(time, category)| bar(label(category), time, total, category))
            .collect(),
        note,
    })
}
