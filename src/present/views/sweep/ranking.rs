//! The ranking as a table.

use itertools::Itertools;

use crate::{
    analysis::{
        Limit,
        rank::{Entrant, Setback},
    },
    model::{Run, Tag},
    present::{
        Tone,
        cell::Cell,
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::sweep::SweepAnswer,
};

struct Ranked<'r> {
    /// From 1.
    place: usize,
    entrant: &'r Entrant<'r>,
}

pub fn write(sheet: &mut Sheet<'_>, answer: &SweepAnswer<'_>) {
    let rows = answer
        .ranking
        .entrants()
        .zip(1..)
        .map(|(entrant, place)| Ranked { place, entrant })
        .collect_vec();
    let has_repeats = rows.iter().any(|row| row.entrant.repeats > 1);
    let title = if has_repeats {
        "Ranking, by the median of the repeats"
    } else {
        "Ranking"
    };
    let mut listing = Listing::new("ranking", title, &rows);
    listing.column(
        Heading::text(if has_repeats { "Configuration" } else { "Run" }),
        |row| Cell::name(&row.entrant.run),
    );
    listing.column(Heading::number("Rank"), standing);
    for &tag in &answer.columns {
        listing.column(Heading::tag(tag, answer.overview.unit(tag)), move |row| {
            metric(&row.entrant.run, tag, answer.limits)
        });
    }
    if has_repeats {
        listing.column(Heading::number("Repeats"), |row| Cell::count(row.entrant.repeats));
    }
    sheet.table(&listing);
}

/// Its place, or why it has none.
fn standing(row: &Ranked<'_>) -> Cell {
    let text = match row.entrant.setback {
        None if row.entrant.score.is_none() => {
            return Cell::figure("no figure".into(), row.place as f64).toned(Tone::Muted);
        }
        None => return Cell::count(row.place),
        Some(Setback::MostlyBroken) => "most repeats failed".into(),
        Some(Setback::Errors(percent)) => format!("{percent:.0}% errors"),
        Some(Setback::LimitUnmeasured) => "not measured".into(),
        Some(Setback::OverLimit) => "fails".into(),
    };
    Cell::figure(text, row.place as f64).toned(Tone::Bad)
}

fn metric(run: &Run, tag: Tag, limits: &[Limit]) -> Cell {
    let is_over = limits.iter().any(|limit| limit.tag == tag && !limit.passes(run));
    Cell::metric(run, tag).toned(if is_over { Tone::Bad } else { Tone::Plain })
}
