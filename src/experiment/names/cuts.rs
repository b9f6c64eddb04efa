//! Where to cut phrases in two, so that their beginnings and their endings are crossed.

use itertools::Itertools;

use super::words::{Phrase, Word};
use crate::model::{Map, Set};

/// A field seldom has more words, so cuts are tried no further than this from either end.
const REACH: usize = 4;
const LONGEST: usize = 24;

/// A way to find a place in every phrase.
#[derive(Clone, Copy)]
enum Cut {
    AfterWords(usize),
    BeforeLastWords(usize),
    AtFirst(&'static str),
    AtLast(&'static str),
    AfterShorterPhrase,
    BeforeSharedEnding,
    AfterOptionalWord,
}

/// The places that leave the fewest combinations unmeasured, if any show two fields.
pub fn best(phrases: &[Phrase<'_>]) -> Option<Vec<usize>> {
    if phrases.len() < 3 || phrases.iter().all(|phrase| phrase.len() < 2) {
        return None;
    }
    let mut fewest = usize::MAX;
    let mut best = None;
    for cut in Cut::all() {
        let places = cut.places(phrases);
        if let Some(combinations) = combinations(phrases, &places).filter(|combinations| *combinations < fewest) {
            fewest = combinations;
            best = Some(places);
        }
        if fewest == phrases.len() {
            break;
        }
    }
    best
}

/// Beginnings times endings. Varying each by itself takes one name fewer than their sum, so fewer names show nothing.
fn combinations(phrases: &[Phrase<'_>], places: &[usize]) -> Option<usize> {
    let beginnings: Set<Phrase<'_>> = phrases.iter().zip(places).map(|(phrase, at)| &phrase[..*at]).collect();
    let endings: Set<Phrase<'_>> = phrases.iter().zip(places).map(|(phrase, at)| &phrase[*at..]).collect();
    let is_crossed = beginnings.len() > 1 && endings.len() > 1 && beginnings.len() + endings.len() - 1 <= phrases.len();
    is_crossed.then(|| beginnings.len() * endings.len())
}

impl Cut {
    /// The cheapest first.
    fn all() -> Vec<Self> {
        let mut cuts = Vec::new();
        for count in 1..=REACH {
            cuts.extend([Self::AfterWords(count), Self::BeforeLastWords(count)]);
        }
        for separator in ["/", "__", "_", "-"] {
            cuts.extend([Self::AtFirst(separator), Self::AtLast(separator)]);
        }
        cuts.extend([
            Self::AfterShorterPhrase,
            Self::BeforeSharedEnding,
            Self::AfterOptionalWord,
        ]);
        cuts
    }

    fn places(self, phrases: &[Phrase<'_>]) -> Vec<usize> {
        let each = phrases.iter();
        match self {
            Self::AfterWords(count) => each.map(|phrase| count.min(phrase.len())).collect(),
            Self::BeforeLastWords(count) => each.map(|phrase| phrase.len().saturating_sub(count)).collect(),
            Self::AtFirst(separator) => each
                .map(|phrase| joints(phrase, separator).next().unwrap_or(phrase.len()))
                .collect(),
            Self::AtLast(separator) => each
                .map(|phrase| joints(phrase, separator).last().unwrap_or(phrase.len()))
                .collect(),
            Self::AfterShorterPhrase => after_shorter_phrase(phrases),
            Self::BeforeSharedEnding => before_shared_ending(phrases),
            Self::AfterOptionalWord => after_optional_word(phrases),
        }
    }
}

/// The places inside a phrase where the separator stands.
fn joints(phrase: Phrase<'_>, separator: &str) -> impl Iterator<Item = usize> {
    phrase
        .iter()
        .positions(move |word| word.before == separator)
        .filter(|at| *at > 0)
}

/// `fp8` and `fp8_draft`, beside nothing and `draft`: a first word that can be left out.
fn after_optional_word(phrases: &[Phrase<'_>]) -> Vec<usize> {
    let all: Set<Phrase<'_>> = phrases.iter().copied().collect();
    let is_optional = |first: &&Word<'_>| {
        let starting_so = phrases
            .iter()
            .filter(|phrase| phrase.first() == Some(first))
            .collect_vec();
        starting_so.len() > 1 && starting_so.iter().all(|phrase| all.contains(&phrase[1..]))
    };
    let optional = phrases
        .iter()
        .filter_map(|phrase| phrase.first())
        .unique()
        .take(LONGEST)
        .find(is_optional);
    phrases
        .iter()
        .map(|phrase| usize::from(optional.is_some() && phrase.first() == optional))
        .collect()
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
        for at in 1..phrase.len().min(LONGEST) {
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
