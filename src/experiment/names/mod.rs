//! Dimensions from names. One script writes a set of files, so what differs between their names is what was varied.
//!
//! ```text
//! triton/llama-8b_bs8tp2_run1.json
//!   words      triton / llama 8b, with batch_size 8, tp 2 and the marker run1 taken out     parts.rs, stamps.rs
//!   align      [triton] [llama-8b], as the other names vary in those two places             align.rs
//!   levels     folder = triton, model = llama-8b                                            levels.rs
//! ```
//!
//! Paths are read so, and so are the labels that people write into their files.

mod align;
mod counters;
mod cuts;
mod field;
mod levels;
mod parts;
mod read;
mod stamps;
mod vocabulary;
mod warm_ups;
mod words;

pub use counters::{Counter, counts_up, is_repeat_counter};
pub use field::{Field, Reading};
pub use parts::{is_a_date, without_provenance};
pub use read::read;
pub use stamps::is_hash;
pub use vocabulary::is_round;
pub use warm_ups::WarmUps;
pub use words::{plain_number, without_extension};
