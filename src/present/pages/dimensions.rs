//! What was understood of the runs: a chip for each dimension, with which to rename it, change its role or drop it.

use itertools::Itertools;

use super::sheet::Sheet;
use crate::{
    experiment::{DEFAULT_LEVEL, Design, Experiment, Pattern, keys::Meaning, short_level},
    model::{Role, Run, SetBy, Sym},
    present::{Block, Control, Tone, Widget, control::toggle, describe, format},
};

const MOST_CHIPS: usize = 40;
/// In characters.
const ROOM_FOR_LEVELS: usize = 44;
const ALL_OPEN: &str = "dimensions";

/// The part that a dimension plays among the runs in view.
pub struct Part {
    pub key: Sym,
    pub play: Play,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Factor,
    /// It varies with one factor, or with several.
    Follows(Option<Sym>),
    Provenance,
}

/// The dimensions that vary, the factors first.
pub fn parts(design: &Design<'_>, runs: &[&Run], experiment: &Experiment) -> Vec<Part> {
    let mut parts = design
        .factors
        .iter()
        .map(|factor| Part {
            key: factor.key,
            play: Play::Factor,
        })
        .collect_vec();
    for follower in design.followers() {
        parts.push(Part {
            key: follower.key,
            play: Play::Follows(follower.leader),
        });
    }
    for key in experiment.varying(runs, &[Role::Provenance]) {
        parts.push(Part {
            key,
            play: Play::Provenance,
        });
    }
    parts
}

impl Play {
    pub fn describe(self, role: Role) -> String {
        match (self, role) {
            (Self::Follows(Some(leader)), _) => format!("follows {leader}"),
            (Self::Follows(None), _) => "follows the others".into(),
            (_, Role::Configuration) => "tells configurations apart".into(),
            (_, Role::Load) => "orders the points of a line".into(),
            (_, Role::Provenance) => "groups nothing".into(),
        }
    }
}

/// As many levels as there is room for.
pub fn levels(runs: &[&Run], key: Sym, experiment: &Experiment, room: usize) -> String {
    let levels = experiment.levels(runs, key);
    let mut shown: Vec<String> = Vec::new();
    let mut used = 0;
    for level in &levels {
        let text = level.map_or(DEFAULT_LEVEL.into(), |level| {
            format::clipped(&short_level(&key, &level), room)
        });
        used += text.chars().count() + 2;
        if used > room + 2 {
            shown.push(format!("+{}", format::number((levels.len() - shown.len()) as f64)));
            break;
        }
        shown.push(text);
    }
    shown.join(", ")
}

/// The experiment in a sentence, under a view's own answer, and its chips.
pub fn write_with_sentence(sheet: &mut Sheet<'_>, design: &Design<'_>, runs: &[&Run]) {
    sheet.push(Block::Text(describe::experiment(design, runs)));
    write(sheet, design, runs);
}

pub fn write(sheet: &mut Sheet<'_>, design: &Design<'_>, runs: &[&Run]) {
    if sheet.screen.is_text() {
        return;
    }
    let report = sheet.report;
    let experiment = report.experiment();
    let parts = parts(design, runs, experiment);
    let shows_all = sheet.view.open.contains(&ALL_OPEN.into());
    let is_shown = |part: &&Part| {
        let is_users = report.rules().roles.contains_key(&part.key) || sheet.view.dimension == Some(part.key);
        shows_all || is_users || part.play == Play::Factor || experiment.meaning(part.key) == Meaning::Marker
    };
    let shown = parts.iter().filter(is_shown).take(MOST_CHIPS).collect_vec();
    let mut chips = shown.iter().map(|part| chip(sheet, part, runs)).collect_vec();
    chips.extend(report.rules().dropped.iter().map(|key| restore_button(*key)));
    chips.push(more_button(parts.len() - shown.len(), shows_all));
    sheet.push(Block::Controls(chips));
    if let Some(open) = parts.iter().find(|part| sheet.view.dimension == Some(part.key)) {
        editor(sheet, open);
    }
    if shows_all {
        sheet.push(Block::Controls(pattern_controls(sheet, runs)));
    }
}

fn chip(sheet: &Sheet<'_>, part: &Part, runs: &[&Run]) -> Control {
    let key = part.key;
    let is_open = sheet.view.dimension == Some(key);
    let widget = Widget::Dimension {
        levels: levels(runs, key, sheet.report.experiment(), ROOM_FOR_LEVELS),
        is_open,
        tone: if part.play == Play::Factor {
            Tone::Plain
        } else {
            Tone::Muted
        },
    };
    Control::view(&format!("dimension-{key}"), &key, widget, move |view, _| {
        view.dimension = (!is_open).then_some(key)
    })
}

fn restore_button(key: Sym) -> Control {
    Control::new(
        &format!("restore-{key}"),
        &format!("{key} dropped"),
        Widget::Chip,
        move |report, _| {
            report.restore_dimension(key);
            Ok(())
        },
    )
}

fn more_button(hidden: usize, is_open: bool) -> Control {
    let label = match hidden {
        _ if is_open => "Fewer".into(),
        0 => "Name pattern…".into(),
        _ => format!("{hidden} more…"),
    };
    Control::view(ALL_OPEN, &label, Widget::Link, |view, _| {
        toggle(&mut view.open, ALL_OPEN.into())
    })
}

fn editor(sheet: &mut Sheet<'_>, part: &Part) {
    let key = part.key;
    let experiment = sheet.report.experiment();
    let role = experiment.role(key);
    let name = Widget::Text(key.to_string(), "a name".into());
    let rename = Control::new("dimension-name", "Name", name, move |report, name| {
        report.rename_dimension(key, name).map_err(|error| error.to_string())
    });
    let roles = Role::ALL
        .iter()
        .map(|role| (role.key().into(), role.label().into()))
        .collect();
    let change_role = Control::new(
        "dimension-role",
        "Role",
        Widget::Select(roles, role.key().into()),
        move |report, role| {
            report.set_role(key, Role::from_key(role).unwrap_or_default());
            Ok(())
        },
    );
    let drop = Control::new("dimension-drop", "Drop", Widget::Button, move |report, _| {
        report.drop_dimension(key);
        report.view.dimension = None;
        Ok(())
    });
    sheet.push(Block::Controls(vec![rename, change_role, drop]));
    let origin = match experiment.set_by(key) {
        SetBy::User => "was set by you",
        SetBy::Names => "was worked out from names",
        SetBy::File | SetBy::Settings => "is recorded in the files",
    };
    sheet.push(Block::Text(format!(
        "{key} {origin}, and {}. Runs that differ only in provenance are repeats.",
        part.play.describe(role)
    )));
}

fn pattern_controls(sheet: &Sheet<'_>, runs: &[&Run]) -> Vec<Control> {
    let example = runs.first().map_or("", |run| run.path());
    let label = format!(
        "Name the parts of {}",
        format::clipped(if example.is_empty() { "a name" } else { example }, 70)
    );
    let field = Widget::Text(String::new(), "{model}_tp{tp}".into());
    let add = Control::new("pattern", &label, field, |report, text| {
        let pattern = text.trim().parse::<Pattern>().map_err(|error| error.to_string())?;
        if !report.is_matched_by(&pattern) {
            return Err("No file or folder has a name of this form.".into());
        }
        report.add_pattern(pattern);
        Ok(())
    });
    let mut controls = vec![add];
    for (at, pattern) in sheet.report.rules().patterns.iter().cloned().enumerate() {
        controls.push(Control::new(
            &format!("pattern-{at}"),
            &pattern.to_string(),
            Widget::Chip,
            move |report, _| {
                report.remove_pattern(&pattern);
                Ok(())
            },
        ));
    }
    controls
}
