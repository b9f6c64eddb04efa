//! What the view remembers, under the names that leave. It shows the same rows and sides as before.

use itertools::Itertools;

use super::{
    piece::{Piece, Place, visit_tag},
    scrubber::Scrubber,
};
use crate::{
    analysis::{Condition, contains},
    model::{Activity, Run, Status, Sym, Tag, key},
    report::{Document, Layout, Selection, Side, View},
};

/// The dimensions that the view filters, groups, draws or compares by.
pub fn keys_in_use(document: &Document) -> Vec<Sym> {
    let mut keys = document.view.clone().keys_mut().map(|key| *key).collect_vec();
    let added_columns = document.view.columns.iter().filter(|(_, is_shown)| **is_shown);
    keys.extend(added_columns.map(|(key, _)| *key));
    keys.extend(Selection::of(document).conditions().filter_map(Condition::key));
    keys
}

/// For the key of a dimension, or a tag.
pub fn renamed_key(key: Sym, scrubber: &mut Scrubber<'_>) -> Sym {
    match scrubber.fates.get(&Piece {
        place: Place::Key,
        text: key,
    }) {
        Some(fate) => fate.sent,
        None => renamed_tag(Tag::parse(&key), scrubber).into(),
    }
}

pub fn renamed_tag(tag: Tag, scrubber: &mut Scrubber<'_>) -> Tag {
    visit_tag(tag, &mut |place, text| scrubber.pass(place, text))
}

/// A filter may spell a value in another letter case than the runs.
pub fn renamed_value(key: Sym, value: &str, runs: &[Run], scrubber: &mut Scrubber<'_>) -> Sym {
    let place = Place::Value(key);
    let values = || runs.iter().filter_map(|run| run.get(key));
    let known = values()
        .find(|own| *own == value)
        .or_else(|| values().find(|own| own.eq_ignore_ascii_case(value)));
    match known {
        Some(own) => scrubber.pass(place, own),
        None if key == key::STATUS && Status::from_key(value).is_some() => value.into(),
        None => scrubber.pass_unknown_value(Piece {
            place,
            text: value.into(),
        }),
    }
}

/// The document's runs are redacted already.
pub fn redact_names(document: &mut Document, original: &Document, scrubber: &mut Scrubber<'_>) {
    redact_keys(&mut document.view, scrubber);
    redact_tags(&mut document.view, scrubber);
    redact_layout(&mut document.view.layout, scrubber);
    redact_search(document);
    document.view.sides = renamed_sides(&original.view.sides, original, scrubber);
}

/// The usual baseline is chosen by its name, which an alias no longer has.
pub fn keep_sides(document: &mut Document, original: &Document, scrubber: &mut Scrubber<'_>) {
    let has_aliases = scrubber.fates.iter().any(|(piece, fate)| fate.sent != piece.text);
    if has_aliases && original.runs.len() > 1 {
        let sides = renamed_sides(&sides_of(original), original, scrubber);
        if sides_of(document) != sides {
            document.view.sides = sides;
        }
    }
}

pub fn sides_of(document: &Document) -> Vec<Side> {
    let selection = Selection::of(document);
    document.sides(&selection, &selection.design())
}

fn redact_keys(view: &mut View, scrubber: &mut Scrubber<'_>) {
    for key in view.keys_mut() {
        *key = renamed_key(*key, scrubber);
    }
    view.columns = view
        .columns
        .iter()
        .map(|(key, is_shown)| (renamed_key(*key, scrubber), *is_shown))
        .collect();
}

fn redact_tags(view: &mut View, scrubber: &mut Scrubber<'_>) {
    let limited = view.limits.iter_mut().map(|limit| &mut limit.tag);
    let weighed = view.objectives.iter_mut().map(|objective| &mut objective.tag);
    for tag in limited
        .chain(weighed)
        .chain(&mut view.judged)
        .chain(&mut view.metric)
        .chain(&mut view.limiting)
    {
        *tag = renamed_tag(*tag, scrubber);
    }
    let own = view.thresholds.own.iter();
    view.thresholds.own = own
        .map(|(tag, threshold)| (renamed_tag(*tag, scrubber), *threshold))
        .collect();
}

/// Tables, their columns, charts and folds are known by names that may be made of anything.
fn redact_layout(layout: &mut Layout, scrubber: &mut Scrubber<'_>) {
    layout.dimension = layout.dimension.map(|key| renamed_key(key, scrubber));
    layout.section = layout.section.filter(|section| scrubber.is_harmless(section));
    layout.open.retain(|fold| scrubber.is_harmless(fold));
    layout.pages.retain(|table, _| scrubber.is_harmless(table));
    layout.hidden.retain(|chart, _| scrubber.is_harmless(chart));
    layout.windows.retain(|chart, _| scrubber.is_harmless(chart));
    layout.sorts.retain(|table, sort| {
        let listed = scrubber.fates.iter().find(|(piece, _)| piece.text == sort.column);
        let renamed = listed.map(|(_, fate)| fate.sent);
        let is_harmless = renamed.is_some() || scrubber.is_harmless(&sort.column);
        sort.column = renamed.unwrap_or(sort.column);
        is_harmless && scrubber.is_harmless(table)
    });
}

/// Text that finds a row which leaves is in that row, and so gives nothing away.
pub fn redact_search(document: &mut Document) {
    let wanted = document.view.search.trim().to_lowercase();
    let mut rows = document
        .runs
        .iter()
        .flat_map(|run| &run.profile)
        .flat_map(|profile| &profile.activities);
    let is_found = |row: &Activity| contains(&row.name, &wanted) || row.category.label().eq_ignore_ascii_case(&wanted);
    if !wanted.is_empty() && !rows.any(is_found) {
        document.view.search = "(a search that found nothing)".into();
    }
}

fn renamed_sides(sides: &[Side], original: &Document, scrubber: &mut Scrubber<'_>) -> Vec<Side> {
    let renamed = |side: &Side| match *side {
        Side::Run(_) => *side,
        Side::Set(key, level) => Side::Set(
            renamed_key(key, scrubber),
            renamed_value(key, &level, original.runs(), scrubber),
        ),
    };
    sides.iter().map(renamed).collect()
}
