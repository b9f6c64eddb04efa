//! llama.cpp's `llama-bench`: its JSON and CSV, and the Markdown table that it prints by default.

mod printed;
mod saved;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "llama-bench",
        command: "llama-bench -m model.gguf -o json > results.json",
        reads: "The printed table, JSON, JSON Lines or CSV",
    },
    tools: &[saved::TEST.tool],
    forms: &[
        Form::object(&["build_commit", "avg_ts"], |test, input| saved::TEST.read(test, input)),
        Form::Printed(printed::PRINTED),
        Form::Telltales(&["\"build_commit\""]),
    ],
};
