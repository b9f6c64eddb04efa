//! Limits and filters as people type them: `time_to_first_token_p99<500ms`, `gpu=H100`.

use std::{fmt, str::FromStr};

use crate::model::{Run, Sym, Tag, unit};

const OPERATORS: [&str; 6] = ["<=", ">=", "!=", "<", ">", "="];

fn split(text: &str) -> Option<(&str, &'static str, &str)> {
    let (key, rest) = text.split_at(text.find(['<', '>', '=', '!'])?);
    let operator = OPERATORS.into_iter().find(|operator| rest.starts_with(operator))?;
    (!key.trim().is_empty()).then_some((key.trim(), operator, rest[operator.len()..].trim()))
}

/// A bound on a tag, or on a dimension that is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub tag: Tag,
    pub below: bool,
    pub or_equal: bool,
    /// In the tag's own unit.
    pub bound: f64,
}

impl Limit {
    pub fn admits(&self, value: f64) -> bool {
        self.or_equal && value == self.bound
            || if self.below {
                value < self.bound
            } else {
                value > self.bound
            }
    }

    pub fn value(&self, run: &Run) -> Option<f64> {
        run.value(self.tag)
            .or_else(|| run.dimension(&self.tag.to_string())?.parse().ok())
    }

    /// A run that lacks the value does not pass.
    pub fn passes(&self, run: &Run) -> bool {
        self.value(run).is_some_and(|value| self.admits(value))
    }

    /// A number with or without a unit, in the tag's own unit.
    pub fn bound(tag: Tag, text: &str) -> Result<f64, String> {
        let (digits, spelling) = unit::split_quantity(text);
        let number = digits.parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.ok_or_else(|| {
            format!("“{text}” is not a number. Write it with a decimal point and no separators, as in 1500 or 1.5 s.")
        })?;
        // A key such as `latency_s` keeps its file's unit.
        let suffix = tag
            .metric
            .rsplit_once('_')
            .filter(|_| tag.known().is_none())
            .and_then(|(_, word)| unit::canonical(word));
        if let Some((typed, own)) = unit::canonical(spelling)
            .zip(suffix)
            .filter(|(typed, own)| typed.0 == own.0 && (number * typed.1 / own.1).is_finite())
        {
            return Ok(unit::scaled(number, typed.1) / own.1);
        }
        match (unit::canonical(spelling), tag.known().map(|metric| metric.unit)) {
            (_, own) if spelling.is_empty() || own == Some(spelling) => Ok(number),
            (Some((unit, factor)), own) if own.is_none_or(|own| own == unit) && (number * factor).is_finite() => {
                Ok(unit::scaled(number, factor))
            }
            (_, Some(own)) if !own.is_empty() => Err(format!("{tag} is measured in {own}, not in {spelling}.")),
            _ => Err(format!("“{spelling}” is no unit of {tag}.")),
        }
    }
}

impl FromStr for Limit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = split(text).filter(|parts| parts.1.starts_with(['<', '>']));
        let (key, operator, bound) =
            parts.ok_or("A limit is a tag, < or >, and a number, as in time_to_first_token_p99<500ms.")?;
        let tag = Tag::parse(key);
        Ok(Self {
            tag,
            below: operator.starts_with('<'),
            or_equal: operator.ends_with('='),
            bound: Self::bound(tag, bound)?,
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}{}",
            self.tag,
            if self.below { "<" } else { ">" },
            if self.or_equal { "=" } else { "" },
            self.bound
        )
    }
}

/// One term of a filter.
pub enum Condition {
    Limit(Limit),
    Equals {
        key: Sym,
        value: String,
        negated: bool,
    },
    /// Lower-case text to find in a run's name or dimensions.
    Text(String),
}

impl Condition {
    pub fn parse(text: &str) -> Self {
        match (text.parse(), split(text)) {
            (Ok(limit), _) => Self::Limit(limit),
            (_, Some((key, operator @ ("=" | "!="), value))) => Self::Equals {
                key: key.into(),
                value: value.into(),
                negated: operator == "!=",
            },
            _ => Self::Text(text.to_lowercase()),
        }
    }

    pub fn is_alternative_to(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Equals { key: a, negated: false, .. }, Self::Equals { key: b, negated: false, .. }) if a == b)
    }

    pub fn holds(&self, run: &Run) -> bool {
        match self {
            Self::Limit(limit) => limit.passes(run),
            Self::Equals { key, value, negated } => {
                let own = if *key == "status" {
                    run.status.key()
                } else {
                    run.get(*key).unwrap_or_default().as_str()
                };
                own.eq_ignore_ascii_case(value) != *negated
            }
            Self::Text(text) => run
                .dimensions
                .iter()
                .map(|dimension| dimension.value)
                .chain([run.name])
                .any(|value| contains(&value, text)),
        }
    }
}

/// Whether text holds a lower-case word, in any letter case.
pub fn contains(text: &str, lower: &str) -> bool {
    match lower.as_bytes() {
        [] => true,
        word @ [first, ..] if lower.is_ascii() => text
            .as_bytes()
            .windows(word.len())
            .any(|part| part[0].to_ascii_lowercase() == *first && part.eq_ignore_ascii_case(word)),
        _ => text.to_lowercase().contains(lower),
    }
}
