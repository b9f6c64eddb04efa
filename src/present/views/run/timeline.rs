//! Each GPU's busy and idle time, and its activity over time.

use super::profile::{category_label, category_style};
use crate::{
    model::{Category, unit},
    present::{
        cell::Cell,
        chart::{Axis, AxisKind, Chart, Series, Stroke, Zoom},
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::{distribution::Xy, profile::ProfileAnswer, timeline::Timeline},
};

pub fn overall_chart(answer: &ProfileAnswer<'_>) -> Option<Chart> {
    let gpus = answer.profile.gpus.len();
    let title = if gpus > 1 {
        format!("Mean of {gpus} GPUs over time")
    } else {
        "The GPU over time".into()
    };
    Some(chart(
        "timeline",
        &title,
        answer.timelines.overall.as_ref()?,
        answer.timelines.span,
    ))
}

pub fn write(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>) {
    let time = |label: &str| Heading::scaled(label, unit::MS, "time");
    let mut listing = Listing::new("gpu-use", "GPUs", &answer.profile.gpus);
    listing.column(Heading::number("GPU"), |used| Cell::number(f64::from(used.gpu)));
    listing.column(Heading::fixed("Busy share", unit::PERCENT), |used| {
        Cell::number(100.0 * used.share(used.busy))
    });
    listing.column(time("First to last activity"), |used| Cell::nanoseconds(used.span));
    listing.column(time("Busy"), |used| Cell::nanoseconds(used.busy));
    listing.column(time("Idle"), |used| Cell::nanoseconds(used.idle()));
    listing.column(time("Exposed communication"), |used| {
        Cell::nanoseconds(used.exposed_communication)
    });
    sheet.table(&listing);
    let span = answer.timelines.span;
    let own = |(gpu, timeline): (&u16, &Timeline)| {
        chart(
            &format!("timeline-{gpu}"),
            &format!("GPU {gpu} over time"),
            timeline,
            span,
        )
    };
    sheet.charts(answer.timelines.by_gpu.iter().map(own).collect());
}

fn chart(id: &str, title: &str, timeline: &Timeline, span: f64) -> Chart {
    let area = |(&category, points): (&Category, &Vec<Xy>)| {
        Series::new(
            category as u32,
            category_label(category),
            category_style(category),
            Stroke::Area,
            points.iter().copied(),
        )
    };
    let x = Axis::new("Time since the first activity", unit::MS, AxisKind::Tight);
    let y = Axis::new("Share of time busy", unit::PERCENT, AxisKind::FromZero);
    Chart {
        zoom: Zoom::Timeline { span },
        ..Chart::plot(id, title, x, y, timeline.iter().map(area).collect())
    }
}
