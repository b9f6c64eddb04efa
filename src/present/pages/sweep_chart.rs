//! Any tag against any tag or dimension, a line per series.

use itertools::Itertools;

use super::{Sheet, key_options, runs::Tags, sweep::bound, tag_options};
use crate::{
    analysis::{direction, sweep},
    model::{Role, Run, Sym, Tag},
    present::{
        Control, Widget,
        chart::{Axis, GREY, Plot, Point, Rule, Series, Style},
        format,
    },
    report::Report,
    stats,
};

const MOST_LINES: usize = 40;

/// The keys of x and y.
pub fn axes(sheet: &Sheet<'_>, runs: &[&Run], tags: &Tags) -> Option<[Sym; 2]> {
    let (report, view) = (sheet.report, sheet.view);
    let exists = |key: &Sym| tags.contains_key(&Tag::parse(key)) || runs.iter().any(|run| run.get(*key).is_some());
    let y = view.y.filter(exists).or_else(|| {
        sweep::default_gain(runs, &report.directions)
            .or(tags.keys().next().copied())
            .map(Into::into)
    })?;
    let latency = || sweep::default_cost(runs).map(Sym::from).filter(|x| *x != y);
    let setting = || {
        report
            .keys()
            .loads(runs)
            .into_iter()
            .chain(report.keys().varying(runs, &[Role::Configuration]))
            .next()
    };
    Some([
        view.x
            .filter(exists)
            .or_else(latency)
            .or_else(setting)
            .or_else(|| tags.keys().next_back().copied().map(Into::into))?,
        y,
    ])
}

pub fn controls(sheet: &Sheet<'_>, runs: &[&Run], tags: &Tags, [x, y]: [Sym; 2]) -> Vec<Control> {
    let varying = sheet.report.keys().varying(runs, &[Role::Configuration, Role::Load]);
    let options = || key_options(&varying).chain(tag_options(tags.keys().copied())).collect();
    vec![
        Control::view(
            "y",
            "Plot",
            Widget::Select(tag_options(tags.keys().copied()).collect(), y.to_string()),
            |view, key| view.y = Some(key.into()),
        ),
        Control::view("x", "Against", Widget::Select(options(), x.to_string()), |view, key| {
            view.x = Some(key.into())
        }),
        Control::view("log-y", "Log y", Widget::Toggle(sheet.view.log_y), |view, _| {
            view.log_y ^= true
        }),
        Control::view("log-x", "Log x", Widget::Toggle(sheet.view.log_x), |view, _| {
            view.log_x ^= true
        }),
    ]
}

/// An axis, and how to place a run on it.
struct Placing {
    key: Sym,
    tag: Option<Tag>,
    axis: Axis,
}

impl Placing {
    fn new(key: Sym, log: bool, runs: &[&Run], tags: &Tags) -> Self {
        let tag = Tag::parse(&key);
        if let Some((unit, _)) = tags.get(&tag) {
            return Self {
                key,
                tag: Some(tag),
                axis: Axis {
                    log,
                    ..Axis::new(&format::label(tag), unit)
                },
            };
        }
        let values = runs
            .iter()
            .filter_map(|run| run.get(key))
            .unique()
            .sorted_by(|a, b| crate::model::dimension::compare(a, b))
            .collect_vec();
        // Text, or a rate of `inf`, puts the values at even steps.
        let axis = match values
            .iter()
            .all(|value| value.parse::<f64>().is_ok_and(f64::is_finite))
        {
            true => Axis {
                log,
                ..Axis::new(&key, "")
            },
            false => Axis {
                named: values
                    .iter()
                    .take(1000)
                    .enumerate()
                    .map(|(at, value)| (at as f64, value.to_string()))
                    .collect(),
                ..Axis::new(&key, "").tight()
            },
        };
        Self { key, tag: None, axis }
    }

    fn of(&self, run: &Run) -> Option<f64> {
        match self.tag {
            Some(tag) => run.value(tag),
            None if self.axis.named.is_empty() => run.get(self.key)?.parse().ok(),
            None => run
                .get(self.key)
                .and_then(|value| self.axis.named.iter().find(|tick| *tick.1 == *value))
                .map(|tick| tick.0),
        }
    }
}

pub fn plot(report: &Report, runs: &[&Run], tags: &Tags, [x, y]: [Sym; 2]) -> Plot {
    let view = &report.view;
    let (x, y) = (
        Placing::new(x, view.log_x, runs, tags),
        Placing::new(y, view.log_y, runs, tags),
    );
    let places = |runs: &[&Run]| runs.iter().filter_map(|run| x.of(run).zip(y.of(run))).collect_vec();
    let (all, found, mut series, mut notes) =
        (places(runs), sweep::series(runs, report.keys()), Vec::new(), Vec::new());
    let sign = |placing: &Placing| placing.tag.map_or(0.0, |tag| direction(tag, &report.directions).sign());
    if sign(&x) * sign(&y) != 0.0 {
        let front = sweep::pareto(all.clone(), (sign(&x), sign(&y)));
        // As steps, since nothing between two points was measured.
        let steps = front
            .iter()
            .tuple_windows()
            .flat_map(|(a, b)| [*a, (b.0, a.1), *b])
            .collect_vec();
        series.extend((front.len() > 1).then(|| Series::new("Pareto front (dashed)", GREY, Style::Dashed, steps)));
    }
    if found.len() > MOST_LINES {
        notes.push(format!(
            "{} are too many for lines: filter, or change a dimension's role under Runs.",
            format::count(found.len(), "configuration")
        ));
        series.push(Series::new("", 0, Style::Dots, all.iter().copied()));
    }
    for (colour, line) in found
        .iter()
        .filter(|_| found.len() <= MOST_LINES)
        .enumerate()
        .map(|(at, line)| (at % GREY, line))
    {
        let median = |(label, repeats): &(String, Vec<&Run>)| {
            let (xs, ys) = places(repeats).into_iter().unzip();
            Some(Point {
                x: stats::median(xs)?,
                y: stats::median(ys)?,
                label: label.clone(),
            })
        };
        let repeats = line
            .points
            .iter()
            .filter(|(_, repeats)| repeats.len() > 1)
            .flat_map(|(_, repeats)| places(repeats))
            .collect_vec();
        series.push(Series {
            points: line.points.iter().filter_map(median).collect(),
            ..Series::new(&line.name, colour, Style::Marked, [])
        });
        series.extend((!repeats.is_empty()).then(|| Series::new("", colour, Style::Dots, repeats)));
    }
    series.retain(|series| !series.points.is_empty());
    series.sort_by_cached_key(|series| series.style == Style::Dashed);
    let loads = report.keys().loads(runs);
    notes.extend((!loads.is_empty()).then(|| {
        format!(
            "Points are labelled with their {}.",
            loads.iter().map(|key| key.replace('_', " ")).join(" or ")
        )
    }));
    notes.extend((all.len() < runs.len()).then(|| {
        format!(
            "Not drawn for lack of these values: {}.",
            format::count(runs.len() - all.len(), "run")
        )
    }));
    let rule = |limit: &crate::analysis::Limit| {
        let on = |placing: &Placing| placing.key == Sym::from(limit.tag) && placing.axis.named.is_empty();
        (on(&x) || on(&y)).then(|| Rule {
            on_x: on(&x),
            value: limit.bound,
            label: bound(limit, tags),
        })
    };
    let rules = view.limits.iter().filter_map(rule).collect();
    Plot {
        title: format!("{} against {}", y.axis.label, format::inline(&x.axis.label)),
        x: x.axis,
        y: y.axis,
        series,
        rules,
        note: notes.join(" "),
    }
}
