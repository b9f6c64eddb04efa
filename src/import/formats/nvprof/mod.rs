//! nvprof: what it prints, as text or CSV, and its SQLite export.
//!
//! `log.rs` follows nvprof's messages from process to process, and `process.rs` the tables of one process. Each kind of
//! table has a file of its own.

mod counters;
#[cfg(feature = "full")]
mod database;
mod log;
mod process;
mod summary;
mod unified;

use crate::import::{
    format::{Description, Form, Format},
    refusal::Refusal,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "nvprof",
        command: "nvprof --log-file app.txt ./app",
        reads: "Summaries, GPU and API traces, metrics and events, as text or CSV; SQLite exports (`.nvvp`, `.nvprof`, `.prof`). One run per process",
    },
    tools: &[process::TOOL],
    forms: &[
        Form::Printed(log::PRINTED),
        #[cfg(feature = "full")]
        Form::Database {
            table: "StringTable",
            read: database::read,
        },
        Form::object(&["Time(%)", "Name|Operation|Range"], |_, _| {
            Err(Refusal::altered("nvprof"))
        }),
    ],
};
