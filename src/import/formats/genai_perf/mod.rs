//! GenAI-Perf: its summary as JSON, as CSV and as a printed box, its checkpoint, and perf_analyzer's raw export under it.
//!
//! AIPerf's CSV and box have the same form, and are read here too.

mod answer;
mod checkpoint;
mod exchange;
mod printed;
mod raw_export;
mod summary;
mod summary_csv;

use crate::import::{
    format::{Description, Form, Format},
    parts::artifacts::GENAI_PERF,
    refusal::Refusal,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "GenAI-Perf",
        command: "genai-perf profile -m MODEL --artifact-dir artifacts",
        reads: "The summary as JSON, CSV or printed; `checkpoint.json`; perf_analyzer's raw `profile_export.json`",
    },
    tools: &[GENAI_PERF],
    forms: &[
        Form::object(&["Config Name", "ISL"], |_, _| {
            Err(Refusal::Repeat(
                "The analyze report repeats, rounded, the runs of checkpoint.json.",
            ))
        }),
        Form::object(&["request_throughput>avg", "request_throughput>unit"], summary::read),
        Form::object(&["Results>run_configs"], checkpoint::read),
        Form::Stream {
            recognises: raw_export::recognises,
            start: raw_export::start,
        },
        Form::Sheet {
            recognises: summary_csv::recognises,
            read: summary_csv::read,
        },
        Form::Printed(printed::PRINTED),
        Form::Telltales(&["\"request_throughput\"", "\"request_latency\"", "\"run_configs\""]),
    ],
};
