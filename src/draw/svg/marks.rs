//! Markers, and the small picture of a series that a legend shows.

use super::{
    canvas::{Canvas, Pen},
    geometry::{At, Rect},
    palette::{self, Colour, INK, Marker, PAPER},
};
use crate::present::chart::{Emphasis, Key, Stroke, Style};

pub const SWATCH_WIDTH: i32 = 26;
const SWATCH_HEIGHT: i32 = 12;

/// The attributes of the group that holds a series' shapes.
pub fn series_group(key: u32) -> String {
    format!(r#"data-series="{key}""#)
}

/// Those of a group that holds its line.
pub fn line_group(key: u32, style: Style) -> String {
    format!(
        r#"data-series="{key}" stroke-dasharray="{}" stroke-linejoin="round""#,
        palette::dashes(style)
    )
}

pub fn marker(pen: &mut Pen<'_>, at: At, style: Style, radius: i32, emphasis: Emphasis) {
    let shape = palette::marker(style);
    filled(pen, shape, at, radius, palette::colour(style));
    match emphasis {
        Emphasis::Plain => {}
        Emphasis::Hollow => filled(pen, shape, at, (radius - 2).max(1), PAPER),
        Emphasis::Ringed => pen.ring(at, radius as u32 + 5, INK),
    }
}

fn filled(pen: &mut Pen<'_>, shape: Marker, at: At, radius: i32, colour: Colour) {
    // Pointed shapes look smaller than they are.
    let far = radius + 1;
    match shape {
        Marker::Circle => pen.disc(at, radius as u32, colour, 1.0),
        Marker::Square => pen.rectangle(Rect::around(at, radius), colour, 1.0),
        Marker::Triangle => pen.polygon(
            &[at.moved(0, -far), at.moved(far, radius), at.moved(-far, radius)],
            colour,
            1.0,
        ),
        Marker::Diamond => pen.polygon(
            &[at.moved(0, -far), at.moved(far, 0), at.moved(0, far), at.moved(-far, 0)],
            colour,
            1.0,
        ),
    }
}

pub fn cross(pen: &mut Pen<'_>, at: At, colour: Colour) {
    pen.line(&[at.moved(-4, -4), at.moved(4, 4)], colour, 2);
    pen.line(&[at.moved(-4, 4), at.moved(4, -4)], colour, 2);
}

/// From `left` on, around its height.
pub fn draw_swatch(canvas: &mut Canvas, key: &Key, left: At) {
    let middle = left.moved(SWATCH_WIDTH / 2, 0);
    let colour = palette::colour(key.style);
    if matches!(key.stroke, Stroke::Marked | Stroke::Line) {
        canvas.group(&line_group(key.series, key.style), |pen| {
            pen.line(&[left, left.moved(SWATCH_WIDTH, 0)], colour, 2)
        });
    }
    canvas.group("", |pen| match key.stroke {
        Stroke::Marked | Stroke::Dots => marker(pen, middle, key.style, 4, Emphasis::Plain),
        Stroke::Crosses => cross(pen, middle, colour),
        Stroke::Bar | Stroke::Area | Stroke::Columns(_) => {
            pen.rectangle(Rect::between(middle.moved(-9, -5), middle.moved(9, 5)), colour, 1.0)
        }
        Stroke::Line | Stroke::Specks | Stroke::Guide => {}
    });
}

/// As an SVG of its own.
pub fn swatch(key: &Key) -> String {
    let mut canvas = Canvas::default();
    draw_swatch(&mut canvas, key, At::new(0, SWATCH_HEIGHT / 2));
    format!(
        r#"<svg aria-hidden="true" width="{SWATCH_WIDTH}" height="{SWATCH_HEIGHT}">{}</svg>"#,
        canvas.shapes
    )
}
