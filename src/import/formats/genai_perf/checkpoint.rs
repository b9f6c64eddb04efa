//! The `checkpoint.json` of `genai-perf analyze`, whose records are stored unscaled.

use super::summary::SETTINGS;
use crate::{
    import::{
        parts::{
            artifacts::GENAI_PERF,
            mapping::NANOSECONDS,
            settings::{Setting, set_all, setting},
            statistics,
        },
        refusal::Reading,
    },
    model::{Family, Grade, Input, Outcome, Run, Tag, key, metric, unit},
    source::json::{self, Json, Lookup},
};

const FLAGS: &[Setting] = &[
    setting(key::CONCURRENCY, "--concurrency-range"),
    setting(key::REQUEST_RATE, "--request-rate-range"),
    setting(key::URL, "-u"),
];

/// Checkpoints of 2024 name GPUs `gpu0`, and store other units.
#[derive(Clone, Copy, PartialEq)]
enum Period {
    Early,
    Current,
}

pub fn read(checkpoint: &Json<'_>, _: &Input) -> Reading {
    Ok(Outcome::Read(
        checkpoint.items_at("Results>run_configs").iter().map(run).collect(),
    ))
}

fn run(config: &Json<'_>) -> Run {
    let mut run = GENAI_PERF.fragment("GenAI-Perf checkpoint", Family::GenaiPerf, Grade::Summary);
    describe(&mut run, config);
    if let Some((_, model)) = config.members_at("measurement>_model_config_measurements").first() {
        measure(
            &mut run,
            model.at("_perf_metrics").unwrap_or(&Json::Null),
            None,
            Period::Current,
        );
    }
    for (gpu, metrics) in config.members_at("measurement>_gpu_metrics") {
        let period = if gpu.starts_with("gpu") {
            Period::Early
        } else {
            Period::Current
        };
        measure(&mut run, metrics, statistics::gpu_index(gpu), period);
    }
    statistics::settle(&mut run);
    run
}

fn describe(run: &mut Run, config: &Json<'_>) {
    for settings in ["genai_perf_config", "genai_perf_config>_parameters"]
        .iter()
        .filter_map(|path| config.at(path))
    {
        set_all(run, settings, SETTINGS);
        set_all(
            run,
            settings,
            &[setting(key::NUM_PROMPTS, "input>num_dataset_entries|input>num_prompts")],
        );
    }
    set_all(run, config, &[setting(key::MODEL, "perf_analyzer_config>_model_name")]);
    let arguments: Vec<_> = config
        .items_at("perf_analyzer_config>_cli_args")
        .iter()
        .filter_map(Lookup::text)
        .collect();
    let flags = json::object(arguments.array_windows().map(|[flag, value]| (&**flag, &**value)));
    set_all(run, &flags, FLAGS);
}

fn measure(run: &mut Run, metrics: &Json<'_>, gpu: Option<u16>, period: Period) {
    for (name, pair) in metrics.members() {
        let tag = Tag::parse(name).on(gpu);
        if let Some(value) = pair.number_at("1>_value") {
            run.measure(tag, unit::scaled(value, factor(tag, period)), name);
        }
    }
}

fn factor(tag: Tag, period: Period) -> f64 {
    match (tag.known().map_or("", |metric| metric.unit), period) {
        (unit::MS, _) if tag.gpu.is_none() => NANOSECONDS,
        (unit::MS, _) | ("J", Period::Current) => 1e-3,
        (unit::BYTES, Period::Current) => 1024.0 * 1024.0,
        (unit::PERCENT, _) if period == Period::Early || tag.metric == metric::SM_UTILIZATION => 100.0,
        _ => 1.0,
    }
}
