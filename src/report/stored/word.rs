//! Enums as the words that are stored for them, and what can be wrong with stored data.

use std::str::FromStr;

use crate::model::{Keyed, Sym};

/// What is wrong with a stored report that is valid JSON.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the number or the ids of its runs are wrong")]
    Runs,
    #[error("a run does not fit its shape")]
    Shape,
    #[error("“{0}” is no word of this format")]
    Word(String),
}

pub fn read_word<T: Keyed>(word: Sym) -> Result<T, Fault> {
    if word.is_empty() {
        return Ok(T::default());
    }
    T::from_key(&word).ok_or_else(|| Fault::Word(word.to_string()))
}

/// Empty at its default, so that its field is left out.
pub fn write_word<T: Keyed>(word: T) -> Sym {
    if word == T::default() {
        Sym::default()
    } else {
        word.key().into()
    }
}

pub fn parse_all<T: FromStr>(texts: &[String]) -> Result<Vec<T>, Fault> {
    let read = |text: &String| text.parse().map_err(|_| Fault::Word(text.clone()));
    texts.iter().map(read).collect()
}
