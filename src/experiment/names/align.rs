//! Lines up the words of many names, and cuts them into the fields that vary by themselves.
//!
//! Separators cannot tell a field's end, since they also stand inside `llama-3.1-8b` and `pd_intra`. What can is that
//! fields are crossed: the names `agg_short`, `agg_long`, `pd_intra_short` and `pd_intra_long` are cut before their
//! last word, because two beginnings and two endings then account for all four.

use std::ops::Range;

use itertools::Itertools;

use super::{
    cuts, stamps, vocabulary,
    words::{Numbered, Phrase, Word},
};
use crate::model::Set;

/// Keeps text of very many words from costing more than a name would.
const DEEPEST: usize = 24;

/// For each phrase, which of its words the field holds. The range may be empty.
pub type Ranges = Vec<Range<usize>>;

/// The fields that vary, from left to right. Together they tell apart all phrases that differ.
pub fn fields(phrases: &[Phrase<'_>]) -> Vec<Ranges> {
    let whole: Ranges = phrases.iter().map(|phrase| 0..phrase.len()).collect();
    fields_within(phrases, &whole, 0)
}

/// Works on the distinct phrases, which soon are few, and gives the result back for each of the many.
fn fields_within(phrases: &[Phrase<'_>], ranges: &Ranges, depth: usize) -> Vec<Ranges> {
    let mut distinct: Set<Phrase<'_>> = Set::default();
    let mut places = Vec::with_capacity(phrases.len());
    for (phrase, range) in phrases.iter().zip(ranges) {
        places.push(distinct.insert_full(&phrase[range.clone()]).0);
    }
    if distinct.len() < 2 {
        return Vec::new();
    }
    let distinct = distinct.into_iter().collect_vec();
    let found = match divide(&distinct).filter(|_| depth < DEEPEST) {
        Some(pieces) => pieces
            .iter()
            .flat_map(|piece| fields_within(&distinct, piece, depth + 1))
            .collect(),
        None => vec![distinct.iter().map(|phrase| 0..phrase.len()).collect()],
    };
    let shifted = |field: &Ranges| {
        let shift = |(place, outer): (&usize, &Range<usize>)| {
            outer.start + field[*place].start..outer.start + field[*place].end
        };
        places.iter().zip(ranges).map(shift).collect()
    };
    found.iter().map(shifted).collect()
}

/// The pieces of phrases that are more than one field, by the surest sign that there is.
fn divide(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    without_common_ends(phrases)
        .or_else(|| around_gap(phrases))
        .or_else(|| around_word_of_one_class(phrases))
        .or_else(|| around_serial_number(phrases))
        .or_else(|| where_crossed(phrases))
        .or_else(|| around_constant_word(phrases))
}

fn without_common_ends(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    let shortest = phrases.iter().map(|phrase| phrase.len()).min()?;
    let start = (0..shortest)
        .take_while(|at| phrases.iter().map(|phrase| phrase[*at]).all_equal())
        .count();
    let agrees_from_end = |back: &usize| phrases.iter().map(|phrase| phrase[phrase.len() - back]).all_equal();
    let end = (1..=shortest - start).take_while(agrees_from_end).count();
    let inner = phrases.iter().map(|phrase| start..phrase.len() - end).collect();
    (start + end > 0).then(|| vec![inner])
}

/// The words before one word of each phrase, that word, and the words after it.
fn around(phrases: &[Phrase<'_>], place: impl Fn(Phrase<'_>) -> Option<usize>) -> Option<Vec<Ranges>> {
    let places: Vec<usize> = phrases.iter().map(|phrase| place(phrase)).collect::<Option<_>>()?;
    if phrases.iter().all(|phrase| phrase.len() == 1) {
        return None;
    }
    Some(vec![
        places.iter().map(|at| 0..*at).collect(),
        places.iter().map(|at| *at..at + 1).collect(),
        places
            .iter()
            .zip(phrases)
            .map(|(at, phrase)| at + 1..phrase.len())
            .collect(),
    ])
}

fn around_gap(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    let mut gaps = phrases[0].iter().filter(|word| word.is_gap);
    gaps.find_map(|gap| around(phrases, |phrase| phrase.iter().position(|word| word == gap)))
}

/// `001_eager` and `002_graph`.
fn around_serial_number(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    let width = phrases
        .iter()
        .filter_map(|phrase| phrase.first())
        .find(|word| word.text.starts_with('0'))?
        .text
        .len();
    let is_serial = |word: &Word<'_>| width > 1 && word.is_digits() && word.text.len() == width;
    around(phrases, |phrase| phrase.first().is_some_and(is_serial).then_some(0))
}

fn around_constant_word(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    let mut words = phrases[0].iter().take(DEEPEST);
    words.find_map(|constant| around(phrases, |phrase| only_place(phrase, |word| word == constant)))
}

fn only_place(phrase: Phrase<'_>, is_wanted: impl Fn(&Word<'_>) -> bool) -> Option<usize> {
    phrase.iter().positions(is_wanted).exactly_one().ok()
}

/// Words that are plainly levels of one dimension, whatever stands around them.
#[derive(PartialEq)]
enum Class<'a> {
    /// As `fp8` and `awq`.
    Usual(&'static str),
    /// As `c4` and `c16`.
    Numbered(&'a str),
    /// A size or a job's number.
    LongNumber,
    Hash,
}

impl<'a> Class<'a> {
    fn of(word: &Word<'a>) -> Option<Self> {
        if word.is_gap {
            None
        } else if word.is_digits() {
            (word.text.len() >= 4).then_some(Self::LongNumber)
        } else if stamps::is_hash(word.text) {
            Some(Self::Hash)
        } else if let Some(dimension) = vocabulary::dimension_of(word.text) {
            Some(Self::Usual(dimension))
        } else {
            let numbered = Numbered::of(word.text).filter(|_| !vocabulary::is_of_a_model(word.text))?;
            Some(Self::Numbered(numbered.letters))
        }
    }
}

fn around_word_of_one_class(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    for class in phrases[0].iter().take(DEEPEST).filter_map(Class::of) {
        let is_of_class = |word: &Word<'_>| Class::of(word).as_ref() == Some(&class);
        let as_last = |phrase: Phrase<'_>| phrase.last().is_some_and(is_of_class).then(|| phrase.len() - 1);
        let pieces = around(phrases, |phrase| only_place(phrase, is_of_class)).or_else(|| around(phrases, as_last));
        if pieces.is_some() {
            return pieces;
        }
    }
    None
}

fn where_crossed(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    let places = cuts::best(phrases)?;
    Some(vec![
        places.iter().map(|at| 0..*at).collect(),
        places
            .iter()
            .zip(phrases)
            .map(|(at, phrase)| *at..phrase.len())
            .collect(),
    ])
}
