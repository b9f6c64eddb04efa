//! A chart once it is drawn, with what the page needs to find a point under the pointer and to zoom.

use serde::{Deserialize, Serialize};

use super::{
    canvas::Canvas,
    geometry::{At, Rect},
    ruler::Ruler,
};
use crate::{
    model::RunId,
    present::{
        chart::{Chart, Point, Series},
        format::{self, escaped},
    },
    report::{Extent, Window},
};

/// A drag that is flatter than this zooms along x alone.
const FLAT: i32 = 16;

#[derive(Default)]
pub struct Picture {
    pub(super) canvas: Canvas,
    pub width: i32,
    pub height: i32,
    pub hits: Vec<Hit>,
    pub(super) frames: Vec<PlotFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub area: Rect,
    pub series: u32,
    pub title: String,
    pub lines: Vec<String>,
    pub run: Option<RunId>,
}

/// The inside of one panel's axes.
#[derive(Clone)]
pub struct PlotFrame {
    pub area: Rect,
    pub x: Ruler,
    pub y: Ruler,
}

impl Picture {
    pub fn svg(&self, title: &str) -> String {
        let Self {
            width, height, canvas, ..
        } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{}" width="{width}" height="{height}" viewBox="0 0 {width} {height}">{}</svg>"#,
            escaped(title),
            canvas.shapes
        )
    }

    /// Where a drag may start.
    pub fn zoomable(&self) -> Vec<Rect> {
        self.frames.iter().map(|frame| frame.area).collect()
    }

    /// What a drag spans, in the values of the panel that it started in.
    pub fn window(&self, from: At, to: At) -> Option<Window> {
        let frame = self.frames.iter().find(|frame| frame.area.holds(from))?;
        let mut span = Rect::between(from, frame.area.nearest_to(to));
        if span.height() < FLAT {
            span = Rect {
                top: frame.area.top,
                bottom: frame.area.bottom,
                ..span
            };
        }
        let x = |pixel: i32| {
            frame
                .x
                .value_at(f64::from(pixel - frame.area.left) / f64::from(frame.area.width()))
        };
        let y = |pixel: i32| {
            frame
                .y
                .value_at(f64::from(frame.area.bottom - pixel) / f64::from(frame.area.height()))
        };
        let window = Window {
            x: Extent {
                low: x(span.left),
                high: x(span.right),
            },
            y: Extent {
                low: y(span.bottom),
                high: y(span.top),
            },
        };
        (window.x.length() > 0.0 && window.y.length() > 0.0).then_some(window)
    }
}

impl PlotFrame {
    pub fn column(&self, x: f64) -> i32 {
        self.area.left + (self.x.place(x) * f64::from(self.area.width())).round() as i32
    }

    pub fn row(&self, y: f64) -> i32 {
        self.area.bottom - (self.y.place(y) * f64::from(self.area.height())).round() as i32
    }

    pub fn at(&self, x: f64, y: f64) -> At {
        At::new(self.column(x), self.row(y))
    }
}

impl Hit {
    pub(super) fn of(chart: &Chart, series: &Series, point: &Point, area: Rect) -> Self {
        let mut lines = vec![format!("{}: {}", chart.y.label, chart.y.describe(point.at.y))];
        if !chart.x.label.is_empty() {
            lines.push(format!("{}: {}", chart.x.label, chart.x.describe(point.at.x)));
        }
        let range = point
            .spread
            .map(|Extent { low, high }| format!("{} to {}", chart.y.describe(low), chart.y.describe(high)));
        let runs = (point.repeats > 1).then(|| format!("Median of {}", format::count(point.repeats, "run")));
        lines.extend(
            [runs, range]
                .into_iter()
                .flatten()
                .reduce(|runs, range| format!("{runs}, from {range}")),
        );
        Self {
            area,
            series: series.key,
            title: format::clipped(&series.name_of(point), 200),
            lines,
            run: point.run,
        }
    }
}
