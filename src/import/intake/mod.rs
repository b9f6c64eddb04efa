//! From a file's bytes to text for a reader, through whatever it is packed in.
//!
//! An [`Intake`] takes one file. Where that is an archive, it opens an intake for each file inside (`archive.rs`), and
//! all of them share one `Budget`. Zip files and databases have an index, so a shell that can read at offsets passes
//! them to `read_zip` and `read_database`; inside another archive they are held whole. Both need the feature `full`.

mod archive;
mod budget;
#[cfg(feature = "full")]
mod database;
mod entries;
mod file;
mod indexed;
mod text;
mod unopened;
#[cfg(feature = "full")]
mod zip;

pub use entries::needs_full_reader;
pub use file::{Intake, read_bytes};
pub use indexed::Indexed;
#[cfg(feature = "full")]
pub use {database::read_database, file::read_zip};
