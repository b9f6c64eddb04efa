//! Any JSON object: numbers become records, and the rest dimensions.

use std::cell::RefCell;

use super::{outcome, own_keys};
use crate::{
    import::Reading,
    model::{
        Family, Grade, Input, Kind, Level, Map, Outcome, Record, Run, Source, Status, Tag, catalogue, dimension,
        memo::remembered, privacy, unit,
    },
    source::json::{Json, Lookup},
};

/// Longer text is prose or data, not a setting.
const LONGEST_TEXT: usize = 400;
/// An object with more fields is a data set, not a run.
const MOST_FIELDS: usize = 4096;

/// Last words of keys whose values are labels, however numeric they look.
const LABEL_WORDS: &[&str] = &[
    "version",
    "ver",
    "release",
    "commit",
    "sha",
    "hash",
    "rev",
    "revision",
    "date",
    "datetime",
    "timestamp",
    "id",
    "uuid",
    "pid",
    "serial",
    "seed",
    "branch",
    "tag",
    "name",
    "build",
    "driver",
    "label",
];
const LABEL_KEYS: &[&str] = &[
    "cuda",
    "cudnn",
    "tensorrt",
    "python",
    "pytorch",
    "torch",
    "nccl",
    "rocm",
    "vllm",
    "os",
    "run",
    "trial",
    "repeat",
    "iteration",
];

/// Keys under which an object wraps its list of runs.
const LISTS: &[&str] = &[
    "results",
    "runs",
    "benchmarks",
    "measurements",
    "records",
    "rows",
    "data",
    "items",
];

pub fn plain_run(format: &str) -> Run {
    Run::fragment(Kind::Other, format, Family::Alone, Grade::Summary)
}

/// Whether a key names a setting or a label.
pub fn is_label_key(key: &str) -> bool {
    thread_local!(static JUDGED: RefCell<Map<String, bool>> = RefCell::default());
    remembered(&JUDGED, key, || names_a_label(key))
}

fn names_a_label(key: &str) -> bool {
    let key = privacy::key_words(key).join("_");
    let is_setting = dimension::is_count(&key) || dimension::SETTINGS.contains(&key.as_str());
    is_setting
        || LABEL_KEYS.contains(&key.as_str())
        || key.rsplit('_').next().is_some_and(|word| LABEL_WORDS.contains(&word))
}

/// Whether text that parses as a number is a date, a commit id or a code.
pub fn is_label_text(text: &str) -> bool {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    let part = |range: std::ops::Range<usize>| text.get(range).and_then(|part| part.parse::<u32>().ok()).unwrap_or(0);
    let is_date = matches!(text.len(), 8 | 14)
        && (2000..2100).contains(&part(0..4))
        && (1..=12).contains(&part(4..6))
        && (1..=31).contains(&part(6..8));
    let is_commit = text.len() >= 7 && text.contains('e') && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    digits && (is_date || text.len() > 1 && text.starts_with('0')) || is_commit
}

/// A record under the key, which is taken for a metric of the catalogue only where its unit leaves no doubt.
pub fn record(key: &str, value: f64, spelling: &str) -> Record {
    let (unit, factor) = unit::canonical(spelling).unwrap_or((spelling, 1.0));
    let certain = |metric: &&catalogue::Metric| {
        metric.unit == unit || unit.is_empty() && ![unit::MS, unit::BYTES].contains(&metric.unit)
    };
    let tag = catalogue::find(key)
        .filter(certain)
        .map_or_else(|| Tag::parse(key), |metric| Tag::avg(metric.name));
    let record = Record::new(tag, unit::scaled(value, factor), key);
    if tag.known().is_some() {
        record
    } else {
        Record {
            unit: unit.into(),
            ..record
        }
    }
}

pub fn set_number(run: &mut Run, key: &str, value: f64, spelling: &str) {
    if outcome::is_failing_code(key, value) {
        run.status = Status::Failed;
    }
    run.add(record(key, value, spelling));
}

pub fn set_text(run: &mut Run, key: &str, text: &str) {
    if let Some(status) = outcome::status(key, text) {
        run.status = run.status.max(status);
    } else if text.len() <= LONGEST_TEXT || privacy::is_private(key, text) {
        run.set_setting(key, text);
    }
}

pub fn withhold(run: &mut Run, key: &str) {
    let section = key.split('.').next().unwrap_or(key);
    run.note(
        Level::Note,
        format!("Left out, as it may hold a secret or a prompt: {section}."),
    );
}

/// Adds a member of an object. Nested keys are joined with dots.
pub fn field(run: &mut Run, key: &str, value: &Json<'_>) {
    if run.records.len() + run.dimensions.len() >= MOST_FIELDS {
        return run.note(
            Level::Warning,
            format!("Only the first {MOST_FIELDS} fields were read."),
        );
    }
    if let Json::Object(members) = value {
        return members
            .iter()
            .for_each(|(inner, value)| field(run, &format!("{key}.{inner}"), value));
    }
    let Some(text) = value.text() else { return };
    if privacy::is_secret(key, &text) && outcome::status(key, &text).is_none() {
        return withhold(run, key);
    }
    let is_label = is_label_key(key) || matches!(value, Json::Str(_)) && is_label_text(text.trim());
    match value.number() {
        Some(number) if !is_label => set_number(run, key, number, if key.ends_with("_ms") { unit::MS } else { "" }),
        _ => set_text(run, key, &text),
    }
}

/// One run, or one for each item where the object wraps a single list of results.
pub fn read_object(object: &Json<'_>, input: &Input) -> Vec<Run> {
    let fill = |mut run: Run, object: &Json<'_>| {
        object
            .members()
            .iter()
            .for_each(|(key, value)| field(&mut run, key, value));
        run
    };
    let mut run = fill(plain_run(Source::OWN_JSON), object);
    let lists: Vec<_> = object
        .members()
        .iter()
        .filter(|(key, value)| matches!(value.items(), [Json::Object(_), ..]) && !privacy::is_secret(key, ""))
        .collect();
    let named = lists
        .iter()
        .find(|(key, _)| LISTS.contains(&key.to_lowercase().as_str()));
    let of_runs = named.or(lists.first().filter(|_| lists.len() == 1 && run.records.is_empty()));
    for (key, _) in lists
        .iter()
        .filter(|list| of_runs.is_none_or(|of_runs| of_runs.0 != list.0))
    {
        run.note(
            Level::Note,
            format!("The list under {key} was not read. To read its items as runs, put it under “results”."),
        );
    }
    let mut runs = match of_runs {
        Some((_, list)) => list.items().iter().map(|item| fill(run.clone(), item)).collect(),
        None => vec![run],
    };
    runs.first_mut()
        .into_iter()
        .for_each(|first| own_keys::keep(first, object, input));
    runs
}

/// A `{dimensions, metrics}` line, ours or the ml-auto-solutions converter's.
pub fn read_records(line: &Json<'_>, _: &Input) -> Reading {
    let mut run = plain_run("metric records");
    for (key, value) in line.members_at("dimensions") {
        value.text().inspect(|text| set_text(&mut run, key, text));
    }
    for (key, value) in line
        .members_at("metrics")
        .iter()
        .take(MOST_FIELDS * 4)
        .filter(|(key, _)| !privacy::is_secret(key, "0"))
    {
        value
            .number()
            .inspect(|value| run.measure(Tag::parse(key), *value, key));
    }
    recognise_kind(&mut run);
    Ok(Outcome::Read(vec![run]))
}

/// Exported runs come back as the kind that they were, so that they get the same headline metrics.
pub fn recognise_kind(run: &mut Run) {
    run.kind = match run.dimension("tool").unwrap_or_default().as_str() {
        "mlperf" => Kind::Mlperf,
        "perf_analyzer" | "model-analyzer" => Kind::Triton,
        "vllm throughput" | "vllm latency" | "trtllm-bench" | "llama-bench" => Kind::Batch,
        "genai-perf" | "aiperf" | "vllm" | "sglang" | "guidellm" | "inferencemax" => Kind::Serving,
        "nvprof" | "nsys" | "ncu" | "pytorch" => Kind::Profile,
        _ => Kind::Other,
    };
}
