//! The few metrics that lead each view and decide verdicts.

use super::{Directions, direction};
use crate::model::{Direction, Kind, Metric, Record, Run, Set, Stat, Tag, metric};

pub const LATENCIES: [Metric; 3] = [
    metric::TIME_TO_FIRST_TOKEN,
    metric::INTER_TOKEN_LATENCY,
    metric::REQUEST_LATENCY,
];
/// Shown beside a profile's headline metrics.
pub const PROFILE_TOTALS: [Metric; 5] = [
    metric::GPU_TIME,
    metric::KERNEL_TIME,
    metric::API_TIME,
    metric::CPU_TIME,
    metric::GPU_CALLS,
];
const RATES: [Metric; 2] = [metric::OUTPUT_TOKEN_THROUGHPUT, metric::REQUEST_THROUGHPUT];

pub fn of_run(run: &Run, directions: &Directions) -> Vec<Tag> {
    let mut tags = match run.kind {
        Kind::Serving | Kind::Triton => of_serving(run),
        Kind::Batch => {
            let others = [
                metric::TOTAL_TOKEN_THROUGHPUT,
                metric::INPUT_TOKEN_THROUGHPUT,
                metric::BATCH_LATENCY,
            ];
            RATES.into_iter().chain(others).map(Tag::avg).collect()
        }
        Kind::Mlperf => run.result.into_iter().collect(),
        Kind::Collective => of_collective(run),
        Kind::Micro if run.has_metric(metric::GPU_TIME) => vec![Tag::avg(metric::GPU_TIME)],
        Kind::Micro => vec![Tag::avg(metric::WALL_TIME)],
        Kind::Profile => of_profile(run),
        Kind::Telemetry => [
            metric::GPU_POWER_USAGE,
            metric::GPU_UTILIZATION,
            metric::GPU_MEMORY_USED,
        ]
        .map(Tag::avg)
        .into(),
        Kind::Other => Vec::new(),
    };
    tags.retain(|tag| run.record(*tag).is_some());
    if tags.is_empty() {
        let may_lead = |record: &&Record| {
            let is_own_figure = !record.derived && record.tag.gpu.is_none() && record.tag.stat != Stat::Std;
            is_own_figure
                && record.tag.metric != metric::ERROR_REQUEST_COUNT
                && direction(record.tag, directions) != Direction::Neither
        };
        tags.extend(run.records.iter().filter(may_lead).map(|record| record.tag));
        tags.extend(
            run.record(Tag::error_rate())
                .filter(|rate| rate.derived)
                .map(|rate| rate.tag),
        );
    }
    tags
}

fn of_serving(run: &Run) -> Vec<Tag> {
    let mut tags = RATES.map(Tag::avg).to_vec();
    for metric in LATENCIES {
        let percentiles = [Stat::P50, Stat::P99].map(|stat| Tag::new(metric, stat));
        if percentiles.iter().any(|tag| run.record(*tag).is_some()) {
            tags.extend(percentiles);
        } else {
            tags.push(Tag::avg(metric));
        }
    }
    tags.push(Tag::error_rate());
    tags
}

/// Bandwidth is printed in hundredths of a GB/s, which are too coarse for a small message.
fn of_collective(run: &Run) -> Vec<Tag> {
    const LEAST_BANDWIDTH: f64 = 1e9;
    let bandwidth = Tag::avg(metric::BUS_BANDWIDTH);
    let is_precise = run.value(bandwidth) >= Some(LEAST_BANDWIDTH);
    is_precise
        .then_some(bandwidth)
        .into_iter()
        .chain([Tag::avg(metric::WALL_TIME)])
        .collect()
}

/// Less GPU time is no gain if the steps take longer. A host that runs ahead understates the step, hence the span.
fn of_profile(run: &Run) -> Vec<Tag> {
    let steps = [Tag::new(metric::STEP_TIME, Stat::P50), Tag::avg(metric::STEP_TIME)];
    match steps.into_iter().find(|tag| run.record(*tag).is_some()) {
        Some(step) => vec![step, Tag::avg(metric::GPU_SPAN_PER_STEP)],
        None => [metric::GPU_TIME, metric::KERNEL_TIME]
            .map(|metric| Tag::new(metric, Stat::Sum))
            .into(),
    }
}

/// The headline metrics of any of the runs.
pub fn of_runs(runs: &[&Run], directions: &Directions) -> Vec<Tag> {
    // Runs with the same tags have the same headlines, unless they are collectives.
    let are_alike =
        |a: &&Run, b: &&Run| a.kind == b.kind && a.kind != Kind::Collective && a.result == b.result && a.has_tags_of(b);
    let mut tags: Set<Tag> = Set::default();
    for alike in runs.chunk_by(are_alike) {
        tags.extend(of_run(alike[0], directions));
    }
    tags.sort_by_cached_key(|tag| tag.listing_order());
    tags.into_iter().collect()
}
