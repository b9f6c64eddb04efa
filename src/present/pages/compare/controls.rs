//! Choosing the sides of a comparison, and the change that is too small to matter.

use itertools::Itertools;

use super::contest::Contest;
use crate::{
    analysis::compare::Thresholds,
    model::Sym,
    present::{
        Control, Widget, format,
        pages::{editing::direction_menu, options::run_options, sheet::Sheet},
    },
    report::Side,
};

const MOST_KEYS: usize = 12;
const MOST_LEVELS: usize = 30;

pub fn all(sheet: &Sheet<'_>, contests: &[Contest<'_>]) -> Vec<Control> {
    let mut sides = vec![contests[0].sides.baseline];
    sides.extend(contests.iter().map(|contest| contest.sides.candidate));
    let options = options(sheet, &sides);
    let mut controls = (0..=sides.len())
        .map(|at| picker(at, sides.clone(), options.clone()))
        .collect_vec();
    sides.swap(0, 1);
    controls.push(Control::view("swap", "Swap", Widget::Button, move |view, _| {
        view.sides.clone_from(&sides)
    }));
    controls.push(threshold_field(&sheet.view.thresholds));
    let changes = contests[0]
        .comparison
        .pairs
        .iter()
        .take(1)
        .flat_map(|compared| &compared.changes);
    let own = changes
        .map(|change| change.tag)
        .filter(|tag| tag.known().is_none())
        .collect_vec();
    if !own.is_empty() {
        controls.push(direction_menu(own.into_iter()));
    }
    controls
}

/// Sets by each level of a dimension, then single runs.
fn options(sheet: &Sheet<'_>, chosen: &[Side]) -> Vec<(String, String)> {
    let report = sheet.report;
    let runs = report.shown();
    let mut sides = Vec::new();
    for key in report.experiment().telling(&runs).into_iter().take(MOST_KEYS) {
        let levels = report.experiment().levels(&runs, key).into_iter().take(MOST_LEVELS);
        sides.extend(levels.map(|level| Side::Set(key, level.unwrap_or_default())));
    }
    sides.extend(
        run_options(&runs, sheet.view, |_| false)
            .into_iter()
            .map(|run| Side::Run(run.id)),
    );
    sides.extend(chosen);
    let label = |side: &Side| match side {
        Side::Set(key, level) if level.is_empty() => format!("All with no {key}"),
        Side::Set(key, level) => format!("All with {key} = {level}"),
        Side::Run(_) => report.side_name(side),
    };
    sides
        .iter()
        .map(|side| (Sym::from(*side).to_string(), format::clipped(&label(side), 80)))
        .unique()
        .collect()
}

/// The picker after the last side adds one.
fn picker(at: usize, sides: Vec<Side>, mut options: Vec<(String, String)>) -> Control {
    let label = match at {
        0 => "Baseline",
        1 => "Candidate",
        _ => "Another candidate",
    };
    if at >= 2 {
        options.insert(0, (String::new(), "None".into()));
    }
    let chosen = sides
        .get(at)
        .map(|side| Sym::from(*side).to_string())
        .unwrap_or_default();
    Control::view(
        &format!("side-{at}"),
        label,
        Widget::Select(options, chosen),
        move |view, value| {
            let side = (!value.is_empty()).then(|| Side::from(Sym::new(value)));
            view.sides.clone_from(&sides);
            view.sides.splice(at..sides.len().min(at + 1), side);
        },
    )
}

fn threshold_field(thresholds: &Thresholds) -> Control {
    let field = Widget::Text(thresholds.to_string(), format::threshold(Thresholds::USUAL));
    Control::new("threshold", "The same within", field, |report, text| {
        let mut thresholds = Thresholds::default();
        for term in text.split([',', ' ']).filter(|term| !term.is_empty() && *term != "%") {
            let with_sign = format!("{}%", term.trim_end_matches('%'));
            thresholds.set(
                with_sign
                    .parse()
                    .map_err(|_| "Write a percentage such as 3%, and any TAG=10% after it.")?,
            );
        }
        // Without a general one, only the named metrics would be judged.
        if !thresholds.own.is_empty() {
            thresholds.general.get_or_insert(Thresholds::USUAL);
        }
        report.view.thresholds = thresholds;
        Ok(())
    })
}
