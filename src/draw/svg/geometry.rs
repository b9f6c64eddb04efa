//! Places and sizes, in pixels from the top left.

use serde::{Deserialize, Serialize};

use crate::present::format;

/// The mean width of a character, for laying text out without measuring it.
const CHARACTER: f64 = 6.7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct At {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl At {
    pub fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn moved(self, right: i32, down: i32) -> Self {
        Self::new(self.x + right, self.y + down)
    }
}

impl Rect {
    pub fn between(a: At, b: At) -> Self {
        Self {
            left: a.x.min(b.x),
            top: a.y.min(b.y),
            right: a.x.max(b.x),
            bottom: a.y.max(b.y),
        }
    }

    pub fn around(centre: At, reach: i32) -> Self {
        Self::between(centre, centre).grown(reach)
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> At {
        At::new(self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Zero inside it.
    pub fn distance_to(self, at: At) -> f64 {
        let nearest = self.nearest_to(at);
        f64::from(at.x - nearest.x).hypot(f64::from(at.y - nearest.y))
    }

    pub fn nearest_to(self, at: At) -> At {
        At::new(at.x.min(self.right).max(self.left), at.y.min(self.bottom).max(self.top))
    }

    pub fn holds(self, at: At) -> bool {
        self.nearest_to(at) == at
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}

pub fn text_width(text: &str) -> i32 {
    (text.chars().count() as f64 * CHARACTER).ceil() as i32
}

/// As much of the text as fits.
pub fn fitted(text: &str, width: i32) -> String {
    format::clipped(text, (f64::from(width) / CHARACTER) as usize)
}
