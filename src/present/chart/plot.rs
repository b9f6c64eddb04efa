//! Lines, points, columns and stacked areas over two axes.

use plotters::style::text_anchor::HPos;

use super::{
    Axis, PLOT_MARGINS, RED,
    canvas::{self, At, CHARACTER, Canvas, FAINT, GRID, INK, text_width},
};
use crate::{model::Set, present::format};

const MOST_IN_LEGEND: usize = 12;
const MOST_LABELS: usize = 200;

#[derive(Default)]
pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub rules: Vec<Rule>,
    pub note: String,
}

pub struct Series {
    /// One without a name is left out of the legend.
    pub name: String,
    pub colour: usize,
    pub style: Style,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    /// A line with a labelled dot at each point.
    Marked,
    Dots,
    Crosses,
    Dashed,
    /// Columns of this width, from each point's x.
    Columns(f64),
    /// Stacked on the areas before it, which have the same xs.
    Area,
}

#[derive(Clone, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub label: String,
}

/// A limit, drawn across the plot.
pub struct Rule {
    pub on_x: bool,
    pub value: f64,
    pub label: String,
}

impl Series {
    pub fn new(name: &str, colour: usize, style: Style, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            name: name.into(),
            colour,
            style,
            points: points
                .into_iter()
                .map(|(x, y)| Point {
                    x,
                    y,
                    label: String::new(),
                })
                .collect(),
        }
    }
}

impl Plot {
    fn can_show(&self, point: &Point) -> bool {
        self.x.can_show(point.x) && self.y.can_show(point.y)
    }

    pub fn hidden(&self) -> usize {
        self.series
            .iter()
            .flat_map(|series| &series.points)
            .filter(|point| !self.can_show(point))
            .count()
    }

    pub fn draw(&self, width: i32) -> String {
        let legend = self.legend(width);
        let top = 30 + legend.last().map_or(0, |entry| entry.0.1 + 12);
        let bottom = top + (width / 3).clamp(180, 360);
        let (left, right) = (PLOT_MARGINS.0, width - PLOT_MARGINS.1);
        let points = || {
            self.series
                .iter()
                .flat_map(|series| series.points.iter().map(|point| (series.style, point)))
                .filter(|(_, point)| self.can_show(point))
        };
        let rules = |on_x: bool| {
            self.rules
                .iter()
                .filter(move |rule| rule.on_x == on_x)
                .map(|rule| rule.value)
        };
        let xs = || {
            points().flat_map(|(style, point)| {
                [
                    point.x,
                    point.x + if let Style::Columns(width) = style { width } else { 0.0 },
                ]
            })
        };
        let is_stacked = self.series.iter().any(|series| series.style == Style::Area);
        let mut x = self.x.ruler(
            xs().chain(rules(true)),
            (right - left) / if self.x.dates { 130 } else { 70 },
        );
        let y = self.y.ruler(
            points()
                .map(|(_, point)| point.y)
                .chain(rules(false))
                .chain(is_stacked.then_some(100.0)),
            (bottom - top) / 36,
        );
        if is_stacked {
            x.fit(xs().fold(f64::MAX, f64::min), xs().fold(f64::MIN, f64::max));
        }
        let at = |vx: f64, vy: f64| {
            (
                left + (x.place(vx) * f64::from(right - left)).round() as i32,
                bottom - (y.place(vy) * f64::from(bottom - top)).round() as i32,
            )
        };
        canvas::draw(&self.title, (width, bottom + 46), |canvas| {
            for ((column, row), name, colour) in &legend {
                canvas.rectangle((*column, row - 5), (column + 10, row + 5), *colour);
                canvas.text(name, (column + 15, *row), HPos::Left, INK);
            }
            let fitted = |title: &str| format::clipped(title, (f64::from(width) / CHARACTER) as usize + 4);
            canvas.text(&fitted(&y.title), (2, top - 18), HPos::Left, FAINT);
            canvas.text(&fitted(&x.title), (width / 2, bottom + 34), HPos::Center, FAINT);
            for (value, label) in &y.ticks {
                let row = at(1.0, *value).1;
                canvas.line(vec![(left, row), (right, row)], GRID, 1);
                canvas.text(label, (left - 6, row), HPos::Right, FAINT);
            }
            for (value, label) in &x.ticks {
                let column = at(*value, 1.0).0;
                canvas.line(vec![(column, top), (column, bottom + 4)], GRID, 1);
                canvas.text(
                    label,
                    (column.min(width - text_width(label) / 2), bottom + 14),
                    HPos::Center,
                    FAINT,
                );
            }
            canvas.line(vec![(left, bottom), (right, bottom)], FAINT, 1);
            let mut painter = Painter {
                crowd: points().count(),
                plot: self,
                canvas,
                at: &at,
                bottom,
                width,
                floor: Vec::new(),
                dots: Set::default(),
                labels: Vec::new(),
            };
            self.series.iter().for_each(|series| painter.series(series));
            for rule in self
                .rules
                .iter()
                .filter(|rule| if rule.on_x { &self.x } else { &self.y }.can_show(rule.value))
            {
                let ((column, row), red) = (at(rule.value, rule.value), canvas::colour(RED));
                canvas.dashed(
                    if rule.on_x {
                        vec![(column, top), (column, bottom)]
                    } else {
                        vec![(left, row), (right, row)]
                    },
                    red,
                );
                let place = if rule.on_x {
                    ((column + 5).min(right - text_width(&rule.label)), top + 6)
                } else {
                    (left + 5, row - 9)
                };
                canvas.text(&rule.label, place, HPos::Left, red);
            }
            if points().next().is_none() {
                canvas.text(
                    "No data",
                    (left.midpoint(right), top.midpoint(bottom)),
                    HPos::Center,
                    FAINT,
                );
            }
        })
    }

    fn legend(&self, width: i32) -> Vec<(At, String, u32)> {
        let named: Vec<&Series> = self.series.iter().filter(|series| !series.name.is_empty()).collect();
        let mut next = (2, 10);
        let entry = |series: &&Series| {
            let name = format::clipped(&series.name, 60.min((f64::from(width - 20) / CHARACTER) as usize));
            let room = text_width(&name) + 32;
            let at = if next.0 > 2 && next.0 + room > width {
                (2, next.1 + 18)
            } else {
                next
            };
            next = (at.0 + room, at.1);
            (at, name, canvas::colour(series.colour))
        };
        named.iter().take(MOST_IN_LEGEND).map(entry).collect()
    }
}

struct Painter<'a, 'b> {
    plot: &'a Plot,
    canvas: &'a mut Canvas<'b>,
    at: &'a dyn Fn(f64, f64) -> At,
    bottom: i32,
    width: i32,
    /// How many points there are in all.
    crowd: usize,
    /// The top of the areas so far.
    floor: Vec<f64>,
    /// Places that have a dot, so that a hundred thousand points draw no more than the eye can tell apart.
    dots: Set<(At, usize)>,
    /// Where labels stand, and their widths.
    labels: Vec<(At, i32)>,
}

impl Painter<'_, '_> {
    fn series(&mut self, series: &Series) {
        let (colour, at) = (canvas::colour(series.colour), self.at);
        let points: Vec<&Point> = series.points.iter().filter(|point| self.plot.can_show(point)).collect();
        let mut path: Vec<At> = points.iter().map(|point| at(point.x, point.y)).collect();
        path.dedup();
        match series.style {
            Style::Line | Style::Marked => self.canvas.line(path, colour, 2),
            Style::Dashed => self.canvas.dashed(path, colour),
            Style::Area => return self.area(series, &points),
            Style::Dots | Style::Crosses | Style::Columns(_) => {}
        }
        let grain = match series.style {
            Style::Line => 24,
            _ if self.crowd > 3000 => 12,
            _ if self.crowd > 400 => 5,
            _ => 1,
        };
        for point in points.iter().filter(|_| series.style != Style::Dashed) {
            let (x, y) = at(point.x, point.y);
            if !self.dots.insert(((x / grain, y / grain), series.colour)) {
                continue;
            }
            let mut reach = ((x - 7, y - 7), (x + 7, y + 7));
            match series.style {
                Style::Columns(width) => {
                    reach = ((x, y), ((at(point.x + width, 1.0).0 - 1).max(x + 1), self.bottom));
                    self.canvas.rectangle(reach.0, reach.1, colour);
                }
                Style::Crosses => self.canvas.cross((x, y), colour),
                Style::Marked => self.canvas.dot((x, y), 4, colour),
                Style::Dots => self.canvas.dot((x, y), 2 + i32::from(points.len() < 100), colour),
                _ if points.len() == 1 => self.canvas.dot((x, y), 3, colour),
                _ => {}
            }
            let names: String = [&series.name, &point.label]
                .into_iter()
                .filter(|name| !name.is_empty())
                .map(|name| format!("{name}: "))
                .collect();
            self.canvas.tip(
                reach.0,
                reach.1,
                &format!(
                    "{names}{} at {}",
                    self.plot.y.describe(point.y),
                    self.plot.x.describe(point.x)
                ),
            );
            if series.style == Style::Marked {
                self.label(&point.label, (x, y));
            }
        }
    }

    /// Above the point, or below it, or nowhere if it would cover another label.
    fn label(&mut self, text: &str, (x, y): At) {
        let half = text_width(text) / 2 + 2;
        let is_free = |at: &At| {
            self.labels
                .iter()
                .all(|(other, room)| (other.0 - at.0).abs() >= room + half || (other.1 - at.1).abs() >= 12)
        };
        let spot = [y - 13, y + 14]
            .into_iter()
            .map(|y| (x.min(self.width - half), y))
            .filter(|at| at.1 < self.bottom - 4)
            .find(is_free);
        if let Some(at) = spot.filter(|_| !text.is_empty() && self.labels.len() < MOST_LABELS) {
            self.canvas.text(text, at, HPos::Center, INK);
            self.labels.push((at, half));
        }
    }

    fn area(&mut self, series: &Series, points: &[&Point]) {
        self.floor.resize(points.len(), 0.0);
        let at = self.at;
        let edge = |floor: &[f64]| {
            points
                .windows(2)
                .zip(floor)
                .flat_map(|(pair, y)| [at(pair[0].x, *y), at(pair[1].x, *y)])
                .collect::<Vec<At>>()
        };
        let lower = edge(&self.floor);
        self.floor
            .iter_mut()
            .zip(points)
            .for_each(|(floor, point)| *floor += point.y);
        let upper = edge(&self.floor);
        for ((top, base), point) in upper
            .chunks(2)
            .zip(lower.chunks(2))
            .zip(points)
            .filter(|((top, base), _)| base[0].1 - top[0].1 >= 12)
        {
            self.canvas.tip(
                top[0],
                base[1],
                &format!("{}: {:.0}% at {}", series.name, point.y, self.plot.x.describe(point.x)),
            );
        }
        self.canvas.polygon(
            upper.into_iter().chain(lower.into_iter().rev()).collect(),
            canvas::colour(series.colour),
        );
    }
}
