//! Figures that follow from a run's records: per GPU, per watt, per user, and goodput.

use itertools::Itertools;

use super::Limit;
use crate::model::{Kind, Record, Requests, Run, Stat, Tag};

/// Mean utilisation, in percent, from which a GPU counts as serving the run.
const BUSY: f64 = 5.0;

pub fn derive(run: &mut Run, goodput: &[Limit]) {
    run.records.retain(|record| !record.derived);
    if run.kind == Kind::Profile {
        return;
    }
    let busy = busy_gpus(run);
    for (metric, is_mean) in [
        ("gpu_power_usage", false),
        ("energy_consumption", false),
        ("gpu_memory_used", false),
        ("gpu_utilization", true),
    ]
    .into_iter()
    .filter(|_| !busy.is_empty())
    {
        let sum: Option<f64> = busy.iter().map(|gpu| run.value(Tag::avg(metric).on(Some(*gpu)))).sum();
        let how = format!(
            "{} over GPU {}",
            if is_mean { "mean" } else { "sum" },
            busy.iter().join(", ")
        );
        put(
            run,
            Tag::avg(metric),
            sum.map(|sum| if is_mean { sum / busy.len() as f64 } else { sum }),
            &how,
            false,
        );
    }
    let stated = run.dimension("gpus").and_then(|count| count.parse::<f64>().ok());
    let gpus = stated.or((!busy.is_empty()).then_some(busy.len() as f64));
    let (output, watts) = (
        Tag::avg("output_token_throughput"),
        run.value(Tag::avg("gpu_power_usage")),
    );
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
        Tag::avg("total_token_throughput"),
        gpus,
        "total throughput / GPUs",
        stated.is_none(),
    );
    ratio(
        run,
        "output_token_throughput_per_watt",
        output,
        watts,
        "output throughput / GPU power",
        false,
    );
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
    if let Some(failed) = run.value(Tag::avg("error_request_count")) {
        let succeeded = run
            .value(Tag::avg("request_count"))
            .or((run.status == crate::model::Status::Failed).then_some(0.0));
        put(
            run,
            Tag::avg("request_error_rate"),
            succeeded.map(|succeeded| 100.0 * failed / (failed + succeeded)),
            "failed / all requests",
            false,
        );
    }
    let rate = run
        .detail
        .requests
        .as_ref()
        .and_then(|requests| Some(good_requests(requests, goodput)? as f64 / requests.seconds));
    let rests_on_estimate = goodput.iter().any(|limit| {
        run.records
            .iter()
            .any(|record| record.estimated && record.tag.metric == limit.tag.metric)
    });
    put(
        run,
        Tag::avg("goodput_within_limits"),
        rate,
        "requests within your limits / duration",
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
