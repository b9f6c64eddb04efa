//! A grid with a row for each series and a column for each step of x. A stronger shade is a greater value.

use super::{
    canvas::Align,
    geometry::{At, Rect, fitted, text_width},
    palette::{self, FAINT, INK},
    picture::{Hit, Picture},
    plan::Plan,
};
use crate::{
    present::{
        chart::{AxisKind, Emphasis, Point, Style},
        format::Scale,
    },
    report::Extent,
};

const ROW: i32 = 24;
const WIDEST_CELL: i32 = 150;
/// The strongest shade still lets the number on it be read.
const OPACITIES: Extent = Extent { low: 0.06, high: 0.62 };

/// Returns the bottom of what it drew.
pub fn draw(picture: &mut Picture, Plan { chart, panel, area, y }: &Plan<'_>) -> i32 {
    let (AxisKind::Steps(names), Some(values)) = (&chart.x.kind, y) else {
        return area.top;
    };
    let scale = Scale::spanning(&chart.y.unit, [values.low, values.high]);
    let label_room = panel
        .series
        .iter()
        .map(|series| text_width(&series.name))
        .max()
        .unwrap_or(0)
        .min(area.width() * 2 / 5);
    let left = area.left + label_room + 10;
    let width = ((area.right - left) / names.len().max(1) as i32).clamp(1, WIDEST_CELL);
    let cell = |column: i32, row: i32| {
        let corner = At::new(left + column * width, area.top + (row + 1) * ROW);
        Rect::between(corner, corner.moved((width - 1).max(1), ROW - 1))
    };
    picture.canvas.group("", |pen| {
        let title = format!("{} by {}", scale.titled(&chart.y.label), chart.x.label);
        pen.label(
            &fitted(&title, area.width()),
            At::new(area.left, area.top + ROW / 2),
            Align::Left,
            FAINT,
        );
        for (name, column) in names.iter().zip(0..).filter(|_| width > text_width("…")) {
            pen.label(&fitted(name, width - 2), cell(column, 0).centre(), Align::Centre, INK);
        }
        for (series, row) in panel.series.iter().zip(1..) {
            pen.label(
                &fitted(&series.name, label_room),
                At::new(area.left, cell(0, row).centre().y),
                Align::Left,
                INK,
            );
            let has_a_column = |point: &&Point| (0.0..names.len() as f64).contains(&point.at.x);
            for point in chart.drawable(series).filter(has_a_column) {
                let place = cell(point.at.x as i32, row);
                let style = if point.emphasis == Emphasis::Hollow {
                    Style::GREY
                } else {
                    Style::BLUE
                };
                pen.rectangle(place, palette::colour(style), opacity(point.at.y, *values));
                let number = scale.show(point.at.y);
                if text_width(&number) < width {
                    pen.label(&number, place.centre(), Align::Centre, INK);
                }
                picture.hits.push(Hit::of(chart, series, point, place));
            }
        }
    });
    cell(0, panel.series.len() as i32).bottom + 10
}

fn opacity(value: f64, values: Extent) -> f64 {
    let place = values.place(value).unwrap_or(0.5);
    ((OPACITIES.low + place * OPACITIES.length()) * 100.0).round() / 100.0
}
