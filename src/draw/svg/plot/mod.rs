//! Lines, points, columns and stacked areas over two axes.

mod axes;
mod painter;

use super::{canvas::Canvas, picture::Picture, plan::Plan};

/// How far a marker on the edge of the frame reaches beyond it.
const OVERHANG: i32 = 10;

/// Returns the bottom of what it drew.
pub fn draw(picture: &mut Picture, plan: &Plan<'_>) -> i32 {
    let frame = axes::frame(plan);
    axes::draw(&mut picture.canvas, &frame, plan.area);
    let mut inside = Canvas::default();
    painter::paint(&mut inside, &mut picture.hits, &frame, plan);
    picture.canvas.insert_clipped(&inside, frame.area.grown(OVERHANG));
    axes::draw_rules(&mut picture.canvas, &frame, plan.chart);
    picture.frames.push(frame);
    plan.area.bottom
}
