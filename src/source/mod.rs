//! Bytes on their way in, before anything is known of what they mean.
//!
//! Each module takes one wrapping off: [`tar`] an archive, [`terminal`] what launchers put around a program's lines,
//! [`sheet`] and [`cells`] the separators of a table, and [`json_stream`] the arrays around the elements of a large
//! document. None of them knows a tool.

pub mod cells;
pub mod json;
pub mod json_stream;
pub mod number;
mod repair;
pub mod sheet;
pub mod tar;
pub mod terminal;
#[cfg(feature = "full")]
pub mod workbook;
