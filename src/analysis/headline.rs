//! The few metrics that lead each view and decide verdicts.

use itertools::Itertools;

use super::{Directions, direction};
use crate::model::{Direction, Kind, Run, Set, Stat, Tag};

pub const LATENCIES: [&str; 3] = ["time_to_first_token", "inter_token_latency", "request_latency"];

pub fn of_run(run: &Run, directions: &Directions) -> Vec<Tag> {
    let has = |tag: &Tag| run.record(*tag).is_some();
    let tails = |metric: &str| {
        let percentiles: Vec<Tag> = [Stat::P50, Stat::P99]
            .map(|stat| Tag::new(metric, stat))
            .into_iter()
            .filter(has)
            .collect();
        if percentiles.is_empty() {
            vec![Tag::avg(metric)]
        } else {
            percentiles
        }
    };
    let rates = ["output_token_throughput", "request_throughput"].map(Tag::avg);
    let mut tags: Vec<Tag> = match run.kind {
        Kind::Serving | Kind::Triton => rates
            .into_iter()
            .chain(LATENCIES.into_iter().flat_map(tails))
            .chain([Tag::avg("request_error_rate")])
            .collect(),
        Kind::Batch => rates
            .into_iter()
            .chain(["total_token_throughput", "input_token_throughput", "batch_latency"].map(Tag::avg))
            .collect(),
        Kind::Mlperf if run.result.is_some() => run.result.into_iter().collect(),
        Kind::Profile => ["gpu_time", "kernel_time"]
            .map(|metric| Tag::new(metric, Stat::Sum))
            .into(),
        Kind::Mlperf | Kind::Other => Vec::new(),
    };
    tags.retain(has);
    if tags.is_empty() {
        let directed = run
            .records
            .iter()
            .filter(|record| record.tag.gpu.is_none() && direction(record.tag, directions) != Direction::Neither);
        tags.extend(
            directed
                .filter(|record| !record.derived && record.tag.stat != Stat::Std)
                .map(|record| record.tag),
        );
    }
    tags
}

/// The headline metrics of any of the runs.
pub fn of_runs(runs: &[&Run], directions: &Directions) -> Vec<Tag> {
    let mut shapes = Set::default();
    // Runs with the same tags have the same headlines.
    let shape = |run: &Run| {
        (
            run.kind,
            run.result,
            run.records.len(),
            run.records.first().map(|record| record.tag),
            run.records.last().map(|record| record.tag),
        )
    };
    let unlike = runs.iter().filter(|run| runs.len() < 2000 || shapes.insert(shape(run)));
    let tags = unlike.flat_map(|run| of_run(run, directions)).unique();
    tags.sorted_by_cached_key(|tag| tag.listing_order()).collect()
}
