//! One condition on runs, in its exact spelling: `gpu=H100`, `request_latency_p99<2s`, or any word.

use std::fmt;

use super::Limit;
use crate::model::{Run, Sym, key};

/// One term of a filter.
#[derive(Clone, Debug, PartialEq)]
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
        if let Ok(limit) = text.parse() {
            return Self::Limit(limit);
        }
        let Some((before, value)) = text.split_once('=') else {
            return Self::Text(text.to_lowercase());
        };
        let key = before.trim_end_matches('!').trim();
        if key.is_empty() || key.contains(['<', '>']) {
            return Self::Text(text.to_lowercase());
        }
        Self::Equals {
            key: key.into(),
            value: value.trim().into(),
            negated: before.ends_with('!'),
        }
    }

    /// The dimension or the tag that it is about.
    pub fn key(&self) -> Option<Sym> {
        match self {
            Self::Limit(limit) => Some(limit.tag.into()),
            Self::Equals { key, .. } => Some(*key),
            Self::Text(_) => None,
        }
    }

    pub fn rename(&mut self, old: Sym, new: Sym) {
        match self {
            Self::Limit(limit) if Sym::from(limit.tag) == old => limit.tag = new.into(),
            Self::Equals { key, .. } if *key == old => *key = new,
            _ => {}
        }
    }

    fn is_alternative_to(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Equals { key: a, negated: false, .. }, Self::Equals { key: b, negated: false, .. }) if a == b)
    }

    pub fn holds(&self, run: &Run) -> bool {
        match self {
            Self::Limit(limit) => limit.passes(run),
            Self::Equals { key, value, negated } => {
                let own = if *key == key::STATUS {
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

/// In the spelling that [`Condition::parse`] reads.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Limit(limit) => limit.fmt(f),
            Self::Equals {
                key,
                value,
                negated: false,
            } => write!(f, "{key}={value}"),
            Self::Equals {
                key,
                value,
                negated: true,
            } => write!(f, "{key}!={value}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// Two values of one dimension mean either.
pub fn meets_all(run: &Run, conditions: &[Condition]) -> bool {
    conditions.iter().all(|condition| {
        let mut alternatives = conditions.iter().filter(|other| condition.is_alternative_to(other));
        condition.holds(run) || alternatives.any(|other| other.holds(run))
    })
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
