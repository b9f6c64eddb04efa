//! The fields that the user types into, and the command that each makes of its text.

use crate::{
    analysis::{Limit, LimitError, Relation, compare::Thresholds, rank::Objective},
    experiment::PatternError,
    model::{RunId, Sym, Tag},
    query::sweep::LimitField,
    report::{Command, Edit, Look, Scope, Setting},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Find,
    Search,
    RunName(RunId),
    /// Takes `key=value`.
    Dimension(Scope),
    DimensionName(Sym),
    Pattern,
    /// Each with all that are in force.
    Limit(LimitField, Vec<Limit>),
    Goodput(Tag, Vec<Limit>),
    Weight(Tag, Vec<Objective>),
    Thresholds,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    #[error("Write a key and a value, as in gpus=8.")]
    Assignment,
    #[error("A weight is a positive number, such as 1 or 0.5.")]
    Weight,
    #[error("Write a percentage such as 3%, and any TAG=10% after it.")]
    Threshold,
    #[error("That is no longer an option.")]
    NoSuchOption,
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

impl Field {
    pub fn command(&self, typed: &str) -> Result<Command, FieldError> {
        let text = typed.trim();
        Ok(match self {
            Self::Find => Look::Find(typed.into()).into(),
            Self::Search => Look::Search(typed.into()).into(),
            Self::RunName(run) => Edit::RenameRun {
                run: *run,
                name: text.into(),
            }
            .into(),
            Self::Dimension(runs) => {
                let (key, value) = text.split_once('=').ok_or(FieldError::Assignment)?;
                Edit::SetDimension {
                    runs: runs.clone(),
                    key: key.trim().into(),
                    value: value.trim().into(),
                }
                .into()
            }
            Self::DimensionName(old) => Edit::RenameDimension {
                old: *old,
                new: text.into(),
            }
            .into(),
            Self::Pattern => Edit::AddPattern(text.parse()?).into(),
            Self::Limit(field, all) => {
                let others = all.iter().copied().filter(|limit| !field.holds(limit));
                Setting::Limits(others.chain(limit(field, text)?).collect()).into()
            }
            Self::Goodput(tag, all) => {
                let typed = (!text.is_empty())
                    .then(|| Limit::new(*tag, Relation::AtMost, text))
                    .transpose()?;
                Edit::Goodput(
                    all.iter()
                        .copied()
                        .filter(|limit| limit.tag != *tag)
                        .chain(typed)
                        .collect(),
                )
                .into()
            }
            Self::Weight(tag, all) => Setting::Objectives(weighed(all, *tag, text)?).into(),
            Self::Thresholds => Setting::Thresholds(thresholds(text)?).into(),
        })
    }
}

/// The text may start with a relation of its own, as in `>= 20`. No text is no limit.
fn limit(field: &LimitField, text: &str) -> Result<Option<Limit>, LimitError> {
    let (relation, bound) = Relation::take(text).unwrap_or((field.relation, text));
    if bound.is_empty() {
        return Ok(None);
    }
    let bare = bound
        .strip_suffix(field.unit.as_str())
        .filter(|number| number.trim().parse::<f64>().is_ok());
    Limit::new(field.tag, relation, bare.unwrap_or(bound))?
        .for_unit(field.unit)
        .map(Some)
}

/// A weight of zero removes the objective.
fn weighed(all: &[Objective], tag: Tag, text: &str) -> Result<Vec<Objective>, FieldError> {
    let size = text
        .parse::<f64>()
        .ok()
        .filter(|size| (0.0..1e6).contains(size))
        .ok_or(FieldError::Weight)?;
    let mut objectives = all.to_vec();
    for objective in objectives.iter_mut().filter(|objective| objective.tag == tag) {
        objective.weight = size.copysign(objective.weight);
    }
    objectives.retain(|objective| objective.weight != 0.0);
    Ok(objectives)
}

fn thresholds(text: &str) -> Result<Thresholds, FieldError> {
    let mut thresholds = Thresholds::default();
    for term in text.split([',', ' ']).filter(|term| !term.is_empty() && *term != "%") {
        let with_sign = format!("{}%", term.trim_end_matches('%'));
        thresholds.set(with_sign.parse().map_err(|_| FieldError::Threshold)?);
    }
    // Without a general one, only the named metrics would be judged.
    if !thresholds.own.is_empty() {
        thresholds.general.get_or_insert(Thresholds::USUAL);
    }
    Ok(thresholds)
}
