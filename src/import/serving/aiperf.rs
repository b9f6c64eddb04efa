//! AIPerf's summary JSON of every period.

use super::{aiperf_telemetry::Gpus, keep_settings, name_from_folder, serving_run, statistics};
use crate::{
    import::{Reading, mapping::set_dimensions},
    model::{Family, Grade, Input, Level, Outcome, Tag},
    source::json::{Json, Lookup},
};

const SETTINGS: &[(&str, &str)] = &[
    ("model", "endpoint>model_names|models>items>0>name"),
    ("endpoint", "endpoint>type"),
    ("streaming", "endpoint>streaming"),
    ("url", "endpoint>url|endpoint>urls"),
    (
        "input_length",
        "input>prompt>input_tokens>mean|datasets>0>prompts>isl>mean",
    ),
    (
        "output_length",
        "input>prompt>output_tokens>mean|datasets>0>prompts>osl>mean",
    ),
];
const LOAD: &[(&str, &str)] = &[("concurrency", "concurrency"), ("request_rate", "request_rate|rate")];
const PROVENANCE: &[(&str, &str)] = &[
    ("date", "start_time"),
    ("cli_command", "run_info>cli_command|input_config>cli_command"),
];

pub fn read(summary: &Json<'_>, input: &Input) -> Reading {
    let mut run = serving_run(Family::Aiperf, "AIPerf summary", Grade::Summary);
    if let Some(settings) = summary.at("input_config") {
        set_dimensions(&mut run, settings, SETTINGS);
        let phase = settings
            .items_at("phases")
            .iter()
            .find(|phase| phase.text_at("kind|name").is_some_and(|kind| kind == "profiling"));
        phase
            .or(settings.at("loadgen"))
            .inspect(|load| set_dimensions(&mut run, load, LOAD));
        if settings
            .text_at("endpoint>use_server_token_count")
            .is_some_and(|flag| flag == "true")
        {
            run.set("token_source", "usage");
        }
    }
    set_dimensions(&mut run, summary, PROVENANCE);
    keep_settings(&mut run, summary, &[SETTINGS, LOAD].concat());
    statistics::read_blocks(&mut run, summary.at("records").unwrap_or(summary), None);
    let mut gpus = Gpus::default();
    for (_, gpu) in summary
        .members_at("telemetry_data>endpoints")
        .iter()
        .flat_map(|(_, endpoint)| endpoint.members_at("gpus"))
    {
        let (index, is_new) = gpus.number(gpu);
        run.set_if_missing("gpu", gpu.text_at("gpu_name").unwrap_or_default());
        gpu.at("metrics")
            .filter(|_| is_new)
            .inspect(|metrics| statistics::read_blocks(&mut run, metrics, Some(index)));
    }
    // A server's own message can quote the request.
    for error in summary.items_at("error_summary") {
        let [count, code, kind] =
            ["count", "error_details>code", "error_details>type"].map(|path| error.text_at(path).unwrap_or_default());
        run.note(
            Level::Warning,
            format!("Failed requests: {count} ({}).", format!("{code} {kind}").trim()),
        );
    }
    if summary.has("error_summary") && !run.has_metric("error_request_count") {
        let failed = summary
            .items_at("error_summary")
            .iter()
            .filter_map(|error| error.number_at("count"))
            .fold(0.0, |sum, count| sum + count);
        run.measure(Tag::avg("error_request_count"), failed, "error_summary");
    }
    if summary.text_at("was_cancelled").is_some_and(|flag| flag == "true") {
        run.note(Level::Partial, "The benchmark was cancelled before it finished.");
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}
