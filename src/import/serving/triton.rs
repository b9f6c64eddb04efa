//! The CSV files of perf_analyzer and Model Analyzer.

use super::{aiperf_telemetry::Gpus, statistics};
use crate::{
    import::{
        mapping::{AS_IS, MICROSECONDS, Mapping, set_dimensions},
        registry::Gatherer,
    },
    model::{
        Family, Grade, Input, Kind, Outcome, Run, Stat, Tag,
        dimension::snake_case,
        unit::{split_heading, split_quantity},
    },
    source::json::{Json, Lookup},
};

pub const PERF_ANALYZER: Mapping = Mapping {
    tool: "perf_analyzer",
    kind: Kind::Triton,
    each: None,
    dimensions: &[("concurrency", "Concurrency"), ("request_rate", "Request Rate")],
    records: &[
        ("Inferences/Second", "request_throughput_avg", AS_IS),
        ("Response Throughput", "response_throughput", AS_IS),
        ("{} latency", "request_latency", MICROSECONDS),
        ("Client Send", "client_send_time_avg", MICROSECONDS),
        ("Network+Server Send/Recv", "network_time_avg", MICROSECONDS),
        ("Server Queue", "server_queue_time_avg", MICROSECONDS),
        ("Server Compute Input", "server_input_time_avg", MICROSECONDS),
        (
            "Server Compute Infer|Server Compute",
            "server_compute_time_avg",
            MICROSECONDS,
        ),
        ("Server Compute Output", "server_output_time_avg", MICROSECONDS),
        ("Client Recv", "client_receive_time_avg", MICROSECONDS),
    ],
    settings: &[],
    then: |row, _, run| {
        // People put columns of their own in front.
        let is_load = |key: &str| ["concurrency", "request rate"].contains(&key.to_lowercase().as_str());
        for (key, value) in row
            .members()
            .iter()
            .take_while(|(key, _)| !is_load(key))
            .filter(|(key, _)| GPU_CELLS.iter().all(|cell| cell.0 != key))
        {
            run.set_setting(&snake_case(key), &value.text().unwrap_or_default());
        }
        for (column, tag, factor) in GPU_CELLS {
            let cell = row.text_at(column).unwrap_or_default();
            let mut readings: Vec<(&str, f64)> = cell
                .split(';')
                .filter_map(|pair| {
                    pair.split_once(':')
                        .and_then(|(uuid, value)| Some((uuid, value.parse().ok()?)))
                })
                .collect();
            readings.sort_by_cached_key(|reading| reading.0);
            (0..=u16::MAX)
                .zip(readings)
                .for_each(|(gpu, (_, value))| run.measure(Tag::parse(tag).on(Some(gpu)), value * factor, column));
        }
    },
};

const GPU_CELLS: [(&str, &str, f64); 4] = [
    ("Avg GPU Utilization", "gpu_utilization_avg", 100.0),
    ("Avg GPU Power Usage", "gpu_power_usage_avg", 1.0),
    ("Max GPU Memory Usage", "gpu_memory_used_max", 1.0),
    ("Total GPU Memory", "total_gpu_memory_avg", 1.0),
];

const MODEL_SETTINGS: &[(&str, &str)] = &[
    ("model", "Model"),
    ("model_config", "Model Config Path"),
    ("batch_size", "Batch"),
    ("concurrency", "Concurrency"),
    ("request_rate", "Request Rate"),
    ("instance_group", "Instance Group"),
    ("max_batch_size", "Max Batch Size"),
];

pub fn start_model_analyzer(_: &Input) -> Box<dyn Gatherer> {
    Box::<ModelAnalyzer>::default()
}

#[derive(Default)]
struct ModelAnalyzer {
    runs: Vec<Run>,
    gpus: Gpus,
}

impl Gatherer for ModelAnalyzer {
    fn add(&mut self, row: &Json<'_>) {
        let gpu = row.has("GPU UUID").then(|| self.gpus.number(row).0);
        let format = if gpu.is_some() {
            "Model Analyzer GPU metrics"
        } else {
            "Model Analyzer"
        };
        let mut run = Run::fragment(Kind::Triton, format, Family::ModelAnalyzer, Grade::Summary);
        run.set("tool", "model-analyzer");
        set_dimensions(&mut run, row, MODEL_SETTINGS);
        for (heading, cell) in row.members() {
            // With several models, the combined value comes before the parts.
            let value = cell
                .text()
                .and_then(|cell| split_quantity(cell.split(", [").next()?).0.parse().ok());
            let ((name, Some(unit)), Some(value)) = (split_heading(heading), value) else {
                continue;
            };
            let name = snake_case(name);
            let tag = match (name.as_str(), name.strip_suffix("_latency").and_then(Stat::parse)) {
                (_, Some(stat)) => Tag::new("request_latency", stat),
                ("throughput", _) => Tag::avg("request_throughput"),
                ("gpu_memory_usage", _) => Tag::new("gpu_memory_used", Stat::Max),
                _ => Tag::avg(&name),
            };
            run.add(statistics::converted(tag.on(gpu), value, unit, heading));
        }
        // The GPU file has a row per GPU.
        let same = |earlier: &&mut Run| {
            gpu.is_some()
                && earlier.dimensions == run.dimensions
                && earlier.records.iter().all(|record| record.tag.gpu != gpu)
        };
        match self.runs.iter_mut().rev().take(4096).find(same) {
            Some(earlier) => earlier.records.extend(run.records),
            None => self.runs.push(run),
        }
    }

    fn finish(self: Box<Self>) -> Outcome {
        Outcome::Read(self.runs)
    }
}
