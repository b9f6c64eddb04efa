//! A comparison's tables: of the candidates, of each metric over all pairs, and of each figure.

use itertools::Itertools;

use super::{answer, contest::Contest};
use crate::{
    analysis::compare::{Change, Verdict},
    experiment::pairing::Pair,
    model::Run,
    present::{
        Tone,
        format::{self, Scale},
        pages::sheet::Sheet,
        table::{Cell, Column, Source},
    },
    stats::significance::Interval,
};

const MOST_METRICS: usize = 8;

pub fn candidates(sheet: &mut Sheet<'_>, contests: &[Contest<'_>]) {
    let summaries = contests.iter().flat_map(|contest| &contest.comparison.summaries);
    let tags = summaries
        .map(|summary| summary.tag)
        .unique()
        .take(MOST_METRICS)
        .collect_vec();
    let mut rows = Vec::new();
    for Contest { names, comparison, .. } in contests {
        let mut row = vec![
            Cell::text(names.candidate.as_str()),
            Cell::text(answer::outcome(comparison)).toned(tone(comparison.verdict())),
            Cell::number(comparison.pairs.len() as f64),
        ];
        for tag in &tags {
            let summary = comparison.summaries.iter().find(|summary| summary.tag == *tag);
            row.push(
                summary
                    .map(|summary| change_cell(summary.change, summary.verdict))
                    .unwrap_or_default(),
            );
        }
        rows.push(row);
    }
    let mut columns = vec![
        Column::text("Candidate"),
        Column::text("Verdict"),
        Column::number("Pairs", ""),
    ];
    columns.extend(tags.iter().map(|tag| Column::number(&format::label(*tag), "")));
    let title = format!(
        "Change from {}, as geometric means over the pairs",
        contests[0].names.baseline
    );
    sheet.rows("candidates", &title, columns, &rows);
}

pub fn summaries(sheet: &mut Sheet<'_>, Contest { number, comparison, .. }: &Contest<'_>) {
    if comparison.pairs.len() < 2 {
        return;
    }
    let mut rows = Vec::new();
    for summary in &comparison.summaries {
        rows.push(vec![
            Cell::text(format::label(summary.tag)),
            change_cell(summary.change, summary.verdict),
            verdict_cell(summary.verdict),
            interval_cell(summary.interval),
            Cell::number(summary.wins as f64),
            Cell::number(summary.losses as f64),
            Cell::number(summary.pairs as f64),
        ]);
    }
    let mut columns = vec![
        Column::text("Metric"),
        Column::number("Change", ""),
        Column::text("Verdict"),
    ];
    columns.extend(["95% interval", "Wins", "Losses", "Pairs"].map(|label| Column::number(label, "")));
    sheet.rows(
        &format!("means-{number}"),
        "Geometric mean across the pairs",
        columns,
        &rows,
    );
}

#[derive(Clone, Copy)]
enum Field {
    Pair,
    Metric,
    Baseline,
    Candidate,
    Change,
    Verdict,
    Interval,
    P,
}

pub fn changes(sheet: &mut Sheet<'_>, id: &str, title: &str, rows: &[(&Pair<'_>, &Change)]) {
    let mut fields = vec![
        Field::Metric,
        Field::Baseline,
        Field::Candidate,
        Field::Change,
        Field::Verdict,
    ];
    if !rows.iter().map(|(pair, _)| &pair.name).all_equal() {
        fields.insert(0, Field::Pair);
    }
    if rows.iter().any(|(_, change)| change.interval().is_some()) {
        fields.extend([Field::Interval, Field::P]);
    }
    let has_repeats = rows.iter().any(|(pair, _)| pair.runs.both().any(|runs| runs.len() > 1));
    let title = if has_repeats {
        format!("{title}, as medians of the repeats")
    } else {
        title.into()
    };
    let cell = |row: usize, column: usize| {
        let (pair, change) = rows[row];
        fields[column].cell(pair, change)
    };
    sheet.table(Source::new(
        id,
        &title,
        fields.iter().map(|field| field.column()).collect(),
        rows.len(),
        &cell,
    ));
}

impl Field {
    fn column(self) -> Column {
        match self {
            Self::Pair => Column::text("Pair"),
            Self::Metric => Column::text("Metric"),
            Self::Baseline => Column::number("Baseline", ""),
            Self::Candidate => Column::number("Candidate", ""),
            Self::Change => Column::number("Change", ""),
            Self::Verdict => Column::text("Verdict"),
            Self::Interval => Column::number("95% interval", ""),
            Self::P => Column::number("Adjusted p", ""),
        }
    }

    fn cell(self, pair: &Pair<'_>, change: &Change) -> Cell {
        match self {
            Self::Pair => Cell::label(&pair.name),
            Self::Metric => Cell::text(format::label(change.tag)),
            Self::Baseline => value_cell(change, change.values.baseline, &pair.runs.baseline),
            Self::Candidate => value_cell(change, change.values.candidate, &pair.runs.candidate),
            Self::Change => change
                .relative()
                .map(|relative| change_cell(relative, change.verdict))
                .unwrap_or_default(),
            Self::Verdict => verdict_cell(change.verdict),
            Self::Interval => interval_cell(change.interval()),
            Self::P => change.p.map(p_cell).unwrap_or_default(),
        }
    }
}

/// Both sides are in one unit.
fn value_cell(change: &Change, value: Option<f64>, runs: &[&Run]) -> Cell {
    let Some(value) = value else {
        return Cell::default();
    };
    let scale = Scale::fitting(&change.unit, change.values.baseline.unwrap_or(value));
    Cell {
        estimated: runs
            .iter()
            .filter_map(|run| run.record(change.tag))
            .any(|record| record.estimated),
        ..Cell::written(scale.with_unit(&scale.show(value)), value)
    }
}

fn change_cell(relative: f64, verdict: Verdict) -> Cell {
    Cell::written(format::change(relative), relative).toned(tone(verdict))
}

fn verdict_cell(verdict: Verdict) -> Cell {
    Cell::text(verdict.label()).toned(tone(verdict))
}

fn interval_cell(interval: Option<Interval>) -> Cell {
    let Some(Interval { low, high }) = interval else {
        return Cell::default();
    };
    Cell::written(format!("{} to {}", format::change(low), format::change(high)), low)
}

fn p_cell(p: f64) -> Cell {
    Cell::written(if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }, p)
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Worse => Tone::Bad,
        Verdict::Better => Tone::Good,
        _ => Tone::Muted,
    }
}
