//! A function for each view, from a document to a typed answer: numbers and runs, with no wording.
//!
//! Runs, Compare and Sweep all start from an [`Overview`] of the runs that Find and the filters leave. The page, the
//! terminal, `--format json` and every export then draw on the same [`Answer`], which [`Memory`] keeps while the
//! question stays the same.

mod answer;
pub mod chart;
pub mod compare;
pub mod distribution;
pub mod groups;
mod memory;
mod overview;
pub mod profile;
pub mod run;
pub mod runs;
pub mod shape;
pub mod sweep;
pub mod timeline;

pub use answer::Answer;
pub use memory::Memory;
pub use overview::Overview;
