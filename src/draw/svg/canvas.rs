//! plotters' SVG backend, in groups that the page can light up one by one.

use std::fmt::Write;

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    geometry::{At, Rect},
    palette::Colour,
};
use crate::present::format::printable;

/// plotters divides a font's size by this.
const FONT_SCALE: f64 = 1.24;
const FONT: &str = "system-ui, Helvetica, Arial, sans-serif";

#[derive(Default)]
pub struct Canvas {
    pub shapes: String,
}

/// Draws into a string, which cannot fail. So its results are dropped.
pub struct Pen<'a> {
    backend: SVGBackend<'a>,
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub enum Font {
    Label,
    Bold,
    Title,
}

impl Canvas {
    /// `attributes` are ours, and go into the group's tag as they are.
    pub fn group(&mut self, attributes: &str, paint: impl FnOnce(&mut Pen<'_>)) {
        let mut svg = String::new();
        paint(&mut Pen {
            backend: SVGBackend::with_string(&mut svg, (1, 1)),
        });
        let (_, inside) = svg.split_once('>').unwrap_or_default();
        let shapes = inside.trim_end().trim_end_matches("</svg>");
        write!(self.shapes, "<g {attributes}>{shapes}</g>").ok();
    }

    /// Nothing of the other canvas shows outside the rectangle.
    pub fn insert_clipped(&mut self, other: &Self, to: Rect) {
        let (x, y, width, height) = (to.left, to.top, to.width(), to.height());
        let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#);
        write!(self.shapes, "<svg {place}>{}</svg>", other.shapes).ok();
    }
}

fn rgb(Colour(colour): Colour) -> RGBColor {
    let [_, red, green, blue] = colour.to_be_bytes();
    RGBColor(red, green, blue)
}

fn pair(at: At) -> (i32, i32) {
    (at.x, at.y)
}

impl Pen<'_> {
    pub fn line(&mut self, points: &[At], colour: Colour, width: u32) {
        self.backend
            .draw_path(points.iter().copied().map(pair), &rgb(colour).stroke_width(width))
            .ok();
    }

    pub fn rectangle(
        &mut self,
        Rect {
            left,
            top,
            right,
            bottom,
        }: Rect,
        colour: Colour,
        opacity: f64,
    ) {
        self.backend
            .draw_rect((left, top), (right, bottom), &rgb(colour).mix(opacity).filled(), true)
            .ok();
    }

    pub fn polygon(&mut self, points: &[At], colour: Colour, opacity: f64) {
        self.backend
            .fill_polygon(points.iter().copied().map(pair), &rgb(colour).mix(opacity).filled())
            .ok();
    }

    pub fn disc(&mut self, at: At, radius: u32, colour: Colour, opacity: f64) {
        self.backend
            .draw_circle(pair(at), radius, &rgb(colour).mix(opacity).filled(), true)
            .ok();
    }

    pub fn ring(&mut self, at: At, radius: u32, colour: Colour) {
        self.backend
            .draw_circle(pair(at), radius, &rgb(colour).stroke_width(2), false)
            .ok();
    }

    pub fn label(&mut self, text: &str, at: At, align: Align, colour: Colour) {
        self.text(text, at, align, colour, Font::Label);
    }

    pub fn text(&mut self, text: &str, at: At, align: Align, colour: Colour, font: Font) {
        let (size, weight) = match font {
            Font::Label => (12.0, FontStyle::Normal),
            Font::Bold => (12.0, FontStyle::Bold),
            Font::Title => (18.0, FontStyle::Bold),
        };
        let anchor = match align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let font = FontDesc::new(FontFamily::Name(FONT), size * FONT_SCALE, weight);
        let style = font.color(&rgb(colour)).pos(Pos::new(anchor, VPos::Center));
        self.backend.draw_text(&printable(text), &style, pair(at)).ok();
    }
}
