//! Find, as people type it: `fp8 Concurrency > 8, gpu = H100 SXM, ttft p99 < 0.5 s`.
//!
//! Spaces part terms, and also stand inside names and values, so the text alone cannot say where a term ends. The runs
//! can: around each operator, [`read`] takes the longest name and the longest value that their [`Vocabulary`] knows.

mod complete;
mod read;
mod vocabulary;
mod words;

pub use complete::{Completion, complete};
pub use read::{Fault, Term, read};
pub use vocabulary::{Subject, Vocabulary};
