//! The PyTorch profiler: its trace, and the table that `key_averages()` prints.

mod event;
mod table;
mod table_rows;
mod trace;

use crate::import::{
    format::{Description, Form, Format},
    refusal::Refusal,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "PyTorch",
        command: "profiler.export_chrome_trace(\"trace.json\")",
        reads: "Profiler traces from CUDA, ROCm and XPU, one run per file; the printed `key_averages()` table",
    },
    tools: &[trace::TOOL],
    forms: &[
        Form::Stream {
            recognises: trace::recognises,
            start: trace::start,
        },
        Form::Printed(table::PRINTED),
        Form::Unread {
            marks: &["# of Calls"],
            advice: "This looks like the table of PyTorch's profiler, but columns are missing. Copy it whole, with the two lines under it.",
        },
        Form::object(&["schema", "nodes>0>ctrl_deps|nodes>0>rf_id"], |_, _| {
            Err(Refusal::Unrelated(
                "This is a PyTorch execution trace, which holds no times. Open the profiler's own trace.".into(),
            ))
        }),
        Form::object(&["Self CPU %|Self CPU total %", "CPU total"], |_, _| {
            Err(Refusal::altered("the PyTorch profiler"))
        }),
    ],
};
