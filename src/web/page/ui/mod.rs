//! The components. Each wires signals to elements, and events to requests.

mod bar;
mod control;
mod dialog;
mod events;
mod export_dialog;
mod figure;
mod import_log;
mod link_dialog;
mod messages;
mod outputs;
mod parts;
mod pieces;
mod search;
mod shell;
mod welcome;

pub use shell::shell;
