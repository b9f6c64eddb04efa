//! A line for each configuration: a metric against the load, and against the latency that it costs.

use itertools::Itertools;

use super::placing::Placing;
use crate::{
    analysis::{Limit, Tags, direction, guess, sweep, unit_of},
    experiment::{self, Design, short_level},
    model::{Run, Sym, Tag},
    present::{
        Control, Widget,
        chart::{COLOURS, GREY, Plot, Point, Rule, Series, Style},
        format::{self, Scale},
        pages::{
            options::{key_options, tag_options},
            sheet::Drawing,
        },
    },
    report::Report,
    stats,
};

const MOST_LINES: usize = 40;

pub struct Charts<'a> {
    report: &'a Report,
    design: &'a Design<'a>,
    runs: &'a [&'a Run],
    tags: &'a Tags,
    /// The loads that lines run along.
    swept: Vec<Sym>,
    /// Each a tag or a dimension.
    x: Sym,
    y: Sym,
    /// The x of a second chart, beside one whose x is a dimension.
    cost: Option<Sym>,
}

struct Axes<'a> {
    x: Placing<'a>,
    y: Placing<'a>,
}

impl<'a> Charts<'a> {
    /// `None` where the runs measured nothing.
    pub fn new(report: &'a Report, design: &'a Design<'a>, runs: &'a [&'a Run], tags: &'a Tags) -> Option<Self> {
        let view = &report.view;
        let is_metric = |key: &Sym| tags.contains_key(&Tag::parse(key));
        let exists = |key: &Sym| is_metric(key) || runs.iter().any(|run| run.get(*key).is_some());
        let usual_y = || {
            sweep::default_gain(runs, &report.directions)
                .or_else(|| guess::own_results(runs).next())
                .or_else(|| tags.keys().next().copied())
        };
        let y = view.y.filter(exists).or_else(|| usual_y().map(Sym::from))?;
        let swept = design.swept();
        let costs = view
            .limits
            .iter()
            .map(|limit| limit.tag)
            .chain(sweep::default_cost(runs));
        let cost = costs.map(Sym::from).find(|cost| *cost != y && is_metric(cost));
        let setting = design
            .factors
            .iter()
            .max_by_key(|factor| factor.levels.len())
            .map(|factor| factor.key);
        let usual_x = swept.first().copied().or(cost).or(setting).unwrap_or(y);
        let x = view.x.filter(exists).unwrap_or(usual_x);
        let cost = cost.filter(|_| !is_metric(&x));
        Some(Self {
            report,
            design,
            runs,
            tags,
            swept,
            x,
            y,
            cost,
        })
    }

    pub fn plotted(&self) -> impl Iterator<Item = Tag> {
        [self.y, self.x].into_iter().chain(self.cost).map(Tag::from)
    }

    pub fn controls(&self) -> Vec<Control> {
        let view = &self.report.view;
        let metrics = || tag_options(self.tags.keys().copied());
        let varying = self.report.experiment().telling(self.runs);
        let y = Widget::Select(metrics().collect(), self.y.to_string());
        let x = Widget::Select(key_options(&varying).chain(metrics()).collect(), self.x.to_string());
        vec![
            Control::view("y", "Plot", y, |view, key| view.y = Some(key.into())),
            Control::view("x", "Against", x, |view, key| view.x = Some(key.into())),
            Control::view("log-y", "Log y", Widget::Toggle(view.log_y), |view, _| {
                view.log_y = !view.log_y
            }),
            Control::view("log-x", "Log x", Widget::Toggle(view.log_x), |view, _| {
                view.log_x = !view.log_x
            }),
        ]
    }

    pub fn drawings(&self) -> Vec<Drawing> {
        std::iter::once(self.x)
            .chain(self.cost)
            .map(|x| self.plot(x).into())
            .collect()
    }

    fn plot(&self, x: Sym) -> Plot {
        let view = &self.report.view;
        let placing = |key: Sym, log: bool| Placing::new(key, log, self.runs, self.tags, self.report.experiment());
        let axes = Axes {
            x: placing(x, view.log_x),
            y: placing(self.y, view.log_y),
        };
        let is_along_loads = axes.x.tag().is_some() || self.swept.contains(&x);
        let lines = if is_along_loads {
            self.design.series(&self.swept)
        } else {
            self.design.series(&[x])
        };
        let medians = self
            .design
            .points
            .iter()
            .filter_map(|point| axes.median(&point.runs))
            .collect_vec();
        let mut series = Vec::new();
        if lines.len() > MOST_LINES {
            series.push(Series::new("", 0, Style::Dots, medians.iter().copied()));
        } else {
            for (at, line) in lines.iter().enumerate() {
                series.extend(self.line(line, at % COLOURS.len(), &axes));
            }
        }
        series.extend(self.front(medians, &axes));
        series.retain(|series| !series.points.is_empty());
        Plot {
            title: format!("{} against {}", axes.y.axis.label, format::inline(&axes.x.axis.label)),
            rules: view.limits.iter().filter_map(|limit| self.rule(limit, &axes)).collect(),
            note: self.note(lines.len(), &axes),
            x: axes.x.axis,
            y: axes.y.axis,
            series,
        }
    }

    /// A small dot for each repeat, and over them the line through the medians.
    fn line(&self, line: &experiment::Series<'_, '_>, colour: usize, axes: &Axes<'_>) -> [Series; 2] {
        let mut medians = Series::new(&line.name, colour, Style::Marked, []);
        let mut repeats = Vec::new();
        for point in &line.points {
            let Some((x, y)) = axes.median(&point.runs) else {
                continue;
            };
            let label = if axes.x.tag().is_some() {
                self.load_of(point.runs[0])
            } else {
                String::new()
            };
            medians.points.push(Point { x, y, label });
            if point.runs.len() > 1 {
                repeats.extend(axes.places(&point.runs));
            }
        }
        [Series::new("", colour, Style::Dots, repeats), medians]
    }

    fn load_of(&self, run: &Run) -> String {
        let level = |key: &Sym| Some(short_level(key, &run.get(*key)?));
        self.swept.iter().find_map(level).unwrap_or_default()
    }

    /// As steps, since nothing between two points was measured.
    fn front(&self, medians: Vec<(f64, f64)>, axes: &Axes<'_>) -> Option<Series> {
        let sign = |placing: &Placing<'_>| {
            Some(direction(placing.tag()?, &self.report.directions).sign()).filter(|sign| *sign != 0.0)
        };
        let front = sweep::pareto(medians, (sign(&axes.x)?, sign(&axes.y)?));
        let steps = front
            .array_windows()
            .flat_map(|[from, to]| [*from, (to.0, from.1), *to]);
        Some(Series::new("Pareto front (dashed)", GREY, Style::Dashed, steps))
    }

    fn rule(&self, limit: &Limit, axes: &Axes<'_>) -> Option<Rule> {
        let is_on = |placing: &Placing<'_>| placing.key == Sym::from(limit.tag) && placing.is_to_scale();
        (is_on(&axes.x) || is_on(&axes.y)).then(|| Rule {
            on_x: is_on(&axes.x),
            value: limit.bound,
            label: bound(limit, self.tags),
        })
    }

    fn note(&self, lines: usize, axes: &Axes<'_>) -> String {
        let mut notes = Vec::new();
        if lines > MOST_LINES {
            let count = format::count(lines, "configuration");
            notes.push(format!(
                "{count} are too many for lines: filter, or change a dimension's role."
            ));
        } else if let Some(load) = self.swept.first().filter(|_| axes.x.tag().is_some()) {
            notes.push(format!("Points are labelled with their {}.", load.replace('_', " ")));
        }
        if self.design.points.iter().any(|point| point.runs.len() > 1) {
            let dots = if lines > MOST_LINES {
                ""
            } else {
                "; small dots are single runs"
            };
            notes.push(format!("Points are medians of repeats{dots}."));
        }
        let undrawn = self.runs.len() - axes.places(self.runs).len();
        if undrawn > 0 {
            notes.push(format!(
                "Not drawn for lack of these values: {}.",
                format::count(undrawn, "run")
            ));
        }
        notes.join(" ")
    }
}

impl Axes<'_> {
    fn places(&self, runs: &[&Run]) -> Vec<(f64, f64)> {
        runs.iter()
            .filter_map(|run| self.x.of(run).zip(self.y.of(run)))
            .collect()
    }

    fn median(&self, repeats: &[&Run]) -> Option<(f64, f64)> {
        let (xs, ys) = self.places(repeats).into_iter().unzip();
        stats::median(xs).zip(stats::median(ys))
    }
}

/// Such as `< 500 ms`.
fn bound(limit: &Limit, tags: &Tags) -> String {
    let scale = Scale::fitting(unit_of(tags, limit.tag).as_str(), limit.bound);
    format!(
        "{} {}",
        limit.relation.symbol(),
        scale.with_unit(&format::brief(scale.apply(limit.bound)))
    )
}
