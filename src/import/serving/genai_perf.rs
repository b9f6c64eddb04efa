//! GenAI-Perf's summary JSON, with flat or nested settings.

use super::{keep_settings, name_from_folder, serving_run, statistics};
use crate::{
    import::{Reading, mapping::set_dimensions},
    model::{Family, Grade, Input, Outcome},
    source::json::{Json, Lookup},
};

pub const SETTINGS: &[(&str, &str)] = &[
    ("model", "model_names|model"),
    ("concurrency", "perf_analyzer>stimulus>concurrency|concurrency"),
    ("request_rate", "perf_analyzer>stimulus>request_rate|request_rate"),
    ("endpoint", "endpoint>type|endpoint_type"),
    ("streaming", "endpoint>streaming|streaming"),
    ("url", "endpoint>url|u"),
    (
        "input_length",
        "input>synthetic_tokens>mean|synthetic_input_tokens_mean",
    ),
    (
        "output_length",
        "input>output_tokens>mean|output_tokens>mean|output_tokens_mean",
    ),
];

pub fn read(summary: &Json<'_>, input: &Input) -> Reading {
    let mut run = serving_run(Family::GenaiPerf, "GenAI-Perf summary", Grade::Summary);
    if let Some(settings) = summary.at("input_config") {
        set_dimensions(&mut run, settings, SETTINGS);
        // With a file of prompts, the synthetic length is an unused default.
        if settings
            .text_at("input>prompt_source|prompt_source")
            .is_some_and(|source| source != "synthetic")
        {
            run.unset("input_length");
        }
        settings
            .text_at("input>batch_size|batch_size")
            .filter(|size| size != "1")
            .inspect(|size| run.set_setting("batch_size", size));
    }
    keep_settings(&mut run, summary, SETTINGS);
    statistics::read_blocks(&mut run, summary, None);
    for (name, by_gpu) in summary.members_at("telemetry_stats") {
        for (gpu, block) in by_gpu.members() {
            statistics::read_block(
                &mut run,
                name,
                &by_gpu.text_at("unit").unwrap_or_default(),
                statistics::gpu_index(gpu),
                block,
            );
        }
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}
