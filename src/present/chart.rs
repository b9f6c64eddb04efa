//! A chart as a specification. `draw` renders it at any size.

use super::{Control, format};
use crate::{
    model::{RunId, Sym},
    query::distribution::Xy,
    report::{Extent, Look, Window},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// What the view remembers its zoom and its hidden series by.
    pub id: Sym,
    pub title: String,
    /// What the points are, and what is not drawn.
    pub note: String,
    pub form: Form,
    pub x: Axis,
    pub y: Axis,
    pub panels: Vec<Panel>,
    pub rules: Vec<Rule>,
    pub legend: Vec<Key>,
    pub zoom: Zoom,
    /// The buttons beside its title.
    pub tools: Vec<Control>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Plot,
    /// A row for each point, in the order of x, with a bar as long as its y.
    Bars,
    /// A row for each series and a column for each step of x, shaded by y.
    Heat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    /// The part in view, if not all.
    Window(Option<Window>),
    /// Along x alone. The query then gives finer steps of this span of milliseconds.
    Timeline { span: f64 },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub label: String,
    pub unit: Sym,
    pub kind: AxisKind,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum AxisKind {
    #[default]
    FromZero,
    /// It hugs the data.
    Tight,
    Log,
    /// Values are Julian days.
    Dates,
    /// The names of 0, 1, 2 and so on.
    Steps(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// The same in every panel.
    pub key: u32,
    /// One without a name is left out of the legend.
    pub name: Sym,
    pub style: Style,
    pub stroke: Stroke,
    pub points: Vec<Point>,
}

/// Positions among the colours, and among the markers with their dashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub colour: usize,
    pub shape: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stroke {
    /// A line with a marker at each point.
    #[default]
    Marked,
    Line,
    Dots,
    /// Small dots that only stand behind the others.
    Specks,
    Crosses,
    /// A thin dashed line that is no data.
    Guide,
    /// Columns of this width, from each point's x.
    Columns(f64),
    /// Stacked on the areas before it, which have the same xs.
    Area,
    Bar,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    pub at: Xy,
    /// Of y, over the repeats.
    pub spread: Option<Extent>,
    /// What it is, for its tooltip.
    pub name: Sym,
    /// Printed beside it, or before its bar.
    pub label: Sym,
    /// Printed after its bar, in place of its value.
    pub caption: Sym,
    /// How many runs it is the median of, if several.
    pub repeats: usize,
    /// A click opens it.
    pub run: Option<RunId>,
    pub emphasis: Emphasis,
    /// Its place among bars that do not follow the order of x.
    pub rank: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Emphasis {
    #[default]
    Plain,
    Hollow,
    Ringed,
}

/// A limit, drawn across the plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub on: Along,
    pub value: f64,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Along {
    X,
    Y,
}

/// An entry of the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub series: u32,
    pub name: Sym,
    pub style: Style,
    pub stroke: Stroke,
    pub is_hidden: bool,
    /// Hides or shows it, and hides all the others.
    pub toggle: Option<Control>,
    pub isolate: Option<Control>,
}

impl Default for Zoom {
    fn default() -> Self {
        Self::Window(None)
    }
}

impl Style {
    pub const BLUE: Self = Self::colour(0);
    pub const RED: Self = Self::colour(5);
    pub const GREY: Self = Self::colour(9);

    pub const fn colour(colour: usize) -> Self {
        Self { colour, shape: 0 }
    }
}

impl Axis {
    pub fn new(label: &str, unit: &str, kind: AxisKind) -> Self {
        Self {
            label: label.into(),
            unit: unit.into(),
            kind,
        }
    }

    pub fn can_show(&self, value: f64) -> bool {
        value.abs() < 1e100 && (self.kind != AxisKind::Log || value > 1e-100)
    }

    pub fn describe(&self, value: f64) -> String {
        match &self.kind {
            AxisKind::Steps(names) => names.get(value as usize).cloned().unwrap_or_default(),
            AxisKind::Dates => format::moment(value),
            AxisKind::FromZero | AxisKind::Tight | AxisKind::Log => format::quantity(value, &self.unit),
        }
    }
}

impl Series {
    pub fn new(key: u32, name: &str, style: Style, stroke: Stroke, places: impl IntoIterator<Item = Xy>) -> Self {
        let points = places.into_iter().map(|at| Point { at, ..Point::default() }).collect();
        Self {
            key,
            name: name.into(),
            style,
            stroke,
            points,
        }
    }

    /// A point without a name of its own goes by the series'.
    pub fn name_of(&self, point: &Point) -> Sym {
        if point.name.is_empty() { self.name } else { point.name }
    }

    /// Whether its points were measured, and are not there to help the eye.
    pub fn is_data(&self) -> bool {
        !matches!(self.stroke, Stroke::Guide | Stroke::Specks)
    }
}

impl Chart {
    /// With one panel.
    pub fn plot(id: &str, title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        let panels = vec![Panel {
            title: String::new(),
            series,
        }];
        Self {
            id: id.into(),
            title: title.into(),
            x,
            y,
            panels,
            ..Self::default()
        }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    pub fn can_show(&self, point: &Point) -> bool {
        self.x.can_show(point.at.x) && self.y.can_show(point.at.y)
    }

    pub fn drawable<'s>(&self, series: &'s Series) -> impl Iterator<Item = &'s Point> {
        series.points.iter().filter(|point| self.can_show(point))
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        let of_legend = self.legend.iter().flat_map(|key| key.toggle.iter().chain(&key.isolate));
        self.tools.iter().chain(of_legend)
    }

    /// The command that zooms into a window, or out with none.
    pub fn zoom_to(&self, window: Option<Window>) -> Look {
        match self.zoom {
            Zoom::Window(_) => Look::Zoom { chart: self.id, window },
            Zoom::Timeline { span } => Look::Timeline(window.map(|Window { x, .. }| Extent {
                low: x.low / span,
                high: x.high / span,
            })),
        }
    }
}
