//! What was understood of the runs: a chip for each dimension, with which to rename it, change its role or drop it.

use itertools::Itertools;

use crate::{
    experiment::keys::Meaning,
    model::{Role, SetBy},
    present::{Control, Field, Widget, control::Choice, describe, format, sheet::Sheet},
    query::shape::{Part, Play, Shape},
    report::{Edit, Look},
};

const MOST_CHIPS: usize = 40;
/// In characters.
const ROOM_FOR_LEVELS: usize = 36;
/// The fold that shows every dimension, and the name patterns.
const ALL: &str = "dimensions";

pub fn write(sheet: &mut Sheet<'_>, shape: &Shape<'_>) {
    if !sheet.is_live() {
        return;
    }
    let shown = shape
        .parts
        .iter()
        .filter(|part| is_shown(sheet, part))
        .take(MOST_CHIPS)
        .collect_vec();
    let mut chips = shown.iter().map(|part| chip(sheet, part)).collect_vec();
    for &key in &sheet.document.rules().dropped {
        chips.push(Control::new(
            &format!("restore-{key}"),
            &format!("{key} dropped"),
            Widget::Chip,
            Edit::RestoreDimension(key),
        ));
    }
    let label = match shape.parts.len() - shown.len() {
        _ if sheet.is_open(ALL) => "Fewer".into(),
        0 => "Name pattern…".into(),
        hidden => format!("{hidden} more…"),
    };
    chips.push(Control::new(ALL, &label, Widget::Link, Look::Fold(ALL.into())));
    sheet.controls("dimensions", chips);
    if let Some(open) = shape
        .parts
        .iter()
        .find(|part| sheet.view.layout.dimension == Some(part.key))
    {
        editor(sheet, open);
    }
    if sheet.is_open(ALL) {
        patterns(sheet, shape);
    }
}

fn is_shown(sheet: &Sheet<'_>, part: &Part) -> bool {
    let is_users =
        sheet.document.rules().roles.contains_key(&part.key) || sheet.view.layout.dimension == Some(part.key);
    let marks_repeats = sheet.document.experiment().meaning(part.key) == Meaning::Marker;
    sheet.is_open(ALL) || is_users || marks_repeats || part.play == Play::Factor
}

fn chip(sheet: &Sheet<'_>, part: &Part) -> Control {
    let is_open = sheet.view.layout.dimension == Some(part.key);
    let levels = describe::levels(part, sheet.document.experiment(), ROOM_FOR_LEVELS);
    let widget = Widget::Dimension {
        levels,
        is_factor: part.play == Play::Factor,
        is_open,
    };
    Control::new(
        &format!("dimension-{}", part.key),
        &part.key,
        widget,
        Look::Dimension((!is_open).then_some(part.key)),
    )
}

fn editor(sheet: &mut Sheet<'_>, part: &Part) {
    let key = part.key;
    let experiment = sheet.document.experiment();
    let own_role = experiment.role(key);
    let role = |&role: &Role| Choice::new(role.label(), Edit::SetRole { key, role }).chosen_if(role == own_role);
    let controls = vec![
        Control::text("editor-name", "Name", &key, "a name", Field::DimensionName(key)),
        Control::select("editor-role", "Role", Role::ALL.iter().map(role).collect()),
        Control::button("editor-drop", "Drop", Edit::DropDimension(key)),
    ];
    sheet.controls("editor", controls);
    let origin = match experiment.set_by(key) {
        SetBy::User => "was set by you",
        SetBy::Names => "was worked out from names",
        SetBy::File | SetBy::Settings => "is recorded in the files",
    };
    let play = describe::play(part.play, own_role);
    sheet.text(format!(
        "{key} {origin}, and {play}. Runs that differ only in provenance are repeats."
    ));
}

fn patterns(sheet: &mut Sheet<'_>, shape: &Shape<'_>) {
    let first = shape.design.points.iter().find_map(|point| point.tries().next());
    let example = first
        .map(|run| run.path())
        .filter(|path| !path.is_empty())
        .unwrap_or("a name");
    let label = format!("Name the parts of {}", format::clipped(example, 70));
    let mut controls = vec![Control::text("pattern", &label, "", "{model}_tp{tp}", Field::Pattern)];
    for (at, pattern) in sheet.document.rules().patterns.iter().enumerate() {
        controls.push(Control::new(
            &format!("pattern-{at}"),
            &pattern.to_string(),
            Widget::Chip,
            Edit::RemovePattern(pattern.clone()),
        ));
    }
    sheet.controls("patterns", controls);
}
