//! Changing runs and columns: names, dimensions, directions, removal.

use itertools::Itertools;

use super::{filters, options::offered_tags};
use crate::{
    experiment::ColumnUse,
    model::{Direction, RunId, Sym, Tag},
    present::{Control, Field, Widget, control::Choice, format, sheet::Sheet},
    query::Overview,
    report::{Assignment, Edit, Look, Scope, Setting, Side},
};

const MOST_OFFERED: usize = 200;

/// What can be done with the runs that are ticked.
pub fn write_ticked(sheet: &mut Sheet<'_>, overview: &Overview<'_>) {
    let is_shown = |id: &RunId| overview.selection.runs.iter().any(|run| run.id == *id);
    let ticked = sheet.view.layout.ticked.iter().copied().filter(is_shown).collect_vec();
    if ticked.is_empty() {
        return;
    }
    let mut controls = match ticked[..] {
        [only] => vec![rename_field(only)],
        _ => vec![Control::button(
            "compare-ticked",
            "Compare them",
            Setting::Sides(ticked.iter().copied().map(Side::Run).collect()),
        )],
    };
    controls.extend(run_controls(
        "ticked",
        &Scope::Only(ticked.clone()),
        &format::count(ticked.len(), "ticked run"),
    ));
    controls.push(Control::new("untick", "Untick all", Widget::Link, Look::UntickAll));
    sheet.controls("ticked", controls);
}

pub fn write(sheet: &mut Sheet<'_>, overview: &Overview<'_>) {
    if !sheet.is_live() {
        return;
    }
    if sheet.fold("edit", "Edit runs and columns") {
        let mut controls = run_controls(
            "shown",
            &Scope::Shown,
            &format::count(overview.selection.runs.len(), "run"),
        );
        controls.push(conversion_menu(sheet, overview));
        controls.extend(direction_menu(overview.tags.keys().copied()));
        sheet.controls("editing", controls);
        sheet.text("These change every run shown, and a dimension is set on later files too. Tick runs to change or rename only those.");
    }
    let assignments = sheet.document.assignments().iter().enumerate();
    let chip = |(at, assignment): (usize, &Assignment)| {
        Control::new(
            &format!("assignment-{at}-{}-{}", assignment.key, assignment.value),
            &describe(assignment, overview),
            Widget::Chip,
            Edit::ForgetAssignment(at),
        )
    };
    sheet.controls("assignments", assignments.map(chip).collect());
}

fn describe(
    Assignment {
        conditions, key, value, ..
    }: &Assignment,
    overview: &Overview<'_>,
) -> String {
    let what = if value.is_empty() {
        format!("lose {key}")
    } else {
        format!("get {key} = {value}")
    };
    let conditions = conditions
        .iter()
        .map(|condition| filters::describe(condition, overview))
        .collect_vec();
    if conditions.is_empty() {
        format!("Later runs {what}")
    } else {
        format!("Later runs with {} {what}", format::listed(&conditions))
    }
}

pub fn rename_field(run: RunId) -> Control {
    Control::text("rename", "Rename", "", "new name", Field::RunName(run))
}

pub fn run_controls(id: &str, scope: &Scope, which: &str) -> Vec<Control> {
    vec![
        Control::text(
            &format!("set-{id}"),
            &format!("Set a dimension of {which}"),
            "",
            "gpus=8",
            Field::Dimension(scope.clone()),
        ),
        Control::button(
            &format!("remove-{id}"),
            &format!("Remove {which}"),
            Edit::Remove(scope.clone()),
        ),
    ]
}

fn conversion_menu(sheet: &Sheet<'_>, overview: &Overview<'_>) -> Control {
    let runs = &overview.selection.runs;
    let is_numeric = |key: &Sym| {
        runs.iter()
            .find_map(|run| run.get(*key))
            .is_some_and(|value| value.parse::<f64>().is_ok())
    };
    let is_stored = |tag: &Tag| {
        let mut results = runs.iter().filter(|run| run.profile.is_none());
        results
            .find_map(|run| run.record(*tag))
            .is_some_and(|record| !record.derived)
    };
    let mut choices = Vec::new();
    for key in sheet.document.experiment().keys().take(MOST_OFFERED).filter(is_numeric) {
        choices.push(Choice::new(
            format!("{key}: to a metric"),
            Edit::UseColumn {
                key,
                chosen: ColumnUse::Metric,
            },
        ));
    }
    for tag in offered_tags(&overview.tags).filter(is_stored) {
        let edit = Edit::UseColumn {
            key: tag.into(),
            chosen: ColumnUse::Dimension,
        };
        choices.push(Choice::new(format!("{}: to a dimension", format::label(tag)), edit));
    }
    Control::select("convert", "Turn a column", choices)
}

/// `None` unless some of the tags are the user's own.
pub fn direction_menu(tags: impl Iterator<Item = Tag>) -> Option<Control> {
    let own = tags.filter(|tag| tag.known().is_none()).map(|tag| tag.metric);
    let mut choices = Vec::new();
    for metric in own.unique().take(MOST_OFFERED) {
        for &direction in Direction::ALL {
            choices.push(Choice::new(
                format!("{metric}: {}", direction.label().to_lowercase()),
                Edit::SetDirection { metric, direction },
            ));
        }
    }
    (!choices.is_empty()).then(|| Control::select("direction", "Set a direction", choices))
}
