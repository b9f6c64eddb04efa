//! From a view's typed answer to blocks: sentences, tables, chart specifications and controls.
//!
//! A [`Block`] is a plain value that can be compared. A [`Control`] carries the command that it stands for. Nothing
//! here works out a statistic or changes a document: `query` does the one, and `Document::apply` the other.
//!
//! Each view in `views/` writes its blocks onto a `Sheet`, which knows the [`Screen`] that they are for.

mod block;
mod cell;
pub mod chart;
mod control;
pub mod describe;
mod field;
pub mod format;
pub mod import_log;
mod listing;
mod screen;
pub mod sharing;
mod sheet;
pub mod steps;
mod table;
mod views;

pub use block::{Block, Fact, Figure};
pub use cell::Tone;
pub use control::{Action, Completion, Control, Face, Widget};
pub use field::{Field, FieldError};
pub use screen::{Medium, Screen};
pub use table::{Header, Order, Row, Shown, Table};
pub use views::{explain, render, write};
