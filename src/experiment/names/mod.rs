//! Dimensions from names. One script writes a set of files, so what differs between their names is what was varied.
//!
//! ```text
//! triton/llama-8b_bs8tp2_run1.json
//!   words      triton / llama 8b, with batch_size 8, tp 2 and the marker run1 taken out     parts.rs, stamps.rs
//!   align      [triton] [llama-8b], as the other names vary in those two places             align.rs
//!   interpret  folder = triton, model = llama-8b                                            interpret.rs
//! ```
//!
//! Paths are read so, and so are the labels that people write into their files.

mod align;
mod counters;
mod interpret;
mod parts;
mod stamps;
mod vocabulary;
mod words;

pub use counters::is_repeat_counter;
pub use interpret::{Field, Reading, read};
pub use parts::{is_warm_up, without_provenance};
pub use vocabulary::is_round;
pub use words::{plain_number, without_extension};
