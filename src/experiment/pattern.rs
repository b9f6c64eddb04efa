//! The user's own account of a file or folder name, such as `{model}_tp{tp}_qps{request_rate}`.

use crate::model::key;
use std::{fmt, ops::Range, str::FromStr};

use regex_lite::Regex;

use super::keys;
use crate::model::Sym;

const LONGEST: usize = 400;

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    keys: Vec<Sym>,
    regex: Regex,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PatternError {
    #[error("A pattern names each part in braces, as in {{model}}_tp{{tp}}.")]
    NoPart,
    #[error("A brace of this pattern has no partner.")]
    Brace,
    #[error("This pattern names {0} twice.")]
    Twice(Sym),
    #[error("A pattern has at most {LONGEST} characters.")]
    TooLong,
}

pub struct Match<'a> {
    /// The names of the path that the pattern accounts for.
    pub range: Range<usize>,
    pub parts: Vec<(Sym, &'a str)>,
}

impl Pattern {
    /// Matches whole names of a path, the innermost first. The file's extension may be left out of the pattern.
    pub fn find<'a>(&self, path: &'a str, stem_end: usize) -> Option<Match<'a>> {
        let folder_ends = path.rmatch_indices('/').map(|(at, _)| at);
        let mut ends = [stem_end, path.len()].into_iter().chain(folder_ends);
        let captures = ends.find_map(|end| self.regex.captures(&path[..end]))?;
        let mut groups = captures.iter().skip(1).flatten();
        let range = groups.next()?.range();
        let parts = self
            .keys
            .iter()
            .copied()
            .zip(groups.map(|group| group.as_str()))
            .collect();
        Some(Match { range, parts })
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        if text.len() > LONGEST {
            return Err(PatternError::TooLong);
        }
        let mut pieces = text.split('{');
        let mut expression = literal(pieces.next().unwrap_or_default())?;
        let mut keys = Vec::new();
        for piece in pieces {
            let (name, after) = piece.split_once('}').ok_or(PatternError::Brace)?;
            let key = Sym::new(name.trim());
            if key.is_empty() {
                return Err(PatternError::NoPart);
            }
            if keys.contains(&key) {
                return Err(PatternError::Twice(key));
            }
            // A model's name is full of separators, so it takes what the other parts leave. Else the first part does.
            let takes_rest = if text.contains("{model}") {
                key == key::MODEL
            } else {
                keys.is_empty()
            };
            expression += part(key, takes_rest);
            expression += &literal(after)?;
            keys.push(key);
        }
        if keys.is_empty() {
            return Err(PatternError::NoPart);
        }
        let regex = Regex::new(&format!("(?i)(?:^|/)({expression})$")).map_err(|_| PatternError::TooLong)?;
        let text = text.into();
        Ok(Self { text, keys, regex })
    }
}

fn part(key: Sym, takes_rest: bool) -> &'static str {
    if keys::numeric(&key).is_some() {
        r"([0-9]+(?:\.[0-9]+)?k?|inf)"
    } else if takes_rest {
        "([^/]+)"
    } else {
        "([^/]+?)"
    }
}

/// Text that stands for itself, except that `*` stands for anything.
fn literal(text: &str) -> Result<String, PatternError> {
    if text.contains('}') {
        return Err(PatternError::Brace);
    }
    let pieces: Vec<String> = text.split('*').map(regex_lite::escape).collect();
    Ok(pieces.join("[^/]*"))
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
