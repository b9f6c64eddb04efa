//! A metric over the dates of the runs.

use itertools::Itertools;

use super::sheet::Drawing;
use crate::{
    experiment::Design,
    model::{Run, Sym, Tag, date},
    present::{
        chart::{Axis, COLOURS, Plot, Series, Style},
        format,
    },
};

/// `None` unless the runs are of several days. A sweep's runs have times too, but no history.
pub fn plot(design: &Design<'_>, runs: &[&Run], metric: Tag, unit: &str) -> Option<Drawing> {
    let all = dated(runs, metric);
    if all.iter().map(|(day, _)| *day as i64).all_equal() {
        return None;
    }
    let lines = design
        .points
        .iter()
        .filter(|point| !point.runs.is_empty())
        .collect_vec();
    let series = if lines.len() <= COLOURS.len() {
        let lines = lines.iter().enumerate();
        lines
            .map(|(colour, point)| Series::new(&point.name, colour, Style::Marked, dated(&point.runs, metric)))
            .collect()
    } else {
        vec![Series::new("", 0, Style::Dots, all)]
    };
    let plot = Plot {
        title: "Trend".into(),
        x: Axis {
            dates: true,
            ..Axis::new("Date", "").tight()
        },
        y: Axis::new(&format::label(metric), unit),
        series,
        ..Plot::default()
    };
    Some(plot.into())
}

/// Each run's day and value, in order of time.
fn dated(runs: &[&Run], metric: Tag) -> Vec<(f64, f64)> {
    let keys = ["date", "timestamp"].map(Sym::new);
    let place = |run: &&Run| date::julian_day(&keys.iter().find_map(|key| run.get(*key))?).zip(run.value(metric));
    runs.iter()
        .filter_map(place)
        .sorted_unstable_by(|a, b| a.0.total_cmp(&b.0))
        .collect()
}
