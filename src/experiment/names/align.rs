//! Lines up the words of many names, and cuts them into the fields that vary by themselves.
//!
//! Separators cannot tell a field's end, since they also stand inside `llama-3.1-8b` and `pd_intra`. What can is that
//! fields are crossed: the names `agg_short`, `agg_long`, `pd_intra_short` and `pd_intra_long` are cut before their
//! last word, because two beginnings and two endings then account for all four.

use std::ops::Range;

use itertools::Itertools;

use super::{
    stamps, vocabulary,
    words::{Numbered, Word},
};
use crate::model::{Map, Set};

/// A field seldom has more words, so cuts are tried no further than this from either end.
const REACH: usize = 4;
/// Keeps text of very many words from costing more than a name would.
const DEEPEST: usize = 24;

type Phrase<'a> = &'a [Word<'a>];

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

/// The cut that leaves the fewest combinations unmeasured, if any shows two fields.
fn where_crossed(phrases: &[Phrase<'_>]) -> Option<Vec<Ranges>> {
    if phrases.len() < 3 || phrases.iter().all(|phrase| phrase.len() < 2) {
        return None;
    }
    let mut best: Option<(usize, Vec<usize>)> = None;
    for cut in possible_cuts(phrases) {
        let Some(combinations) = combinations(phrases, &cut) else {
            continue;
        };
        if best.as_ref().is_none_or(|(fewest, _)| combinations < *fewest) {
            best = Some((combinations, cut));
        }
        if combinations == phrases.len() {
            break;
        }
    }
    let (_, cut) = best?;
    Some(vec![
        cut.iter().map(|at| 0..*at).collect(),
        cut.iter().zip(phrases).map(|(at, phrase)| *at..phrase.len()).collect(),
    ])
}

/// Beginnings times endings. Varying each by itself takes one name fewer than their sum, so fewer names show nothing.
fn combinations(phrases: &[Phrase<'_>], cut: &[usize]) -> Option<usize> {
    let beginnings: Set<Phrase<'_>> = phrases.iter().zip(cut).map(|(phrase, at)| &phrase[..*at]).collect();
    let endings: Set<Phrase<'_>> = phrases.iter().zip(cut).map(|(phrase, at)| &phrase[*at..]).collect();
    let is_crossed = beginnings.len() > 1 && endings.len() > 1 && beginnings.len() + endings.len() - 1 <= phrases.len();
    is_crossed.then(|| beginnings.len() * endings.len())
}

/// Ways to cut, each with a place for every phrase. They are worked out only as far as they are needed.
fn possible_cuts<'a>(phrases: &'a [Phrase<'a>]) -> impl Iterator<Item = Vec<usize>> {
    let each = move |place: &dyn Fn(Phrase<'_>) -> usize| phrases.iter().map(|phrase| place(phrase)).collect_vec();
    let at_separators = ["/", "__", "_", "-"].into_iter().flat_map(move |separator| {
        let follows_it = move |word: &Word<'_>| word.before == separator;
        let first = each(&|phrase| {
            phrase
                .iter()
                .skip(1)
                .position(follows_it)
                .map_or(phrase.len(), |at| at + 1)
        });
        let last = each(&|phrase| {
            phrase
                .iter()
                .rposition(follows_it)
                .filter(|at| *at > 0)
                .unwrap_or(phrase.len())
        });
        [first, last]
    });
    let from_ends = (1..=REACH).flat_map(move |count| {
        [
            each(&|phrase| count.min(phrase.len())),
            each(&|phrase| phrase.len().saturating_sub(count)),
        ]
    });
    let learnt = [after_shorter_phrase, before_shared_ending]
        .into_iter()
        .map(move |cut| cut(phrases));
    from_ends.chain(at_separators).chain(learnt)
}

/// `llama` and `llama_fp8`: a word that only some names have.
fn after_shorter_phrase(phrases: &[Phrase<'_>]) -> Vec<usize> {
    let all: Set<Phrase<'_>> = phrases.iter().copied().collect();
    let place = |phrase: &Phrase<'_>| {
        (1..phrase.len())
            .find(|at| all.contains(&phrase[..*at]))
            .unwrap_or(phrase.len())
    };
    phrases.iter().map(place).collect()
}

/// Before the longest ending that a phrase with another first word has too.
fn before_shared_ending(phrases: &[Phrase<'_>]) -> Vec<usize> {
    // An ending's first word, or nothing once it has had several.
    let mut owners: Map<Phrase<'_>, Option<Word<'_>>> = Map::default();
    for phrase in phrases {
        for at in 1..phrase.len().min(DEEPEST) {
            let owner = owners.entry(&phrase[at..]).or_insert(Some(phrase[0]));
            owner.take_if(|owner| *owner != phrase[0]);
        }
    }
    let place = |phrase: &Phrase<'_>| (1..phrase.len()).find(|at| owners.get(&phrase[*at..]) == Some(&None));
    phrases
        .iter()
        .map(|phrase| place(phrase).unwrap_or(phrase.len()))
        .collect()
}
