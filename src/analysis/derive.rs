//! Figures that follow from a run's records: per GPU, per watt, per user, and goodput.

use itertools::Itertools;

use super::Limit;
use crate::model::{Kind, Metric, Record, Request, Requests, Run, Stat, Status, Tag, key, metric};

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
    let sum = |run: &Run, metric: Metric| {
        busy.iter()
            .map(|gpu| run.value(Tag::avg(metric).on(Some(*gpu))))
            .sum::<Option<f64>>()
    };
    for metric in [
        metric::GPU_POWER_USAGE,
        metric::ENERGY_CONSUMPTION,
        metric::GPU_MEMORY_USED,
    ] {
        put(
            run,
            Tag::avg(metric),
            sum(run, metric),
            &format!("sum over GPU {listed}"),
            false,
        );
    }
    let mean = sum(run, metric::GPU_UTILIZATION).map(|sum| sum / busy.len() as f64);
    put(
        run,
        Tag::avg(metric::GPU_UTILIZATION),
        mean,
        &format!("mean over GPU {listed}"),
        false,
    );
}

fn share_throughput(run: &mut Run, busy: &[u16]) {
    let stated = run.dimension(key::GPUS).and_then(|count| count.parse::<f64>().ok());
    let gpus = stated.or((!busy.is_empty()).then_some(busy.len() as f64));
    let output = Tag::avg(metric::OUTPUT_TOKEN_THROUGHPUT);
    let total = Tag::avg(metric::TOTAL_TOKEN_THROUGHPUT);
    ratio(
        run,
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_GPU,
        output,
        gpus,
        "output throughput / GPUs",
        stated.is_none(),
    );
    ratio(
        run,
        metric::TOTAL_TOKEN_THROUGHPUT_PER_GPU,
        total,
        gpus,
        "total throughput / GPUs",
        stated.is_none(),
    );
    let watts = run.value(Tag::avg(metric::GPU_POWER_USAGE));
    ratio(
        run,
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_WATT,
        output,
        watts,
        "output throughput / GPU power",
        false,
    );
}

fn invert_token_gaps(run: &mut Run) {
    for stat in [Stat::Avg, Stat::P50, Stat::P99] {
        if let Some(gap) = run.record(Tag::new(metric::INTER_TOKEN_LATENCY, stat)).copied() {
            put(
                run,
                Tag::new(metric::INTERACTIVITY, stat),
                Some(1e3 / gap.value),
                "1 / inter-token latency",
                gap.estimated,
            );
        }
    }
}

fn error_rate(run: &mut Run) {
    let Some(failed) = run.value(Tag::avg(metric::ERROR_REQUEST_COUNT)) else {
        return;
    };
    let succeeded = run
        .value(Tag::avg(metric::REQUEST_COUNT))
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
        .value(Tag::avg(metric::REQUEST_THROUGHPUT))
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
        Tag::avg(metric::GOODPUT_WITHIN_LIMITS),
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
        .sorted_unstable()
        .dedup()
        .collect()
}

/// The user's choice; else those that were in use; else all.
pub fn busy_gpus(run: &Run) -> Vec<u16> {
    let all = gpus(run);
    if let Some(chosen) = run.dimension(key::BUSY_GPUS) {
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
        .filter(|gpu| run.value(Tag::avg(metric::GPU_UTILIZATION).on(Some(*gpu))) >= Some(BUSY))
        .collect();
    if used.is_empty() { all } else { used }
}

/// How many requests met every limit; `None` without limits, or if the run did not measure a limited metric.
/// An answer of one token has no gap between tokens, and so breaks no limit on it.
pub fn good_requests(requests: &Requests, limits: &[Limit]) -> Option<usize> {
    let measured = |limit: &Limit| requests.succeeded().any(|request| limited(request, limit).is_some());
    let good = requests.succeeded().filter(|request| {
        limits
            .iter()
            .all(|limit| limited(request, limit).is_none_or(|value| limit.admits(value)))
    });
    (!limits.is_empty() && limits.iter().all(measured)).then(|| good.count())
}

fn limited(request: &Request, limit: &Limit) -> Option<f64> {
    request.value(*limit.tag.known()?)
}

fn ratio(run: &mut Run, metric: Metric, of: Tag, divisor: Option<f64>, how: &str, estimated: bool) {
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
