//! A profile in the Run view: where did the time go?

use std::{borrow::Cow, cmp::Reverse};

use itertools::Itertools;

use super::timeline::Timelines;
use crate::{
    analysis::{
        contains,
        findings::{self, Finding},
    },
    model::{Activity, Category, Group, Map, Profile, Sym, kernel_name},
    report::View,
};

const TOP: usize = 10;

pub struct ProfileAnswer<'a> {
    pub profile: &'a Profile,
    pub gpu_count: usize,
    /// In nanoseconds, over all GPUs.
    pub gpu_time: Option<u64>,
    pub findings: Vec<Finding<'a>>,
    /// The kernels and copies that take longest, each over all GPUs.
    pub top: Vec<Row<'a>>,
    /// The longest first.
    pub categories: Vec<CategoryShare>,
    /// Of GPU activities and API calls, those that it has.
    pub main_groups: Vec<Group>,
    /// The rows that the search finds, for each table.
    pub main: Vec<Row<'a>>,
    pub totals: Vec<Row<'a>>,
    pub copies: Vec<Row<'a>>,
    pub launches: Vec<Row<'a>>,
    pub counted: Vec<Row<'a>>,
    pub others: Map<Group, Vec<Row<'a>>>,
    pub timelines: Timelines,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub activity: Cow<'a, Activity>,
    /// Of its group's time, as a fraction.
    pub share: Option<f64>,
}

pub struct CategoryShare {
    pub category: Category,
    pub share: f64,
}

impl<'a> ProfileAnswer<'a> {
    pub fn of(profile: &'a Profile, view: &View) -> Self {
        let wholes = Wholes::of(profile);
        let gpu_count = profile
            .activities
            .iter()
            .filter_map(|row| row.gpu)
            .dedup()
            .unique()
            .count();
        let own = profile.activities.iter().map(Cow::Borrowed).collect_vec();
        let over_gpus = if gpu_count > 1 {
            merged(&own, |row| (row.name, None))
        } else {
            own.clone()
        };
        let mut listed = if view.each_gpu { own.clone() } else { over_gpus.clone() };
        if view.merge_templates {
            listed = merged(&listed, |row| {
                (kernel_name::base(&row.name).into(), row.gpu.filter(|_| view.each_gpu))
            });
        }
        let wanted = view.search.trim().to_lowercase();
        let found = |rows: &[Cow<'a, Activity>], belongs: &dyn Fn(&Activity) -> bool| {
            let rows = rows.iter().filter(|row| belongs(row) && is_found(row, &wanted));
            wholes.longest_first(rows.cloned().collect())
        };
        let has = |group: &Group| profile.group(*group).next().is_some();
        let main_groups = [Group::Gpu, Group::Api].into_iter().filter(has).collect_vec();
        let shown_group = view.group.filter(|group| main_groups.contains(group));
        let other_groups = [
            Group::Range,
            Group::Operator,
            Group::UnifiedMemory,
            Group::Directive,
            Group::Os,
        ];
        let others = other_groups
            .into_iter()
            .filter(has)
            .map(|group| (group, found(&listed, &|row| row.group == group)));
        Self {
            profile,
            gpu_count,
            gpu_time: wholes.gpu,
            findings: findings::find(profile),
            top: wholes.top(over_gpus),
            categories: wholes.categories(profile),
            main: found(&listed, &|row| {
                main_groups.contains(&row.group) && shown_group.is_none_or(|group| group == row.group)
            }),
            totals: profile
                .summary_rows()
                .into_iter()
                .map(|total| wholes.row(Cow::Owned(total)))
                .collect(),
            copies: found(&listed, &is_a_copy),
            // A launch's shape and counters do not add up, so these keep a row for each GPU and instance.
            launches: found(&own, &has_launch),
            counted: found(&own, &|row| !row.counters.is_empty()),
            others: others.collect(),
            timelines: Timelines::of(&profile.gpus, view.timeline),
            main_groups,
        }
    }
}

pub fn is_a_copy(row: &Activity) -> bool {
    row.group == Group::Gpu && !row.category.is_kernel() && row.bytes.is_some()
}

pub fn has_launch(row: &Activity) -> bool {
    row.launch.is_some() || row.group == Group::Gpu && row.std.is_some() && row.category.is_kernel()
}

fn is_found(row: &Activity, wanted: &str) -> bool {
    contains(&row.name, wanted) || row.group == Group::Gpu && row.category.label().eq_ignore_ascii_case(wanted)
}

/// One row for all GPU activities that have the same name and GPU under `identity`.
fn merged<'a>(
    rows: &[Cow<'a, Activity>],
    identity: impl Fn(&Activity) -> (Sym, Option<u16>),
) -> Vec<Cow<'a, Activity>> {
    let (on_gpus, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.group == Group::Gpu);
    let mut sums: Map<(Sym, Option<u16>), Activity> = Map::default();
    for row in on_gpus {
        let (name, gpu) = identity(row);
        let first = || Activity {
            name,
            gpu,
            ..Activity::clone(row)
        };
        sums.entry((name, gpu))
            .and_modify(|sum| sum.absorb(row))
            .or_insert_with(first);
    }
    sums.into_values()
        .map(Cow::Owned)
        .chain(others.into_iter().cloned())
        .collect()
}

/// The times that shares are of.
struct Wholes {
    gpu: Option<u64>,
    api: Option<u64>,
}

impl Wholes {
    fn of(profile: &Profile) -> Self {
        let time = |group: Group| profile.total(group, |_| true)?.time.filter(|time| *time > 0);
        Self {
            gpu: time(Group::Gpu),
            api: time(Group::Api),
        }
    }

    fn row<'a>(&self, activity: Cow<'a, Activity>) -> Row<'a> {
        let whole = match activity.group {
            Group::Gpu => self.gpu,
            Group::Api => self.api,
            _ => None,
        };
        let share = activity
            .total
            .zip(whole)
            .map(|(part, whole)| part as f64 / whole as f64);
        Row { activity, share }
    }

    /// Group by group. A range or an operator counts by the GPU time that it launched.
    fn longest_first<'a>(&self, mut rows: Vec<Cow<'a, Activity>>) -> Vec<Row<'a>> {
        rows.sort_by_cached_key(|row| (row.group, Reverse((row.attributed.map(|time| time.total), row.total))));
        rows.into_iter().map(|row| self.row(row)).collect()
    }

    fn top<'a>(&self, rows: Vec<Cow<'a, Activity>>) -> Vec<Row<'a>> {
        let timed = rows
            .into_iter()
            .filter(|row| row.group == Group::Gpu && row.total.is_some());
        timed
            .k_largest_by_key(TOP, |row| row.total)
            .map(|row| self.row(row))
            .collect()
    }

    fn categories(&self, profile: &Profile) -> Vec<CategoryShare> {
        let share = |&category: &Category| {
            let time = profile.total(Group::Gpu, |other| other == category)?.time?;
            Some(CategoryShare {
                category,
                share: time as f64 / self.gpu? as f64,
            })
        };
        let mut shares = Category::ALL.iter().filter_map(share).collect_vec();
        shares.sort_unstable_by(|a, b| b.share.total_cmp(&a.share));
        shares
    }
}
