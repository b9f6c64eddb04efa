//! Says what each field of a set of names is: a setting, a counter or an id.

use std::ops::Range;

use itertools::Itertools;

use super::{
    align,
    counters::Counter,
    parts::{ID, Name, Part},
    stamps, vocabulary,
    words::{self, Numbered, Word, is_digits, is_number, plain_number},
};
use crate::{
    experiment::{keys, partition::Partition},
    model::{Map, Set, Sym},
};

/// The gap between two folders, and that before the file's own name.
const FOLDER_GAP: Word<'static> = Word::gap("/");
const FILE_GAP: Word<'static> = Word::gap("//");

/// One thing that differs between names.
pub struct Field {
    pub key: Sym,
    /// The position of each name that has the field, and its value there.
    pub values: Vec<(usize, Sym)>,
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// The name says what it is, as `tp2` does.
    Named,
    /// Written as `key=value`.
    Assigned,
    /// Bare words, under a key that is our guess.
    Bare,
    /// Counts up from 0 or 1, so it may number repeats.
    Counter(Counter),
    /// A stamp, an id or a marker.
    Provenance,
}

/// The fields of some paths or labels. Each is a list of names, with the file's or the label's own last.
pub fn read<'a>(paths: impl Iterator<Item = Vec<&'a str>>) -> Vec<Field> {
    let mut reader = Reader::default();
    for names in paths {
        reader.add(&names);
    }
    let Reader { mut lines, parts, .. } = reader;
    drop_uneven_gaps(&mut lines);
    let phrases: Vec<&[Word<'_>]> = lines.iter().map(Vec::as_slice).collect();
    let mut fields = Vec::new();
    for ranges in align::fields(&phrases) {
        fields.extend(bare_fields(&phrases, &ranges));
    }
    fields.extend(parts.into_values().filter(|field| says_something(field, lines.len())));
    fields
}

#[derive(Default)]
struct Reader<'a> {
    /// Many paths share their folders, so each name is read once.
    names: Map<&'a str, Name<'a>>,
    /// The words of each path.
    lines: Vec<Vec<Word<'a>>>,
    parts: Map<Sym, Field>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, names: &[&'a str]) {
        let mut line = Vec::new();
        let mut parts: Vec<Part> = Vec::new();
        let mut follows_date = false;
        for (at, text) in names.iter().enumerate() {
            let is_file = at + 1 == names.len();
            let after_date = follows_date.then(|| Name::read_after_date(text));
            let name = match &after_date {
                Some(name) => name,
                None => self.names.entry(text).or_insert_with(|| Name::read(text)),
            };
            follows_date = name.is_a_date();
            parts.extend(&name.parts);
            // A folder that only numbers a repeat is no level, so paths with and without one must still line up.
            if is_file || !name.is_only_provenance() {
                line.push(if is_file { FILE_GAP } else { FOLDER_GAP });
                line.extend(&name.words);
            }
        }
        self.add_parts(&parts);
        self.lines.push(line);
    }

    fn add_parts(&mut self, parts: &[Part]) {
        let line = self.lines.len();
        for (at, part) in parts.iter().enumerate() {
            let earlier = parts[..at].iter().filter(|earlier| earlier.key == part.key);
            let (key, reading) = match earlier.count() {
                _ if part.is_provenance() => (part.key, Reading::Provenance),
                0 => (
                    part.key,
                    if part.is_assigned {
                        Reading::Assigned
                    } else {
                        Reading::Named
                    },
                ),
                count => (format!("{}_{}", part.key, count + 1).into(), Reading::Named),
            };
            let values = Vec::new();
            let field = self.parts.entry(key).or_insert(Field { key, values, reading });
            match field.values.last_mut() {
                Some((last, value)) if *last == line => *value = format!("{value} {}", part.value).into(),
                _ => field.values.push((line, part.value)),
            }
        }
    }
}

/// A part that is the same in every name says nothing, unless the user spelt it out.
fn says_something(field: &Field, names: usize) -> bool {
    let is_constant = field.values.len() == names && field.values.iter().map(|(_, value)| value).all_equal();
    !is_constant || field.reading == Reading::Assigned
}

/// A gap marks the end of a field only if every name has it equally often.
fn drop_uneven_gaps(lines: &mut [Vec<Word<'_>>]) {
    let count = |line: &[Word<'_>], gap: &Word<'_>| line.iter().filter(|word| *word == gap).count();
    let first_gaps = lines
        .iter()
        .take(1)
        .flatten()
        .filter(|word| word.is_gap)
        .copied()
        .unique()
        .collect_vec();
    let is_even = |gap: &Word<'_>| lines.iter().map(|line| count(line, gap)).all_equal();
    let even = first_gaps.into_iter().filter(is_even).collect_vec();
    for line in lines {
        let mut follows_folder = false;
        line.retain_mut(|word| {
            if word.is_gap && !even.contains(word) {
                follows_folder |= *word == FOLDER_GAP;
                return false;
            }
            if std::mem::take(&mut follows_folder) {
                word.before = "/";
            }
            true
        });
    }
}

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
}

fn bare_fields(phrases: &[&[Word<'_>]], ranges: &[Range<usize>]) -> Vec<Field> {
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
            leads.insert(previous.filter(|word| !word.is_gap).map(|word| word.text));
            levels.is_in_folder &= !phrase[..range.start].contains(&FILE_GAP);
            levels.fills_folder &= previous == Some(&FOLDER_GAP) || first.before == "/";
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
                true => self.as_written("commit", Reading::Bare),
                false => self.as_written(ID, Reading::Provenance),
            };
        }
        match self.numbered() {
            Some("v" | "V") => self.as_written("version", Reading::Bare),
            Some(letters) => self.numeric_field(Some(letters), Glue::Glued),
            None => {
                let named = self
                    .lead
                    .filter(|lead| vocabulary::is_noun(lead) && !vocabulary::is_generic(lead));
                let key = self.usual_dimension().or(named).unwrap_or(self.neutral_key());
                self.as_written(&key.to_lowercase(), Reading::Bare)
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
            return self.as_written(self.neutral_key(), Reading::Bare);
        }
        let word = word.map(str::to_lowercase);
        let is_named = word
            .as_deref()
            .is_some_and(|word| glue == Glue::Glued || vocabulary::is_noun(word));
        if !is_named && are_job_numbers(&values) {
            return self.as_written(ID, Reading::Provenance);
        }
        let counts_up = counts_up(&levels);
        let counter = Counter::after(word.as_deref(), self.is_optional && self.fills_folder).filter(|_| counts_up);
        let key = match word.as_deref() {
            Some(letter @ ("c" | "r" | "g")) if !counts_up => letter_key(letter),
            Some(word) if vocabulary::is_of_a_model(word) => return self.with_lead("model"),
            Some(word) if word.starts_with(char::is_alphabetic) && !vocabulary::is_generic(word) => word,
            _ => self.neutral_key(),
        };
        let plain = if word.is_some() { Reading::Named } else { Reading::Bare };
        let reading = counter.map_or(plain, Reading::Counter);
        Field {
            key: key.into(),
            values,
            reading,
        }
    }

    /// `llama-2` and `llama-3`, where the numbers alone would say too little.
    fn with_lead(&self, key: &str) -> Field {
        let mut field = self.as_written(key, Reading::Bare);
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

/// Whether the levels are 0, 1, 2… or 1, 2, 3…
fn counts_up(levels: &Set<Sym>) -> bool {
    let numbers: Option<Vec<usize>> = levels.iter().map(|level| level.parse().ok()).collect();
    let range = numbers.and_then(|numbers| numbers.into_iter().minmax().into_option());
    range.is_some_and(|(least, most)| least <= 1 && most - least + 1 == levels.len())
}

/// Long numbers that nobody would choose, and that lie close together or never recur.
fn are_job_numbers(values: &[(usize, Sym)]) -> bool {
    let levels = Partition::by(values.iter().map(|(_, value)| value));
    let numbers: Option<Vec<u64>> = values.iter().map(|(_, value)| value.parse().ok()).collect();
    let Some(numbers) = numbers else { return false };
    let Some((&least, &most)) = numbers.iter().minmax().into_option() else {
        return false;
    };
    let round = numbers
        .iter()
        .filter(|number| vocabulary::is_round(**number as f64))
        .count();
    least >= 1000 && round * 2 < numbers.len() && (most / 2 < least || levels.count == numbers.len())
}
