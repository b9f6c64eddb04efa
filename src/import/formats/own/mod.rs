//! People's own JSON and tables, and perfdrop's exports.
//!
//! These have no marks: they are what is left when no other format fits. `json.rs` and `table.rs` each find runs, and
//! `fields.rs` decides what each field becomes.

pub mod fields;
pub mod json;
mod outcome;
pub mod own_keys;
pub mod table;

use crate::import::format::{Description, Form, Format};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Your own",
        command: "any JSON, CSV, .xlsx, or table in text",
        reads: "A JSON object, array or lines; CSV, TSV, `.xlsx`, Markdown tables, tables aligned with spaces, pasted cells; perfdrop's own exports",
    },
    tools: &[],
    forms: &[
        Form::object(&["dimensions", "metrics"], json::read_records),
        Form::Telltales(&["\"dimensions\""]),
    ],
};
