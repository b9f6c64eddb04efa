//! The `metadata.json` that NVIDIA's harness writes for each run.

use super::{results, tree};
use crate::{
    import::{
        formats::own::{fields, own_keys},
        parts::settings::{Setting, own_setting, set_all, setting},
        refusal::Reading,
    },
    model::{Input, Level, Outcome, Run, Status, Tag, key, privacy::key_of_heading},
    source::json::{Json, Lookup},
};

const DIMENSIONS: &[Setting] = &[
    setting(key::BENCHMARK, "benchmark_full"),
    setting(key::SCENARIO, "scenario"),
    setting(key::SYSTEM, "system_name"),
    setting(key::TENSORRT_VERSION, "tensorrt_version"),
    own_setting("workload_setting", "workload_setting_code"),
    own_setting("min_duration_ms", "effective_min_duration_ms"),
    setting(key::AUDIT_TEST, "audit_test"),
    own_setting("log_dir", "base_log_dir"),
];

/// Starts of keys that are read below, that repeat others, or that only look like a verdict.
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
    let mut run = results::fragment("NVIDIA metadata.json");
    set_all(&mut run, metadata, DIMENSIONS);
    results::set_scenario(&mut run, &metadata.text_at("scenario").unwrap_or_default());
    read_results(&mut run, metadata);
    read_verdicts(&mut run, metadata);
    match metadata.at("detected_system") {
        Some(Json::Str(printed)) => read_printed_system(&mut run, printed),
        Some(system) => read_system(&mut run, system),
        None => {}
    }
    if let Some(date) = metadata.text_at("base_log_dir").and_then(|folder| date(&folder)) {
        run.set(key::DATE, date);
    }
    tree::place(&mut run, input);
    own_keys::keep(&mut run, metadata, input);
    Ok(Outcome::Read(vec![run]))
}

/// A key that we do not know is read as it would be in anyone's own JSON.
fn read_results(run: &mut Run, metadata: &Json<'_>) {
    let headline = metadata.text_at("scenario_key").unwrap_or_default();
    for (name, value) in metadata.members() {
        let number = value.number().filter(|_| name.starts_with("result_"));
        let result = number.and_then(|value| results::measure(run, name, value));
        if *name == headline {
            run.result = result;
        }
        let is_known = || {
            ACCOUNTED_FOR.iter().any(|start| name.starts_with(start))
                || DIMENSIONS.iter().any(|known| known.paths == name)
        };
        if result.is_none() && !is_known() {
            fields::add(run, name, value);
        }
    }
    results::choose_result(run);
    if metadata.number_at(&headline).is_none() && run.result.is_some() {
        run.note(
            Level::Note,
            format!("The file names {headline} as its result, but does not hold it."),
        );
    }
}

fn read_verdicts(run: &mut Run, metadata: &Json<'_>) {
    for word in ["result_validity", "test_mode"]
        .iter()
        .filter_map(|path| metadata.text_at(path))
    {
        results::judge(run, &word);
    }
    if metadata.has("audit_test") {
        run.status = run.status.max(Status::Audit);
    }
    for score in metadata.items_at("accuracy") {
        if let (Some(name), Some(value)) = (score.text_at("name"), score.number_at("value")) {
            run.measure(
                Tag::parse(&format!("accuracy_{}", key_of_heading(&name))),
                value,
                "accuracy",
            );
        }
    }
    let mut check = |path: &str, text: &str| {
        if matches!(metadata.at(path), Some(Json::Bool(false))) {
            run.note(Level::Warning, text);
        }
    };
    check("accuracy_pass", "The accuracy target was missed.");
    check("audit_success", "The audit failed.");
    check("early_stopping_met", "The early-stopping check was not met.");
}

/// Older harnesses print the system as Python does: `…GPU(name="NAME", …): 8}…`.
fn read_printed_system(run: &mut Run, system: &str) {
    let Some((name, rest)) = system
        .split_once("GPU(name=\"")
        .and_then(|(_, rest)| rest.split_once('"'))
    else {
        return;
    };
    run.set(key::GPU, name);
    if let Some(count) = rest
        .split_once("): ")
        .and_then(|(_, rest)| rest.split(['}', ',']).next())
    {
        run.set_setting(key::GPUS, count);
    }
}

fn read_system(run: &mut Run, system: &Json<'_>) {
    let is_gpu = |entry: &&Json<'_>| entry.text_at("key.name").is_some_and(|name| name == "GPU");
    let entry = system.items_at("data>fields>accelerators>data").iter().find(is_gpu);
    let Some(gpus @ [first, ..]) = entry.map(|entry| entry.items_at("value")) else {
        return;
    };
    run.set(key::GPUS, gpus.len().to_string());
    // Where no name is recorded, the system's id has one, as in `DGX-B200_B200-SXM-180GBx8`.
    let id = system.text_at("data>fields>extras>id").unwrap_or_default();
    let times = format!("x{}", gpus.len());
    let in_id = id
        .split('_')
        .map(|part| part.strip_suffix(&times).unwrap_or(part))
        .rfind(|part| part.ends_with("GB"));
    run.set(
        key::GPU,
        first
            .text_at("data>fields>name")
            .as_deref()
            .or(in_id)
            .unwrap_or_default(),
    );
}

/// From `…/2026.02.10-16.55.42`.
fn date(folder: &str) -> Option<String> {
    let (day, time) = folder.trim_end_matches('/').rsplit('/').next()?.split_once('-')?;
    let is_a_moment = day.len() == 10 && time.len() == 8 && day.starts_with("20");
    is_a_moment.then(|| format!("{} {}", day.replace('.', "-"), time.replace('.', ":")))
}
