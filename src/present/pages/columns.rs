//! The columns of the table of runs: the factors and the headline metrics, and then the user's changes.

use itertools::Itertools;

use crate::{
    analysis::{Tags, headline},
    experiment::{Design, keys},
    model::{Kind, Metric, Role, Run, Stat, Sym, Tag, metric},
    report::Report,
};

const MOST_CONFIGURATIONS: usize = 6;
const MOST_OWN_METRICS: usize = 16;

pub struct Columns {
    pub dimensions: Vec<Sym>,
    pub metrics: Vec<Tag>,
}

impl Columns {
    pub fn choose(report: &Report, design: &Design<'_>, runs: &[&Run], tags: &Tags) -> Self {
        let chosen = &report.view.columns;
        let is_shown = |key: Sym, is_usual: bool| chosen.get(&key).copied().unwrap_or(is_usual);
        let factors = usual_dimensions(report, design);
        let usual = usual_metrics(report, runs, tags);
        Self {
            dimensions: report
                .experiment()
                .keys()
                .filter(|key| is_shown(*key, factors.contains(key)))
                .collect(),
            metrics: tags
                .keys()
                .copied()
                .filter(|tag| is_shown((*tag).into(), usual.contains(tag)))
                .collect(),
        }
    }
}

/// A part of a name that has no name of its own stands in the run's name already.
fn usual_dimensions(report: &Report, design: &Design<'_>) -> Vec<Sym> {
    let keys_of = |role: Role| design.factors_of(role).map(|factor| factor.key);
    let configurations =
        keys_of(Role::Configuration).filter(|key| !keys::is_neutral(key) && !report.experiment().is_private(*key));
    configurations
        .take(MOST_CONFIGURATIONS)
        .chain(keys_of(Role::Load))
        .collect()
}

fn usual_metrics(report: &Report, runs: &[&Run], tags: &Tags) -> Vec<Tag> {
    let mut usual = headline::of_runs(runs, &report.directions);
    if report.kind() == Kind::Other || usual.is_empty() {
        usual.extend(tags.keys().take(MOST_OWN_METRICS));
    }
    if matches!(report.kind(), Kind::Serving | Kind::Triton) {
        let is_common = |tag: &Tag| tags.get(tag).is_some_and(|found| found.runs * 4 >= runs.len());
        let has_a_median = |tag: &Tag| {
            tag.stat == Stat::Avg
                && is_common(&Tag {
                    stat: Stat::P50,
                    ..*tag
                })
        };
        usual.retain(|tag| is_common(tag) && !has_a_median(tag));
    }
    usual.push(Tag::new(metric::INTER_CHUNK_LATENCY, Stat::P50));
    usual.extend(also_shown(report.kind()).iter().copied().map(Tag::avg));
    usual.extend(headline::PROFILE_TOTALS.map(|metric| Tag::new(metric, Stat::Sum)));
    usual.into_iter().unique().collect_vec()
}

/// Beside the headline metrics.
fn also_shown(kind: Kind) -> &'static [Metric] {
    match kind {
        Kind::Batch => &[metric::REQUEST_LATENCY, metric::GPU_TIME],
        Kind::Collective => &[metric::BUS_BANDWIDTH, metric::ALGORITHM_BANDWIDTH],
        Kind::Micro => &[
            metric::BATCH_GPU_TIME,
            metric::CPU_TIME,
            metric::ITEM_THROUGHPUT,
            metric::BYTE_THROUGHPUT,
        ],
        _ => &[],
    }
}
