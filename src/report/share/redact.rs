//! Passes every piece of a report's text through the scrubber. It renames, and decides nothing anew.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    filters::{redact_assignments, redact_filters},
    piece::{Fate, Piece, Place, Ticks, visit, visit_tag},
    private::Private,
    scrubber::Scrubber,
    spare::is_needed_to_compare,
    view::{keep_sides, keys_in_use, redact_names, renamed_key},
};
use crate::{
    experiment::Rules,
    model::{Dimension, Map, Run, Set, SetBy, Sym},
    report::Document,
};

/// Whether what is private leaves too, where the user has not ticked it one way or the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Privacy {
    #[default]
    Kept,
    Waived,
}

/// Returns what became of each piece.
pub fn redact(document: &mut Document, ticks: &Ticks, privacy: Privacy) -> Map<Piece, Fate> {
    let original = document.clone();
    let private = Private::in_runs(original.runs());
    let mut scrubber = Scrubber::new(&private, ticks, privacy == Privacy::Waived);
    let mut needed: Set<Sym> = original
        .experiment
        .telling(&original.runs.iter().collect_vec())
        .into_iter()
        .collect();
    needed.extend(keys_in_use(&original));
    let mut origins: Map<Sym, Sym> = Map::default();
    for run in Arc::make_mut(&mut document.runs) {
        // A file's own object repeats its text in a form that no tick reaches.
        if privacy == Privacy::Kept || ticks.values().any(|is_ticked| !is_ticked) {
            run.own_keys.clear();
        }
        if privacy == Privacy::Kept {
            run.spare.retain(is_needed_to_compare);
        }
        leave_out_or_alias(run, &needed, &mut scrubber);
        visit(run, &mut |place, text| scrubber.pass(place, text));
        let unlisted = run
            .records
            .iter_mut()
            .map(|record| &mut record.key)
            .chain(run.sources.iter_mut().map(|source| &mut source.format));
        for text in unlisted {
            *text = *origins.entry(*text).or_insert_with(|| scrubber.pass_unlisted(*text));
        }
    }
    redact_settings(document, &original, &mut scrubber);
    document.refresh();
    redact_names(document, &original, &mut scrubber);
    redact_filters(document, &original, &mut scrubber);
    redact_assignments(document, &original, &mut scrubber);
    keep_sides(document, &original, &mut scrubber);
    let mut fates = scrubber.fates;
    for (piece, fate) in &mut fates {
        if matches!(piece.place, Place::Value(key) if !needed.contains(&key)) && !fate.is_whole {
            fate.sent = Sym::default();
        }
    }
    fates
}

/// A withheld value needs its alias only where it tells runs apart, or the view uses it.
fn leave_out_or_alias(run: &mut Run, needed: &Set<Sym>, scrubber: &mut Scrubber<'_>) {
    let mut keeps = |dimension: &mut Dimension| {
        if scrubber.leaves_whole(Piece::value_of(dimension)) {
            return true;
        }
        // An alias cannot be worked out again from the names.
        dimension.set_by = SetBy::User;
        dimension.private = false;
        needed.contains(&dimension.key)
    };
    run.dimensions.retain_mut(&mut keeps);
    run.spare.retain_mut(&mut keeps);
}

fn redact_settings(document: &mut Document, original: &Document, scrubber: &mut Scrubber<'_>) {
    document.title = scrubber.pass(Place::Remark, Sym::new(&document.title)).to_string();
    document.note = scrubber.pass(Place::Remark, Sym::new(&document.note)).to_string();
    // A pattern spells the parts of names that do not vary.
    let has_hidden_names = scrubber
        .fates
        .iter()
        .any(|(piece, fate)| piece.place == Place::File && fate.sent != piece.text);
    let Rules {
        roles,
        renames,
        dropped,
        columns,
        patterns,
    } = &mut document.rules;
    patterns.retain(|pattern| !has_hidden_names && scrubber.is_harmless(&pattern.to_string()));
    for limit in &mut document.goodput {
        limit.tag = visit_tag(limit.tag, &mut |place, text| scrubber.pass(place, text));
    }
    let mut key = |key: Sym| renamed_key(key, scrubber);
    // A role may have followed from the name.
    for own in original.experiment.keys().filter(|own| key(*own) != *own) {
        roles.insert(own, original.experiment.role(own));
    }
    *roles = roles.iter().map(|(own, role)| (key(*own), *role)).collect();
    *renames = renames.iter().map(|(old, new)| (key(*old), key(*new))).collect();
    *dropped = dropped.iter().map(|own| key(*own)).collect();
    *columns = columns.iter().map(|(own, chosen)| (key(*own), *chosen)).collect();
    document.inferred = document.inferred.iter().map(|own| key(*own)).collect();
    document.directions = document
        .directions
        .iter()
        .map(|(own, direction)| (key(*own), *direction))
        .collect();
}
