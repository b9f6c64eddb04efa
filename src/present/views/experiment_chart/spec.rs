//! From an experiment's plotted numbers to a chart's specification.

use itertools::Itertools;

use crate::{
    analysis::{Limit, rank::Objective},
    experiment::{DEFAULT_LEVEL, Experiment},
    model::{Direction, RunId, Sym},
    present::{
        chart::{Along, Axis, AxisKind, Chart, Emphasis, Form, Panel, Point, Rule, Series, Stroke, Style},
        format,
    },
    query::{
        Overview,
        chart::{self, Line, Placing, Plotted, Scale, Spot},
    },
    report::{MAIN_CHART, Mark},
};

/// With more, labels at the points would hide the lines.
const MOST_LABELLED_SERIES: usize = 6;

/// No run has it as its id.
const FRONT: u32 = u32::MAX;

/// What a sweep adds to the chart.
#[derive(Default)]
pub struct Goal<'a> {
    pub limits: &'a [Limit],
    pub winner: Option<RunId>,
    pub objectives: &'a [Objective],
}

struct Writer<'w> {
    plotted: &'w Plotted,
    experiment: &'w Experiment,
    goal: &'w Goal<'w>,
    x: Axis,
}

pub fn chart(overview: &Overview<'_>, plotted: &Plotted, goal: &Goal<'_>) -> Chart {
    let experiment = overview.selection.experiment;
    let form = match plotted.encoding.mark {
        Mark::Lines | Mark::Dots => Form::Plot,
        Mark::Bars => Form::Bars,
        Mark::Heat => Form::Heat,
    };
    let writer = Writer {
        plotted,
        experiment,
        goal,
        x: axis(&plotted.x, experiment),
    };
    let y = axis(&plotted.y, experiment);
    let title = match (writer.x.label.as_str(), plotted.x.tag()) {
        ("", _) => y.label.clone(),
        (x, Some(_)) => format!("{} against {}", y.label, format::inline(x)),
        (x, None) => format!("{} by {x}", y.label),
    };
    Chart {
        id: MAIN_CHART.into(),
        note: writer.notes().join(" "),
        panels: plotted.panels.iter().map(|panel| writer.panel(panel)).collect(),
        rules: goal.limits.iter().filter_map(|limit| writer.rule(limit)).collect(),
        x: writer.x,
        title,
        form,
        y,
        ..Chart::default()
    }
}

fn axis(placing: &Placing, experiment: &Experiment) -> Axis {
    let label = placing.tag().map_or_else(|| format::key(placing.key), format::label);
    let name = |level: &Option<Sym>| {
        level.map_or(DEFAULT_LEVEL.into(), |level| {
            experiment.short_level(placing.key, &level)
        })
    };
    let kind = match &placing.scale {
        Scale::Steps(levels) => AxisKind::Steps(levels.iter().map(name).collect()),
        Scale::Dates => AxisKind::Dates,
        Scale::Metric(_) | Scale::Numbers if placing.is_log => AxisKind::Log,
        Scale::Metric(_) => AxisKind::FromZero,
        Scale::Numbers => AxisKind::Tight,
    };
    Axis::new(&label, &placing.unit, kind)
}

impl Writer<'_> {
    fn panel(&self, panel: &chart::Panel) -> Panel {
        let mut series = Vec::new();
        if !panel.front.is_empty() {
            series.push(Series::new(
                FRONT,
                "",
                Style::GREY,
                Stroke::Guide,
                panel.front.iter().copied(),
            ));
        }
        for line in &panel.lines {
            let own = self.series(line);
            if self.shows_single_runs() {
                let runs = line.spots.iter().flat_map(|spot| &spot.repeats).copied();
                series.push(Series::new(own.key, "", own.style, Stroke::Specks, runs));
            }
            series.push(own);
        }
        Panel {
            title: panel.name.clone(),
            series,
        }
    }

    /// Against a metric, repeats differ on both axes, so a band would not do.
    fn shows_single_runs(&self) -> bool {
        self.plotted.has_repeats && self.plotted.x.tag().is_some() && self.plotted.crowd.is_none()
    }

    fn series(&self, line: &Line) -> Series {
        let key = &self.plotted.series[line.series];
        let stroke = match self.plotted.encoding.mark {
            Mark::Bars | Mark::Heat => Stroke::Bar,
            Mark::Lines if self.plotted.crowd.is_none() => Stroke::Marked,
            Mark::Lines | Mark::Dots => Stroke::Dots,
        };
        Series {
            key: key.first.0,
            name: key.name,
            style: Style {
                colour: key.colour,
                shape: key.shape,
            },
            stroke,
            points: line.spots.iter().map(|spot| self.point(spot)).collect(),
        }
    }

    fn point(&self, spot: &Spot) -> Point {
        let emphasis = if self.goal.winner == Some(spot.run) {
            Emphasis::Ringed
        } else if spot.is_failing {
            Emphasis::Hollow
        } else {
            Emphasis::Plain
        };
        let has_band = !spot.repeats.is_empty() && self.plotted.x.tag().is_none() && self.plotted.crowd.is_none();
        Point {
            at: spot.at,
            spread: has_band.then_some(spot.spread),
            name: spot.name,
            label: self.label(spot),
            repeats: spot.repeats.len(),
            run: Some(spot.run),
            emphasis,
            rank: self.plotted.is_a_ranking().then_some(spot.rank),
            ..Point::default()
        }
    }

    fn label(&self, spot: &Spot) -> Sym {
        let encoding = &self.plotted.encoding;
        match (encoding.mark, spot.load, encoding.swept.first()) {
            (Mark::Bars, ..) if encoding.x.is_empty() => spot.name,
            (Mark::Bars, ..) if self.plotted.is_a_ranking() => {
                format!("{}, {}", self.x.describe(spot.at.x), spot.configuration).into()
            }
            (Mark::Bars, ..) => self.x.describe(spot.at.x).into(),
            (_, Some(load), Some(key)) if self.labels_loads() => self.experiment.short_level(*key, &load).into(),
            _ => Sym::default(),
        }
    }

    fn labels_loads(&self) -> bool {
        self.plotted.x.tag().is_some()
            && self.plotted.series.len() <= MOST_LABELLED_SERIES
            && self.plotted.crowd.is_none()
    }

    fn rule(&self, limit: &Limit) -> Option<Rule> {
        let is_on =
            |placing: &Placing| placing.key == Sym::from(limit.tag) && !matches!(placing.scale, Scale::Steps(_));
        let (on, placing) = if is_on(&self.plotted.y) {
            (Along::Y, &self.plotted.y)
        } else {
            (Along::X, &self.plotted.x)
        };
        let label = format!(
            "{} {}",
            limit.relation.symbol(),
            format::bound(limit.bound, &placing.unit)
        );
        is_on(placing).then_some(Rule {
            on,
            value: limit.bound,
            label,
        })
    }

    fn notes(&self) -> Vec<String> {
        let plotted = self.plotted;
        let mut notes = Vec::new();
        notes.extend(plotted.has_repeats.then(|| self.what_points_are().into()));
        if let Some(load) = plotted.encoding.swept.first().filter(|_| self.labels_loads()) {
            notes.push(format!("Points are labelled with their {}.", format::key(*load)));
        }
        if plotted.panels.iter().any(|panel| !panel.front.is_empty()) {
            notes.push("The dashed steps are the Pareto front.".into());
        }
        notes.extend(self.what_emphasis_means());
        if let Some(crowd) = plotted.crowd.filter(|_| plotted.encoding.mark == Mark::Lines) {
            notes.push(format!(
                "{} are too many for lines: filter, or add panels.",
                format::count(crowd, "configuration")
            ));
        }
        if plotted.bars_left_out > 0 {
            let best = if plotted.better == Direction::Lower {
                "lowest"
            } else {
                "highest"
            };
            notes.push(format!(
                "The {best} are shown, and {} left out.",
                format::count(plotted.bars_left_out, "other")
            ));
        }
        if plotted.panels_left_out > 0 {
            notes.push(format!(
                "{} left out: filter to see them.",
                format::count(plotted.panels_left_out, "more panel")
            ));
        }
        if plotted.undrawn > 0 {
            notes.push(format!(
                "Not drawn for lack of these values: {}.",
                format::count(plotted.undrawn, "run")
            ));
        }
        notes
    }

    fn what_points_are(&self) -> &'static str {
        match self.plotted.encoding.mark {
            Mark::Bars => "Bars are medians of repeats, and whiskers their range.",
            Mark::Heat => "Cells are medians of repeats.",
            Mark::Lines | Mark::Dots if self.shows_single_runs() => {
                "Points are medians of repeats, on each axis by itself; small dots are the measured runs."
            }
            Mark::Lines | Mark::Dots if self.plotted.crowd.is_some() => "Points are medians of repeats.",
            Mark::Lines => "Points are medians of repeats, and bands their range.",
            Mark::Dots => "Points are medians of repeats, and whiskers their range.",
        }
    }

    fn what_the_ring_marks(&self) -> String {
        let names = self
            .goal
            .objectives
            .iter()
            .map(|objective| format::inline(&format::label(objective.tag)))
            .collect_vec();
        let within = if self.goal.limits.is_empty() {
            ""
        } else {
            " within the limits"
        };
        format!("The ring marks the best {}{within}.", format::listed(&names))
    }

    fn what_emphasis_means(&self) -> Option<String> {
        let lines = self.plotted.panels.iter().flat_map(|panel| &panel.lines);
        let spots = lines.flat_map(|line| &line.spots);
        let has_failing = spots.clone().any(|spot| spot.is_failing);
        let has_winner = spots.map(|spot| Some(spot.run)).contains(&self.goal.winner);
        let meanings = match self.plotted.encoding.mark {
            Mark::Lines | Mark::Dots => [
                has_winner.then(|| self.what_the_ring_marks()),
                has_failing.then(|| "Hollow points cannot win.".into()),
            ],
            Mark::Bars | Mark::Heat => [None, has_failing.then(|| "Pale ones cannot win.".into())],
        };
        Some(meanings.into_iter().flatten().join(" ")).filter(|text| !text.is_empty())
    }
}
