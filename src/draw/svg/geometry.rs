//! Places and sizes, in pixels from the top left.

use serde::{Deserialize, Serialize};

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

/// Text is laid out without being measured, by the widths in a wide font.
fn character_width(character: char) -> f64 {
    match character {
        ' ' | '.' | ',' | ':' | ';' | '(' | ')' | '[' | ']' | '-' | '/' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 4.3,
        'm' | 'w' | 'M' | 'W' | '%' | '<' | '>' | '=' | '+' | '−' | '…' => 11.0,
        _ => 7.5,
    }
}

pub fn text_width(text: &str) -> i32 {
    text.chars().map(character_width).sum::<f64>().ceil() as i32
}

/// As much of the text as fits. Its middle gives way, since long names often differ only in their ends.
pub fn fitted(text: &str, width: i32) -> String {
    if text_width(text) <= width {
        return text.into();
    }
    let room = f64::from(width) - character_width('…');
    // One gap is enough.
    let start_share = if text.contains('…') { 1.0 } else { 0.65 };
    let start: String = within(text.chars(), room * start_share).into_iter().collect();
    let end: String = within(text.chars().rev(), room * (1.0 - start_share))
        .into_iter()
        .rev()
        .collect();
    format!("{start}…{end}")
}

fn within(characters: impl Iterator<Item = char>, mut room: f64) -> Vec<char> {
    let fits = |character: &char| {
        room -= character_width(*character);
        room >= 0.0
    };
    characters.take_while(fits).collect()
}
