//! What all profilers share.
//!
//! A format turns its events into [`Work`](events::Work) and [`Span`](events::Span)s, and feeds them to the one
//! [`Accumulator`](accumulator::Accumulator). That adds them up by name, finds each GPU's busy time (`timeline.rs`), puts
//! GPU work down to the ranges that launched it (`attribution.rs`), and says where events are missing (`doubts.rs`).

pub mod accumulator;
mod attribution;
#[cfg(feature = "full")]
pub mod database;
mod doubts;
pub mod events;
pub mod launch_table;
pub mod names;
pub mod quantity;
pub mod run;
pub mod shares;
mod sorted_log;
mod timeline;
