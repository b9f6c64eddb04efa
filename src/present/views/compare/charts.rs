//! A comparison's changes as bars.

use itertools::Itertools;

use crate::{
    analysis::compare::{Summary, Verdict},
    model::Sym,
    present::{
        chart::{Axis, AxisKind, Chart, Form, Point, Series, Stroke, Style},
        format,
    },
    query::{compare::Contest, distribution::Xy},
    report::Extent,
    stats::significance::Interval,
};

const MOST_BARS: usize = 30;

struct Bar {
    label: String,
    change: f64,
    interval: Option<Interval>,
    verdict: Verdict,
}

impl Bar {
    fn of_summary(label: String, summary: &Summary) -> Self {
        Self {
            label,
            change: summary.change,
            interval: summary.interval,
            verdict: summary.verdict,
        }
    }
}

/// A bar for each headline figure, or for each metric over all pairs where those are too many.
pub fn of_changes(
    Contest {
        names,
        comparison,
        tally,
        ..
    }: &Contest<'_>,
    number: usize,
) -> Chart {
    let id = format!("change-{number}");
    let title = format!("Change from {} to {}", names.baseline, names.candidate);
    let pairs = comparison.pairs.len();
    let mut bars = Vec::new();
    if tally.all > MOST_BARS / 2 && pairs > 1 && !comparison.summaries.is_empty() {
        for summary in &comparison.summaries {
            bars.push(Bar::of_summary(format::label(summary.tag), summary));
        }
        let is_over_all = comparison.summaries.iter().all(|summary| summary.pairs == pairs);
        let which = if is_over_all {
            ""
        } else {
            ", or those of them that have the metric"
        };
        return chart(
            &id,
            &title,
            &format!("Geometric means over {}{which}.", format::count(pairs, "pair")),
            &bars,
        );
    }
    for (pair, change) in comparison.headlines() {
        let metric = format::label(change.tag);
        let label = if pairs > 1 {
            format!("{}: {metric}", pair.name)
        } else {
            metric
        };
        if let Some(relative) = change.relative().filter(|relative| relative.is_finite()) {
            bars.push(Bar {
                label,
                change: relative,
                interval: change.interval(),
                verdict: change.verdict,
            });
        }
    }
    chart(&id, &title, "", &bars)
}

/// A bar for each candidate, in the first headline metric.
pub fn of_candidates(contests: &[Contest<'_>]) -> Option<Chart> {
    let tag = contests
        .iter()
        .flat_map(|contest| &contest.comparison.summaries)
        .next()?
        .tag;
    let bar = |contest: &Contest<'_>| {
        let summary = contest.comparison.summaries.iter().find(|summary| summary.tag == tag)?;
        Some(Bar::of_summary(contest.names.candidate.clone(), summary))
    };
    let title = format!("{}: change from {}", format::label(tag), contests[0].names.baseline);
    Some(chart(
        "candidates",
        &title,
        "",
        &contests.iter().filter_map(bar).collect_vec(),
    ))
}

fn chart(id: &str, title: &str, note: &str, bars: &[Bar]) -> Chart {
    let mut series = Vec::new();
    for (at, bar) in bars.iter().take(MOST_BARS).enumerate() {
        let label = Sym::new(&bar.label);
        let point = Point {
            at: Xy {
                x: at as f64,
                y: 100.0 * bar.change,
            },
            spread: bar.interval.map(|Interval { low, high }| Extent {
                low: 100.0 * low,
                high: 100.0 * high,
            }),
            name: label,
            caption: format!("{} {}", format::change(bar.change), bar.verdict.label()).into(),
            label,
            ..Point::default()
        };
        series.push(Series {
            key: at as u32,
            style: style(bar.verdict),
            stroke: Stroke::Bar,
            points: vec![point],
            ..Series::default()
        });
    }
    let mut notes = vec![note.to_owned()];
    notes.extend(
        bars.iter()
            .any(|bar| bar.interval.is_some())
            .then(|| "Whiskers are 95% intervals.".into()),
    );
    notes.extend((bars.len() > MOST_BARS).then(|| format!("The first {MOST_BARS} of {}.", bars.len())));
    let y = Axis::new("Change", "%", AxisKind::FromZero);
    Chart {
        form: Form::Bars,
        note: notes.join(" ").trim().into(),
        ..Chart::plot(id, title, Axis::default(), y, series)
    }
}

fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Worse => Style::RED,
        Verdict::Better => Style::BLUE,
        _ => Style::GREY,
    }
}
