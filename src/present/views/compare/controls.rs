//! Choosing the sides of a comparison, and the change that is too small to matter.

use itertools::Itertools;

use crate::{
    analysis::compare::Thresholds,
    present::{Control, Field, control::Choice, format, sheet::Sheet, views::editing::direction_menu},
    query::compare::CompareAnswer,
    report::{Document, Setting, Side},
};

pub fn all(sheet: &Sheet<'_>, answer: &CompareAnswer<'_>) -> Vec<Control> {
    let sides = &answer.sides;
    let labels = answer
        .offered
        .iter()
        .map(|side| label(*side, sheet.document))
        .collect_vec();
    let picker = |at: usize| picker(at, answer, &labels);
    let Some(contest) = answer.contests.first() else {
        return first_picker(answer, &labels).into_iter().collect();
    };
    let mut controls = (0..sides.len()).map(picker).collect_vec();
    let mut swapped = sides.clone();
    swapped.swap(0, 1);
    controls.push(Control::button("swap", "Swap", Setting::Sides(swapped)));
    controls.push(picker(sides.len()));
    let usual = format::threshold(Thresholds::USUAL);
    controls.push(Control::text(
        "threshold",
        "The same within",
        &sheet.view.thresholds.to_string(),
        &usual,
        Field::Thresholds,
    ));
    let changes = contest
        .comparison
        .pairs
        .iter()
        .take(1)
        .flat_map(|compared| &compared.changes);
    controls.extend(direction_menu(changes.map(|change| change.tag)));
    controls
}

fn label(side: Side, document: &Document) -> String {
    let label = match side {
        Side::Set(key, level) if level.is_empty() => format!("All with no {key}"),
        Side::Set(key, level) => format!("All with {key} = {level}"),
        Side::Run(_) => document.side_name(side),
    };
    format::clipped(&label, 80)
}

/// The picker after the last side adds one.
fn picker(at: usize, answer: &CompareAnswer<'_>, labels: &[String]) -> Control {
    let with = |side: Option<Side>| {
        let mut sides = answer.sides.clone();
        sides.splice(at..sides.len().min(at + 1), side);
        Setting::Sides(sides)
    };
    let chosen = answer.sides.get(at);
    let mut choices = Vec::new();
    if at >= 2 && chosen.is_some() {
        choices.push(Choice::new("None", with(None)));
    }
    for (side, label) in answer.offered.iter().zip(labels) {
        choices.push(Choice::new(label, with(Some(*side))).chosen_if(chosen == Some(side)));
    }
    let label = match at {
        0 => "Baseline",
        _ if chosen.is_some() => "Candidate",
        _ => "Add a candidate",
    };
    Control::select(&format!("side-{at}"), label, choices)
}

/// Where there are no sides yet, any run can be compared with the first.
fn first_picker(answer: &CompareAnswer<'_>, labels: &[String]) -> Option<Control> {
    let mut runs = answer
        .offered
        .iter()
        .zip(labels)
        .filter(|(side, _)| matches!(side, Side::Run(_)));
    let (baseline, name) = runs.next()?;
    let choices = runs
        .map(|(side, label)| Choice::new(label, Setting::Sides(vec![*baseline, *side])))
        .collect_vec();
    (!choices.is_empty()).then(|| Control::select("side-1", &format!("Compare {name} with"), choices))
}
