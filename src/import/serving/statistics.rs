//! Metrics as GenAI-Perf and AIPerf summarise them: a name, a unit and statistics.

use crate::{
    model::{Grade, Record, Run, Stat, Status, Tag, catalogue, dimension::snake_case, unit},
    source::json::{Json, Lookup},
};

/// Earlier and later names, and the labels of CSV files.
const ALIASES: &[(&str, &[&str])] = &[
    ("time_to_first_token", &["ttft"]),
    ("time_to_second_token", &["ttst"]),
    ("output_sequence_length", &["num_output_token"]),
    ("input_sequence_length", &["num_input_token"]),
    ("request_goodput", &["goodput"]),
    ("prefill_throughput", &["prefill_throughput_per_user"]),
    ("output_token_throughput_per_request", &["e2e_output_token_throughput"]),
    ("total_isl", &["total_input_sequence_length"]),
    ("total_osl", &["total_output_sequence_length"]),
    ("gpu_power_usage", &["power_usage"]),
    ("gpu_memory_used", &["memory_used"]),
    ("gpu_temperature", &["temperature"]),
    ("gpu_power_limit", &["power_management_limit"]),
    ("total_gpu_memory", &["gpu_memory_total"]),
    ("gpu_clock_sm", &["sm_clock_frequency"]),
    ("gpu_clock_memory", &["memory_clock_frequency"]),
    ("gpu_memory_temperature", &["memory_temperature"]),
    ("xid_last_error", &["xid_errors"]),
];

const STREAMED_ONLY: &[&str] = &[
    "time_to_first_token",
    "time_to_second_token",
    "inter_token_latency",
    "output_token_throughput_per_user",
];

pub fn metric_name(name: &str) -> String {
    let name = snake_case(name);
    let bare = name.strip_prefix("nvidia_").unwrap_or(&name);
    let alias = ALIASES
        .iter()
        .find(|(_, aliases)| aliases.contains(&bare))
        .map(|alias| alias.0);
    alias
        .or(catalogue::find(bare).map(|metric| metric.name))
        .unwrap_or(&name)
        .into()
}

/// A value in its metric's unit.
pub fn converted(tag: Tag, value: f64, spelling: &str, key: &str) -> Record {
    // GenAI-Perf's PCIe rates are divided by 1,024.
    let (unit, factor) =
        unit::canonical(if spelling == "KB/s" { "KiB/s" } else { spelling }).unwrap_or((spelling, 1.0));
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

/// Records every statistic in `block`.
pub fn read_block(run: &mut Run, name: &str, unit: &str, gpu: Option<u16>, block: &Json<'_>) {
    if name.ends_with("_timestamp") || name.ends_with("Timestamp") {
        return;
    }
    let metric = metric_name(name);
    for (word, value) in block.members() {
        if let (Some(stat), Some(value)) = (Stat::parse(word), value.number()) {
            run.add(converted(
                Tag::new(&metric, stat).on(gpu),
                value,
                unit,
                &format!("{name}.{word}"),
            ));
        }
    }
}

/// Records each member that has a unit. The set of metrics is open.
pub fn read_blocks(run: &mut Run, parent: &Json<'_>, gpu: Option<u16>) {
    for (name, block) in parent.members() {
        block
            .text_at("unit")
            .inspect(|unit| read_block(run, name, unit, gpu, block));
    }
}

/// `0` or `gpu0`.
pub fn gpu_index(key: &str) -> Option<u16> {
    key.trim_start_matches("gpu").trim_start_matches('_').parse().ok()
}

/// Corrects what the tools report but did not measure.
pub fn settle(run: &mut Run) {
    if run.dimension("streaming").is_some_and(|streaming| streaming == "false") {
        run.records
            .retain(|record| !STREAMED_ONLY.contains(&record.tag.metric.as_str()));
    }
    if run.has_metric("output_token_throughput") {
        run.set_if_missing("token_source", "tokenizer");
    }
    if !run.has_metric("request_latency") && run.value(Tag::avg("error_request_count")) > Some(0.0) {
        run.status = Status::Failed;
    }
    settle_energy(run);
}

/// Statistics of the energy counter describe the GPU's whole life. The run's share is the increase.
fn settle_energy(run: &mut Run) {
    let is_rounded = run.sources.iter().any(|source| source.grade == Grade::Rounded);
    let (energy, counter) = ("energy_consumption", "energy_counter");
    let counters: Vec<Record> = run
        .records
        .iter()
        .filter(|record| record.tag == Tag::new(energy, Stat::Max).on(record.tag.gpu))
        .copied()
        .collect();
    for max in counters {
        let (gpu, min) = (max.tag.gpu, run.value(Tag::new(energy, Stat::Min).on(max.tag.gpu)));
        run.records
            .iter_mut()
            .filter(|record| record.tag.metric == energy && record.tag.gpu == gpu)
            .for_each(|record| record.tag.metric = counter.into());
        min.inspect(|min| run.measure(Tag::avg(energy).on(gpu), max.value - min, "energy counter: max − min"));
    }
    // Two decimals of a megajoule say nothing about a run.
    run.records
        .retain(|record| !(is_rounded && record.tag.metric == energy));
}
