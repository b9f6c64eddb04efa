//! The benchmarks that ship with vLLM: what they save, and what they print.

mod offline;
mod saved;
mod serving;
mod tools;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "vLLM",
        command: "vllm bench serve --save-result --save-detailed",
        reads: "`bench serve`, `throughput` and `latency`, saved or printed, with per-request detail where saved",
    },
    tools: &[tools::SERVE, tools::THROUGHPUT, tools::LATENCY],
    forms: &[
        Form::object(&["model_id", "completed", "request_throughput"], |result, input| {
            saved::SERVE.read(result, input)
        }),
        Form::object(&["elapsed_time", "total_num_tokens"], |result, input| {
            saved::THROUGHPUT.read(result, input)
        }),
        Form::object(&["avg_latency", "latencies"], |result, input| {
            saved::LATENCY.read(result, input)
        }),
        Form::Printed(serving::PRINTED),
        Form::Printed(offline::PRINTED),
        Form::Telltales(&["\"tokenizer_id\"", "\"requests_per_second\"", "\"avg_latency\""]),
    ],
};
