//! The series of one panel, inside its frame.

use itertools::Itertools;

use crate::{
    draw::svg::{
        canvas::{Align, Canvas, Pen},
        geometry::{At, Rect, text_width},
        marks::{self, line_group, series_group},
        palette::{self, FAINT},
        picture::{Hit, PlotFrame},
        plan::Plan,
    },
    model::Set,
    present::chart::{Chart, Emphasis, Panel, Point, Series, Stroke, Style},
};

const MOST_LABELS: usize = 200;
/// In a chart. More would only cover each other, and slow the page.
const MOST_MARKERS: usize = 600;
const GRAINS: [i32; 5] = [1, 5, 10, 20, 40];
/// A line without markers needs only some places to point at.
const LINE_GRAIN: i32 = 16;
const BAND_OPACITY: f64 = 0.16;

struct Painter<'p> {
    chart: &'p Chart,
    frame: &'p PlotFrame,
    hits: &'p mut Vec<Hit>,
    /// How many points the panel has.
    crowd: usize,
    /// The cells of a grid that have a marker, so that a million points draw no more than the eye can tell apart.
    marked: Set<(At, Style)>,
    /// The side of a cell, in pixels.
    grain: i32,
    labels: Vec<Rect>,
    /// The top of the areas so far, for each of their points.
    floor: Vec<f64>,
}

pub fn paint(canvas: &mut Canvas, hits: &mut Vec<Hit>, frame: &PlotFrame, Plan { chart, panel, .. }: &Plan<'_>) {
    let crowd = panel.series.iter().map(|series| series.points.len()).sum();
    let mut painter = Painter {
        chart,
        frame,
        hits,
        crowd,
        marked: Set::default(),
        grain: grain(frame, panel, MOST_MARKERS / chart.panels.len()),
        labels: Vec::new(),
        floor: Vec::new(),
    };
    for series in &panel.series {
        let points = chart.drawable(series).collect_vec();
        painter.line(canvas, series, &points);
        canvas.group(&series_group(series.key), |pen| match series.stroke {
            Stroke::Area => painter.area(pen, series, &points),
            Stroke::Guide => {}
            _ => painter.points(pen, series, &points),
        });
    }
}

/// The finest grid in which the points fill no more cells than that.
fn grain(frame: &PlotFrame, panel: &Panel, most: usize) -> i32 {
    let fits = |grain: &i32| {
        let mut cells: Set<(At, Style)> = Set::default();
        for series in panel
            .series
            .iter()
            .filter(|series| !matches!(series.stroke, Stroke::Line | Stroke::Area | Stroke::Guide))
        {
            for point in &series.points {
                let at = frame.at(point.at.x, point.at.y);
                if frame.area.holds(at) && cells.insert((cell(at, *grain), series.style)) && cells.len() > most {
                    return false;
                }
            }
        }
        true
    };
    let [finer @ .., coarsest] = GRAINS;
    finer.into_iter().find(fits).unwrap_or(coarsest)
}

fn cell(at: At, grain: i32) -> At {
    At::new(at.x / grain, at.y / grain)
}

impl Painter<'_> {
    fn at(&self, point: &Point) -> At {
        self.frame.at(point.at.x, point.at.y)
    }

    fn line(&self, canvas: &mut Canvas, series: &Series, points: &[&Point]) {
        let path = || points.iter().map(|point| self.at(point)).dedup().collect_vec();
        let colour = palette::colour(series.style);
        match series.stroke {
            Stroke::Marked | Stroke::Line => canvas.group(&line_group(series.key, series.style), |pen| {
                self.band(pen, series, points);
                pen.line(&path(), colour, 2);
            }),
            Stroke::Guide => canvas.group(r#"stroke-dasharray="3 4""#, |pen| pen.line(&path(), FAINT, 1)),
            _ => {}
        }
    }

    /// From the top of a point's spread to its bottom.
    fn whisker(&self, point: &Point) -> [At; 2] {
        let at = |y: Option<f64>| {
            self.frame.at(
                point.at.x,
                y.filter(|y| self.chart.y.can_show(*y)).unwrap_or(point.at.y),
            )
        };
        [
            at(point.spread.map(|spread| spread.high)),
            at(point.spread.map(|spread| spread.low)),
        ]
    }

    fn band(&self, pen: &mut Pen<'_>, series: &Series, points: &[&Point]) {
        if points.len() > 1 && points.iter().any(|point| point.spread.is_some()) {
            let (upper, lower): (Vec<At>, Vec<At>) =
                points.iter().map(|point| <(At, At)>::from(self.whisker(point))).unzip();
            let outline = upper.into_iter().chain(lower.into_iter().rev()).collect_vec();
            pen.polygon(&outline, palette::colour(series.style), BAND_OPACITY);
        }
    }

    fn points(&mut self, pen: &mut Pen<'_>, series: &Series, points: &[&Point]) {
        let grain = if series.stroke == Stroke::Line {
            self.grain.max(LINE_GRAIN)
        } else {
            self.grain
        };
        let is_exact = grain == 1 && self.crowd <= MOST_MARKERS;
        for point in points {
            let at = self.at(point);
            let is_in_view = self.frame.area.grown(1).holds(at) || matches!(series.stroke, Stroke::Columns(_));
            let is_new = is_exact || self.marked.insert((cell(at, grain), series.style));
            if is_in_view && (is_new || point.emphasis == Emphasis::Ringed) {
                let area = self.mark(pen, series, point, points.len());
                self.label(pen, &point.label, at);
                self.hits
                    .extend(series.is_data().then(|| Hit::of(self.chart, series, point, area)));
            }
        }
    }

    /// Returns where it stands.
    fn mark(&self, pen: &mut Pen<'_>, series: &Series, point: &Point, siblings: usize) -> Rect {
        let at = self.at(point);
        let colour = palette::colour(series.style);
        let radius = if self.crowd > 150 { 3 } else { 4 };
        let has_no_band = series.stroke == Stroke::Dots || siblings == 1;
        if has_no_band && point.spread.is_some() {
            pen.line(&self.whisker(point), colour, 1);
        }
        match series.stroke {
            Stroke::Columns(width) => {
                let right = (self.frame.column(point.at.x + width) - 1).max(at.x + 1);
                let column = Rect {
                    left: at.x,
                    top: at.y,
                    right,
                    bottom: self.frame.area.bottom.max(at.y),
                };
                pen.rectangle(column, colour, 1.0);
                return column;
            }
            Stroke::Line if siblings > 1 => {}
            Stroke::Crosses => marks::cross(pen, at, colour),
            Stroke::Specks => pen.disc(at, 2, colour, 0.5),
            _ => marks::marker(pen, at, series.style, radius, point.emphasis),
        }
        Rect::around(at, 0)
    }

    /// Above the point, or below it, or nowhere if it would cover another label.
    fn label(&mut self, pen: &mut Pen<'_>, text: &str, at: At) {
        if text.is_empty() || self.labels.len() >= MOST_LABELS {
            return;
        }
        let half = text_width(text) / 2 + 2;
        let x = at.x.min(self.frame.area.right - half / 2);
        let room = |y: i32| Rect::between(At::new(x - half, y - 6), At::new(x + half, y + 6));
        let is_free = |room: &Rect| {
            self.frame.area.holds(room.centre()) && !self.labels.iter().any(|other| other.overlaps(*room))
        };
        if let Some(room) = [room(at.y - 15), room(at.y + 16)].into_iter().find(is_free) {
            pen.label(text, room.centre(), Align::Centre, FAINT);
            self.labels.push(room);
        }
    }

    /// Each point starts a step, which the next one ends.
    fn area(&mut self, pen: &mut Pen<'_>, series: &Series, points: &[&Point]) {
        self.floor.resize(points.len(), 0.0);
        let (mut upper, mut lower) = (Vec::new(), Vec::new());
        for ([point, next], floor) in points.array_windows().zip(&mut self.floor) {
            let (left, right) = (self.frame.column(point.at.x), self.frame.column(next.at.x));
            let step = Rect {
                left,
                top: self.frame.row(*floor + point.at.y),
                right,
                bottom: self.frame.row(*floor),
            };
            *floor += point.at.y;
            upper.extend([At::new(left, step.top), At::new(right, step.top)]);
            lower.extend([At::new(left, step.bottom), At::new(right, step.bottom)]);
            self.hits
                .extend((step.height() > 3).then(|| Hit::of(self.chart, series, point, step)));
        }
        let outline = upper.into_iter().chain(lower.into_iter().rev()).dedup().collect_vec();
        pen.polygon(&outline, palette::colour(series.style), 1.0);
    }
}
