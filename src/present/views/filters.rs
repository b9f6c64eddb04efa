//! The controls that choose which runs a view covers. Whatever is in force is in sight, in every view and export.

use itertools::Itertools;

use super::dimensions;
use crate::{
    analysis::{
        Condition,
        find::{self, Fault, Subject, Term},
    },
    model::{Kind, Level},
    present::{Action, Block, Completion, Control, Field, Widget, control::Choice, format, sheet::Sheet},
    query::Overview,
    report::{Command, Look, Setting},
};

const MOST_VALUES_NAMED: usize = 6;

/// Tabs for the kinds of run, if there are several.
pub fn write_kinds(sheet: &mut Sheet<'_>, overview: &Overview<'_>) {
    let tab = |(&kind, &runs): (&Kind, &usize)| {
        let label = format!("{} ({})", kind.label(), format::whole(runs));
        let is_chosen = kind == overview.selection.kind;
        // The tab that is chosen already gives Undo no step.
        let command: Command = if is_chosen {
            Look::Go(sheet.view.place()).into()
        } else {
            Setting::Kind(kind).into()
        };
        Control::new(
            &format!("kind-{}", kind.key()),
            &label,
            Widget::Tab { is_chosen },
            command,
        )
    };
    if overview.kinds.len() > 1 {
        sheet.controls("kinds", overview.kinds.iter().map(tab).collect());
    }
}

/// The answer of a view that has nothing left to show, and the controls that led to that.
pub fn write_no_match(sheet: &mut Sheet<'_>, overview: &Overview<'_>) {
    sheet.push(Block::Answer("No run matches the filters.".into()));
    write(sheet, overview);
}

pub fn write(sheet: &mut Sheet<'_>, overview: &Overview<'_>) {
    let selection = &overview.selection;
    let mut controls = vec![find_field(sheet, overview)];
    controls.extend(filter_menu(sheet, overview));
    controls.extend(chips(sheet, overview));
    if overview.not_valid > 0 {
        let label = format!("Count runs that are not valid ({})", format::whole(overview.not_valid));
        let widget = Widget::Toggle {
            is_on: selection.counts_all,
        };
        controls.push(Control::new(
            "all-statuses",
            &label,
            widget,
            Setting::CountAll(!selection.counts_all),
        ));
    }
    sheet.controls("filters", controls);
    dimensions::write(sheet, &overview.shape);
    if !sheet.is_live() {
        sheet.conditions = in_words(overview);
        sheet.text(sheet.conditions.clone());
    }
    let mut warnings = selection
        .terms
        .iter()
        .filter_map(|term| complaint(term, overview))
        .collect_vec();
    warnings.extend(counted_though_not_valid(overview));
    sheet.notices(Level::Warning, warnings);
}

fn find_field(sheet: &Sheet<'_>, overview: &Overview<'_>) -> Control {
    let widget = Widget::Search {
        text: sheet.view.find.clone(),
        hint: "fp8, concurrency > 8, ttft p99 < 500".into(),
        completions: overview.completions.iter().map(completion).collect(),
    };
    Control::with_action("find", "Find", widget, Action::Type(Field::Find))
}

fn completion(find::Completion { subject, value, text }: &find::Completion) -> Completion {
    let (label, detail) = match (value, subject) {
        (Some(value), _) => (value.to_string(), subject.key().to_string()),
        (None, Subject::Dimension(key)) => (key.to_string(), "dimension".into()),
        (None, Subject::Metric(tag)) => (format::label(*tag), "metric".into()),
    };
    Completion {
        label,
        detail,
        text: text.clone(),
    }
}

fn filter_menu(sheet: &Sheet<'_>, overview: &Overview<'_>) -> Option<Control> {
    let mut choices = Vec::new();
    for (&key, values) in &overview.filterable {
        for value in values {
            let condition = Condition::Equals {
                key,
                value: value.to_string(),
                negated: false,
            };
            if !overview.selection.filters.contains(&condition) {
                let filters = [&sheet.view.filters[..], &[condition.to_string()]].concat();
                choices.push(Choice::new(
                    format::clipped(&describe(&condition, overview), 60),
                    Setting::Filters(filters),
                ));
            }
        }
    }
    (!choices.is_empty()).then(|| Control::select("filter", "Filter", choices))
}

/// One for each filter, and one for each term of Find as it was understood.
fn chips(sheet: &Sheet<'_>, overview: &Overview<'_>) -> Vec<Control> {
    let mut chips = Vec::new();
    for (at, condition) in overview.selection.filters.iter().enumerate() {
        let mut others = sheet.view.filters.clone();
        others.remove(at);
        chips.push(Control::new(
            &format!("filter-{condition}"),
            &describe(condition, overview),
            Widget::Chip,
            Setting::Filters(others),
        ));
    }
    for (at, term) in overview.selection.terms.iter().enumerate() {
        if let Ok(condition) = &term.condition {
            let mut rest = sheet.view.find.clone();
            rest.replace_range(term.span.clone(), "");
            let rest = rest.trim_matches([' ', ',']).to_owned();
            chips.push(Control::new(
                &format!("term-{at}-{condition}"),
                &describe(condition, overview),
                Widget::Chip,
                Look::Find(rest),
            ));
        }
    }
    chips
}

/// For a reader who sees no chips. It is empty with no filter in force.
fn in_words(overview: &Overview<'_>) -> String {
    let conditions = overview
        .selection
        .conditions()
        .map(|condition| describe(condition, overview))
        .join("; ");
    if conditions.is_empty() {
        conditions
    } else {
        format!("Filtered by {conditions}.")
    }
}

pub fn describe(condition: &Condition, overview: &Overview<'_>) -> String {
    let experiment = overview.selection.experiment;
    match condition {
        Condition::Limit(limit) => {
            let unit = overview.tags.get(&limit.tag).map(|found| found.unit);
            let unit = unit
                .or(limit.tag.known().map(|metric| metric.unit.into()))
                .unwrap_or(experiment.unit(limit.tag.into()));
            format!(
                "{} {} {}",
                format::label(limit.tag),
                limit.relation.symbol(),
                format::bound(limit.bound, &unit)
            )
        }
        Condition::Equals { key, value, negated } => {
            let level = if value.is_empty() {
                "(none)".into()
            } else {
                experiment.short_level(*key, value)
            };
            format!("{key} {} {level}", if *negated { "≠" } else { "=" })
        }
        Condition::Text(text) => format!("“{text}”"),
    }
}

/// What is wrong with a term, if anything.
fn complaint(term: &Term, overview: &Overview<'_>) -> Option<String> {
    match &term.condition {
        Err(Fault::Unfinished(_)) => None,
        Err(fault) => Some(fault.to_string()),
        Ok(Condition::Equals {
            key,
            value,
            negated: false,
        }) => {
            let values = overview.filterable.get(key)?;
            let is_unknown = !value.is_empty() && !values.iter().any(|known| known.eq_ignore_ascii_case(value));
            let known = format::first_few(values, values.len(), MOST_VALUES_NAMED);
            is_unknown.then(|| format!("No run has {key} = {value}. They have: {known}."))
        }
        Ok(Condition::Text(text)) if overview.selection.runs.is_empty() && is_logic(text) => Some(format!(
            "“{text}” is looked for as text. For either of two values, type gpu=A100 gpu=H100. To leave one out, type gpu!=A100."
        )),
        Ok(_) => None,
    }
}

fn is_logic(word: &str) -> bool {
    matches!(word, "or" | "not" | "|" | "||") || word.starts_with(['-', '!'])
}

fn counted_though_not_valid(overview: &Overview<'_>) -> Option<String> {
    match overview.counted_though_not_valid() {
        0 => None,
        1 => Some("1 run that is not valid counts here.".into()),
        runs => Some(format!("{} that are not valid count here.", format::count(runs, "run"))),
    }
}
