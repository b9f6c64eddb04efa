//! Files on their way to the engine.
//!
//! `gather.rs` and `fetch.rs` find them, and `lanes.rs` has workers read them. Each does so in tasks of one drop
//! (`tasks.rs`), which ends, as a single step, when the last of them does.

mod fetch;
mod gather;
mod lanes;
mod tasks;

pub use fetch::{fetch_sample, fetch_sources};
pub use gather::{chosen, pasted, transferred};
pub use lanes::warm_up;
pub use tasks::{abandon, cancel};
