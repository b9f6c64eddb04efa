//! LoadGen's results, which its summary, its detail log and `metadata.json` spell in three ways.

use crate::model::{Run, Stat, Status, Tag, unit::scaled};

/// Records a result under its tag, and returns the tag. The run's scenario must be set already.
pub fn measure(run: &mut Run, key: &str, value: f64) -> Option<Tag> {
    let lower = key.to_ascii_lowercase();
    let words: Vec<&str> = lower
        .split([' ', '_', '(', ')'])
        .filter(|word| !matches!(*word, "" | "result" | "inferred" | "per" | "sec" | "second"))
        .collect();
    let (tag, factor) = match words[..] {
        ["samples"] | ["completed", "samples"] => (Tag::avg("request_throughput"), 1.0),
        ["scheduled", "samples"] => (Tag::avg("scheduled_request_rate"), 1.0),
        ["tokens"] | ["completed", "tokens"] => (Tag::avg("output_token_throughput"), 1.0),
        ["samples", "query"] => (Tag::avg("stream_count"), 1.0),
        _ => (latency(run, &words)?, 1e-6),
    };
    run.measure(tag, scaled(value, factor), key);
    // Inferred tokens are samples times a constant.
    run.records
        .iter_mut()
        .filter(|record| record.tag == tag)
        .for_each(|record| record.estimated = lower.contains("inferred"));
    Some(tag)
}

fn latency(run: &Run, words: &[&str]) -> Option<Tag> {
    let has = |word: &str| words.contains(&word);
    let stat = words.iter().find_map(|word| Stat::parse(word.trim_end_matches("th")))?;
    let is_offline = run.dimension("scenario").is_some_and(|scenario| scenario == "Offline");
    let metric = match (has("first"), has("output"), has("latency")) {
        // Offline queues every sample at once, so its token times are no serving latencies.
        (true, ..) | (_, true, _) if is_offline => return None,
        (true, ..) => "time_to_first_token",
        (_, true, _) => "inter_token_latency",
        (.., true) if is_offline => "batch_latency",
        (.., true) => "request_latency",
        _ => return None,
    };
    Some(Tag::new(metric, stat))
}

/// The percentile that a stream scenario is judged by.
pub fn stream_percentile(run: &Run) -> Option<Stat> {
    match run.dimension("scenario")?.as_str() {
        "SingleStream" => Some(Stat::P90),
        "MultiStream" => Some(Stat::P99),
        _ => None,
    }
}

/// Names the result that the scenario is judged by, unless the file did.
pub fn choose_result(run: &mut Run) {
    let rates = [
        "stream_count",
        "output_token_throughput",
        "request_throughput",
        "scheduled_request_rate",
    ]
    .map(Tag::avg);
    let latency = stream_percentile(run).map(|stat| Tag::new("request_latency", stat));
    let mut candidates = run.result.into_iter().chain([rates[0]]).chain(latency).chain(rates);
    run.result = candidates.find(|tag| run.record(*tag).is_some());
}

/// Takes in a test mode or a verdict.
pub fn judge(run: &mut Run, word: &str) {
    let status = match word.trim().to_ascii_lowercase().as_str() {
        "invalid" => Status::Invalid,
        "accuracyonly" | "accuracy" => Status::Accuracy,
        _ => Status::Valid,
    };
    run.status = run.status.max(status);
}
