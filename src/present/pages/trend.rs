//! A metric over the dates of the runs.

use itertools::Itertools;

use super::sheet::Drawing;
use crate::{
    experiment::Design,
    model::{Run, Sym, Tag},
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
    let place = |run: &&Run| day(&keys.iter().find_map(|key| run.get(*key))?).zip(run.value(metric));
    runs.iter()
        .filter_map(place)
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .collect()
}

/// The Julian day of a date that starts with its year, however it is punctuated, or of seconds since 1970.
fn day(text: &str) -> Option<f64> {
    if let Some(seconds) = text.parse::<f64>().ok().filter(|seconds| (1e9..4e9).contains(seconds)) {
        return Some(seconds / 86_400.0 + 2_440_588.0);
    }
    let digits: String = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .map(|part| format!("{part:0>2}"))
        .collect();
    let part = |at: usize| digits.get(at..at + 2)?.parse::<u8>().ok();
    let year = digits
        .get(..4)?
        .parse()
        .ok()
        .filter(|year| (1990..2200).contains(year) && text.starts_with(&digits[..4]))?;
    let date = time::Date::from_calendar_date(year, part(4)?.try_into().ok()?, part(6)?).ok()?;
    let minutes = f64::from(part(8).unwrap_or(0)) * 60.0 + f64::from(part(10).unwrap_or(0));
    Some(f64::from(date.to_julian_day()) + minutes / 1440.0)
}
