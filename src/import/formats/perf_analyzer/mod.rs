//! Triton's perf_analyzer: its CSV, and what it prints. Its raw export is read with GenAI-Perf, which it is made for.

mod printed;
mod saved;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "perf_analyzer",
        command: "perf_analyzer -m MODEL -f results.csv",
        reads: "The CSV, or the printed results",
    },
    tools: &[saved::ROW.tool],
    forms: &[
        Form::object(&["Inferences/Second"], |row, input| saved::ROW.read(row, input)),
        Form::Printed(printed::PRINTED),
    ],
};
