//! MLPerf Inference: NVIDIA's harness, LoadGen's logs, submission trees and the published tables.
//!
//! All of them spell the same results in their own ways, which `results.rs` knows.

mod detail;
mod metadata;
mod published;
mod results;
mod summary;
mod tree;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "MLPerf Inference",
        command: "make run_harness RUN_ARGS=\"--benchmarks=resnet50\"",
        reads: "NVIDIA's `metadata.json`, LoadGen's summary and detail logs, `systems/*.json`, submission trees, the published tables",
    },
    tools: &[results::TOOL],
    forms: &[
        Form::object(&["scenario_key", "benchmark_full"], metadata::read),
        Form::object(&["accelerator_model_name", "submitter"], published::read_system),
        Form::gathered(&["Performance_Result|MlperfModel|mlperf_model"], published::start),
        Form::object(&["0>MlperfModel"], published::read_numbered),
        Form::Printed(summary::PRINTED),
        Form::Printed(detail::PRINTED),
        Form::Telltales(&["\"benchmark_full\"", "\"Performance_Result\"", "\"Submitter\""]),
    ],
};
