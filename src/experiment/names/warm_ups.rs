//! Which files are named as warm-ups.

use super::{
    vocabulary,
    words::{self, Word, is_digits},
};
use crate::{experiment::keys::is_listed, model::Set};

/// The words in the paths of the runs that were measured.
pub struct WarmUps<'a>(Set<&'a str>);

impl<'a> WarmUps<'a> {
    /// `None` unless some of the paths may be a warm-up's, and some are not.
    pub fn among(paths: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (suspects, others): (Vec<&str>, Vec<&str>) = paths.partition(|path| other_words(path).is_some());
        let words = || {
            others
                .iter()
                .flat_map(|path| words::split(path))
                .map(|word| word.text)
                .collect()
        };
        (!suspects.is_empty() && !others.is_empty()).then(|| Self(words()))
    }

    /// `fp8_warmup` beside `fp8_run1` is one. `graph_warmup`, with a word that no other has, is a variant.
    pub fn holds(&self, path: &str) -> bool {
        let is_no_news = |word: &&str| {
            self.0.contains(word)
                || vocabulary::is_generic(word)
                || *word == "run"
                || word.contains(|c: char| c.is_ascii_digit())
        };
        other_words(path).is_some_and(|words| words.iter().all(is_no_news))
    }
}

/// The rest of the name of the file or its folder, if that speaks of a warm-up.
fn other_words(path: &str) -> Option<Vec<&str>> {
    if !path
        .as_bytes()
        .windows(4)
        .any(|part| part.eq_ignore_ascii_case(b"warm"))
    {
        return None;
    }
    path.rsplit('/').take(2).find_map(|name| {
        let mut words = words::split(words::without_extension(name));
        let mut starts = (0..words.len()).filter(|at| !is_a_switch(&words[..*at]));
        let range = starts.find_map(|at| Some(at..at + warm_up_length(&words[at..])?))?;
        words.drain(range);
        Some(words.iter().map(|word| word.text).collect())
    })
}

fn is_a_switch(before: &[Word<'_>]) -> bool {
    before
        .last()
        .is_some_and(|word| is_listed("no with without after post skip", word.text))
}

/// `warmup`, `warm_up` or `warmup1`, but not the settings `warmup_on` and `warmup100`.
fn warm_up_length(words: &[Word<'_>]) -> Option<usize> {
    let first = words[0].text.to_ascii_lowercase();
    let text = |at: usize| words.get(at).map_or("", |word| word.text);
    let length = match first.as_str() {
        "warmup" | "warmup0" | "warmup1" => 1,
        "warm" if text(1).eq_ignore_ascii_case("up") => 2,
        _ => return None,
    };
    let is_setting = is_listed("on off true false", text(length)) || is_digits(text(length)) && text(length).len() > 1;
    (!is_setting).then_some(length)
}
