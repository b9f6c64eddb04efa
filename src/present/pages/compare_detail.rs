//! One pair of a comparison in depth: distributions, kernels and every metric.

use itertools::Itertools;

use super::{Drawing, Sheet, colour_of, compare::changes, requests::cumulative, run::percentile_plot};
use crate::{
    analysis::{
        compare::{Comparison, Pair},
        contains,
        headline::LATENCIES,
        kernel_diff::{self, Row},
    },
    model::{Group, kernel_name, unit},
    present::{
        Block, Control, Tone, Widget,
        chart::{Bar, Bars, GREY, RED},
        format,
        table::{Cell, Column, Source, Value},
    },
    stats,
};

pub fn write(sheet: &mut Sheet<'_>, comparison: &Comparison<'_>, names: &[String; 2], at: usize) {
    let chosen = sheet.view.pair.min(comparison.pairs.len() - 1);
    let pair = &comparison.pairs[chosen];
    if comparison.pairs.len() > 1 {
        let options = comparison
            .pairs
            .iter()
            .take(300)
            .enumerate()
            .map(|(at, pair)| (at.to_string(), pair.name.clone()))
            .collect();
        sheet.push(Block::Controls(vec![Control::view(
            &format!("pair-{at}"),
            "Look closer at",
            Widget::Select(options, chosen.to_string()),
            |view, at| view.pair = at.parse().unwrap_or(0),
        )]));
    }
    sheet.charts(|| {
        LATENCIES
            .iter()
            .filter_map(|metric| overlay(pair, names, metric))
            .collect()
    });
    if pair.sides.iter().flatten().all(|run| {
        run.profile
            .as_ref()
            .is_some_and(|profile| profile.group(Group::Gpu).any(|row| row.total.is_some()))
    }) {
        kernels(sheet, pair, at);
    }
    let others = pair
        .changes
        .iter()
        .filter(|change| !change.headline)
        .map(|change| (pair, change))
        .collect_vec();
    let write = |sheet: &mut Sheet<'_>| changes(sheet, &format!("others-{at}"), "Other metrics", &others, false);
    match (others.len(), pair.changes.len()) {
        (0, _) => {}
        (others, all) if others == all => write(sheet),
        (others, _) => sheet.fold(&format!("others-{at}"), &format!("Other metrics ({others})"), write),
    }
}

/// From single requests where both sides have them, and else from the first repeat's percentiles.
fn overlay(pair: &Pair<'_>, names: &[String; 2], metric: &str) -> Option<Drawing> {
    let [first, second] = [0, 1].map(|side| colour_of(pair.sides[side][0]));
    let colours = [first, if first == second { (first + 1) % GREY } else { second }];
    let sample = |side: usize| {
        stats::sorted(
            pair.sides[side]
                .iter()
                .filter_map(|run| run.detail.requests.as_ref())
                .flat_map(|requests| requests.column(metric))
                .collect(),
        )
    };
    let sets = [0, 1].map(|side| (names[side].as_str(), colours[side], sample(side)));
    if sets.iter().all(|set| !set.2.is_empty()) {
        return Some(cumulative(metric, &sets));
    }
    percentile_plot(
        metric,
        &[0, 1].map(|side| (names[side].as_str(), colours[side], pair.sides[side][0])),
    )
}

fn kernels(sheet: &mut Sheet<'_>, pair: &Pair<'_>, at: usize) {
    let all = kernel_diff::diff(&pair.sides);
    let sum = |of: &dyn Fn(&Row) -> f64| all.iter().map(of).sum::<f64>();
    let whole = sum(&Row::change);
    let signed = |time: f64| {
        format!(
            "{}{}",
            if time > 0.0 { "+" } else { "" },
            format::quantity(time, unit::MS)
        )
    };
    let bar = |row: &Row| Bar {
        label: kernel_name::short(&row.name),
        value: row.change(),
        text: format!("{}, {}", signed(row.change()), row.cause()),
        colour: if row.change() > 0.0 { RED } else { 0 },
    };
    sheet.charts(|| {
        vec![Drawing::Bars(Bars {
            title: "Largest changes in GPU time".into(),
            bars: all.iter().take(10).map(bar).collect(),
            note: String::new(),
        })]
    });
    let search = sheet.view.search.trim().to_lowercase();
    sheet.push(Block::Controls(vec![Control::view(
        &format!("search-{at}"),
        "Find",
        Widget::Search(sheet.view.search.clone(), "a kernel".into()),
        |view, text| view.search = text.into(),
    )]));
    let rows = all.iter().filter(|row| contains(&row.name, &search)).collect_vec();
    let figure = |row: &Row, column: usize| match column {
        1 => row.change(),
        2 => 100.0 * row.change() / whole + 0.0,
        4 => row.by_calls(),
        5 => row.change() - row.by_calls(),
        6 | 7 => row.time[column - 6],
        _ => row.calls[column - 8],
    };
    let number = |value: f64| Cell::number(Some(value).filter(|value| value.is_finite()));
    let cell = |row: usize, column: usize| match column {
        0 => Cell::of(Value::Code(rows[row].name)),
        3 => Cell::text(rows[row].cause()).toned(
            [Tone::Good, Tone::Muted, Tone::Bad]
                [usize::from(rows[row].change() >= 0.0) + usize::from(rows[row].change() > 0.0)],
        ),
        _ => number(figure(rows[row], column)),
    };
    let total = |column: usize| match column {
        0 => Cell::text("Total"),
        3 => Cell::default(),
        _ => number(sum(&|row| figure(row, column))),
    };
    let time = |label: &str| Column::fixed(label, unit::MS);
    let columns = vec![
        Column::text("Name"),
        time("Change"),
        Column::fixed("Share of change", "%"),
        Column::text("Cause"),
        time("From call count"),
        time("From time per call"),
        time("Baseline"),
        time("Candidate"),
        Column::number("Calls before", ""),
        Column::number("Calls after", ""),
    ];
    let totals = vec![(0..columns.len()).map(total).collect()];
    sheet.table(Source {
        totals,
        ..Source::new(
            &format!("kernels-{at}"),
            "GPU time, kernel by kernel",
            columns,
            rows.len(),
            &cell,
        )
    });
}
