//! A chart's specification as SVG.
//!
//! plotters writes the shapes. Ranges and ticks are ours (`ruler.rs`), since it hangs on empty and infinite ones, and
//! so is the layout, since it measures text with a browser's document, which a worker lacks.
//!
//! `panels.rs` gives each panel its place, and `plot/`, `bars.rs` or `heat.rs` fills it. Besides the shapes, they
//! note a [`Hit`] for each point, by which the page finds what is under the pointer.

mod bars;
mod canvas;
mod geometry;
mod heat;
mod marks;
mod palette;
mod panels;
mod picture;
mod plan;
mod plot;
mod ruler;
mod slide;

pub use geometry::{At, Rect};
pub use marks::swatch;
pub use panels::{draw, share_width};
pub use picture::{Hit, Picture};
pub use slide::slide;
