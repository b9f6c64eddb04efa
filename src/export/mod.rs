//! Runs and answers as data for other programs. These hold private details too, since they stay with their owner.

mod activities;
pub mod data;
pub mod json;
mod own_keys;
mod records;
mod runs;
mod value;

pub use own_keys::source_keys;
pub use value::Object;
