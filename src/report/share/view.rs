//! What the view remembers, under the names that leave. It shows the same rows and sides as before.

use itertools::Itertools;

use super::{
    piece::{Piece, Place, visit_tag},
    scrubber::Scrubber,
};
use crate::{
    analysis::{Condition, contains},
    model::{Role, Run, RunId, Set, SetBy, Sym, Tag, key},
    report::{Report, Side, View},
};

/// The dimensions that the view filters, groups, draws or compares by.
pub fn keys_in_use(view: &View) -> Vec<Sym> {
    let mut keys: Vec<Sym> = [view.pivot, view.x, view.y]
        .into_iter()
        .flatten()
        .chain(view.group_by.iter().copied())
        .collect();
    keys.extend(
        view.columns
            .iter()
            .filter(|(_, is_shown)| **is_shown)
            .map(|(key, _)| *key),
    );
    for side in &view.sides {
        if let Side::Set(key, _) = side {
            keys.push(*key);
        }
    }
    for term in view.terms() {
        if let Condition::Equals { key, .. } = Condition::parse(term) {
            keys.push(key);
        }
    }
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

fn renamed_tag(tag: Tag, scrubber: &mut Scrubber<'_>) -> Tag {
    visit_tag(tag, &mut |place, text| scrubber.pass(place, text))
}

/// The report's runs are redacted already.
pub fn redact_view(report: &mut Report, original: &Report, scrubber: &mut Scrubber<'_>) {
    let has_aliases = scrubber
        .fates
        .iter()
        .any(|(piece, fate)| matches!(piece.place, Place::Value(_)) && fate.sent != piece.text);
    redact_keys(&mut report.view, scrubber);
    redact_tags(&mut report.view, scrubber);
    redact_places(&mut report.view, scrubber);
    redact_terms(report, original, scrubber);
    let finds_a_row = |word: &str| {
        let mut rows = report
            .runs
            .iter()
            .flat_map(|run| &run.profile)
            .flat_map(|profile| &profile.activities);
        rows.any(|row| contains(&row.name, word))
    };
    if !report.view.search.is_empty() && !finds_a_row(&report.view.search.trim().to_lowercase()) {
        report.view.search.clear();
    }
    let mut renamed = |sides: &[Side]| {
        sides
            .iter()
            .map(|side| renamed_side(*side, original.runs(), scrubber))
            .collect_vec()
    };
    report.view.sides = renamed(&original.view.sides);
    // The usual baseline is chosen by its name, which an alias no longer has.
    if has_aliases && original.runs.len() > 1 {
        let sides = renamed(&original.sides());
        if report.sides() != sides {
            report.view.sides = sides;
        }
    }
}

fn redact_keys(view: &mut View, scrubber: &mut Scrubber<'_>) {
    let chosen = [&mut view.pivot, &mut view.x, &mut view.y, &mut view.dimension]
        .into_iter()
        .flatten();
    for key in chosen.chain(&mut view.group_by) {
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
    view.thresholds.own = view
        .thresholds
        .own
        .iter()
        .map(|(tag, threshold)| (renamed_tag(*tag, scrubber), *threshold))
        .collect();
}

/// Tables, their columns and sections are known by names that may be made of anything.
fn redact_places(view: &mut View, scrubber: &mut Scrubber<'_>) {
    view.open.retain(|section| scrubber.is_harmless(section));
    view.pages.retain(|table, _| scrubber.is_harmless(table));
    view.sorts.retain(|table, (column, _)| {
        let renamed = scrubber
            .fates
            .iter()
            .find(|(piece, _)| piece.text == *column)
            .map(|(_, fate)| fate.sent);
        let is_harmless = renamed.is_some() || scrubber.is_harmless(column);
        *column = renamed.unwrap_or(*column);
        is_harmless && scrubber.is_harmless(table)
    });
}

fn renamed_side(side: Side, runs: &[Run], scrubber: &mut Scrubber<'_>) -> Side {
    match side {
        Side::Run(_) => side,
        Side::Set(key, level) => Side::Set(renamed_key(key, scrubber), renamed_value(key, &level, runs, scrubber)),
    }
}

/// A filter may spell a value in another letter case than the runs.
fn renamed_value(key: Sym, value: &str, runs: &[Run], scrubber: &mut Scrubber<'_>) -> Sym {
    let place = Place::Value(key);
    let values = || runs.iter().filter_map(|run| run.get(key));
    match values()
        .find(|own| *own == value)
        .or_else(|| values().find(|own| own.eq_ignore_ascii_case(value)))
    {
        Some(own) => scrubber.pass(place, own),
        None if key == key::STATUS && crate::model::Status::from_key(value).is_some() => value.into(),
        None => scrubber.pass_unknown_value(Piece {
            place,
            text: value.into(),
        }),
    }
}

fn redact_terms(report: &mut Report, original: &Report, scrubber: &mut Scrubber<'_>) {
    let mut filters = Vec::new();
    let mut words = Vec::new();
    for (at, term) in original.view.terms().enumerate() {
        let found = matching(original.runs(), term);
        let renamed = renamed_term(term, original.runs(), scrubber);
        // A word that finds nothing is in no text that leaves.
        let is_unvouched = found.is_empty() && matches!(Condition::parse(term), Condition::Text(_));
        let sent = if is_unvouched || matching(report.runs(), &renamed) != found {
            mark(report, &found, at + 1)
        } else {
            renamed
        };
        let is_in_find = at >= original.view.filters.len() && sent == term;
        if is_in_find {
            words.push(sent)
        } else {
            filters.push(sent)
        }
    }
    report.view.filters = filters;
    if !words.iter().eq(original.view.find.split_whitespace()) {
        report.view.find = words.join(" ");
    }
}

fn matching(runs: &[Run], term: &str) -> Set<RunId> {
    let condition = Condition::parse(term);
    runs.iter()
        .filter(|run| condition.holds(run))
        .map(|run| run.id)
        .collect()
}

fn renamed_term(term: &str, runs: &[Run], scrubber: &mut Scrubber<'_>) -> String {
    match Condition::parse(term) {
        Condition::Limit(mut limit) => {
            let tag = renamed_tag(limit.tag, scrubber);
            if tag == limit.tag {
                return term.into();
            }
            limit.tag = tag;
            limit.to_string()
        }
        Condition::Equals { key, value, negated } => {
            let new_key = renamed_key(key, scrubber);
            let new_value = renamed_value(key, &value, runs, scrubber);
            if new_key == key && new_value.eq_ignore_ascii_case(&value) {
                return term.into();
            }
            format!("{new_key}{}={new_value}", if negated { "!" } else { "" })
        }
        Condition::Text(_) => term.into(),
    }
}

/// Where a term cannot leave, the runs that it found carry a mark, and the filter asks for that.
fn mark(report: &mut Report, found: &Set<RunId>, number: usize) -> String {
    let key = Sym::from(format!("private_filter_{number}"));
    report.rules.roles.insert(key, Role::Provenance);
    report.edit(|runs| {
        for run in runs.iter_mut().filter(|run| found.contains(&run.id)) {
            run.set_by(SetBy::User, &key, "yes");
        }
    });
    format!("{key}=yes")
}
