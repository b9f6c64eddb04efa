//! What the GPUs' own readings show.

use itertools::Itertools;

use super::records;
use crate::{
    model::{Run, Sym, Telemetry, key, unit},
    present::{
        Control, Widget,
        chart::{Axis, AxisKind, Chart, Series, Stroke, Style},
        sheet::Sheet,
        views::latencies::metric_axis,
    },
    query::{distribution::Xy, run::RunAnswer},
    report::{Edit, Scope},
};

const MOST_CHARTS: usize = 6;
const MOST_GPUS: usize = 64;

/// Whether the run has nothing better to open with.
pub fn is_the_picture(answer: &RunAnswer<'_>) -> bool {
    answer.percentiles.is_empty()
}

pub fn write(sheet: &mut Sheet<'_>, answer: &RunAnswer<'_>) {
    if answer.gpus.len() > 1 {
        sheet.controls(
            "busy",
            answer
                .gpus
                .iter()
                .take(MOST_GPUS)
                .map(|gpu| busy_toggle(answer, *gpu))
                .collect(),
        );
    }
    if !is_the_picture(answer) {
        sheet.charts(charts(answer.run));
    }
    records::write(sheet, answer.run, &answer.gpu_records, "gpus", "Records of each GPU");
}

fn busy_toggle(answer: &RunAnswer<'_>, gpu: u16) -> Control {
    let is_on = answer.busy_gpus.contains(&gpu);
    let toggled = answer
        .gpus
        .iter()
        .filter(|other| answer.busy_gpus.contains(other) != (**other == gpu))
        .join(",");
    let edit = Edit::SetDimension {
        runs: Scope::Only(vec![answer.run.id]),
        key: key::BUSY_GPUS.into(),
        value: toggled.into(),
    };
    Control::new(
        &format!("busy-{gpu}"),
        &format!("Count GPU {gpu}"),
        Widget::Toggle { is_on },
        edit,
    )
}

pub fn charts(run: &Run) -> Vec<Chart> {
    let all = &run.detail.telemetry;
    let chart = |metric: Sym| {
        let y = metric_axis(metric, AxisKind::FromZero);
        let series = all.iter().filter(|series| series.metric == metric).map(line).collect();
        Chart::plot(
            &format!("telemetry-{metric}"),
            &format!("{} over time", y.label),
            Axis::new("Time", unit::MS, AxisKind::FromZero),
            y,
            series,
        )
    };
    all.iter()
        .map(|series| series.metric)
        .unique()
        .take(MOST_CHARTS)
        .map(chart)
        .collect()
}

fn line(Telemetry { gpu, points, .. }: &Telemetry) -> Series {
    let places = points.iter().map(|&(x, y)| Xy { x, y });
    Series::new(
        (*gpu).into(),
        &format!("GPU {gpu}"),
        Style::colour((*gpu).into()),
        Stroke::Line,
        places,
    )
}
