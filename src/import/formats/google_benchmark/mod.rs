//! Google Benchmark, as JSON and as its console table. `rows.rs` makes runs of the rows that either gives.

mod console;
mod json;
mod rows;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Google Benchmark",
        command: "./bench --benchmark_repetitions=5 --benchmark_out=results.json",
        reads: "JSON, CSV or the console table. Repetitions are repeats",
    },
    tools: &[rows::TOOL],
    forms: &[
        Form::object(
            &["context", "benchmarks>0>real_time|benchmarks>0>error_occurred"],
            json::read,
        ),
        Form::gathered(
            &["name", "iterations", "real_time", "cpu_time", "time_unit"],
            json::start_rows,
        ),
        Form::Printed(console::PRINTED),
        Form::Telltales(&["\"library_build_type\""]),
    ],
};
