//! Ways to finish what is being typed into Find.

use itertools::Itertools;

use super::{
    read::{Fault, Term},
    vocabulary::{Subject, Vocabulary, names_of},
    words::is_gap,
};
use crate::{
    analysis::{Condition, contains},
    model::{Sym, dimension},
};

const MOST: usize = 8;

pub struct Completion {
    /// A name, or one of its values.
    pub subject: Subject,
    pub value: Option<Sym>,
    /// The whole text, once it is chosen.
    pub text: String,
}

/// `terms` are those of the text.
pub fn complete(text: &str, terms: &[Term], vocabulary: &Vocabulary<'_>) -> Vec<Completion> {
    let Some(last) = terms.last() else { return Vec::new() };
    let before = &text[..last.span.start];
    let is_closed = text.ends_with(is_gap);
    match &last.condition {
        Ok(Condition::Text(start)) if !is_closed => names(before, start, vocabulary),
        Ok(Condition::Equals { key, value, negated }) if !is_closed => {
            let operator = if *negated { "!=" } else { "=" };
            values(&format!("{before}{key}{operator}"), *key, value, vocabulary)
        }
        Err(Fault::Unfinished(Subject::Dimension(key))) => values(text, *key, "", vocabulary),
        _ => Vec::new(),
    }
}

fn names(before: &str, start: &str, vocabulary: &Vocabulary<'_>) -> Vec<Completion> {
    let starts_a_word = |name: &str| name.starts_with(start) || name.contains(&format!("_{start}"));
    let keys = vocabulary.keys().filter(|key| starts_a_word(&key.to_lowercase()));
    let tags = vocabulary.tags.keys().copied().filter(|tag| {
        tag.gpu.is_none() && (starts_a_word(&tag.to_string()) || names_of(*tag).iter().any(|name| starts_a_word(name)))
    });
    let completion = |subject: Subject| {
        let operator = if matches!(subject, Subject::Dimension(_)) {
            "="
        } else {
            ""
        };
        Completion {
            subject,
            value: None,
            text: format!("{before}{}{operator}", subject.key()),
        }
    };
    let subjects = keys.map(Subject::Dimension).chain(tags.map(Subject::Metric));
    subjects
        .take(MOST)
        .map(completion)
        .filter(|it| it.text[before.len()..] != *start)
        .collect()
}

fn values(before: &str, key: Sym, typed: &str, vocabulary: &Vocabulary<'_>) -> Vec<Completion> {
    let typed = typed.to_lowercase();
    let fitting = vocabulary
        .values(key)
        .into_iter()
        .filter(|value| contains(value, &typed) && value.len() > typed.len());
    let first = fitting.k_smallest_by(MOST, |a, b| dimension::compare(a, b));
    first
        .map(|value| Completion {
            subject: Subject::Dimension(key),
            value: Some(value),
            text: format!("{before}{value} "),
        })
        .collect()
}
