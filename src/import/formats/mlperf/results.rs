//! LoadGen's results, which its summary, its detail log and `metadata.json` spell in three ways.

use crate::{
    import::{format::Tool, parts::mapping::NANOSECONDS},
    model::{Family, Grade, Kind, Record, Run, Stat, Status, Tag, key, metric, unit::scaled},
};

pub const TOOL: Tool = Tool {
    name: "mlperf",
    kind: Kind::Mlperf,
};

pub fn fragment(format: &str) -> Run {
    TOOL.fragment(format, Family::Mlperf, Grade::Summary)
}

/// A scenario's usual spelling.
pub fn scenario(text: &str) -> Option<&'static str> {
    let letters = text.replace([' ', '_', '-'], "");
    ["Offline", "Server", "Interactive", "SingleStream", "MultiStream"]
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(&letters))
}

pub fn set_scenario(run: &mut Run, text: &str) {
    run.set(key::SCENARIO, scenario(text).unwrap_or(text));
}

/// Only a server is driven at a rate; elsewhere the figure sizes the test.
pub fn set_target(run: &mut Run, rate: &str) {
    if run.is(key::SCENARIO, "Server") {
        run.set_setting(key::REQUEST_RATE, rate);
    }
}

/// Records a result under its tag, and returns the tag. The run's scenario must be set already.
pub fn measure(run: &mut Run, name: &str, value: f64) -> Option<Tag> {
    let lower = name.to_ascii_lowercase();
    let says_something = |word: &&str| !matches!(*word, "" | "result" | "inferred" | "per" | "sec" | "second");
    let words: Vec<&str> = lower.split([' ', '_', '(', ')']).filter(says_something).collect();
    let record = match words[..] {
        ["samples"] | ["completed", "samples"] => Record::new(Tag::avg(metric::REQUEST_THROUGHPUT), value, name),
        ["scheduled", "samples"] => Record::new(Tag::avg(metric::SCHEDULED_REQUEST_RATE), value, name),
        ["tokens"] | ["completed", "tokens"] => Record::new(Tag::avg(metric::OUTPUT_TOKEN_THROUGHPUT), value, name),
        ["samples", "query"] => Record::new(Tag::avg(metric::STREAM_COUNT), value, name),
        _ => Record::new(latency(run, &words)?, scaled(value, NANOSECONDS), name),
    };
    // Inferred tokens are samples times a constant.
    run.add(Record {
        estimated: lower.contains("inferred"),
        ..record
    });
    Some(record.tag)
}

fn latency(run: &Run, words: &[&str]) -> Option<Tag> {
    let stat = words.iter().find_map(|word| Stat::parse(word.trim_end_matches("th")))?;
    let metric = if words.contains(&"first") {
        metric::TIME_TO_FIRST_TOKEN
    } else if words.contains(&"output") {
        metric::INTER_TOKEN_LATENCY
    } else if words.contains(&"latency") {
        metric::REQUEST_LATENCY
    } else {
        return None;
    };
    // Offline queues every sample at once, so its times are no serving latencies.
    if run.is(key::SCENARIO, "Offline") {
        return (metric == metric::REQUEST_LATENCY).then(|| Tag::new(metric::BATCH_LATENCY, stat));
    }
    Some(Tag::new(metric, stat))
}

pub fn measure_early_stopping(run: &mut Run, stat: Stat, nanoseconds: f64) {
    if nanoseconds > 0.0 {
        run.measure(
            Tag::new(metric::EARLY_STOPPING_LATENCY, stat),
            nanoseconds / 1e6,
            "early-stopping estimate",
        );
    }
}

/// The percentile that a stream scenario is judged by. The automotive benchmarks have a stricter one.
pub fn stream_percentile(run: &Run) -> Option<Stat> {
    let is_automotive = run
        .dimension(key::BENCHMARK)
        .is_some_and(|name| name.eq_ignore_ascii_case("pointpainting"));
    match run.dimension(key::SCENARIO)?.as_str() {
        "SingleStream" if is_automotive => Some(Stat::Percentile(9990)),
        "SingleStream" => Some(Stat::P90),
        "MultiStream" => Some(Stat::P99),
        _ => None,
    }
}

/// Names the result that the scenario is judged by, unless the file did.
pub fn choose_result(run: &mut Run) {
    let candidates = [
        run.result,
        Some(Tag::avg(metric::STREAM_COUNT)),
        stream_percentile(run).map(|stat| Tag::new(metric::REQUEST_LATENCY, stat)),
        Some(Tag::avg(metric::OUTPUT_TOKEN_THROUGHPUT)),
        Some(Tag::avg(metric::REQUEST_THROUGHPUT)),
        Some(Tag::avg(metric::SCHEDULED_REQUEST_RATE)),
    ];
    run.result = candidates.into_iter().flatten().find(|tag| run.record(*tag).is_some());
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
