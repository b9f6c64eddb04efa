//! plotters' SVG backend in pixels, with tooltips laid over it.

use std::fmt::Write;

use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::COLOURS;
use crate::present::format::{escaped, printable};

pub const INK: u32 = 0x1f2328;
pub const FAINT: u32 = 0x59636e;
pub const GRID: u32 = 0xe4e7eb;
/// The mean width of a character, for laying text out without measuring it.
pub const CHARACTER: f64 = 6.9;

pub type At = (i32, i32);

pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    tips: String,
}

pub fn colour(index: usize) -> u32 {
    COLOURS[index % COLOURS.len()]
}

pub fn text_width(text: &str) -> i32 {
    (text.chars().count() as f64 * CHARACTER) as i32
}

fn rgb(colour: u32) -> RGBColor {
    let [_, red, green, blue] = colour.to_be_bytes();
    RGBColor(red, green, blue)
}

pub fn draw(title: &str, (width, height): At, paint: impl FnOnce(&mut Canvas<'_>)) -> String {
    let mut svg = String::new();
    let mut canvas = Canvas {
        area: SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area(),
        tips: String::new(),
    };
    paint(&mut canvas);
    let tips = std::mem::take(&mut canvas.tips);
    drop(canvas);
    let opening = format!("<svg role=\"img\" aria-label=\"{}\" ", escaped(title));
    svg.replacen("<svg ", &opening, 1).replace(
        "</svg>",
        &format!("<g class=\"tips\" fill-opacity=\"0\">{tips}</g></svg>"),
    )
}

// Drawing into a string cannot fail, so results are dropped.
impl Canvas<'_> {
    pub fn line(&mut self, points: Vec<At>, colour: u32, width: u32) {
        let _ = self
            .area
            .draw(&PathElement::new(points, rgb(colour).stroke_width(width)));
    }

    pub fn dashed(&mut self, points: Vec<At>, colour: u32) {
        let _ = self.area.draw(&plotters::element::DashedPathElement::new(
            points,
            5,
            4,
            rgb(colour).stroke_width(1),
        ));
    }

    pub fn rectangle(&mut self, from: At, to: At, colour: u32) {
        let _ = self.area.draw(&Rectangle::new([from, to], rgb(colour).filled()));
    }

    pub fn polygon(&mut self, points: Vec<At>, colour: u32) {
        let _ = self.area.draw(&Polygon::new(points, rgb(colour).filled()));
    }

    pub fn dot(&mut self, at: At, radius: i32, colour: u32) {
        let _ = self.area.draw(&Circle::new(at, radius, rgb(colour).filled()));
    }

    pub fn cross(&mut self, at: At, colour: u32) {
        let _ = self.area.draw(&Cross::new(at, 4, rgb(colour).stroke_width(2)));
    }

    pub fn text(&mut self, text: &str, at: At, align: HPos, colour: u32) {
        // plotters divides a font's size by 1.24.
        let style = ("system-ui, sans-serif", 15)
            .into_font()
            .color(&rgb(colour))
            .pos(Pos::new(align, VPos::Center));
        let _ = self.area.draw_text(&printable(text), &style, at);
    }

    pub fn tip(&mut self, from: At, to: At, text: &str) {
        let (width, height) = ((to.0 - from.0).max(1), (to.1 - from.1).max(1));
        let _ = write!(
            self.tips,
            r#"<rect x="{}" y="{}" width="{width}" height="{height}"><title>{}</title></rect>"#,
            from.0,
            from.1,
            escaped(text)
        );
    }
}
