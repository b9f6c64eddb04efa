//! AIPerf: its summary, its requests and its GPU telemetry. Its CSV and its printed box are read with GenAI-Perf's.

mod requests;
mod summary;
mod telemetry;

use crate::import::{
    format::{Description, Form, Format},
    parts::artifacts::AIPERF,
    refusal::Refusal,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "AIPerf",
        command: "aiperf profile -m MODEL --artifact-dir artifacts",
        reads: "The summary as JSON, CSV or printed; per-request JSONL; GPU telemetry",
    },
    tools: &[AIPERF],
    forms: &[
        Form::object(&["timeslices|Timeslice"], |_, _| {
            Err(Refusal::Repeat(
                "AIPerf's time slices repeat the run that profile_export_aiperf.json holds.",
            ))
        }),
        Form::object(&["per_combination_metrics|metadata>aggregation_type"], |_, _| {
            Err(Refusal::Repeat(
                "AIPerf's aggregate repeats the runs in the folders beside it.",
            ))
        }),
        Form::object(&["metadata", "responses", "start_perf_ns"], |_, _| {
            Err(Refusal::Repeat("AIPerf's raw records repeat profile_export.jsonl."))
        }),
        Form::object(&["summary>endpoints_configured|endpoint_url", "metrics"], |_, _| {
            Err(Refusal::Repeat(SERVER_METRICS))
        }),
        Form::object(&["Endpoint", "Type", "Metric"], |_, _| {
            Err(Refusal::Repeat(SERVER_METRICS))
        }),
        Form::object(
            &["input_config", "aiperf_version|was_cancelled|error_summary|records"],
            summary::read,
        ),
        Form::gathered(
            &["metadata>x_request_id|metadata>worker_id", "metrics|error"],
            requests::start,
        ),
        Form::gathered(&["telemetry_data", "timestamp_ns"], telemetry::start),
        Form::Telltales(&["\"x_request_id\""]),
    ],
};

const SERVER_METRICS: &str =
    "These are the server's own counters, which AIPerf collected beside the run. They are no run.";
