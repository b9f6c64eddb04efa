//! One pair of a comparison in depth: distributions, kernels and every metric.

use itertools::Itertools;

use super::{contest::Contest, kernels, tables};
use crate::{
    analysis::{compare::Compared, headline::LATENCIES},
    experiment::{Point, Sides},
    model::{Metric, Run},
    present::{
        Block, Control, Widget,
        pages::{
            requests::cumulative,
            run::percentile_plot,
            sheet::{Drawing, Sheet},
        },
    },
    stats,
};

const MOST_OFFERED: usize = 300;
const COLOURS: Sides<usize> = Sides {
    baseline: 0,
    candidate: 1,
};

pub fn write(
    sheet: &mut Sheet<'_>,
    Contest {
        number,
        names,
        comparison,
        ..
    }: &Contest<'_>,
) {
    let chosen = sheet.view.pair.min(comparison.pairs.len() - 1);
    let compared = &comparison.pairs[chosen];
    if comparison.pairs.len() > 1 {
        let pairs = comparison.pairs.iter().take(MOST_OFFERED).enumerate();
        let options = pairs
            .map(|(at, compared)| (at.to_string(), compared.pair.name.clone()))
            .collect();
        let choice = Widget::Select(options, chosen.to_string());
        let choose = Control::view(&format!("pair-{number}"), "Look closer at", choice, |view, at| {
            view.pair = at.parse().unwrap_or(0)
        });
        sheet.push(Block::Controls(vec![choose]));
    }
    let runs = &compared.pair.runs;
    sheet.charts(|| {
        LATENCIES
            .iter()
            .filter_map(|metric| overlay(runs, names, *metric))
            .collect()
    });
    kernels::write(sheet, &compared.pair, *number);
    let id = format!("others-{number}");
    // Without headlines, this table is all that there is, so it shows every pair.
    let shown = if comparison.headlines().next().is_some() {
        std::slice::from_ref(compared)
    } else {
        &comparison.pairs
    };
    other_metrics(sheet, shown, &id);
}

fn other_metrics(sheet: &mut Sheet<'_>, pairs: &[Compared<'_>], id: &str) {
    let mut changes = Vec::new();
    for Compared { pair, changes: own } in pairs {
        changes.extend(own.iter().map(|change| (pair, change)));
    }
    let others = changes
        .iter()
        .copied()
        .filter(|(_, change)| !change.headline)
        .collect_vec();
    let write = |sheet: &mut Sheet<'_>| tables::changes(sheet, id, "Other metrics", &others);
    match others.len() {
        0 => {}
        all if all == changes.len() => write(sheet),
        some => sheet.fold(id, &format!("Other metrics ({some})"), write),
    }
}

/// From single requests where both sides have them, and else from the median of each percentile.
fn overlay(runs: &Sides<Vec<&Run>>, names: &Sides<String>, metric: Metric) -> Option<Drawing> {
    let Sides { baseline, candidate } = runs.map(|runs| sample(runs, metric));
    if !baseline.is_empty() && !candidate.is_empty() {
        let sets = [
            (&*names.baseline, COLOURS.baseline, baseline),
            (&*names.candidate, COLOURS.candidate, candidate),
        ];
        return Some(cumulative(metric, &sets));
    }
    let points = runs.map(|runs| Point {
        runs: runs.clone(),
        ..Point::default()
    });
    let typical = points.map(Point::typical).complete()?;
    percentile_plot(
        metric,
        &[
            (&names.baseline, COLOURS.baseline, &typical.baseline),
            (&names.candidate, COLOURS.candidate, &typical.candidate),
        ],
    )
}

fn sample(runs: &[&Run], metric: Metric) -> Vec<f64> {
    let requests = runs.iter().filter_map(|run| run.detail.requests.as_ref());
    stats::sorted(requests.flat_map(|requests| requests.column(metric)).collect())
}
