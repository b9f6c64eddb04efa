//! The colours of charts. They are those of the light theme, so that a saved chart stands alone; `style/page.css` has
//! the dark twins of those that need one.

use crate::present::chart::Style;

#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u32);

pub const PAPER: Colour = Colour(0xffffff);
pub const INK: Colour = Colour(0x1f2328);
pub const FAINT: Colour = Colour(0x59636e);
pub const GRID: Colour = Colour(0xe4e7eb);

/// Okabe and Ito's, for colour-blind readers, then violet, brown and grey.
const SERIES: [u32; 10] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x8a63d2, 0xb8a900, 0x9c6644, 0x8b949e,
];

/// Each goes with one marker.
const DASHES: [&str; 4] = ["none", "8 4", "2 3", "9 3 2 3"];

#[derive(Clone, Copy)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
}

pub fn colour(style: Style) -> Colour {
    Colour(SERIES[style.colour % SERIES.len()])
}

pub fn dashes(style: Style) -> &'static str {
    DASHES[style.shape % DASHES.len()]
}

pub fn marker(style: Style) -> Marker {
    [Marker::Circle, Marker::Square, Marker::Triangle, Marker::Diamond][style.shape % DASHES.len()]
}
