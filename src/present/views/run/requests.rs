//! What single requests show: goodput, distributions and relations.

use itertools::Itertools;

use crate::{
    analysis::{Limit, headline::LATENCIES},
    model::{Histogram, Metric, Request, Requests, Tag, metric, unit},
    present::{
        Control, Field,
        chart::{Axis, AxisKind, Chart, Series, Stroke, Style},
        format,
        sheet::Sheet,
        views::latencies::{self, metric_axis},
    },
    query::{
        distribution::Xy,
        run::{RequestsAnswer, RunAnswer},
    },
};

fn goodput(answer: &RunAnswer<'_>) -> Option<String> {
    let record = answer.run.record(Tag::avg(metric::GOODPUT_WITHIN_LIMITS))?;
    Some(format::quantity(record.value, &record.unit))
}

pub fn has_any(answer: &RunAnswer<'_>) -> bool {
    answer.requests.is_some() || goodput(answer).is_some()
}

pub fn write(sheet: &mut Sheet<'_>, answer: &RunAnswer<'_>) {
    let limits = sheet.document.goodput();
    let Some(own) = &answer.requests else {
        // A link without its detail keeps the figure alone.
        return sheet.text(format!(
            "Goodput within {}: {}.",
            in_words(limits),
            goodput(answer).unwrap_or_default()
        ));
    };
    let is_offered =
        |metric: &Metric| answer.run.has_metric(*metric) || limits.iter().any(|limit| limit.tag.metric == *metric);
    sheet.controls(
        "goodput",
        LATENCIES
            .into_iter()
            .filter(is_offered)
            .map(|metric| limit_field(metric, limits))
            .collect(),
    );
    let all = format::count(own.requests.rows.len(), "request");
    sheet.text(match own.good.zip(goodput(answer)) {
        Some((good, rate)) => format!("Goodput is {rate}: {good} of {all} had {}.", in_words(limits)),
        None if !limits.is_empty() => "This run did not measure every metric that has a limit.".into(),
        None if sheet.is_live() => "Type limits to get goodput: the rate of requests that met them all.".into(),
        None => String::new(),
    });
    if sheet.has_charts() {
        sheet.charts(distributions(own));
        sheet.charts(relations(own.requests));
    }
}

fn in_words(limits: &[Limit]) -> String {
    let phrase = |limit: &Limit| {
        format!(
            "{} ≤ {}",
            format::inline(&format::metric(limit.tag)),
            format::bound(limit.bound, unit::MS)
        )
    };
    limits.iter().map(phrase).join(" and ")
}

fn limit_field(metric: Metric, limits: &[Limit]) -> Control {
    let tag = Tag::avg(metric);
    let text = limits
        .iter()
        .find(|limit| limit.tag == tag)
        .map(|limit| format!("{} ms", limit.bound))
        .unwrap_or_default();
    Control::text(
        &format!("goodput-{}", metric.name),
        &format!("{} at most", metric.label),
        &text,
        unit::MS,
        Field::Goodput(tag, limits.to_vec()),
    )
}

fn distributions(answer: &RequestsAnswer<'_>) -> Vec<Chart> {
    let histograms = answer
        .histograms
        .iter()
        .map(|(metric, counts)| histogram(*metric, "Requests", counts));
    histograms
        .chain(
            answer
                .cumulative
                .iter()
                .map(|overlay| latencies::chart("cumulative", overlay, &[])),
        )
        .collect()
}

fn histogram(metric: Metric, counted: &str, Histogram { start, width, counts }: &Histogram) -> Chart {
    let filled = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let columns = filled.map(|(at, count)| Xy {
        x: start + width * at as f64,
        y: f64::from(*count),
    });
    let series = Series::new(0, "", Style::BLUE, Stroke::Columns(*width), columns);
    let (x, y) = (
        metric_axis(metric, AxisKind::Tight),
        Axis::new(counted, "", AxisKind::FromZero),
    );
    Chart::plot(
        &format!("histogram-{}", metric.name),
        &format!("{}: histogram", metric.label),
        x,
        y,
        vec![series],
    )
}

fn relations(requests: &Requests) -> Vec<Chart> {
    let dots = |place: fn(&Request) -> Option<Xy>| {
        Series::new(0, "", Style::BLUE, Stroke::Dots, requests.succeeded().filter_map(place))
    };
    let input = || metric_axis(metric::INPUT_SEQUENCE_LENGTH, AxisKind::Tight);
    let from_zero = |metric: Metric| metric_axis(metric, AxisKind::FromZero);
    let mut over_time = vec![dots(|request| {
        Some(Xy {
            x: request.start?,
            y: request.latency?,
        })
    })];
    over_time.extend(failures(requests));
    let first_tokens = dots(|request| {
        Some(Xy {
            x: request.input_tokens?,
            y: request.first_token?,
        })
    });
    let lengths = dots(|request| {
        Some(Xy {
            x: request.input_tokens?,
            y: request.output_tokens?,
        })
    });
    let sent = Axis::new("Sent at", unit::MS, AxisKind::FromZero);
    let mut charts = vec![
        Chart::plot(
            "over-time",
            "Latency over the run",
            sent,
            from_zero(metric::REQUEST_LATENCY),
            over_time,
        ),
        Chart::plot(
            "first-token",
            "First token against input length",
            input(),
            from_zero(metric::TIME_TO_FIRST_TOKEN),
            vec![first_tokens],
        ),
        gaps_by_position(requests),
        Chart::plot(
            "lengths",
            "Input against output length",
            input(),
            from_zero(metric::OUTPUT_SEQUENCE_LENGTH),
            vec![lengths],
        ),
    ];
    charts.extend(
        requests
            .gaps
            .as_ref()
            .map(|gaps| histogram(metric::INTER_CHUNK_LATENCY, "Gaps", gaps)),
    );
    charts.retain(|chart| chart.series().any(|series| !series.points.is_empty()));
    charts
}

fn failures(requests: &Requests) -> Option<Series> {
    let failed = requests.rows.iter().filter(|request| request.failed);
    let places = failed.filter_map(|request| {
        Some(Xy {
            x: request.start?,
            y: request.latency.unwrap_or(0.0),
        })
    });
    Some(Series::new(1, "failed", Style::RED, Stroke::Crosses, places)).filter(|series| !series.points.is_empty())
}

/// The first gap comes before the second chunk.
fn gaps_by_position(requests: &Requests) -> Chart {
    let places = requests.gap_by_position.iter().zip(2..).map(|(gap, chunk)| Xy {
        x: f64::from(chunk),
        y: *gap,
    });
    let x = Axis::new("Chunk of the answer", "", AxisKind::FromZero);
    let y = Axis::new("Mean gap before it", unit::MS, AxisKind::FromZero);
    Chart::plot(
        "gaps",
        "Token gap by position",
        x,
        y,
        vec![Series::new(0, "", Style::BLUE, Stroke::Line, places)],
    )
}
