//! Nsight Systems: its SQLite export, and the reports that `nsys stats` prints.

#[cfg(feature = "full")]
mod database;
mod names;
mod stats;
mod summary;

use crate::import::{
    format::{Description, Form, Format},
    refusal::Refusal,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Nsight Systems",
        command: "nsys profile --export sqlite ./app",
        reads: "The SQLite export; `nsys stats` as text in any locale, or as CSV. For `.nsys-rep`: `nsys export --type sqlite FILE`",
    },
    tools: &[names::TOOL],
    forms: &[
        Form::Printed(stats::PRINTED),
        #[cfg(feature = "full")]
        Form::Database {
            table: "StringIds",
            read: database::read,
        },
        Form::Closed {
            start: "NVIDIA Tegra Profiler Report",
            extensions: &["nsys-rep", "qdrep"],
            export: "nsys export --type sqlite FILE",
        },
        Form::object(
            &[
                "Total Time (ns)|CorrId|Total Proj Time (ns)|Total (MB)|TAvg (ns)",
                "Name|Operation|Range|Kernel Name",
            ],
            |_, _| Err(Refusal::altered("nsys stats")),
        ),
    ],
};
