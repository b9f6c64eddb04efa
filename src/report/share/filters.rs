//! Find and the filters, under the names that leave. They find the same runs as before.

use itertools::Itertools;

use super::{
    scrubber::Scrubber,
    view::{renamed_key, renamed_tag, renamed_value},
};
use crate::{
    analysis::Condition,
    model::{Role, Run, RunId, Set, SetBy, Sym},
    report::{Assignment, Document, Selection},
};

/// The key of the mark that stands for a filter which cannot leave.
const MARK: &str = "private_filter";

/// The document's runs are redacted already.
pub fn redact_filters(document: &mut Document, original: &Document, scrubber: &mut Scrubber<'_>) {
    let before = Selection::of(original);
    let found = ids(&before.passing);
    let typed = before
        .terms
        .iter()
        .flat_map(|term| &term.condition)
        .cloned()
        .collect_vec();
    let filters = renamed_all(&before.filters, document, original, scrubber);
    let terms = renamed_all(&typed, document, original, scrubber);
    let (Some(mut filters), Some(terms)) = (filters, terms) else {
        return mark(document, &found);
    };
    // Text that was not understood, or that names what does not leave, goes as the conditions that it stood for.
    if terms != typed || typed.len() < before.terms.len() || !scrubber.is_harmless(&original.view.find) {
        document.view.find.clear();
        filters.extend(terms);
    }
    if filters != before.filters {
        document.view.filters = filters.iter().map(Condition::to_string).collect();
    }
    if ids(&Selection::of(document).passing) != found {
        mark(document, &found);
    }
}

/// Once the runs outside the view are gone, a filter must not name what only they had.
pub fn narrow_filters(document: &mut Document) {
    let selection = Selection::of(document);
    let is_in_a_run = |condition: &Condition| match condition {
        Condition::Limit(_) => true,
        Condition::Equals { key, value, .. } => {
            let mut values = document.runs.iter().map(|run| run.get(*key).unwrap_or_default());
            values.any(|own| own.eq_ignore_ascii_case(value))
        }
        Condition::Text(_) => document.runs.iter().any(|run| condition.holds(run)),
    };
    let has_loose_text = selection.terms.iter().any(|term| term.condition.is_err());
    if !has_loose_text && selection.conditions().all(is_in_a_run) {
        return;
    }
    let found = ids(&selection.passing);
    let filters = selection.conditions().filter(|condition| is_in_a_run(condition));
    document.view.filters = filters.map(Condition::to_string).collect();
    document.view.find.clear();
    if ids(&Selection::of(document).passing) != found {
        mark(document, &found);
    }
}

/// An assignment leaves only as it is. The runs that it has covered so far carry its value anyway.
pub fn redact_assignments(document: &mut Document, original: &Document, scrubber: &mut Scrubber<'_>) {
    let plain = original
        .assignments
        .iter()
        .filter(|assignment| is_plain(assignment, document, original, scrubber));
    document.assignments = plain.cloned().collect();
}

fn is_plain(assignment: &Assignment, document: &Document, original: &Document, scrubber: &mut Scrubber<'_>) -> bool {
    let Assignment {
        conditions, key, value, ..
    } = assignment;
    let is_set = value.is_empty() || original.runs.iter().any(|run| run.get(*key) == Some(*value));
    is_set
        && renamed_key(*key, scrubber) == *key
        && renamed_value(*key, value, original.runs(), scrubber) == *value
        && renamed_all(conditions, document, original, scrubber).as_ref() == Some(conditions)
}

fn ids(runs: &[&Run]) -> Set<RunId> {
    runs.iter().map(|run| run.id).collect()
}

/// `None` if any cannot leave.
fn renamed_all(
    conditions: &[Condition],
    document: &Document,
    original: &Document,
    scrubber: &mut Scrubber<'_>,
) -> Option<Vec<Condition>> {
    let renamed = |condition: &Condition| match condition.clone() {
        Condition::Limit(mut limit) => {
            limit.tag = renamed_tag(limit.tag, scrubber);
            Some(Condition::Limit(limit))
        }
        Condition::Equals { key, value, negated } => Some(Condition::Equals {
            value: renamed_value(key, &value, original.runs(), scrubber).to_string(),
            key: renamed_key(key, scrubber),
            negated,
        }),
        // A word that finds a run which leaves is in that run, and so gives nothing away.
        text @ Condition::Text(_) => document.runs.iter().any(|run| text.holds(run)).then_some(text),
    };
    conditions.iter().map(renamed).collect()
}

/// The runs that were found carry a mark, and the one filter asks for that.
fn mark(document: &mut Document, found: &Set<RunId>) {
    let key = Sym::new(MARK);
    document.rules.roles.insert(key, Role::Provenance);
    document.edit(|runs| {
        for run in runs {
            run.unset(key);
            if found.contains(&run.id) {
                run.set_by(SetBy::User, &key, "yes");
            }
        }
    });
    document.view.find.clear();
    document.view.filters = vec![format!("{key}=yes")];
}
