//! The `checkpoint.json` of `genai-perf analyze`, whose records are stored unscaled.

use super::{genai_perf::SETTINGS, serving_run, statistics};
use crate::{
    import::{Reading, mapping::set_dimensions},
    model::{Family, Grade, Input, Outcome, Run, Tag, unit},
    source::json::{Json, Lookup, Member},
};

const FLAGS: &[(&str, &str)] = &[
    ("concurrency", "--concurrency-range"),
    ("request_rate", "--request-rate-range"),
    ("url", "-u"),
];

pub fn read(checkpoint: &Json<'_>, _: &Input) -> Reading {
    Ok(Outcome::Read(
        checkpoint.items_at("Results>run_configs").iter().map(run).collect(),
    ))
}

fn run(config: &Json<'_>) -> Run {
    let mut run = serving_run(Family::GenaiPerf, "GenAI-Perf checkpoint", Grade::Summary);
    for settings in ["genai_perf_config", "genai_perf_config>_parameters"]
        .iter()
        .filter_map(|path| config.at(path))
    {
        set_dimensions(&mut run, settings, SETTINGS);
        set_dimensions(
            &mut run,
            settings,
            &[("num_prompts", "input>num_dataset_entries|input>num_prompts")],
        );
    }
    set_dimensions(&mut run, config, &[("model", "perf_analyzer_config>_model_name")]);
    let arguments: Vec<_> = config
        .items_at("perf_analyzer_config>_cli_args")
        .iter()
        .filter_map(Lookup::text)
        .collect();
    for (key, flag) in FLAGS {
        arguments
            .windows(2)
            .find(|pair| pair[0] == *flag)
            .inspect(|pair| run.set_setting(key, &pair[1]));
    }
    for (_, model) in config
        .members_at("measurement>_model_config_measurements")
        .iter()
        .take(1)
    {
        records(&mut run, model.members_at("_perf_metrics"), None, false);
    }
    for (gpu, metrics) in config.members_at("measurement>_gpu_metrics") {
        records(
            &mut run,
            metrics.members(),
            statistics::gpu_index(gpu),
            gpu.starts_with("gpu"),
        );
    }
    statistics::settle(&mut run);
    run
}

/// Checkpoints of 2024 name GPUs `gpu0`, and store other units.
fn records(run: &mut Run, records: &[Member<'_>], gpu: Option<u16>, early: bool) {
    for (key, pair) in records {
        let tag = Tag::parse(key).on(gpu);
        let factor = match (tag.known().map_or("", |metric| metric.unit), early) {
            (unit::MS, _) if gpu.is_none() => 1e-6,
            (unit::MS, _) | ("J", false) => 1e-3,
            (unit::BYTES, false) => 1024.0 * 1024.0,
            (unit::PERCENT, _) if early || tag.metric == "sm_utilization" => 100.0,
            _ => 1.0,
        };
        pair.number_at("1>_value")
            .inspect(|value| run.measure(tag, unit::scaled(*value, factor), key));
    }
}
