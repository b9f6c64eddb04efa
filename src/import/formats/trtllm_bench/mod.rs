//! TensorRT-LLM's `trtllm-bench`: its JSON report, and what it prints.
//!
//! It queues all requests at once, so their latency is a batch's and not a server's.

mod printed;
mod saved;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "trtllm-bench",
        command: "trtllm-bench -m MODEL throughput --report_json report.json",
        reads: "The JSON report, or the printed overview with the sections around it",
    },
    tools: &[saved::REPORT.tool],
    forms: &[
        Form::object(&["engine", "world_info", "performance"], |report, input| {
            saved::REPORT.read(report, input)
        }),
        Form::Printed(printed::PRINTED),
        Form::Telltales(&["\"world_info\""]),
    ],
};
