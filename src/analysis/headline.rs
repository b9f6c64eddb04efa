//! The few metrics that lead each view and decide verdicts.

use itertools::Itertools;

use super::{Directions, direction};
use crate::model::{Direction, Kind, Record, Run, Stat, Tag};

pub const LATENCIES: [&str; 3] = ["time_to_first_token", "inter_token_latency", "request_latency"];
/// Shown beside a profile's headline metrics.
pub const PROFILE_TOTALS: [&str; 4] = ["gpu_time", "kernel_time", "api_time", "gpu_calls"];
const RATES: [&str; 2] = ["output_token_throughput", "request_throughput"];

pub fn of_run(run: &Run, directions: &Directions) -> Vec<Tag> {
    let mut tags = match run.kind {
        Kind::Serving | Kind::Triton => of_serving(run),
        Kind::Batch => {
            let others = ["total_token_throughput", "input_token_throughput", "batch_latency"];
            RATES.into_iter().chain(others).map(Tag::avg).collect()
        }
        Kind::Mlperf => run.result.into_iter().collect(),
        Kind::Profile => of_profile(run),
        Kind::Other => Vec::new(),
    };
    tags.retain(|tag| run.record(*tag).is_some());
    if tags.is_empty() {
        let may_lead = |record: &&Record| {
            let is_own_figure = !record.derived && record.tag.gpu.is_none() && record.tag.stat != Stat::Std;
            is_own_figure
                && record.tag.metric != "error_request_count"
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

/// Less GPU time is no gain if the steps take longer. A host that runs ahead understates the step, hence the span.
fn of_profile(run: &Run) -> Vec<Tag> {
    let steps = [Tag::new("step_time", Stat::P50), Tag::avg("step_time")];
    match steps.into_iter().find(|tag| run.record(*tag).is_some()) {
        Some(step) => vec![step, Tag::avg("gpu_span_per_step")],
        None => ["gpu_time", "kernel_time"]
            .map(|metric| Tag::new(metric, Stat::Sum))
            .into(),
    }
}

/// The headline metrics of any of the runs.
pub fn of_runs(runs: &[&Run], directions: &Directions) -> Vec<Tag> {
    // Runs with the same tags have the same headlines.
    let shape = |run: &&&Run| {
        (
            run.kind,
            run.result,
            run.records.iter().map(|record| record.tag).collect_vec(),
        )
    };
    let tags = runs
        .iter()
        .unique_by(shape)
        .flat_map(|run| of_run(run, directions))
        .unique();
    tags.sorted_by_cached_key(|tag| tag.listing_order()).collect()
}
