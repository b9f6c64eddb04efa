//! Bytes to fragments of runs.
//!
//! A file's bytes are pushed into an [`Intake`], which unpacks archives and decodes text (`intake/`). `dispatch/` then
//! looks for the marks of each [`Format`] in [`FORMATS`], and hands the text, its lines or its objects to the reader of
//! the one that fits. The formats are in `formats/`, a module each. What several of them need is in `parts/`, and for
//! profilers in `profile/`.
//!
//! ```
//! use perfdrop::{import::read_bytes, model::Input};
//!
//! let entries = read_bytes(Input::picked("log.txt"), b"Avg latency: 0.25 seconds\n");
//! assert_eq!(entries[0].outcome.runs()[0].records[0].value, 250.0);
//! ```

mod dispatch;
mod format;
mod formats;
mod intake;
mod parts;
mod profile;
mod refusal;
mod registry;

pub use dispatch::HEAD;
pub use format::Description;
pub use intake::{Indexed, Intake, needs_full_reader, read_bytes};
#[cfg(feature = "full")]
pub use intake::{read_database, read_zip};
pub use registry::DESCRIPTIONS;
