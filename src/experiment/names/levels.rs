//! Says what a field of bare words is: a setting, a counter or an id.

use std::ops::Range;

use itertools::Itertools;

use super::{
    counters::{Counter, are_job_numbers, counts_up},
    field::{Field, Reading},
    parts::{DATE, ID},
    stamps, vocabulary,
    words::{self, FILE_GAP, FOLDER_GAP, Numbered, Word, is_digits, is_number, plain_number},
};
use crate::{
    experiment::keys,
    model::{Map, Set, Sym},
};

/// A field of words, before it has a key.
struct Levels<'a> {
    /// The position of each name that has words in the field, and those words.
    cells: Vec<(usize, Vec<Word<'a>>)>,
    /// The word before the field, if it is the same in all names.
    lead: Option<&'a str>,
    is_in_folder: bool,
    /// No name has other words in the same folder name.
    fills_folder: bool,
    is_optional: bool,
    precedes_stamp: bool,
}

pub fn bare_fields(phrases: &[&[Word<'_>]], ranges: &[Range<usize>]) -> Vec<Field> {
    let levels = Levels::of(phrases, ranges);
    match levels.unglued() {
        Some(pieces) => pieces.iter().map(Levels::field).collect(),
        None => vec![levels.field()],
    }
}

impl<'a> Levels<'a> {
    fn of(phrases: &[&[Word<'a>]], ranges: &[Range<usize>]) -> Self {
        let mut levels = Self {
            cells: Vec::new(),
            lead: None,
            is_in_folder: true,
            fills_folder: true,
            is_optional: false,
            precedes_stamp: true,
        };
        let mut leads: Set<Option<&str>> = Set::default();
        for (line, (phrase, range)) in phrases.iter().zip(ranges).enumerate() {
            let words = phrase[range.clone()]
                .iter()
                .filter(|word| !word.is_gap)
                .copied()
                .collect_vec();
            let Some(first) = words.first() else {
                levels.is_optional = true;
                continue;
            };
            let previous = phrase[..range.start].last();
            leads.insert(
                previous
                    .filter(|word| !word.is_gap && first.before != "/")
                    .map(|word| word.text),
            );
            levels.is_in_folder &= !phrase[..range.start].contains(&FILE_GAP);
            levels.fills_folder &= previous == Some(&FOLDER_GAP) || first.before == "/";
            levels.precedes_stamp &= phrase.get(range.end) == Some(&Word::gap(DATE));
            levels.cells.push((line, words));
        }
        levels.lead = leads.into_iter().exactly_one().ok().flatten();
        levels
    }

    /// `w8kv16` and `w4kv8` as two fields, where every level has the same pieces.
    fn unglued(&self) -> Option<Vec<Self>> {
        let mut cells = Vec::new();
        for (line, words) in &self.cells {
            let [word] = words[..] else { return None };
            let pieces = word.pieces();
            let is_opaque = stamps::is_hash(word.text) || vocabulary::dimension_of(word.text).is_some();
            if pieces.len() < 2 || is_opaque {
                return None;
            }
            cells.push((*line, pieces));
        }
        let count = cells.iter().map(|(_, pieces)| pieces.len()).all_equal_value().ok()?;
        let piece = |at: usize| Self {
            cells: cells.iter().map(|(line, pieces)| (*line, vec![pieces[at]])).collect(),
            lead: None,
            fills_folder: false,
            ..*self
        };
        let mut pieces = (0..count).map(piece).collect_vec();
        let names_itself = |piece: &Self| piece.numbered().is_some() || piece.usual_dimension().is_some();
        if !pieces.iter().any(names_itself) || !pieces.iter().all(Self::has_digits) {
            return None;
        }
        pieces.retain(|piece| piece.is_optional || !piece.cells.iter().map(|(_, words)| words).all_equal());
        Some(pieces)
    }

    fn has_digits(&self) -> bool {
        self.texts().all(|text| text.contains(|c: char| c.is_ascii_digit()))
    }

    fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().flat_map(|(_, words)| words).map(|word| word.text)
    }

    fn are_single_words(&self) -> bool {
        self.cells.iter().all(|(_, words)| words.len() == 1)
    }

    /// The letters that stand with a number in every level, as in `c4` and `c16`.
    fn numbered(&self) -> Option<&'a str> {
        let letters = |text: &'a str| Numbered::of(text).map(|numbered| numbered.letters);
        let shared = self.texts().map(letters).all_equal_value().ok()??;
        let first = self.texts().next()?;
        let is_own_word = vocabulary::is_of_a_model(first) || self.usual_dimension().is_some();
        let varies = !self.texts().all_equal();
        (self.are_single_words() && varies && !is_own_word).then_some(shared)
    }

    /// The dimension of which most levels are usual ones.
    fn usual_dimension(&self) -> Option<&'static str> {
        let distinct: Set<&[Word<'_>]> = self.cells.iter().map(|(_, words)| words.as_slice()).collect();
        let of_level = |words: &[Word<'_>]| {
            let is_model = words.iter().any(|word| vocabulary::is_of_a_model(word.text));
            let usual = words
                .iter()
                .map(|word| vocabulary::dimension_of(word.text))
                .all_equal_value();
            usual.ok().flatten().or(is_model.then_some("model"))
        };
        let dimension = distinct.iter().find_map(|words| of_level(words))?;
        let agreeing = distinct
            .iter()
            .filter(|words| of_level(words) == Some(dimension))
            .count();
        (agreeing * 2 > distinct.len()).then_some(dimension)
    }

    fn field(&self) -> Field {
        if self.are_single_words() && self.texts().all(is_number) {
            return self.numeric_field(self.lead, Glue::Apart);
        }
        if self.are_single_words()
            && self
                .texts()
                .all(|text| stamps::is_hash(text) || is_digits(text) && text.len() >= 6)
        {
            let is_commit_length = self.texts().all(|text| matches!(text.len(), 7..=12 | 40));
            let is_called_an_id = self.lead.is_some_and(|lead| keys::is_listed("run id job", lead));
            return match is_commit_length && !is_called_an_id {
                true => self.as_written("commit", Reading::Hash),
                false => self.as_written(ID, Reading::Provenance),
            };
        }
        match self.numbered() {
            Some("v" | "V") => self.as_written("version", Reading::Level),
            Some(letters) => self.numeric_field(Some(letters), Glue::Glued),
            None => {
                let named = self
                    .lead
                    .filter(|lead| vocabulary::is_noun(lead) && !vocabulary::is_generic(lead));
                let usual = self.usual_dimension();
                let key = usual.or(named).unwrap_or(self.neutral_key());
                let mut field = self.as_written(&key.to_lowercase(), Reading::Level);
                if usual.is_some() {
                    unify_case(&mut field);
                }
                field
            }
        }
    }

    fn neutral_key(&self) -> &'static str {
        if self.is_in_folder { "folder" } else { "variant" }
    }

    fn as_written(&self, key: &str, reading: Reading) -> Field {
        let values = self
            .cells
            .iter()
            .map(|(line, words)| (*line, words::join(words).into()))
            .collect();
        Field {
            key: key.into(),
            values,
            reading,
        }
    }

    fn numeric_field(&self, word: Option<&str>, glue: Glue) -> Field {
        let number = |text: &str| {
            plain_number(
                Numbered::of(text)
                    .filter(|_| glue == Glue::Glued)
                    .map_or(text, |it| it.number),
            )
        };
        let values: Vec<(usize, Sym)> = self
            .cells
            .iter()
            .map(|(line, words)| (*line, number(words[0].text).into()))
            .collect();
        let levels: Set<Sym> = values.iter().map(|(_, value)| *value).collect();
        // `3.1` and `3.10` are two versions.
        if levels.len() < self.texts().collect::<Set<_>>().len() && self.texts().any(|text| text.contains('.')) {
            return self.as_written(self.neutral_key(), Reading::Level);
        }
        let word = word.map(str::to_lowercase);
        let counter = self.counter(word.as_deref(), glue, &levels);
        let mut reading = counter.map_or(Reading::Level, Reading::Counter);
        let key = match word.as_deref() {
            Some(letter @ ("c" | "r" | "g")) if !counts_up(&levels) => {
                reading = Reading::Abbreviated(letter.into());
                letter_key(letter)
            }
            Some(word) if vocabulary::is_of_a_model(word) && counter != Some(Counter::Job) => {
                return self.with_lead("model");
            }
            Some("rtx" | "gtx") => return self.with_lead("gpu"),
            Some(word) if word.starts_with(char::is_alphabetic) && !vocabulary::is_generic(word) => word,
            _ => self.neutral_key(),
        };
        Field {
            key: key.into(),
            values,
            reading,
        }
    }

    /// What the numbers may count, if they are no levels for sure.
    fn counter(&self, word: Option<&str>, glue: Glue, levels: &Set<Sym>) -> Option<Counter> {
        let is_padded = word.is_none() && self.texts().any(|text| text.len() > 1 && text.starts_with('0'));
        if counts_up(levels) {
            return Counter::after(word, self.is_optional && self.fills_folder)?.given(levels, is_padded);
        }
        if is_padded && levels.len() == self.cells.len() {
            return Some(Counter::Serial);
        }
        let names_them = word.is_some_and(|word| glue == Glue::Glued || vocabulary::names_a_number(word));
        // Four digits are as often a size, a clock or a product, unless the name says no more than "result" or a time.
        let is_plain = word.is_some_and(vocabulary::is_generic) || self.precedes_stamp;
        let least = if is_plain { 1000 } else { 10_000 };
        (!names_them && are_job_numbers(levels, self.cells.len(), least)).then_some(Counter::Job)
    }

    /// `llama-2` and `llama-3`, where the numbers alone would say too little.
    fn with_lead(&self, key: &str) -> Field {
        let mut field = self.as_written(key, Reading::Level);
        for (_, value) in &mut field.values {
            *value = format!("{}-{value}", self.lead.unwrap_or_default()).into();
        }
        field
    }
}

/// Whether a number's letters are in the same word.
#[derive(Clone, Copy, PartialEq)]
enum Glue {
    Glued,
    Apart,
}

fn letter_key(letter: &str) -> &'static str {
    match letter {
        "c" => "concurrency",
        "r" => "request_rate",
        _ => "gpus",
    }
}

/// `FP8` is `fp8`.
fn unify_case(field: &mut Field) {
    let distinct: Set<Sym> = field.values.iter().map(|(_, value)| *value).collect();
    // The last in order is that in lower case, whichever file came first.
    let mut spellings: Map<String, Sym> = Map::default();
    for &value in &distinct {
        let spelling = spellings.entry(value.to_lowercase()).or_insert(value);
        *spelling = value.max(*spelling);
    }
    if spellings.len() < distinct.len() {
        for (_, value) in &mut field.values {
            *value = spellings[&value.to_lowercase()];
        }
    }
}
