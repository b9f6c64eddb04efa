//! What single requests and GPU samples show: distributions, time series and goodput.

use itertools::Itertools;

use super::sheet::{Drawing, Sheet, colour_of};
use crate::{
    analysis::{Limit, Relation, derive, headline::LATENCIES},
    model::{Histogram, Metric, Request, Requests, Run, Sym, Tag, metric, unit},
    present::{
        Block, Control, Widget,
        chart::{Axis, Plot, RED, Series, Style},
        format,
    },
    stats,
};

pub fn write(sheet: &mut Sheet<'_>, run: &Run) {
    if let Some(requests) = &run.detail.requests {
        goodput(sheet, run, requests);
        sheet.charts(|| distributions(requests, colour_of(run)));
        sheet.charts(|| relations(requests, colour_of(run)));
    } else if let Some(rate) = run.value(Tag::avg(metric::GOODPUT_WITHIN_LIMITS)) {
        sheet.push(Block::Text(format!(
            "Goodput within {}: {}.",
            limits_text(&sheet.report.goodput),
            format::quantity(rate, "req/s")
        )));
    }
    let gpus = derive::gpus(run);
    if gpus.len() > 1 {
        sheet.push(Block::Controls(busy_controls(run, &gpus)));
    }
    sheet.charts(|| telemetry(run));
}

fn limits_text(limits: &[Limit]) -> String {
    limits
        .iter()
        .map(|limit| {
            format!(
                "{} ≤ {}",
                format::inline(&format::metric(limit.tag)),
                format::quantity(limit.bound, unit::MS)
            )
        })
        .join(" and ")
}

fn goodput(sheet: &mut Sheet<'_>, run: &Run, requests: &Requests) {
    let limits = &sheet.report.goodput;
    let field = |metric: Metric| {
        let tag = Tag::avg(metric);
        let text = limits
            .iter()
            .find(|limit| limit.tag == tag)
            .map(|limit| format!("{} ms", limit.bound))
            .unwrap_or_default();
        Control::new(
            &format!("goodput-{}", metric.name),
            &format!("{} at most", format::metric(tag)),
            Widget::Text(text, "ms".into()),
            move |report, text| {
                let typed = (!text.trim().is_empty()).then(|| Limit::new(tag, Relation::AtMost, text));
                let limit = typed.transpose().map_err(|error| error.to_string())?;
                report.goodput.retain(|limit| limit.tag != tag);
                report.goodput.extend(limit);
                report.refresh();
                Ok(())
            },
        )
    };
    let offered = |metric: &Metric| run.has_metric(*metric) || limits.iter().any(|limit| limit.tag.metric == *metric);
    let fields = LATENCIES.into_iter().filter(offered).map(field).collect();
    let answer = match derive::good_requests(requests, limits).zip(run.value(Tag::avg(metric::GOODPUT_WITHIN_LIMITS))) {
        Some((good, rate)) => format!(
            "Goodput is {}: {good} of {} had {}.",
            format::quantity(rate, "req/s"),
            format::count(requests.rows.len(), "request"),
            limits_text(limits)
        ),
        None if limits.is_empty() => "Type limits to get goodput: the rate of requests that met them all.".into(),
        None => "This run did not measure every metric that has a limit.".into(),
    };
    if !sheet.screen.is_text() || !limits.is_empty() {
        sheet.blocks.extend([
            Block::Heading("Requests".into()),
            Block::Controls(fields),
            Block::Text(answer),
        ]);
    }
}

fn axis(metric: impl Into<Sym>) -> Axis {
    let tag = Tag::avg(metric);
    Axis::new(&format::metric(tag), tag.known().map_or("", |metric| metric.unit))
}

fn columns(metric: Metric, counted: &str, histogram: &Histogram, colour: usize) -> Drawing {
    let points = histogram
        .counts
        .iter()
        .enumerate()
        .filter(|(_, count)| **count > 0)
        .map(|(at, count)| (histogram.start + histogram.width * at as f64, f64::from(*count)));
    let series = vec![Series::new("", colour, Style::Columns(histogram.width), points)];
    Plot {
        title: format!("{}: histogram", axis(metric).label),
        x: axis(metric).tight(),
        y: Axis::new(counted, ""),
        series,
        ..Plot::default()
    }
    .into()
}

/// The share of requests at or under each value, for one or more named sets of requests.
pub fn cumulative(metric: Metric, sets: &[(&str, usize, Vec<f64>)]) -> Drawing {
    let curve = |sorted: &[f64]| {
        (0..=200)
            .filter_map(|step| Some((stats::percentile(sorted, f64::from(step) / 2.0)?, f64::from(step) / 2.0)))
            .collect_vec()
    };
    let series = sets
        .iter()
        .map(|(name, colour, sorted)| Series::new(name, *colour, Style::Line, curve(sorted)))
        .collect();
    Plot {
        title: format!("{}: cumulative", axis(metric).label),
        x: axis(metric).tight(),
        y: Axis::new("Requests at or under", "%"),
        series,
        ..Plot::default()
    }
    .into()
}

fn distributions(requests: &Requests, colour: usize) -> Vec<Drawing> {
    let samples = LATENCIES.map(|metric| (metric, stats::sorted(requests.column(metric))));
    let histograms = samples
        .iter()
        .filter_map(|(metric, sorted)| Some(columns(*metric, "Requests", &stats::histogram(sorted)?, colour)))
        .collect_vec();
    let curves = samples
        .into_iter()
        .filter(|(_, sorted)| !sorted.is_empty())
        .map(|(metric, sorted)| cumulative(metric, &[("", colour, sorted)]));
    histograms.into_iter().chain(curves).collect()
}

fn relations(requests: &Requests, colour: usize) -> Vec<Drawing> {
    let plot = |title: &str, x: Axis, y: Axis, series: Vec<Series>| {
        series.iter().any(|series| !series.points.is_empty()).then(|| {
            Plot {
                title: title.into(),
                x,
                y,
                series,
                ..Plot::default()
            }
            .into()
        })
    };
    let dots = |point: fn(&Request) -> Option<(f64, f64)>| {
        Series::new("", colour, Style::Dots, requests.succeeded().filter_map(point))
    };
    let failures = requests
        .rows
        .iter()
        .filter(|request| request.failed)
        .filter_map(|request| Some((request.start?, request.latency.unwrap_or(0.0))))
        .collect_vec();
    let failed = (!failures.is_empty()).then(|| Series::new("failed", RED, Style::Crosses, failures));
    let over_time = [dots(|request| request.start.zip(request.latency))]
        .into_iter()
        .chain(failed)
        .collect();
    let gaps = Series::new(
        "",
        colour,
        Style::Line,
        requests
            .gap_by_position
            .iter()
            .enumerate()
            .map(|(at, gap)| (at as f64 + 2.0, *gap)),
    );
    let input = || axis(metric::INPUT_SEQUENCE_LENGTH).tight();
    let plots = [
        plot(
            "Latency over the run",
            Axis::new("Sent at", unit::MS),
            axis(metric::REQUEST_LATENCY),
            over_time,
        ),
        plot(
            "First token against input length",
            input(),
            axis(metric::TIME_TO_FIRST_TOKEN),
            vec![dots(|request| request.input_tokens.zip(request.first_token))],
        ),
        plot(
            "Token gap by position",
            Axis::new("Chunk of the answer", ""),
            Axis::new("Mean gap before it", unit::MS),
            vec![gaps],
        ),
        plot(
            "Input against output length",
            input(),
            axis(metric::OUTPUT_SEQUENCE_LENGTH),
            vec![dots(|request| request.input_tokens.zip(request.output_tokens))],
        ),
        requests
            .gaps
            .as_ref()
            .map(|gaps| columns(metric::INTER_CHUNK_LATENCY, "Gaps", gaps, colour)),
    ];
    plots.into_iter().flatten().collect()
}

fn busy_controls(run: &Run, gpus: &[u16]) -> Vec<Control> {
    let (id, busy) = (run.id, derive::busy_gpus(run));
    let control = |&gpu: &u16| {
        let mut toggled = busy.clone();
        crate::present::control::toggle(&mut toggled, gpu);
        Control::new(
            &format!("busy-{gpu}"),
            &format!("Count GPU {gpu}"),
            Widget::Toggle(busy.contains(&gpu)),
            move |report, _| {
                report.set_dimension(
                    |run| run.id == id,
                    "busy_gpus",
                    &toggled.iter().sorted_unstable().join(","),
                );
                Ok(())
            },
        )
    };
    gpus.iter().take(64).map(control).collect()
}

fn telemetry(run: &Run) -> Vec<Drawing> {
    let plot = |metric: Sym| {
        let of_metric = run.detail.telemetry.iter().filter(|series| series.metric == metric);
        let series = of_metric
            .map(|series| {
                Series::new(
                    &format!("GPU {}", series.gpu),
                    series.gpu.into(),
                    Style::Line,
                    series.points.iter().copied(),
                )
            })
            .collect();
        Plot {
            title: format!("{} over time", axis(metric).label),
            x: Axis::new("Time", unit::MS),
            y: axis(metric),
            series,
            ..Plot::default()
        }
        .into()
    };
    run.detail
        .telemetry
        .iter()
        .map(|series| series.metric)
        .unique()
        .take(6)
        .map(plot)
        .collect()
}
