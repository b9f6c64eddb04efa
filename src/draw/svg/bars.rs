//! Horizontal bars, which diverge from zero where some are negative.

use itertools::Itertools;

use super::{
    canvas::{Align, Pen},
    geometry::{At, Rect, fitted, text_width},
    marks::series_group,
    palette::{self, FAINT, INK},
    picture::{Hit, Picture},
    plan::Plan,
};
use crate::{
    present::{
        chart::{Emphasis, Point, Series},
        format::Scale,
    },
    report::Extent,
};

/// On a narrower panel, a long label gets a line of its own.
const NARROW: i32 = 480;
const PITCH: i32 = 20;
const THICKNESS: i32 = 14;
const GROUP_GAP: i32 = 6;

struct Bar<'c> {
    series: &'c Series,
    point: &'c Point,
    caption: String,
}

/// Where labels and bars stand, from left to right.
struct Columns {
    is_stacked: bool,
    label_room: i32,
    left: i32,
    right: i32,
    values: Extent,
}

/// Returns the bottom of what it drew.
pub fn draw(picture: &mut Picture, plan: &Plan<'_>) -> i32 {
    let bars = bars(plan);
    let columns = Columns::of(plan, &bars);
    let groups = bars
        .chunk_by(|a, b| a.point.at.x == b.point.at.x && a.point.label == b.point.label)
        .collect_vec();
    let gap = if groups.len() < bars.len() { GROUP_GAP } else { 2 };
    let mut top = plan.area.top + 2;
    for group in groups {
        let label = fitted(&group[0].point.label, columns.label_room);
        picture.canvas.group("", |pen| {
            pen.label(&label, At::new(plan.area.left, top + PITCH / 2), Align::Left, INK)
        });
        if columns.is_stacked {
            top += PITCH - 3;
        }
        for bar in group {
            let row = Rect {
                top,
                bottom: top + PITCH,
                ..plan.area
            };
            picture.canvas.group(&series_group(bar.series.key), |pen| {
                columns.draw(pen, bar, row.centre().y)
            });
            picture.hits.push(Hit::of(plan.chart, bar.series, bar.point, row));
            top += PITCH;
        }
        top += gap;
    }
    if columns.values.low < 0.0 && !columns.is_stacked {
        let zero = columns.column(0.0);
        picture.canvas.group(r#"shape-rendering="crispEdges""#, |pen| {
            pen.line(&[At::new(zero, plan.area.top), At::new(zero, top)], FAINT, 1)
        });
    }
    top + GROUP_GAP
}

/// In the order of their ranks or of x, and in one unit.
fn bars<'c>(Plan { chart, panel, y, .. }: &Plan<'c>) -> Vec<Bar<'c>> {
    let scale = Scale::spanning(&chart.y.unit, y.iter().flat_map(|extent| extent.ends()));
    let mut bars = Vec::new();
    for series in &panel.series {
        for point in chart.drawable(series) {
            let caption = if point.caption.is_empty() {
                scale.quantity(point.at.y)
            } else {
                point.caption.to_string()
            };
            bars.push(Bar { series, point, caption });
        }
    }
    bars.sort_by_cached_key(|bar| bar.point.rank.unwrap_or(bar.point.at.x as usize));
    bars
}

impl Columns {
    fn of(Plan { area, y, .. }: &Plan<'_>, bars: &[Bar<'_>]) -> Self {
        let labels = bars.iter().map(|bar| text_width(&bar.point.label)).max().unwrap_or(0);
        let captions = bars.iter().map(|bar| text_width(&bar.caption)).max().unwrap_or(0);
        let is_stacked = area.width() < NARROW && labels > area.width() / 3;
        let label_room = if is_stacked {
            area.width()
        } else {
            labels.min(area.width() * 9 / 20)
        };
        let left = area.left + if is_stacked { 0 } else { label_room + 12 };
        let Extent { low, high } = y.unwrap_or(Extent { low: 0.0, high: 0.0 });
        Self {
            is_stacked,
            label_room,
            left,
            right: (area.right - captions - 12).max(left + 20),
            values: Extent {
                low: low.min(0.0),
                high: high.max(0.0),
            },
        }
    }

    fn column(&self, value: f64) -> i32 {
        let place = self.values.place(value).unwrap_or(0.0);
        self.left + (place.clamp(0.0, 1.0) * f64::from(self.right - self.left)) as i32
    }

    fn draw(&self, pen: &mut Pen<'_>, Bar { series, point, caption }: &Bar<'_>, middle: i32) {
        let left = self.column(point.at.y.min(0.0));
        let mut right = self.column(point.at.y.max(0.0)).max(left + 1);
        let opacity = if point.emphasis == Emphasis::Hollow { 0.35 } else { 1.0 };
        pen.rectangle(
            Rect {
                left,
                top: middle - THICKNESS / 2,
                right,
                bottom: middle + THICKNESS / 2,
            },
            palette::colour(series.style),
            opacity,
        );
        if let Some(Extent { low, high }) = point.spread {
            pen.line(
                &[At::new(self.column(low), middle), At::new(self.column(high), middle)],
                INK,
                1,
            );
            right = right.max(self.column(high));
        }
        pen.label(caption, At::new(right + 6, middle), Align::Left, INK);
    }
}
