//! A plot's frame: its two rulers, its grid, and the limits that are drawn across it.

use crate::{
    draw::svg::{
        canvas::{Align, Canvas},
        geometry::{At, Rect, fitted, text_width},
        palette::{self, FAINT, GRID},
        picture::PlotFrame,
        plan::Plan,
        ruler::{Reach, Room, Ruler},
    },
    present::chart::{Along, Chart, Stroke, Style, Zoom},
    report::Extent,
};

// The margins around the frame, in pixels.
const ABOVE: i32 = 28;
const BELOW: i32 = 44;
const RIGHT: i32 = 12;
const LEAST_LEFT: i32 = 40;

pub fn frame(plan: &Plan<'_>) -> PlotFrame {
    let Plan { chart, area, .. } = *plan;
    let (x_reach, y_reach) = match chart.zoom {
        Zoom::Window(Some(window)) => (Reach::Exactly(window.x), Reach::Exactly(window.y)),
        Zoom::Window(None) => (
            Reach::Around(with_rules(x_extent(chart), chart, Along::X)),
            Reach::Around(with_rules(plan.y, chart, Along::Y)),
        ),
        Zoom::Timeline { .. } => (
            x_extent(chart).map_or(Reach::Around(None), Reach::Exactly),
            Reach::Exactly(Extent { low: 0.0, high: 100.0 }),
        ),
    };
    let (top, bottom) = (area.top + ABOVE, area.bottom - BELOW);
    let y = Ruler::new(
        &chart.y,
        y_reach,
        Room {
            length: bottom - top,
            tick: 34,
        },
    );
    let labels = y
        .ticks
        .iter()
        .map(|tick| text_width(&tick.label) + 10)
        .max()
        .unwrap_or(0);
    let inside = Rect {
        left: area.left + labels.clamp(LEAST_LEFT, area.width().max(3 * LEAST_LEFT) / 3),
        top,
        right: area.right - RIGHT,
        bottom,
    };
    let x = Ruler::new(
        &chart.x,
        x_reach,
        Room {
            length: inside.width(),
            tick: 70,
        },
    );
    PlotFrame { area: inside, x, y }
}

/// Of all panels, so that they line up.
fn x_extent(chart: &Chart) -> Option<Extent> {
    let mut ends = Vec::new();
    for series in chart.series() {
        let width = if let Stroke::Columns(width) = series.stroke {
            width
        } else {
            0.0
        };
        let xs = chart.drawable(series).map(|point| point.at.x);
        ends.extend(
            Extent::of(xs)
                .into_iter()
                .flat_map(|extent| [extent.low, extent.high + width]),
        );
    }
    Extent::of(ends)
}

fn with_rules(extent: Option<Extent>, chart: &Chart, along: Along) -> Option<Extent> {
    let axis = if along == Along::X { &chart.x } else { &chart.y };
    let rules = chart
        .rules
        .iter()
        .filter(|rule| rule.on == along && axis.can_show(rule.value));
    Extent::of(
        extent
            .iter()
            .flat_map(|extent| extent.ends())
            .chain(rules.map(|rule| rule.value)),
    )
}

/// `whole` is the panel's area, with its margins.
pub fn draw(canvas: &mut Canvas, frame: &PlotFrame, whole: Rect) {
    let Rect {
        left,
        top,
        right,
        bottom,
    } = frame.area;
    canvas.group(r#"shape-rendering="crispEdges""#, |pen| {
        pen.label(
            &fitted(&frame.y.title, whole.width()),
            At::new(whole.left, top - 18),
            Align::Left,
            FAINT,
        );
        pen.label(
            &fitted(&frame.x.title, whole.width()),
            At::new(frame.area.centre().x, bottom + 32),
            Align::Centre,
            FAINT,
        );
        for tick in &frame.y.ticks {
            let row = frame.row(tick.value);
            pen.line(&[At::new(left, row), At::new(right, row)], GRID, 1);
            pen.label(&tick.label, At::new(left - 6, row), Align::Right, FAINT);
        }
        for tick in &frame.x.ticks {
            let column = frame.column(tick.value);
            let half = text_width(&tick.label) / 2;
            pen.line(&[At::new(column, bottom), At::new(column, bottom + 4)], FAINT, 1);
            pen.label(
                &tick.label,
                At::new(column.min(whole.right - half).max(whole.left + half), bottom + 14),
                Align::Centre,
                FAINT,
            );
        }
        pen.line(&[At::new(left, bottom), At::new(right, bottom)], FAINT, 1);
    });
}

pub fn draw_rules(canvas: &mut Canvas, frame: &PlotFrame, chart: &Chart) {
    let Rect {
        left,
        top,
        right,
        bottom,
    } = frame.area;
    let red = palette::colour(Style::RED);
    for rule in &chart.rules {
        let (from, to, label) = match rule.on {
            Along::X if chart.x.can_show(rule.value) => {
                let column = frame.column(rule.value);
                (
                    At::new(column, top),
                    At::new(column, bottom),
                    At::new((column + 5).min(right - text_width(&rule.label)), top + 6),
                )
            }
            Along::Y if chart.y.can_show(rule.value) => {
                let row = frame.row(rule.value);
                (At::new(left, row), At::new(right, row), At::new(left + 5, row + 10))
            }
            Along::X | Along::Y => continue,
        };
        if frame.area.holds(from) {
            canvas.group(r#"stroke-dasharray="5 4""#, |pen| {
                pen.line(&[from, to], red, 1);
                pen.label(&rule.label, label, Align::Left, red);
            });
        }
    }
}
