//! Bytes on their way in: archives, terminal captures, delimited text and streams of JSON elements.

pub mod cells;
pub mod json;
pub mod json_stream;
pub mod number;
mod repair;
pub mod sheet;
pub mod tar;
pub mod terminal;
