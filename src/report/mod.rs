//! The user's work, and the one way in which it changes.
//!
//! A [`Document`] is runs, the user's edits and the [`View`]. A [`Command`] is a plain value, and
//! [`Document::apply`] is the only way to change a document: a control on the page and a flag of the program both
//! become one. A [`History`] remembers commands, and so undoes them.
//!
//! A [`Selection`] is the runs that the view covers. [`share`] decides what may leave the user's machine, and
//! [`file`] and [`link`] encode a document through the formats in `stored/`.

mod apply;
mod assignment;
mod command;
mod document;
mod edits;
mod error;
pub mod file;
mod first_page;
mod history;
pub mod link;
mod log;
mod open;
mod selection;
pub mod share;
mod sides;
mod stored;
mod view;

pub use assignment::Assignment;
pub use command::{Command, Edit, Look, Refusal, Scope, Setting};
pub use document::Document;
pub use error::Error;
pub use history::History;
pub use log::Log;
pub use open::Contender;
pub use selection::Selection;
pub use view::{ChartChoice, Extent, Facet, Layout, MAIN_CHART, Mark, Page, Place, Side, Sort, Spacing, View, Window};
