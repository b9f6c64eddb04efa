//! Arithmetic with no knowledge of any format.

#[cfg(feature = "show")]
pub mod significance;
mod summary;

pub use summary::{Mean, histogram, mean, median, percentile, sorted, summarise};
