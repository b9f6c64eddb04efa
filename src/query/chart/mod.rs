//! The chart of an experiment, as numbers.
//!
//! `encoding.rs` decides what goes on x, y, colour and the panels, where the user has left that open. `placing.rs`
//! says where a run lies on an axis, and `keys.rs` how a series looks. `plotted.rs` puts each configuration at each load
//! in its place on a panel.

mod encoding;
mod keys;
mod panel;
mod placing;
mod plotted;

pub use encoding::{Encoding, MOST_LINES};
pub use keys::SeriesKey;
pub use panel::{Line, Panel, Spot};
pub use placing::{Placing, Scale};
pub use plotted::Plotted;
