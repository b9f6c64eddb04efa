//! The Runs view: what was measured, its chart, and a row for each run.

use itertools::Itertools;

use super::{
    editing,
    experiment_chart::{self, Goal},
    filters, groups,
    options::offered_tags,
};
use crate::{
    model::{Run, Status, Sym},
    present::{
        Block, Control, Fact, Medium, Tone,
        cell::Cell,
        control::Choice,
        describe, format,
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::runs::RunsAnswer,
    report::Setting,
};

pub fn write(sheet: &mut Sheet<'_>, answer: &RunsAnswer<'_>) {
    let overview = answer.overview;
    filters::write_kinds(sheet, overview);
    if overview.selection.runs.is_empty() {
        return filters::write_no_match(sheet, overview);
    }
    sheet.push(Block::Answer(describe::experiment(&overview.shape)));
    filters::write(sheet, overview);
    if let Some(chart) = &answer.chart {
        experiment_chart::write(sheet, overview, chart, &Goal::default());
    }
    let mut controls = groups::controls(sheet, overview, answer.grouping.as_ref());
    controls.extend(answer.grouping.is_none().then(|| column_menu(sheet, answer)));
    sheet.controls("table", controls);
    match &answer.grouping {
        Some(grouping) => groups::write(sheet, overview, grouping),
        None => table(sheet, answer),
    }
    editing::write_ticked(sheet, overview);
    let experiment = sheet.document.experiment();
    let constants = answer
        .constants
        .iter()
        .map(|own| Fact::new(&own.key, &experiment.short_level(own.key, &own.value)));
    sheet.push(Block::Facts(constants.collect()));
    editing::write(sheet, overview);
}

fn column_menu(sheet: &Sheet<'_>, answer: &RunsAnswer<'_>) -> Control {
    let choice = |key: Sym, label: String, is_shown: bool| {
        let mark = if is_shown { "✓" } else { "\u{2003}" };
        Choice::new(
            format!("{mark} {label}"),
            Setting::ShowColumn {
                key,
                is_shown: !is_shown,
            },
        )
    };
    let keys = sheet.document.experiment().keys();
    let mut choices = keys
        .map(|key| choice(key, key.to_string(), answer.columns.dimensions.contains(&key)))
        .collect_vec();
    for tag in offered_tags(&answer.overview.tags) {
        choices.push(choice(
            tag.into(),
            format::label(tag),
            answer.columns.metrics.contains(&tag),
        ));
    }
    Control::select("columns", "Columns", choices)
}

fn table(sheet: &mut Sheet<'_>, RunsAnswer { overview, columns, .. }: &RunsAnswer<'_>) {
    let selection = &overview.selection;
    let title = format!(
        "{}: {}",
        selection.kind.label(),
        format::count(selection.runs.len(), "run")
    );
    let mut listing = Listing::new("runs", &title, &selection.runs);
    listing.draft.has_ticks = true;
    listing.column(Heading::text("Run"), |run| Cell::name(run));
    if !overview.shape.not_valid.is_empty() {
        listing.column(Heading::text("Status"), |run| status(run));
    }
    for &key in &columns.dimensions {
        let is_asked_for = sheet.view.columns.contains_key(&key);
        let heading = if is_asked_for {
            Heading::text(&key)
        } else {
            Heading::text(&key).minor()
        };
        let unit = selection.experiment.unit(key);
        listing.column(heading, move |run| match run.get(key) {
            Some(level) if unit.is_empty() => Cell::text(level),
            Some(level) => Cell::figure(
                selection.experiment.short_level(key, &level),
                level.parse().unwrap_or_default(),
            ),
            None => Cell::default(),
        });
    }
    let further = columns.further.iter().filter(|_| sheet.screen.medium == Medium::Brief);
    for &tag in columns.metrics.iter().chain(further) {
        listing.column(Heading::tag(tag, overview.unit(tag)), move |run| Cell::metric(run, tag));
    }
    sheet.table(&listing);
}

fn status(run: &Run) -> Cell {
    let tone = if run.status == Status::Valid {
        Tone::Muted
    } else {
        Tone::Bad
    };
    Cell::text(run.status.label()).toned(tone)
}
