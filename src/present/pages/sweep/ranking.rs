//! The ranking as a table.

use itertools::Itertools;

use super::answer::Goal;
use crate::{
    analysis::{
        Limit, Tags, headline,
        rank::{Entrant, Ranking, Setback},
        unit_of,
    },
    model::{Metric, Run, Tag, metric},
    present::{
        Tone,
        pages::sheet::Sheet,
        table::{Cell, Column, Source},
    },
    report::Report,
};

const MOST_METRICS: usize = 8;
const DERIVED: [Metric; 4] = [
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_GPU,
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_WATT,
    metric::INTERACTIVITY,
    metric::GOODPUT_WITHIN_LIMITS,
];

#[derive(Clone, Copy)]
enum Field {
    Rank,
    Name,
    Repeats,
    Standing,
    Metric(Tag),
}

/// What the user asked about, and then what people usually do.
pub fn columns(report: &Report, runs: &[&Run], goal: &Goal<'_>, plotted: Vec<Tag>) -> Vec<Tag> {
    let mut tags = goal.objectives.iter().map(|objective| objective.tag).collect_vec();
    tags.extend(goal.limits.iter().map(|limit| limit.tag));
    tags.extend(plotted);
    tags.extend(DERIVED.map(Tag::avg));
    tags.extend(headline::of_runs(runs, &report.directions));
    tags.into_iter()
        .unique()
        .filter(|tag| goal.tags.contains_key(tag))
        .take(MOST_METRICS)
        .collect()
}

pub fn write(sheet: &mut Sheet<'_>, ranking: &Ranking<'_>, metrics: &[Tag], tags: &Tags) {
    let limits = &sheet.view.limits;
    let entrants = ranking.entrants().collect_vec();
    let has_repeats = entrants.iter().any(|entrant| entrant.point.runs.len() > 1);
    let mut fields = vec![Field::Rank, Field::Name];
    fields.extend(has_repeats.then_some(Field::Repeats));
    fields.extend((!limits.is_empty() || !ranking.failing.is_empty()).then_some(Field::Standing));
    fields.extend(metrics.iter().copied().map(Field::Metric));
    let column = |field: &Field| match field {
        Field::Rank => Column::number("Rank", ""),
        Field::Name => Column::text(if has_repeats { "Configuration" } else { "Run" }),
        Field::Repeats => Column::number("Repeats", ""),
        Field::Standing => Column::text("Limits"),
        Field::Metric(tag) => Column::tag(*tag, unit_of(tags, *tag)),
    };
    let cell = |row: usize, column: usize| {
        let entrant = entrants[row];
        match fields[column] {
            Field::Rank => Cell::number(entrant.setback.is_none().then_some(row as f64 + 1.0)),
            Field::Name => Cell::name(&entrant.run),
            Field::Repeats => Cell::number(entrant.point.runs.len() as f64),
            Field::Standing => standing(entrant),
            Field::Metric(tag) => metric(&entrant.run, tag, limits),
        }
    };
    let title = if has_repeats {
        "Ranking, by the median of the repeats"
    } else {
        "Ranking"
    };
    sheet.table(Source::new(
        "ranking",
        title,
        fields.iter().map(column).collect(),
        entrants.len(),
        &cell,
    ));
}

fn standing(entrant: &Entrant<'_>) -> Cell {
    let Some(setback) = entrant.setback else {
        return Cell::text("passes").toned(Tone::Good);
    };
    let text = match setback {
        Setback::MostlyBroken => "most repeats failed".into(),
        Setback::Errors(percent) => format!("{percent:.0}% errors"),
        Setback::LimitUnmeasured => "not measured".into(),
        Setback::OverLimit => "fails".into(),
    };
    Cell::text(text).toned(Tone::Bad)
}

fn metric(run: &Run, tag: Tag, limits: &[Limit]) -> Cell {
    let is_over = limits.iter().any(|limit| limit.tag == tag && !limit.passes(run));
    Cell::record(run, tag).toned(if is_over { Tone::Bad } else { Tone::Plain })
}
