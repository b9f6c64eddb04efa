//! Find's text as words and operators.

use std::ops::Range;

use crate::analysis::Relation;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Is,
    IsNot,
    /// As `Is` after the name of a dimension. Elsewhere it is part of a word, as in `llama3:8192`.
    Colon,
    Compares(Relation),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bare,
    Quoted,
    Operator(Operator),
}

pub struct Word<'t> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'t str,
    /// Where it stands in the whole, with its quotes.
    pub span: Range<usize>,
}

const OPERATORS: [(&str, Operator); 5] = [
    ("==", Operator::Is),
    ("=", Operator::Is),
    ("!=", Operator::IsNot),
    ("≠", Operator::IsNot),
    (":", Operator::Colon),
];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let word = quoted(rest).or_else(|| operator(rest)).unwrap_or_else(|| bare(rest));
        let end = start + word.span.end;
        words.push(Word {
            span: start..end,
            ..word
        });
        rest = text[end..].trim_start_matches(is_gap);
    }
    words
}

pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// A quote that is still open runs to the end.
fn quoted(text: &str) -> Option<Word<'_>> {
    let inside = text.strip_prefix(QUOTES)?;
    let (content, after) = inside.split_once(QUOTES).unwrap_or((inside, ""));
    Some(Word {
        kind: Kind::Quoted,
        text: content,
        span: 0..text.len() - after.len(),
    })
}

fn operator(text: &str) -> Option<Word<'_>> {
    let (operator, length) = match Relation::take(text) {
        Some((relation, _)) if text.starts_with(relation.key()) => (Operator::Compares(relation), relation.key().len()),
        Some((relation, _)) => (Operator::Compares(relation), relation.symbol().len()),
        None => {
            let (spelling, operator) = OPERATORS.into_iter().find(|(spelling, _)| text.starts_with(spelling))?;
            (operator, spelling.len())
        }
    };
    Some(Word {
        kind: Kind::Operator(operator),
        text: &text[..length],
        span: 0..length,
    })
}

fn bare(text: &str) -> Word<'_> {
    let ends_it = |(at, c): &(usize, char)| is_gap(*c) || operator(&text[*at..]).is_some();
    let end = text.char_indices().find(ends_it).map_or(text.len(), |(at, _)| at);
    Word {
        kind: Kind::Bare,
        text: &text[..end],
        span: 0..end,
    }
}
