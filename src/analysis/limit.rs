//! A bound on a figure, as people type it: `time_to_first_token_p99<500ms`.

use std::{fmt, str::FromStr};

use crate::model::{Run, Stat, Sym, Tag, keyed_enum, unit};

keyed_enum!(Relation {
    #[default]
    Below = "<", "under";
    AtMost = "<=", "at most";
    AtLeast = ">=", "at least";
    Above = ">", "over";
});

impl Relation {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::AtMost => "≤",
            Self::AtLeast => "≥",
            Self::Below | Self::Above => self.key(),
        }
    }

    pub fn is_ceiling(self) -> bool {
        matches!(self, Self::Below | Self::AtMost)
    }

    pub fn holds(self, value: f64, bound: f64) -> bool {
        // 1.001 s is not quite 1,001 ms in binary.
        let is_equal = (value - bound).abs() <= bound.abs() * 1e-12;
        match self {
            Self::Below => value < bound && !is_equal,
            Self::AtMost => value < bound || is_equal,
            Self::AtLeast => value > bound || is_equal,
            Self::Above => value > bound && !is_equal,
        }
    }

    /// The relation that a text starts with, and the rest of the text.
    pub fn take(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start();
        let longest_first = [Self::AtMost, Self::AtLeast, Self::Below, Self::Above];
        longest_first.into_iter().find_map(|relation| {
            let rest = text
                .strip_prefix(relation.key())
                .or(text.strip_prefix(relation.symbol()))?;
            Some((relation, rest.trim()))
        })
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LimitError {
    #[error("A limit is a tag, < or >, and a number, as in time_to_first_token_p99<500ms.")]
    Form,
    #[error("“{0}” is not a number. Write it with a decimal point and no separators, as in 1500 or 1.5 s.")]
    Number(String),
    #[error("{tag} is measured in {own}, not in {typed}.")]
    OtherUnit { tag: Tag, own: String, typed: String },
    #[error("“{typed}” is no unit of {tag}.")]
    NoSuchUnit { tag: Tag, typed: String },
    #[error(
        "The files give {0} no unit, so a limit cannot be converted into it. Write the bare number, as the files do."
    )]
    Unitless(Tag),
}

/// A bound on a tag, or on a dimension that is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub tag: Tag,
    pub relation: Relation,
    /// In the tag's own unit.
    pub bound: f64,
    /// The unit that the bound was converted into on trust, since the catalogue does not know the tag.
    assumed_unit: Option<&'static str>,
}

impl Limit {
    /// `bound` is a number, with or without a unit.
    pub fn new(tag: Tag, relation: Relation, bound: &str) -> Result<Self, LimitError> {
        let (digits, typed) = unit::split_quantity(bound);
        let not_a_number = || LimitError::Number(bound.trim().into());
        let number = digits.parse::<f64>().map_err(|_| not_a_number())?;
        let mut limit = Self {
            tag,
            relation,
            bound: number,
            assumed_unit: None,
        };
        if !typed.is_empty() && tag.known().is_none_or(|metric| metric.unit != typed) {
            limit.convert_from(typed)?;
        }
        Some(limit)
            .filter(|limit| limit.bound.is_finite())
            .ok_or_else(not_a_number)
    }

    fn convert_from(&mut self, typed: &str) -> Result<(), LimitError> {
        let tag = self.tag;
        let known = tag.known().map(|metric| metric.unit);
        let refusal = || match known.filter(|own| !own.is_empty()) {
            Some(own) => LimitError::OtherUnit {
                tag,
                own: own.into(),
                typed: typed.into(),
            },
            None => LimitError::NoSuchUnit {
                tag,
                typed: typed.into(),
            },
        };
        let conversion = unit::canonical(typed)
            .filter(|conversion| known.is_none_or(|own| own == conversion.unit))
            .ok_or_else(refusal)?;
        self.bound = conversion.apply(self.bound);
        if known.is_some() {
            return Ok(());
        }
        // A key such as `latency_s` keeps its file's unit.
        let suffix = tag.metric.rsplit_once('_').and_then(|(_, word)| unit::canonical(word));
        match suffix.filter(|own| own.unit == conversion.unit) {
            Some(own) => self.bound /= own.factor,
            None => self.assumed_unit = Some(conversion.unit),
        }
        Ok(())
    }

    /// Refuses a limit that was typed in a unit which the column does not have.
    pub fn for_unit(self, own: Sym) -> Result<Self, LimitError> {
        match self.assumed_unit {
            Some(_) if own.is_empty() => Err(LimitError::Unitless(self.tag)),
            Some(typed) if own != typed => Err(LimitError::OtherUnit {
                tag: self.tag,
                own: own.to_string(),
                typed: typed.into(),
            }),
            _ => Ok(Self {
                assumed_unit: None,
                ..self
            }),
        }
    }

    pub fn admits(&self, value: f64) -> bool {
        self.relation.holds(value, self.bound)
    }

    pub fn value(&self, run: &Run) -> Option<f64> {
        match run.record(self.tag) {
            Some(record) => self
                .assumed_unit
                .is_none_or(|unit| record.unit == unit)
                .then_some(record.value),
            None if self.tag.stat == Stat::Plain && self.tag.gpu.is_none() => run.get(self.tag.metric)?.parse().ok(),
            None => run.dimension(self.tag.to_string())?.parse().ok(),
        }
    }

    /// A run that lacks the value does not pass.
    pub fn passes(&self, run: &Run) -> bool {
        self.value(run).is_some_and(|value| self.admits(value))
    }

    /// How far a run's value is beyond the bound, as a fraction of it.
    pub fn miss(&self, run: &Run) -> f64 {
        let beyond = self.value(run).filter(|value| !self.admits(*value));
        beyond.map_or(0.0, |value| {
            (value - self.bound).abs() / self.bound.abs().max(f64::EPSILON)
        })
    }
}

impl FromStr for Limit {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let (key, rest) = text.split_at(text.find(['<', '>', '≤', '≥', '=', '!']).ok_or(LimitError::Form)?);
        let (relation, bound) = Relation::take(rest)
            .filter(|_| !key.trim().is_empty())
            .ok_or(LimitError::Form)?;
        Self::new(Tag::parse(key.trim()), relation, bound)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.tag, self.relation.key(), self.bound)
    }
}
