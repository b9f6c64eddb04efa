//! The fields for limits and objectives.

use itertools::Itertools;

use crate::{
    analysis::{Limit, LimitError, Relation, Tags, guess::likely_direction, rank::Objective, unit_of},
    model::{Direction, Sym, Tag},
    present::{Control, Widget, format, pages::options::tag_options},
    report::{Report, View},
};

/// A field for a limit, which may have no bound yet.
#[derive(Clone, Copy)]
struct LimitField {
    tag: Tag,
    unit: Sym,
    relation: Relation,
    bound: Option<f64>,
}

/// The `usual` latency, and any metric that was picked from the menu, wait with an empty field.
pub fn limits(report: &Report, tags: &Tags, usual: Option<Tag>) -> Vec<Control> {
    let view = &report.view;
    let mut fields = Vec::new();
    for Limit {
        tag, relation, bound, ..
    } in &view.limits
    {
        fields.push(LimitField {
            tag: *tag,
            unit: unit_of(tags, *tag),
            relation: *relation,
            bound: Some(*bound),
        });
    }
    for tag in usual.into_iter().chain(view.limiting) {
        if fields.iter().all(|field| field.tag != tag) {
            let unit = unit_of(tags, tag);
            let is_cost = likely_direction(tag, unit, &report.directions) == Direction::Lower;
            let relation = if is_cost { Relation::Below } else { Relation::Above };
            fields.push(LimitField {
                tag,
                unit,
                relation,
                bound: None,
            });
        }
    }
    fields.sort_by_cached_key(|field| field.tag.order());
    let mut controls = Vec::new();
    for field in fields {
        controls.push(field.bound_control());
        controls.extend(field.bound.map(|_| field.relation_control()));
    }
    let options = tag_options(tags.keys().copied());
    controls.push(Control::menu("add-limit", "Add a limit on", options, |view, tag| {
        view.limiting = Some(Tag::parse(tag))
    }));
    controls
}

impl LimitField {
    /// A tag may have a floor and a ceiling.
    fn holds(self, limit: &Limit) -> bool {
        limit.tag == self.tag && limit.relation.is_ceiling() == self.relation.is_ceiling()
    }

    fn id(self, part: &str) -> String {
        format!(
            "{part}-{}-{}",
            self.tag,
            if self.relation.is_ceiling() { "ceiling" } else { "floor" }
        )
    }

    fn bound_control(self) -> Control {
        let label = format!("{} {}", format::label(self.tag), self.relation.label());
        let text = self
            .bound
            .map(|bound| format!("{bound} {}", self.unit))
            .unwrap_or_default();
        let hint = format::Scale {
            unit: &self.unit,
            size: 1.0,
        }
        .titled("no limit");
        Control::new(
            &self.id("limit"),
            &label,
            Widget::Text(text.trim_end().into(), hint),
            move |report, text| {
                let limit = self.read(text).map_err(|error| error.to_string())?;
                report.view.limits.retain(|old| !self.holds(old));
                report.view.limits.extend(limit);
                Ok(())
            },
        )
    }

    /// The text may start with a relation of its own, as in `>= 20`.
    fn read(self, text: &str) -> Result<Option<Limit>, LimitError> {
        let (relation, bound) = Relation::take(text).unwrap_or((self.relation, text.trim()));
        if bound.is_empty() {
            return Ok(None);
        }
        let bare = bound
            .strip_suffix(self.unit.as_str())
            .filter(|number| number.trim().parse::<f64>().is_ok());
        Limit::new(self.tag, relation, bare.unwrap_or(bound))?
            .for_unit(self.unit)
            .map(Some)
    }

    fn relation_control(self) -> Control {
        let options = Relation::ALL
            .iter()
            .map(|relation| (relation.key().into(), relation.label().into()))
            .collect();
        Control::view(
            &self.id("relation"),
            "Relation",
            Widget::Select(options, self.relation.key().into()),
            move |view, key| {
                for limit in view.limits.iter_mut().filter(|limit| self.holds(limit)) {
                    limit.relation = Relation::from_key(key).unwrap_or_default();
                }
            },
        )
    }
}

pub fn objectives(report: &Report, objectives: &[Objective], tags: &Tags) -> Vec<Control> {
    let mut controls = Vec::new();
    for objective in objectives {
        controls.push(aim_control(*objective, objectives.to_vec()));
        if objectives.len() > 1 {
            controls.push(weight_control(*objective, objectives.to_vec()));
        }
    }
    let all = objectives.to_vec();
    let (directions, known) = (report.directions.clone(), tags.clone());
    let options = tag_options(tags.keys().copied());
    controls.push(Control::menu(
        "add-objective",
        "Add an objective",
        options,
        move |view, tag| {
            let tag = Tag::parse(tag);
            let weight = likely_direction(tag, unit_of(&known, tag), &directions).sign();
            set_objective(view, &all, Objective { tag, weight });
        },
    ));
    controls
}

fn aim_control(objective: Objective, all: Vec<Objective>) -> Control {
    let Objective { tag, weight } = objective;
    let mut options = vec![("1".into(), "Maximise".into()), ("-1".into(), "Minimise".into())];
    options.extend((all.len() > 1).then(|| ("0".into(), "Leave out".into())));
    let choice = Widget::Select(options, weight.signum().to_string());
    Control::view(&format!("aim-{tag}"), &format::label(tag), choice, move |view, sign| {
        let weight = weight.abs() * sign.parse::<f64>().unwrap_or(1.0);
        set_objective(view, &all, Objective { tag, weight });
    })
}

fn weight_control(objective: Objective, all: Vec<Objective>) -> Control {
    let Objective { tag, weight } = objective;
    let field = Widget::Text(weight.abs().to_string(), "1".into());
    Control::new(&format!("weight-{tag}"), "Weight", field, move |report, text| {
        let typed = text
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|typed| (0.0..1e6).contains(typed));
        let weight = weight.signum() * typed.ok_or("A weight is a positive number, such as 1 or 0.5.")?;
        set_objective(&mut report.view, &all, Objective { tag, weight });
        Ok(())
    })
}

/// `all` are those in force, which the view does not hold while they are the usual ones. No weight removes one.
fn set_objective(view: &mut View, all: &[Objective], changed: Objective) {
    let replaced = all
        .iter()
        .map(|old| if old.tag == changed.tag { changed } else { *old });
    let with_new = replaced.chain([changed]).unique_by(|objective| objective.tag);
    view.objectives = with_new.filter(|objective| objective.weight != 0.0).collect();
}
