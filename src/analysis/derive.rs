//! Figures that follow from a run's records: per GPU, per watt, per user, and goodput.

use itertools::Itertools;

use super::Limit;
use crate::model::{Kind, Record, Requests, Run, Stat, Status, Tag};

/// Mean utilisation, in percent, from which a GPU counts as serving the run.
const BUSY: f64 = 5.0;

pub fn derive(run: &mut Run, goodput: &[Limit]) {
    run.records.retain(|record| !record.derived);
    if run.kind == Kind::Profile {
        return;
    }
    let busy = busy_gpus(run);
    total_over_gpus(run, &busy);
    share_throughput(run, &busy);
    invert_token_gaps(run);
    error_rate(run);
    goodput_within(run, goodput);
}

fn total_over_gpus(run: &mut Run, busy: &[u16]) {
    if busy.is_empty() {
        return;
    }
    let listed = busy.iter().join(", ");
    let sum = |run: &Run, metric: &str| {
        busy.iter()
            .map(|gpu| run.value(Tag::avg(metric).on(Some(*gpu))))
            .sum::<Option<f64>>()
    };
    for metric in ["gpu_power_usage", "energy_consumption", "gpu_memory_used"] {
        put(
            run,
            Tag::avg(metric),
            sum(run, metric),
            &format!("sum over GPU {listed}"),
            false,
        );
    }
    let mean = sum(run, "gpu_utilization").map(|sum| sum / busy.len() as f64);
    put(
        run,
        Tag::avg("gpu_utilization"),
        mean,
        &format!("mean over GPU {listed}"),
        false,
    );
}

fn share_throughput(run: &mut Run, busy: &[u16]) {
    let stated = run.dimension("gpus").and_then(|count| count.parse::<f64>().ok());
    let gpus = stated.or((!busy.is_empty()).then_some(busy.len() as f64));
    let output = Tag::avg("output_token_throughput");
    let total = Tag::avg("total_token_throughput");
    ratio(
        run,
        "output_token_throughput_per_gpu",
        output,
        gpus,
        "output throughput / GPUs",
        stated.is_none(),
    );
    ratio(
        run,
        "total_token_throughput_per_gpu",
        total,
        gpus,
        "total throughput / GPUs",
        stated.is_none(),
    );
    let watts = run.value(Tag::avg("gpu_power_usage"));
    ratio(
        run,
        "output_token_throughput_per_watt",
        output,
        watts,
        "output throughput / GPU power",
        false,
    );
}

fn invert_token_gaps(run: &mut Run) {
    for stat in [Stat::Avg, Stat::P50, Stat::P99] {
        if let Some(gap) = run.record(Tag::new("inter_token_latency", stat)).copied() {
            put(
                run,
                Tag::new("interactivity", stat),
                Some(1e3 / gap.value),
                "1 / inter-token latency",
                gap.estimated,
            );
        }
    }
}

fn error_rate(run: &mut Run) {
    let Some(failed) = run.value(Tag::avg("error_request_count")) else {
        return;
    };
    let succeeded = run
        .value(Tag::avg("request_count"))
        .or((run.status == Status::Failed).then_some(0.0));
    let percent = succeeded.map(|succeeded| 100.0 * failed / (failed + succeeded));
    put(run, Tag::error_rate(), percent, "failed / all requests", false);
}

/// As a share of the tool's own throughput, whose span of time may not be that of the requests that we have.
fn goodput_within(run: &mut Run, limits: &[Limit]) {
    let Some(requests) = &run.detail.requests else { return };
    let Some(good) = good_requests(requests, limits) else {
        return;
    };
    let succeeded = requests.succeeded().count() as f64;
    let throughput = run
        .value(Tag::avg("request_throughput"))
        .unwrap_or(succeeded / requests.seconds);
    let is_estimated = |limit: &Limit| {
        run.records
            .iter()
            .any(|record| record.estimated && record.tag.metric == limit.tag.metric)
    };
    let rests_on_estimate = limits.iter().any(is_estimated);
    let how = "request throughput × the share within your limits";
    put(
        run,
        Tag::avg("goodput_within_limits"),
        Some(throughput * good as f64 / succeeded),
        how,
        rests_on_estimate,
    );
}

/// The GPUs that have readings.
pub fn gpus(run: &Run) -> Vec<u16> {
    run.records
        .iter()
        .filter_map(|record| record.tag.gpu)
        .sorted()
        .dedup()
        .collect()
}

/// The user's choice; else those that were in use; else all.
pub fn busy_gpus(run: &Run) -> Vec<u16> {
    let all = gpus(run);
    if let Some(chosen) = run.dimension("busy_gpus") {
        return chosen
            .split(',')
            .filter_map(|gpu| gpu.trim().parse().ok())
            .filter(|gpu| all.contains(gpu))
            .unique()
            .collect();
    }
    let used: Vec<u16> = all
        .iter()
        .copied()
        .filter(|gpu| run.value(Tag::avg("gpu_utilization").on(Some(*gpu))) >= Some(BUSY))
        .collect();
    if used.is_empty() { all } else { used }
}

/// How many requests met every limit; `None` without limits, or if the run did not measure a limited metric.
/// An answer of one token has no gap between tokens, and so breaks no limit on it.
pub fn good_requests(requests: &Requests, limits: &[Limit]) -> Option<usize> {
    let measured = |limit: &Limit| {
        requests
            .succeeded()
            .any(|request| request.value(&limit.tag.metric).is_some())
    };
    let good = requests.succeeded().filter(|request| {
        limits
            .iter()
            .all(|limit| request.value(&limit.tag.metric).is_none_or(|value| limit.admits(value)))
    });
    (!limits.is_empty() && limits.iter().all(measured)).then(|| good.count())
}

fn ratio(run: &mut Run, metric: &str, of: Tag, divisor: Option<f64>, how: &str, estimated: bool) {
    if let Some((record, divisor)) = run.record(of).copied().zip(divisor) {
        put(
            run,
            Tag::avg(metric),
            Some(record.value / divisor),
            how,
            estimated || record.estimated,
        );
    }
}

fn put(run: &mut Run, tag: Tag, value: Option<f64>, how: &str, estimated: bool) {
    if let Some(value) = value.filter(|value| value.is_finite() && run.record(tag).is_none()) {
        run.records.push(Record {
            derived: true,
            estimated,
            ..Record::new(tag, value, how)
        });
    }
}
