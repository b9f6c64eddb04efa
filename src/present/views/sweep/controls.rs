//! The fields for objectives and limits.

use itertools::Itertools;

use crate::{
    analysis::{Limit, Relation, rank::Objective},
    present::{
        Control, Field,
        control::Choice,
        format::{self, Scale},
        views::options::offered_tags,
    },
    query::sweep::{LimitField, SweepAnswer},
    report::Setting,
};

pub fn all(answer: &SweepAnswer<'_>) -> Vec<Control> {
    let mut controls = Vec::new();
    for objective in &answer.objectives {
        controls.push(aim_select(*objective, &answer.objectives));
        controls.extend((answer.objectives.len() > 1).then(|| weight_field(*objective, &answer.objectives)));
    }
    for field in &answer.fields {
        controls.push(bound_field(*field, answer.limits));
        controls.extend(field.bound.map(|_| relation_select(*field, answer.limits)));
    }
    let tags = offered_tags(&answer.overview.tags).collect_vec();
    let limits = tags
        .iter()
        .map(|tag| Choice::new(format::label(*tag), Setting::Limiting(*tag)));
    controls.push(Control::select("add-limit", "Add a limit", limits.collect()));
    let further = answer
        .likely_objectives
        .iter()
        .filter(|objective| tags.contains(&objective.tag));
    let objectives =
        further.map(|objective| Choice::new(format::label(objective.tag), with(&answer.objectives, *objective)));
    controls.push(Control::select(
        "add-objective",
        "Add an objective",
        objectives.collect(),
    ));
    controls
}

/// The objectives with one added or changed. No weight removes it.
fn with(all: &[Objective], changed: Objective) -> Setting {
    let replaced = all
        .iter()
        .map(|old| if old.tag == changed.tag { changed } else { *old });
    let with_new = replaced.chain([changed]).unique_by(|objective| objective.tag);
    Setting::Objectives(with_new.filter(|objective| objective.weight != 0.0).collect())
}

fn aim_select(Objective { tag, weight }: Objective, all: &[Objective]) -> Control {
    let aim =
        |label: &str, new: f64| Choice::new(label, with(all, Objective { tag, weight: new })).chosen_if(new == weight);
    let mut choices = vec![aim("Maximise", weight.abs()), aim("Minimise", -weight.abs())];
    choices.extend((all.len() > 1).then(|| aim("Leave out", 0.0)));
    Control::select(&format!("aim-{tag}"), &format::label(tag), choices)
}

fn weight_field(Objective { tag, weight }: Objective, all: &[Objective]) -> Control {
    Control::text(
        &format!("weight-{tag}"),
        "Weight",
        &weight.abs().to_string(),
        "1",
        Field::Weight(tag, all.to_vec()),
    )
}

fn id(part: &str, field: LimitField) -> String {
    format!(
        "{part}-{}-{}",
        field.tag,
        if field.relation.is_ceiling() {
            "ceiling"
        } else {
            "floor"
        }
    )
}

fn bound_field(field: LimitField, all: &[Limit]) -> Control {
    let label = format!("{} {}", format::label(field.tag), field.relation.label());
    let scale = Scale::kept(&field.unit);
    let text = field
        .bound
        .map(|bound| scale.with_unit(&bound.to_string()))
        .unwrap_or_default();
    Control::text(
        &id("limit", field),
        &label,
        &text,
        &scale.titled("no limit"),
        Field::Limit(field, all.to_vec()),
    )
}

fn relation_select(field: LimitField, all: &[Limit]) -> Control {
    let choice = |&relation: &Relation| {
        let mut limits = all.to_vec();
        for limit in limits.iter_mut().filter(|limit| field.holds(limit)) {
            limit.relation = relation;
        }
        Choice::new(relation.label(), Setting::Limits(limits)).chosen_if(relation == field.relation)
    };
    Control::select(
        &id("relation", field),
        "Relation",
        Relation::ALL.iter().map(choice).collect(),
    )
}
