//! Horizontal bars, which diverge from zero where some are negative.

use plotters::style::text_anchor::HPos;

use super::canvas::{self, CHARACTER, FAINT, INK, text_width};
use crate::present::format;

pub struct Bars {
    pub title: String,
    pub bars: Vec<Bar>,
    pub note: String,
}

pub struct Bar {
    pub label: String,
    pub value: f64,
    /// The value as it is written beside the bar.
    pub text: String,
    pub colour: usize,
}

impl Bars {
    pub fn draw(&self, width: i32) -> String {
        let bars: Vec<&Bar> = self.bars.iter().filter(|bar| bar.value.abs() < 1e100).collect();
        // On a phone a label gets a line of its own.
        let stacked = width < 480;
        let pitch = if stacked { 38 } else { 24 };
        let widest = |text: fn(&Bar) -> &str| bars.iter().map(|bar| text_width(text(bar))).max().unwrap_or(0);
        let label_room = if stacked {
            width
        } else {
            widest(|bar| &bar.label).min(width * 9 / 20) + 8
        };
        let (left, right) = (
            if stacked { 2 } else { label_room + 4 },
            width - widest(|bar| &bar.text).min(width / 2) - 16,
        );
        let (low, high) = bars.iter().fold((0.0, 0.0), |(low, high): (f64, f64), bar| {
            (low.min(bar.value), high.max(bar.value))
        });
        let x = |value: f64| {
            left + if high > low {
                ((value - low) / (high - low) * f64::from(right - left)) as i32
            } else {
                0
            }
        };
        let height = pitch * bars.len().max(1) as i32 + 4;
        canvas::draw(&self.title, (width, height), |canvas| {
            for (row, bar) in (1..).zip(&bars) {
                let (middle, label) = (
                    row * pitch - 10,
                    format::clipped(
                        &bar.label,
                        (f64::from(label_room) / CHARACTER * if label_room < width * 9 / 20 { 1.0 } else { 0.92 })
                            as usize,
                    ),
                );
                canvas.text(&label, (2, if stacked { middle - 17 } else { middle }), HPos::Left, INK);
                let (from, to) = (x(bar.value.min(0.0)), x(bar.value.max(0.0)));
                canvas.rectangle(
                    (from, middle - 7),
                    (to.max(from + 1), middle + 7),
                    canvas::colour(bar.colour),
                );
                canvas.text(&bar.text, (to + 6, middle), HPos::Left, INK);
                canvas.tip(
                    (0, (row - 1) * pitch + 2),
                    (width, row * pitch + 2),
                    &format!("{}: {}", bar.label, bar.text),
                );
            }
            if bars.is_empty() {
                canvas.text("No data", (width / 2, height / 2), HPos::Center, FAINT);
            } else if low < 0.0 && !stacked {
                canvas.line(vec![(x(0.0), 0), (x(0.0), height)], FAINT, 1);
            }
        })
    }
}
