//! The chart of an experiment, as numbers.
//!
//! `encoding.rs` decides what goes on x, y, colour and the panels, where the user has left that open. `placing.rs`
//! says where a run lies on an axis, and `plotted.rs` puts each configuration at each load in its place.

mod encoding;
mod placing;
mod plotted;

pub use encoding::{Encoding, MOST_LINES};
pub use placing::{Placing, Scale};
pub use plotted::{Line, Panel, Plotted, SeriesKey, Spot};
