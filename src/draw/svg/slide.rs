//! A chart that stands by itself: on white, in the shape of a slide, with its title, its legend and its note.

use super::{
    canvas::{Align, Canvas, Font},
    geometry::{At, Rect, fitted, text_width},
    marks::{SWATCH_WIDTH, draw_swatch},
    palette::{FAINT, INK, PAPER},
    panels::draw_into,
    picture::Picture,
};
use crate::present::{chart::Chart, format};

const WIDTH: i32 = 960;
/// It grows where the panels need more, and shrinks around a few bars.
const HEIGHT: i32 = 540;
const MARGIN: i32 = 28;
const LINE: i32 = 18;

pub fn slide(chart: &Chart) -> String {
    let mut picture = Picture {
        width: WIDTH,
        ..Picture::default()
    };
    let inner_width = WIDTH - 2 * MARGIN;
    let title = fitted(&chart.title, inner_width * 3 / 5);
    picture.canvas.group("", |pen| {
        pen.text(&title, At::new(MARGIN, MARGIN + 4), Align::Left, INK, Font::Title)
    });
    let top = legend(&mut picture.canvas, chart, MARGIN + 2 * LINE);
    let note = format::wrapped(&chart.note, |line| text_width(line) <= inner_width);
    let below = note.len() as i32 * LINE + MARGIN / 2;
    draw_into(
        &mut picture,
        chart,
        Rect {
            left: MARGIN,
            top,
            right: WIDTH - MARGIN,
            bottom: (HEIGHT - below).max(top + 360),
        },
    );
    let bottom = picture.height;
    picture.canvas.group("", |pen| {
        for (line, row) in note.iter().zip(0..) {
            pen.label(
                line,
                At::new(MARGIN, bottom + row * LINE + LINE / 2),
                Align::Left,
                FAINT,
            );
        }
    });
    picture.height += below;
    let mut paper = Canvas::default();
    paper.group("", |pen| {
        pen.rectangle(
            Rect {
                left: 0,
                top: 0,
                right: WIDTH,
                bottom: picture.height,
            },
            PAPER,
            1.0,
        )
    });
    picture.canvas.shapes.insert_str(0, &paper.shapes);
    picture.svg(&chart.title)
}

/// In rows from `top` on. Returns where the chart may start.
fn legend(canvas: &mut Canvas, chart: &Chart, top: i32) -> i32 {
    let mut next = At::new(MARGIN, top);
    for key in chart.legend.iter().filter(|key| !key.is_hidden) {
        let name = fitted(&key.name, WIDTH / 2);
        let width = SWATCH_WIDTH + 6 + text_width(&name);
        if next.x + width > WIDTH - MARGIN {
            next = At::new(MARGIN, next.y + LINE);
        }
        draw_swatch(canvas, key, next);
        canvas.group("", |pen| {
            pen.label(&name, next.moved(SWATCH_WIDTH + 6, 0), Align::Left, INK)
        });
        next = next.moved(width + 14, 0);
    }
    if chart.legend.is_empty() {
        top - LINE / 2
    } else {
        next.y + LINE
    }
}
