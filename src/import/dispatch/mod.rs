//! Finds the format that some text is in, and hands it to that format's reader.
//!
//! The start of the text decides between a stream, JSON documents (`documents.rs`) and everything else, which is taken
//! for a log (`log.rs`). A log in which no tool's output is found may still be a table (`table.rs`). Objects and rows
//! that fit no format are the user's own (`objects.rs`).

#[cfg(feature = "full")]
pub mod database;
mod documents;
mod log;
mod marks;
mod objects;
mod start;
mod table;
mod writers;

pub use documents::HEAD;
pub use start::reader;
