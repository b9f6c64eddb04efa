//! A comparison's tables: of the candidates, of each metric over all pairs, and of each figure.

use itertools::Itertools;

use super::words;
use crate::{
    analysis::compare::{Change, Verdict},
    experiment::pairing::Pair,
    model::{Map, Run, Sym},
    present::{
        Tone,
        cell::{Cell, Value},
        format::{self, Scale},
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::compare::Contest,
    stats::significance::Interval,
};

const MOST_METRICS: usize = 8;

pub fn candidates(sheet: &mut Sheet<'_>, contests: &[Contest<'_>]) {
    let title = format!(
        "Change from {}, as geometric means over the pairs",
        contests[0].names.baseline
    );
    let mut listing = Listing::new("candidates", &title, contests);
    listing.column(Heading::text("Candidate"), |contest| {
        Cell::text(contest.names.candidate.as_str())
    });
    listing.column(Heading::text("Verdict"), |contest| {
        Cell::text(words::outcome(contest)).toned(tone(contest.verdict))
    });
    let summaries = contests.iter().flat_map(|contest| &contest.comparison.summaries);
    for tag in summaries.map(|summary| summary.tag).unique().take(MOST_METRICS) {
        listing.column(Heading::number(&format::label(tag)), move |contest| {
            let summary = contest.comparison.summaries.iter().find(|summary| summary.tag == tag);
            summary
                .map(|summary| change_cell(summary.change, summary.verdict))
                .unwrap_or_default()
        });
    }
    listing.column(Heading::number("Pairs"), |contest| {
        Cell::count(contest.comparison.pairs.len())
    });
    sheet.table(&listing);
}

pub fn summaries(sheet: &mut Sheet<'_>, Contest { comparison, .. }: &Contest<'_>, number: usize) {
    if comparison.pairs.len() < 2 || comparison.summaries.is_empty() {
        return;
    }
    let mut listing = Listing::new(
        &format!("means-{number}"),
        "Geometric mean across the pairs",
        &comparison.summaries,
    );
    listing.column(Heading::text("Metric"), |summary| {
        Cell::text(format::label(summary.tag))
    });
    listing.column(Heading::number("Change"), |summary| {
        change_cell(summary.change, summary.verdict)
    });
    listing.column(Heading::text("Verdict"), |summary| verdict_cell(summary.verdict));
    listing.column(Heading::number("95% interval"), |summary| {
        interval_cell(summary.interval)
    });
    listing.column(Heading::number("Wins"), |summary| Cell::count(summary.wins));
    listing.column(Heading::number("Losses"), |summary| Cell::count(summary.losses));
    listing.column(Heading::number("Pairs"), |summary| Cell::count(summary.pairs));
    sheet.table(&listing);
}

pub fn changes(sheet: &mut Sheet<'_>, id: &str, title: &str, rows: &[(&Pair<'_>, &Change)]) {
    let has_repeats = rows.iter().any(|(pair, _)| pair.runs.both().any(|runs| runs.len() > 1));
    let title = if has_repeats {
        format!("{title}, as medians of the repeats")
    } else {
        title.into()
    };
    let scales = &scales(rows);
    let mut listing = Listing::new(id, &title, rows);
    if !rows.iter().map(|(pair, _)| &pair.name).all_equal() {
        listing.column(Heading::text("Pair"), |(pair, _)| {
            Cell::of(Value::Name(pair.name.as_str().into()))
        });
    }
    listing.column(Heading::text("Metric"), |(_, change)| {
        Cell::text(format::label(change.tag))
    });
    listing.column(Heading::number("Change"), |(_, change)| {
        change
            .relative()
            .map(|relative| change_cell(relative, change.verdict))
            .unwrap_or_default()
    });
    listing.column(Heading::text("Verdict"), |(_, change)| verdict_cell(change.verdict));
    listing.column(Heading::number("Baseline"), |(pair, change)| {
        value_cell(change, change.values.baseline, &pair.runs.baseline, scales)
    });
    listing.column(Heading::number("Candidate"), |(pair, change)| {
        value_cell(change, change.values.candidate, &pair.runs.candidate, scales)
    });
    if rows.iter().any(|(_, change)| change.interval().is_some()) {
        listing.column(Heading::number("95% interval"), |(_, change)| {
            interval_cell(change.interval())
        });
        listing.column(Heading::number("Adjusted p"), |(_, change)| {
            change.p.map(p_cell).unwrap_or_default()
        });
    }
    sheet.table(&listing);
}

/// One for each metric and the unit that it is kept in, whatever the statistic, the pair and the side.
type Scales = Map<(Sym, Sym), Scale<'static>>;

fn scales(rows: &[(&Pair<'_>, &Change)]) -> Scales {
    let mut values: Map<(Sym, Sym), Vec<f64>> = Map::default();
    for (_, change) in rows {
        values
            .entry((change.tag.metric, change.unit))
            .or_default()
            .extend(change.values.both().flatten());
    }
    values
        .into_iter()
        .map(|((metric, unit), values)| ((metric, unit), Scale::spanning(unit.as_str(), values)))
        .collect()
}

fn value_cell(change: &Change, value: Option<f64>, runs: &[&Run], scales: &Scales) -> Cell {
    let Some(value) = value else { return Cell::default() };
    let is_estimated = runs
        .iter()
        .filter_map(|run| run.record(change.tag))
        .any(|record| record.estimated);
    Cell {
        is_estimated,
        ..Cell::figure(scales[&(change.tag.metric, change.unit)].quantity(value), value)
    }
}

fn change_cell(relative: f64, verdict: Verdict) -> Cell {
    Cell::figure(format::change(relative), relative).toned(tone(verdict))
}

fn verdict_cell(verdict: Verdict) -> Cell {
    Cell::text(verdict.label()).toned(tone(verdict))
}

fn interval_cell(interval: Option<Interval>) -> Cell {
    let Some(Interval { low, high }) = interval else {
        return Cell::default();
    };
    Cell::figure(format!("{} to {}", format::change(low), format::change(high)), low)
}

fn p_cell(p: f64) -> Cell {
    Cell::figure(if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }, p)
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Worse => Tone::Bad,
        Verdict::Better => Tone::Good,
        _ => Tone::Muted,
    }
}
