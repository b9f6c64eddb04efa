//! A test of llama-bench as a JSON object or a row of CSV.

use crate::{
    import::{
        format::Tool,
        parts::{
            mapping::{Mapping, NANOSECONDS, average},
            settings::{Place, own_setting, setting},
        },
    },
    model::{Input, Kind, Metric, Run, Stat, Tag, key, metric},
    source::json::{Json, Lookup},
};

pub const TEST: Mapping = Mapping {
    tool: Tool {
        name: "llama-bench",
        kind: Kind::Batch,
    },
    dimensions: &[
        setting(key::MODEL, "model_type"),
        setting(key::MODEL_PATH, "model_filename"),
        setting(key::GPU, "gpu_info"),
        setting(key::CPU, "cpu_info"),
        setting(key::BACKEND, "backends"),
        setting(key::COMMIT, "build_commit"),
        own_setting("n_batch", "n_batch"),
        own_setting("n_ubatch", "n_ubatch"),
        own_setting("n_threads", "n_threads"),
        own_setting("n_gpu_layers", "n_gpu_layers"),
        own_setting("n_cpu_moe", "n_cpu_moe"),
        own_setting("type_k", "type_k"),
        own_setting("type_v", "type_v"),
        own_setting("split_mode", "split_mode"),
        own_setting("tensor_split", "tensor_split"),
        setting(key::DATE, "test_time"),
    ],
    figures: &[average("avg_ns", metric::BATCH_LATENCY).times(NANOSECONDS)],
    settings: &[Place::top(&[
        "avg_",
        "stddev_",
        "samples_",
        "model_size",
        "model_n_params",
        "build_number",
        "n_prompt",
        "n_gen",
        "n_depth",
    ])],
    then: complete,
};

/// Settings that JSON writes as `true`, and tables as `1`.
pub const SWITCHES: [&str; 3] = ["flash_attn", "no_kv_offload", "use_mmap"];

pub fn switch_value(text: &str) -> &str {
    match text {
        "1" => "true",
        "0" => "false",
        other => other,
    }
}

/// What the rate of `pp512`, `tg128` or `pp512+tg128` counts.
pub fn rate_of(test: &str) -> Option<Metric> {
    match (test.starts_with("pp"), test.contains("tg")) {
        (true, true) => Some(metric::TOTAL_TOKEN_THROUGHPUT),
        (true, false) => Some(metric::INPUT_TOKEN_THROUGHPUT),
        (false, true) => Some(metric::OUTPUT_TOKEN_THROUGHPUT),
        (false, false) => None,
    }
}

/// As the printed table has it.
fn name(test: &Json<'_>) -> String {
    let count = |key: &str| test.number_at(key).filter(|count| *count > 0.0);
    let name = match (count("n_prompt"), count("n_gen")) {
        (Some(prompt), Some(generated)) => format!("pp{prompt}+tg{generated}"),
        (Some(prompt), None) => format!("pp{prompt}"),
        (None, generated) => format!("tg{}", generated.unwrap_or(0.0)),
    };
    match count("n_depth") {
        Some(depth) => format!("{name} @ d{depth}"),
        None => name,
    }
}

fn complete(test: &Json<'_>, _: &Input, run: &mut Run) {
    let name = name(test);
    run.set(key::TEST, &name);
    for switch in SWITCHES {
        run.set(switch, switch_value(&test.text_at(switch).unwrap_or_default()));
    }
    for (path, stat) in [("avg_ts", Stat::Avg), ("stddev_ts", Stat::Std)] {
        if let (Some(metric), Some(rate)) = (rate_of(&name), test.number_at(path)) {
            run.measure(Tag::new(metric, stat), rate, path);
        }
    }
    if let samples @ [_, ..] = test.items_at("samples_ts") {
        run.measure(Tag::avg(metric::SAMPLE_COUNT), samples.len() as f64, "samples_ts");
    }
}
