//! Charts as SVG. plotters draws the shapes; ranges and ticks are ours, since it hangs on empty and infinite ones.

mod axis;
mod bars;
mod canvas;
mod plot;

pub use axis::Axis;
pub use bars::{Bar, Bars};
pub use plot::{Plot, Point, Rule, Series, Style};

use super::{Block, Control};

/// Okabe and Ito's colours for colour-blind readers, then two greys. `style/page.css` has their dark twins.
pub const COLOURS: [u32; 9] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xb8a900, 0x59636e, 0xa5adb6,
];
pub const RED: usize = 5;
pub const GREY: usize = 7;

#[derive(Clone)]
pub struct Chart {
    pub title: String,
    pub svg: String,
    /// What could not be drawn.
    pub note: String,
    /// The same data as a table, in a fold.
    pub data: Box<Block>,
    /// Takes the part of the plot that was dragged over, as two fractions of its width.
    pub zoom: Option<Control>,
}

/// The margins beside a plot, in pixels.
pub const PLOT_MARGINS: (i32, i32) = (64, 20);
