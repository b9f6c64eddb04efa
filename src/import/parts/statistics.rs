//! Metrics as GenAI-Perf and AIPerf summarise them: a name, a unit and statistics.

use crate::{
    model::{
        Grade, Metric, Record, Run, Stat, Status, Sym, Tag, catalogue, key, metric,
        privacy::key_of_heading,
        words::{is_listed, snake_case},
    },
    source::json::{Json, Lookup},
};

/// Earlier and later names of a metric, and its labels in tables, with spaces between them.
struct Alias(Metric, &'static str);

const ALIASES: &[Alias] = &[
    Alias(metric::TIME_TO_FIRST_TOKEN, "ttft"),
    Alias(metric::TIME_TO_SECOND_TOKEN, "ttst"),
    Alias(metric::OUTPUT_SEQUENCE_LENGTH, "num_output_token"),
    Alias(metric::INPUT_SEQUENCE_LENGTH, "num_input_token"),
    Alias(metric::REQUEST_GOODPUT, "goodput"),
    Alias(metric::PREFILL_THROUGHPUT, "prefill_throughput_per_user"),
    Alias(
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_REQUEST,
        "e2e_output_token_throughput",
    ),
    Alias(metric::TOTAL_ISL, "total_input_sequence_length"),
    Alias(metric::TOTAL_OSL, "total_output_sequence_length"),
    Alias(metric::GPU_POWER_USAGE, "power_usage amd_power"),
    Alias(metric::GPU_UTILIZATION, "amd_gfx_activity"),
    Alias(metric::MEMORY_COPY_UTILIZATION, "amd_umc_activity"),
    Alias(metric::ENERGY_CONSUMPTION, "amd_energy_consumption"),
    Alias(metric::GPU_MEMORY_USED, "memory_used amd_memory_used"),
    Alias(metric::GPU_TEMPERATURE, "temperature amd_temperature"),
    Alias(metric::GPU_POWER_LIMIT, "power_management_limit"),
    Alias(metric::TOTAL_GPU_MEMORY, "gpu_memory_total"),
    Alias(metric::GPU_CLOCK_SM, "sm_clock_frequency"),
    Alias(metric::GPU_CLOCK_MEMORY, "memory_clock_frequency"),
    Alias(metric::GPU_MEMORY_TEMPERATURE, "memory_temperature"),
    Alias(metric::XID_LAST_ERROR, "xid_errors"),
];

const STREAMED_ONLY: &[Metric] = &[
    metric::TIME_TO_FIRST_TOKEN,
    metric::TIME_TO_SECOND_TOKEN,
    metric::INTER_TOKEN_LATENCY,
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER,
];

/// The metric of the catalogue that a key or a label names.
pub fn known_metric(name: &str) -> Option<Metric> {
    let name = snake_case(name);
    let bare = name.strip_prefix("nvidia_").unwrap_or(&name);
    let alias = ALIASES.iter().find(|Alias(_, names)| is_listed(names, bare));
    alias.map(|Alias(metric, _)| metric).or(catalogue::find(bare)).copied()
}

/// Records every statistic in `block`. The set of metrics is open, so one that we do not know keeps its name.
pub fn read_block(run: &mut Run, name: &str, unit: &str, gpu: Option<u16>, block: &Json<'_>) {
    if name.ends_with("_timestamp") || name.ends_with("Timestamp") {
        return;
    }
    let metric = known_metric(name).map_or_else(|| Sym::from(key_of_heading(name)), Sym::from);
    // GenAI-Perf's PCIe rates are divided by 1,024.
    let unit = if unit == "KB/s" { "KiB/s" } else { unit };
    for (word, value) in block.members() {
        if let (Some(stat), Some(value)) = (Stat::parse(word), value.number()) {
            run.add(Record::converted(
                Tag::new(metric, stat).on(gpu),
                value,
                unit,
                &format!("{name}.{word}"),
            ));
        }
    }
}

/// Records each member that has a unit.
pub fn read_blocks(run: &mut Run, parent: &Json<'_>, gpu: Option<u16>) {
    for (name, block) in parent.members() {
        if let Some(unit) = block.text_at("unit") {
            read_block(run, name, &unit, gpu, block);
        }
    }
}

/// `0` or `gpu0`.
pub fn gpu_index(key: &str) -> Option<u16> {
    key.trim_start_matches("gpu").trim_start_matches('_').parse().ok()
}

/// Corrects what the tools report but did not measure.
pub fn settle(run: &mut Run) {
    if run.is(key::STREAMING, "false") {
        run.records
            .retain(|record| !Metric::is_among(record.tag.metric, STREAMED_ONLY));
    }
    if run.has_metric(metric::OUTPUT_TOKEN_THROUGHPUT) {
        run.set_if_missing(key::TOKEN_SOURCE, "tokenizer");
    }
    if !run.has_metric(metric::REQUEST_LATENCY) && run.value(Tag::avg(metric::ERROR_REQUEST_COUNT)) > Some(0.0) {
        run.status = Status::Failed;
    }
    settle_energy(run);
}

/// Statistics of the energy counter describe the GPU's whole life. The run's share is the increase.
fn settle_energy(run: &mut Run) {
    const ENERGY: Metric = metric::ENERGY_CONSUMPTION;
    let is_maximum = |record: &&Record| record.tag.metric == ENERGY && record.tag.stat == Stat::Max;
    let maxima: Vec<Record> = run.records.iter().filter(is_maximum).copied().collect();
    for max in maxima {
        let gpu = max.tag.gpu;
        let min = run.value(Tag::new(ENERGY, Stat::Min).on(gpu));
        for record in &mut run.records {
            if record.tag.metric == ENERGY && record.tag.gpu == gpu {
                record.tag.metric = metric::ENERGY_COUNTER.into();
            }
        }
        if let Some(min) = min {
            run.measure(Tag::avg(ENERGY).on(gpu), max.value - min, "energy counter: max − min");
        }
    }
    // Two decimals of a megajoule say nothing about a run.
    if run.sources.iter().any(|source| source.grade == Grade::Rounded) {
        run.records.retain(|record| record.tag.metric != ENERGY);
    }
}
