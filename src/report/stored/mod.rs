//! What users store: links, report files and the browser's saved work.
//!
//! Each format version has types of its own, so the model is free to change. A version upgrades to the next, and only
//! the newest is turned into a [`Report`](super::Report):
//!
//! ```text
//! JSON → v1::Report → v2::Report → read → Report → write → v2::Report → JSON
//! ```

mod profile;
mod read;
pub mod v1;
pub mod v2;
mod word;
mod write;

pub use read::{read_report, read_view};
pub use word::Fault;
pub use write::{write_report, write_view};
