//! From Find's words to conditions.

use std::ops::Range;

use super::{
    vocabulary::{Subject, Vocabulary},
    words::{self, Kind, Operator, Word, is_gap},
};
use crate::{
    analysis::{Condition, Limit, LimitError, Relation},
    model::{Sym, Tag, unit},
};

/// No name has more, and each further word costs a search of all names.
const MOST_WORDS_IN_A_NAME: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Where it stands in the text.
    pub span: Range<usize>,
    /// Where its name does, if it has one.
    pub name: Range<usize>,
    pub condition: Result<Condition, Fault>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// It is still being typed, and holds for every run.
    #[error("It has no value yet.")]
    Unfinished(Subject),
    #[error("No run has a dimension or a metric called “{0}”.")]
    UnknownName(String),
    #[error("{0} was measured, so compare it with < or >.")]
    Measured(Tag),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

pub fn read(text: &str, vocabulary: &Vocabulary<'_>) -> Vec<Term> {
    let mut reader = Reader {
        text,
        vocabulary,
        terms: Vec::new(),
        waiting: Vec::new(),
        done: 0,
    };
    let all = words::split(text);
    for (at, word) in all.iter().enumerate() {
        match word.kind {
            _ if word.span.start < reader.done => {}
            Kind::Operator(operator) => reader.take_operator(operator, word, &all[at + 1..]),
            Kind::Bare | Kind::Quoted => reader.waiting.push(word),
        }
    }
    reader.take_waiting_as_text();
    reader.terms
}

struct Reader<'r> {
    text: &'r str,
    vocabulary: &'r Vocabulary<'r>,
    terms: Vec<Term>,
    /// Words since the last term. An operator may yet make a name of the last few.
    waiting: Vec<&'r Word<'r>>,
    /// The end of the last term.
    done: usize,
}

/// What follows an operator.
struct Value {
    text: String,
    end: usize,
}

impl Reader<'_> {
    fn take_operator(&mut self, operator: Operator, word: &Word<'_>, after: &[Word<'_>]) {
        let named = self.take_name(operator);
        let Some((subject, name)) = named else {
            return self.take_unknown(operator, word);
        };
        self.take_waiting_as_text();
        let next = after.first().filter(|next| !matches!(next.kind, Kind::Operator(_)));
        let Some(next) = next else {
            return self.push(name.start..word.span.end, name, Err(Fault::Unfinished(subject)));
        };
        let value = match (operator, subject) {
            (Operator::Compares(_), _) | (_, Subject::Metric(_)) => self.quantity(next, after.get(1)),
            (_, Subject::Dimension(key)) => self.level(key, next),
        };
        let condition = self.condition(subject, operator, value.text);
        self.push(name.start..value.end, name, condition);
    }

    /// The most waiting words that are a name together.
    fn take_name(&mut self, operator: Operator) -> Option<(Subject, Range<usize>)> {
        let last = self.waiting.last()?.span.end;
        for first in self.waiting.len().saturating_sub(MOST_WORDS_IN_A_NAME)..self.waiting.len() {
            let span = self.waiting[first].span.start..last;
            let subject = self.vocabulary.subject(&self.text[span.clone()]);
            let fits = |subject: &Subject| operator != Operator::Colon || matches!(subject, Subject::Dimension(_));
            if let Some(subject) = subject.filter(fits) {
                self.waiting.truncate(first);
                return Some((subject, span));
            }
        }
        None
    }

    /// An operator with no name before it may be part of a value, as in `--tp=2` or `llama3:8192`.
    fn take_unknown(&mut self, operator: Operator, word: &Word<'_>) {
        let before = self.waiting.pop();
        self.take_waiting_as_text();
        let name = before.map_or(word.span.clone(), |before| before.span.clone());
        let span = name.start..self.end_of_word(word.span.end);
        let as_text = Condition::Text(self.text[span.clone()].to_lowercase());
        let is_text = operator == Operator::Colon || self.vocabulary.runs.iter().any(|run| as_text.holds(run));
        let condition = if is_text {
            Ok(as_text)
        } else {
            Err(Fault::UnknownName(self.text[name.clone()].into()))
        };
        self.push(span, name, condition);
    }

    fn take_waiting_as_text(&mut self) {
        for word in std::mem::take(&mut self.waiting) {
            let is_a_joint = word.kind == Kind::Bare && word.text.eq_ignore_ascii_case("and");
            if !is_a_joint {
                self.push(word.span.clone(), 0..0, Ok(Condition::Text(word.text.to_lowercase())));
            }
        }
    }

    fn push(&mut self, span: Range<usize>, name: Range<usize>, condition: Result<Condition, Fault>) {
        self.done = self.done.max(span.end);
        self.terms.push(Term { span, name, condition });
    }

    fn end_of_word(&self, from: usize) -> usize {
        let start = self.text.len() - self.text[from..].trim_start().len();
        self.text[start..]
            .find(is_gap)
            .map_or(self.text.len(), |length| start + length)
    }

    /// A number, with the word after it if that is a unit. `1,500` stays whole, and is then refused as ambiguous.
    fn quantity(&self, number: &Word<'_>, next: Option<&Word<'_>>) -> Value {
        let belongs = |next: &&Word<'_>| {
            let is_more_digits = &self.text[number.span.end..next.span.start] == ","
                && next.text.starts_with(|c: char| c.is_ascii_digit());
            next.kind == Kind::Bare && (is_more_digits || unit::canonical(next.text).is_some())
        };
        match next.filter(belongs) {
            Some(last) => Value {
                text: self.text[number.span.start..last.span.end].into(),
                end: last.span.end,
            },
            None => Value {
                text: number.text.into(),
                end: number.span.end,
            },
        }
    }

    /// The longest of the dimension's values that the text goes on with, or else one word.
    fn level(&self, key: Sym, first: &Word<'_>) -> Value {
        let is_quoted = first.kind == Kind::Quoted;
        let rest = if is_quoted {
            first.text
        } else {
            &self.text[first.span.start..]
        };
        let mut longest: Option<(Sym, usize)> = None;
        for value in self.vocabulary.values(key) {
            let shown = self.vocabulary.experiment.short_level(key, &value);
            for spelling in [value.as_str(), &shown] {
                let fits = starts_with_words(rest, spelling) && (!is_quoted || spelling.len() == rest.len());
                if fits && longest.is_none_or(|(_, length)| spelling.len() > length) {
                    longest = Some((value, spelling.len()));
                }
            }
        }
        let start = first.span.start;
        let end = match longest {
            _ if is_quoted => first.span.end,
            Some((_, length)) => start + length,
            None => self.end_of_word(start),
        };
        let typed = if is_quoted { first.text } else { &self.text[start..end] };
        Value {
            text: longest.map_or(typed, |(value, _)| value.as_str()).into(),
            end,
        }
    }

    fn condition(&self, subject: Subject, operator: Operator, value: String) -> Result<Condition, Fault> {
        match (operator, subject) {
            (Operator::Compares(relation), _) => self.limit(subject, relation, &value),
            (_, Subject::Metric(tag)) => Err(Fault::Measured(tag)),
            (_, Subject::Dimension(key)) => Ok(Condition::Equals {
                key,
                value,
                negated: operator == Operator::IsNot,
            }),
        }
    }

    fn limit(&self, subject: Subject, relation: Relation, bound: &str) -> Result<Condition, Fault> {
        let limit = Limit::new(subject.key().into(), relation, bound)?;
        Ok(Condition::Limit(limit.for_unit(self.vocabulary.unit(subject))?))
    }
}

fn starts_with_words(text: &str, words: &str) -> bool {
    text.split_at_checked(words.len())
        .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(words) && rest.chars().next().is_none_or(is_gap))
}
