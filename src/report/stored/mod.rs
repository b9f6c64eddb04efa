//! What users store: links, report files and the browser's saved work.
//!
//! Each format version has types of its own, so the model is free to change. A version upgrades to the next, and only
//! the newest is turned into a [`Document`](super::Document):
//!
//! ```text
//! JSON → v1::Report → v2::Report → read → Document → write → v2::Report → JSON
//! ```

mod log;
mod profile;
mod read;
pub mod v1;
pub mod v2;
mod view;
mod word;
mod write;

pub use read::read_report;
pub use view::{read_view, write_view};
pub use word::Fault;
pub use write::write_report;
