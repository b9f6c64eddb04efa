//! AIPerf's summary JSON of every period.

use crate::{
    import::{
        parts::{
            artifacts::{AIPERF, keep_settings, name_from_folder},
            gpus::Gpus,
            settings::{Setting, set_all, setting},
            statistics,
        },
        refusal::Reading,
    },
    model::{Family, Grade, Input, Level, Outcome, Run, Set, Tag, key, metric},
    source::json::{Json, Lookup},
};

const SETTINGS: &[Setting] = &[
    setting(key::MODEL, "endpoint>model_names|models>items>0>name"),
    setting(key::ENDPOINT, "endpoint>type"),
    setting(key::STREAMING, "endpoint>streaming"),
    setting(key::URL, "endpoint>url|endpoint>urls"),
    setting(
        key::INPUT_LENGTH,
        "input>prompt>input_tokens>mean|datasets>0>prompts>isl>mean",
    ),
    setting(
        key::OUTPUT_LENGTH,
        "input>prompt>output_tokens>mean|datasets>0>prompts>osl>mean",
    ),
];
const LOAD: &[Setting] = &[
    setting(key::CONCURRENCY, "concurrency"),
    setting(key::REQUEST_RATE, "request_rate|rate"),
];
const PROVENANCE: &[Setting] = &[
    setting(key::DATE, "start_time"),
    setting(key::CLI_COMMAND, "run_info>cli_command|input_config>cli_command"),
];

pub fn read(summary: &Json<'_>, input: &Input) -> Reading {
    let mut run = AIPERF.fragment("AIPerf summary", Family::Aiperf, Grade::Summary);
    if let Some(settings) = summary.at("input_config") {
        describe(&mut run, settings);
    }
    set_all(&mut run, summary, PROVENANCE);
    keep_settings(&mut run, summary, &[SETTINGS, LOAD].concat());
    statistics::read_blocks(&mut run, summary.at("records").unwrap_or(summary), None);
    read_gpus(&mut run, summary);
    read_errors(&mut run, summary);
    if summary.is_true("was_cancelled") {
        run.note(Level::Partial, "The benchmark was cancelled before it finished.");
    } else if matches!(summary.at("is_complete"), Some(Json::Bool(false))) {
        let reason = summary.text_at("incomplete_reason").unwrap_or_default();
        run.note(
            Level::Partial,
            format!("AIPerf says that the run is not complete. {reason}").trim_end(),
        );
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}

fn describe(run: &mut Run, settings: &Json<'_>) {
    set_all(run, settings, SETTINGS);
    let is_measured = |phase: &&Json<'_>| phase.text_at("kind|name").is_some_and(|kind| kind == "profiling");
    if let Some(load) = settings
        .items_at("phases")
        .iter()
        .find(is_measured)
        .or(settings.at("loadgen"))
    {
        set_all(run, load, LOAD);
    }
    if settings.is_true("endpoint>use_server_token_count") {
        run.set(key::TOKEN_SOURCE, "usage");
    }
}

/// Two endpoints may report the same GPU.
fn read_gpus(run: &mut Run, summary: &Json<'_>) {
    let mut gpus = Gpus::default();
    let mut seen = Set::default();
    for (_, endpoint) in summary.members_at("telemetry_data>endpoints") {
        for (_, gpu) in endpoint.members_at("gpus") {
            let number = gpus.number(gpu);
            run.set_if_missing(key::GPU, gpu.text_at("gpu_name").unwrap_or_default());
            if let Some(metrics) = gpu.at("metrics").filter(|_| seen.insert(number)) {
                statistics::read_blocks(run, metrics, Some(number));
            }
        }
    }
}

/// Only by code and type, since a server's own message can quote the request.
fn read_errors(run: &mut Run, summary: &Json<'_>) {
    let mut failed = 0.0;
    for error in summary.items_at("error_summary") {
        let count = error.number_at("count").unwrap_or(0.0);
        let code = error.text_at("error_details>code").unwrap_or_default();
        let kind = error.text_at("error_details>type").unwrap_or_default();
        run.note(
            Level::Warning,
            format!("Failed requests: {count} ({}).", format!("{code} {kind}").trim()),
        );
        failed += count;
    }
    if summary.has("error_summary") && !run.has_metric(metric::ERROR_REQUEST_COUNT) {
        run.measure(Tag::avg(metric::ERROR_REQUEST_COUNT), failed, "error_summary");
    }
}
