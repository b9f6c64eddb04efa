//! Each GPU's busy and idle time, and its activity over time.

use super::sheet::{Drawing, Sheet};
use crate::{
    model::{GpuUse, Profile, TIMELINE_BINS, unit},
    present::{
        Block, Control, Widget,
        chart::{Axis, Plot, Series, Style},
        table::{Cell, Column, Source},
    },
    report::View,
};

const COLUMNS: usize = 128;
const FEWEST_BINS: f64 = 16.0;
const MOST_GPUS: usize = 16;

pub fn write(sheet: &mut Sheet<'_>, profile: &Profile) {
    let gpus = &profile.gpus;
    if gpus.is_empty() {
        return;
    }
    let cell = |row: usize, column: usize| {
        let (used, ms) = (&gpus[row], |time: u64| time as f64 / 1e6);
        Cell::number(
            [
                used.gpu.into(),
                ms(used.span),
                ms(used.busy),
                ms(used.span.saturating_sub(used.busy)),
                100.0 * used.busy as f64 / used.span.max(1) as f64,
                ms(used.exposed_communication),
            ][column],
        )
    };
    let columns = [
        ("GPU", ""),
        ("First to last activity", unit::MS),
        ("Busy", unit::MS),
        ("Idle", unit::MS),
        ("Busy share", "%"),
        ("Exposed communication", unit::MS),
    ];
    sheet.table(Source::new(
        "gpu-use",
        "GPUs",
        columns.map(|(label, unit)| Column::number(label, unit)).into(),
        gpus.len(),
        &cell,
    ));
    if gpus.iter().all(|used| used.timeline.is_empty()) {
        return;
    }
    let moves = [
        ("Zoom in", 0.25, 0.75),
        ("Zoom out", -0.5, 1.5),
        ("Earlier", -0.5, 0.5),
        ("Later", 0.5, 1.5),
    ];
    let button = |(label, from, to): (&str, f64, f64)| {
        Control::view(label, label, Widget::Button, move |view, _| zoom(view, from, to))
    };
    let reset = Control::view("zoom-reset", "Show all", Widget::Button, |view, _| view.zoom = None);
    sheet.push(Block::Controls(moves.into_iter().map(button).chain([reset]).collect()));
    let window = window(sheet.view);
    sheet.charts(|| gpus.iter().take(MOST_GPUS).map(|used| plot(used, window)).collect());
}

fn window(view: &View) -> (f64, f64) {
    view.zoom
        .filter(|(from, to)| 0.0 <= *from && from < to && *to <= 1.0)
        .unwrap_or((0.0, 1.0))
}

/// Moves to a part of what is in view, given as fractions of it.
fn zoom(view: &mut View, from: f64, to: f64) {
    let (start, end) = window(view);
    let length = ((to - from).abs() * (end - start)).clamp(FEWEST_BINS / TIMELINE_BINS as f64, 1.0);
    let start = (start + from.midpoint(to) * (end - start) - length / 2.0).clamp(0.0, 1.0 - length);
    view.zoom = (length < 1.0).then_some((start, start + length));
}

fn plot(used: &GpuUse, (from, to): (f64, f64)) -> Drawing {
    let bins = (from * TIMELINE_BINS as f64) as usize..(to * TIMELINE_BINS as f64).ceil() as usize;
    let (step, bin_ms) = (
        bins.len().div_ceil(COLUMNS).max(1),
        used.timeline_span as f64 / TIMELINE_BINS as f64 / 1e6,
    );
    let area = |(category, shares): &(crate::model::Category, Vec<u16>)| {
        let share =
            |chunk: &[u16]| chunk.iter().map(|share| f64::from(*share)).sum::<f64>() / chunk.len() as f64 / 100.0;
        let points = shares[bins.clone()]
            .chunks(step)
            .enumerate()
            .map(|(at, chunk)| ((bins.start + at * step) as f64 * bin_ms, share(chunk)));
        Series::new(
            category.label(),
            *category as usize,
            Style::Area,
            points.chain([(bins.end as f64 * bin_ms, 0.0)]),
        )
    };
    let drag = Control::view("zoom-drag", "", Widget::Button, |view, range| {
        let ends = range
            .split_once(' ')
            .and_then(|(from, to)| from.parse::<f64>().ok().zip(to.parse::<f64>().ok()));
        ends.filter(|(from, to)| (to - from).is_finite())
            .inspect(|(from, to)| zoom(view, *from, *to));
    });
    let (x, y) = (
        Axis::new("Time since the first activity", unit::MS).tight(),
        Axis::new("Share of time busy", "%"),
    );
    let title = format!("GPU {} over time", used.gpu);
    Drawing::Zoomable(
        Box::new(Plot {
            title,
            x,
            y,
            series: used.timeline.iter().map(area).collect(),
            note: "Drag across the chart to zoom.".into(),
            rules: Vec::new(),
        }),
        drag,
    )
}
