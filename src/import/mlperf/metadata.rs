//! The `metadata.json` that NVIDIA's harness writes for each run.

use super::{mlperf_run, results, tree};
use crate::{
    import::{
        Reading,
        mapping::set_dimensions,
        results::{own_keys, plain},
    },
    model::{Input, Level, Outcome, Run, Status, Tag, dimension::snake_case},
    source::json::{Json, Lookup},
};

const DIMENSIONS: &[(&str, &str)] = &[
    ("benchmark", "benchmark_full"),
    ("scenario", "scenario"),
    ("system", "system_name"),
    ("tensorrt_version", "tensorrt_version"),
    ("workload_setting", "workload_setting_code"),
    ("min_duration_ms", "effective_min_duration_ms"),
    ("audit_test", "audit_test"),
    ("log_dir", "base_log_dir"),
];

/// Keys that are read below, that repeat others, or that only look like a verdict.
const ACCOUNTED_FOR: &[&str] = &[
    "accuracy",
    "audit_",
    "benchmark_",
    "config_name",
    "detected_system",
    "early_stopping_met",
    "effective_",
    "power_meter_enabled",
    "result_validity",
    "satisfies_query_constraint",
    "scenario_key",
    "summary_string",
    "test_mode",
    "true_result_",
];

pub fn read(metadata: &Json<'_>, input: &Input) -> Reading {
    let mut run = mlperf_run("NVIDIA metadata.json");
    set_dimensions(&mut run, metadata, DIMENSIONS);
    metadata
        .text_at("scenario")
        .and_then(|text| super::scenario(&text))
        .inspect(|usual| run.set("scenario", usual));
    let headline = metadata.text_at("scenario_key").unwrap_or_default();
    for (key, value) in metadata.members() {
        let result = value
            .number()
            .filter(|_| key.starts_with("result_"))
            .and_then(|value| results::measure(&mut run, key, value));
        if *key == headline {
            run.result = result;
        }
        if result.is_none()
            && !ACCOUNTED_FOR.iter().any(|known| key.starts_with(known))
            && DIMENSIONS.iter().all(|known| known.1 != key)
        {
            plain::field(&mut run, key, value);
        }
    }
    results::choose_result(&mut run);
    if metadata.number_at(&headline).is_none() && run.result.is_some() {
        run.note(
            Level::Note,
            format!("The file names {headline} as its result, but does not hold it."),
        );
    }
    verdicts(&mut run, metadata);
    metadata.at("detected_system").inspect(|system| gpus(&mut run, system));
    metadata
        .text_at("base_log_dir")
        .and_then(|folder| date(&folder))
        .inspect(|date| run.set("date", date));
    tree::place(&mut run, input);
    own_keys::keep(&mut run, metadata, input);
    Ok(Outcome::Read(vec![run]))
}

fn verdicts(run: &mut Run, metadata: &Json<'_>) {
    ["result_validity", "test_mode"]
        .iter()
        .filter_map(|key| metadata.text_at(key))
        .for_each(|word| results::judge(run, &word));
    if metadata.has("audit_test") {
        run.status = run.status.max(Status::Audit);
    }
    for score in metadata.items_at("accuracy") {
        if let (Some(name), Some(value)) = (score.text_at("name"), score.number_at("value")) {
            run.measure(
                Tag::parse(&format!("accuracy_{}", snake_case(&name))),
                value,
                "accuracy",
            );
        }
    }
    let checks = [
        ("accuracy_pass", "The accuracy target was missed."),
        ("audit_success", "The audit failed."),
        ("early_stopping_met", "The early-stopping check was not met."),
    ];
    for (_, text) in checks
        .iter()
        .filter(|(key, _)| matches!(metadata.at(key), Some(Json::Bool(false))))
    {
        run.note(Level::Warning, *text);
    }
}

fn gpus(run: &mut Run, system: &Json<'_>) {
    if let Json::Str(text) = system {
        let Some((name, rest)) = text
            .split_once("GPU(name=\"")
            .and_then(|(_, rest)| rest.split_once('"'))
        else {
            return;
        };
        run.set("gpu", name);
        rest.split_once("): ")
            .and_then(|(_, count)| count.split(['}', ',']).next())
            .inspect(|count| run.set_setting("gpus", count));
        return;
    }
    let is_gpu = |entry: &&Json<'_>| entry.text_at("key.name").is_some_and(|name| name == "GPU");
    let Some(entry) = system
        .items_at("data>fields>accelerators>data")
        .iter()
        .find(is_gpu)
        .filter(|entry| entry.has("value>0"))
    else {
        return;
    };
    let count = entry.items_at("value").len();
    run.set("gpus", count.to_string());
    // Where no name is recorded, the system's id has one, as in `DGX-B200_B200-SXM-180GBx8`.
    let id = system.text_at("data>fields>extras>id").unwrap_or_default();
    let in_id = id
        .split('_')
        .map(|part| part.strip_suffix(&format!("x{count}")).unwrap_or(part))
        .rfind(|part| part.ends_with("GB"));
    run.set(
        "gpu",
        entry
            .text_at("value>0>data>fields>name")
            .as_deref()
            .or(in_id)
            .unwrap_or_default(),
    );
}

/// From `…/2026.02.10-16.55.42`.
fn date(folder: &str) -> Option<String> {
    let (day, time) = folder.trim_end_matches('/').rsplit('/').next()?.split_once('-')?;
    (day.len() == 10 && time.len() == 8 && day.starts_with("20"))
        .then(|| format!("{} {}", day.replace('.', "-"), time.replace('.', ":")))
}
