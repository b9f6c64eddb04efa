//! From a file's bytes to text for a reader, through whatever it is packed in.
//!
//! An [`Intake`] takes one file. Where that is an archive, it opens an intake for each file inside (`archive.rs`), and
//! all of them share one `Budget`. Zip files and databases have an index, so a shell that can read at offsets passes
//! them to [`read_zip`] and `read_database`; inside another archive they are held whole.

mod archive;
mod budget;
mod entries;
mod file;
mod indexed;
mod text;
mod unopened;

pub use entries::needs_full_reader;
pub use file::{Intake, read_bytes, read_zip};
pub use indexed::Indexed;
#[cfg(feature = "full")]
pub use indexed::read_database;
