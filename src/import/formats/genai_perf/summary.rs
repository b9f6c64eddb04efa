//! GenAI-Perf's summary JSON, with flat or nested settings.

use crate::{
    import::{
        parts::{
            artifacts::{GENAI_PERF, keep_settings, name_from_folder},
            settings::{Setting, set_all, setting},
            statistics,
        },
        refusal::Reading,
    },
    model::{Family, Grade, Input, Outcome, Run, key},
    source::json::{Json, Lookup},
};

pub const SETTINGS: &[Setting] = &[
    setting(key::MODEL, "model_names|model"),
    setting(key::CONCURRENCY, "perf_analyzer>stimulus>concurrency|concurrency"),
    setting(key::REQUEST_RATE, "perf_analyzer>stimulus>request_rate|request_rate"),
    setting(key::ENDPOINT, "endpoint>type|endpoint_type"),
    setting(key::STREAMING, "endpoint>streaming|streaming"),
    setting(key::URL, "endpoint>url|u"),
    setting(
        key::INPUT_LENGTH,
        "input>synthetic_tokens>mean|synthetic_input_tokens_mean",
    ),
    setting(
        key::OUTPUT_LENGTH,
        "input>output_tokens>mean|output_tokens>mean|output_tokens_mean",
    ),
];

pub fn read(summary: &Json<'_>, input: &Input) -> Reading {
    let mut run = GENAI_PERF.fragment("GenAI-Perf summary", Family::GenaiPerf, Grade::Summary);
    if let Some(settings) = summary.at("input_config") {
        describe(&mut run, settings);
    }
    keep_settings(&mut run, summary, SETTINGS);
    statistics::read_blocks(&mut run, summary, None);
    for (name, by_gpu) in summary.members_at("telemetry_stats") {
        let unit = by_gpu.text_at("unit").unwrap_or_default();
        for (gpu, block) in by_gpu.members() {
            statistics::read_block(&mut run, name, &unit, statistics::gpu_index(gpu), block);
        }
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}

fn describe(run: &mut Run, settings: &Json<'_>) {
    set_all(run, settings, SETTINGS);
    // With a file of prompts, the synthetic length is an unused default.
    if settings
        .text_at("input>prompt_source|prompt_source")
        .is_some_and(|source| source != "synthetic")
    {
        run.unset(key::INPUT_LENGTH);
    }
    if let Some(size) = settings
        .text_at("input>batch_size|batch_size")
        .filter(|size| size != "1")
    {
        run.set_setting(key::BATCH_SIZE, &size);
    }
}
