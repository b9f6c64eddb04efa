//! Takes out of one name the parts that explain themselves: stamps, repeat markers and named numbers.

use super::{
    stamps, vocabulary,
    words::{self, Numbered, Word, is_digits, is_number, plain_number},
};
use crate::{experiment::keys, model::Sym};

/// The keys of parts that say which run it is, and not what was run.
pub const DATE: &str = "date";
pub const REPEAT: &str = "repeat";
pub const ID: &str = "id";

/// The most words of a known key, as in `max_num_batched_tokens`.
const LONGEST_KEY: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub key: Sym,
    pub value: Sym,
    /// Written as `key=value`, which makes a dimension even where it does not vary.
    pub is_assigned: bool,
}

impl Part {
    fn new(key: &str, value: &str) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
            is_assigned: false,
        }
    }

    fn is_a_bare_date(&self) -> bool {
        self.key == DATE
            && self.value.len() <= "2026-01-01".len()
            && !self.value.contains(':')
            && !stamps::is_epoch(&self.value)
    }

    pub fn is_provenance(&self) -> bool {
        !self.is_assigned && [DATE, REPEAT, ID].contains(&self.key.as_str())
    }
}

/// A name's parts, and the words that are left, with a gap for each part.
#[derive(Default)]
pub struct Name<'a> {
    pub words: Vec<Word<'a>>,
    pub parts: Vec<Part>,
}

/// A part, and how many words it took.
struct Taken {
    part: Part,
    length: usize,
}

impl<'a> Name<'a> {
    pub fn read(text: &'a str) -> Self {
        let words = unglued(text);
        let mut name = Self::default();
        let mut rest = &words[..];
        while let Some(first) = rest.first() {
            let taken = assignment(rest)
                .or_else(|| provenance(rest).map(|taken| or_model_version(taken, &name.words)))
                .or_else(|| named_number(rest, name.words.last()));
            match taken {
                Some(Taken { part, length }) => {
                    name.words.push(Word::gap(part.key.as_str()));
                    name.parts.push(part);
                    rest = &rest[length..];
                }
                None => {
                    name.words.push(*first);
                    rest = &rest[1..];
                }
            }
        }
        name
    }

    /// As `read`, for a name inside a folder that is named by its date.
    pub fn read_after_date(text: &'a str) -> Self {
        let words = words::split(text);
        if stamps::time_of_day_length(&words) != Some(words.len()) {
            return Self::read(text);
        }
        Self {
            words: vec![Word::gap(DATE)],
            parts: vec![Part::new(DATE, text)],
        }
    }

    pub fn is_only_provenance(&self) -> bool {
        self.words.iter().all(|word| word.is_gap) && self.parts.iter().all(Part::is_provenance)
    }

    pub fn is_a_date(&self) -> bool {
        matches!((&self.words[..], &self.parts[..]), ([_], [part]) if part.key == DATE)
    }
}

/// Text without its markers and times, if it has any: `out/fp8/run_2` as `out/fp8`.
pub fn without_provenance(text: &str) -> Option<String> {
    let words = words::split(text);
    let mut kept = Vec::new();
    let mut rest = &words[..];
    while let Some(first) = rest.first() {
        // A date alone may name a version or a data set.
        let length = provenance(rest)
            .filter(|taken| !taken.part.is_a_bare_date())
            .map(|taken| taken.length);
        kept.extend(length.is_none().then_some(*first));
        rest = &rest[length.unwrap_or(1)..];
    }
    (kept.len() < words.len()).then(|| words::join(&kept))
}

pub fn is_a_date(name: &str) -> bool {
    Name::read(name).is_a_date()
}

/// The date of `gpt-4o-2024-08-06` is a level.
fn or_model_version(mut taken: Taken, before: &[Word<'_>]) -> Taken {
    if taken.part.is_a_bare_date() && before.iter().any(|word| vocabulary::has_dated_versions(word.text)) {
        taken.part.key = "model_version".into();
    }
    taken
}

/// The words of a name, with glued ones such as `bs8tp2` and `l4fp8` parted where every piece is known.
fn unglued(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    for word in words::split(text) {
        if let Some(last) = words.last_mut()
            && let Some(longer) = longer_quantisation(text, last, &word)
        {
            last.text = longer;
        } else if let Some(pieces) = known_pieces(word) {
            words.extend(pieces);
        } else {
            words.push(word);
        }
    }
    words
}

/// `Q4_K` and `XL` as the one word `Q4_K_XL`.
fn longer_quantisation<'a>(name: &'a str, last: &Word<'a>, next: &Word<'a>) -> Option<&'a str> {
    if next.before != "_" || !keys::is_listed("0 1 K S M L XS XXS XL NL", next.text) {
        return None;
    }
    let start = name.substr_range(last.text)?.start;
    let joined = &name[start..name.substr_range(next.text)?.end];
    let is_complete = last.text.ends_with(|c: char| c != 'K' && c != 'k') && last.text.contains('_');
    (vocabulary::is_quantisation(joined) && !is_complete).then_some(joined)
}

fn known_pieces(word: Word<'_>) -> Option<Vec<Word<'_>>> {
    let starts_with_known_piece =
        |length: &usize| word.text.is_char_boundary(*length) && is_known(&word.text[..*length]);
    let is_glued = word
        .text
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
    if !is_glued || word.text.len() > 60 || is_known(word.text) {
        return None;
    }
    // `8xH100`
    if let Some((count, gpu)) = word.text.split_once(['x', 'X'])
        && is_digits(count)
        && vocabulary::dimension_of(gpu) == Some("gpu")
    {
        let count = Word {
            text: &word.text[..=count.len()],
            ..word
        };
        return Some(vec![
            count,
            Word {
                text: gpu,
                before: "",
                is_gap: false,
            },
        ]);
    }
    let length = (2..word.text.len())
        .rev()
        .filter(|length| ends_a_piece(word.text, *length))
        .find(starts_with_known_piece)?;
    let first = Word {
        text: &word.text[..length],
        ..word
    };
    let rest = Word {
        text: &word.text[length..],
        before: "",
        is_gap: false,
    };
    let mut pieces = if is_known(rest.text) {
        vec![rest]
    } else {
        known_pieces(rest)?
    };
    pieces.insert(0, first);
    Some(pieces)
}

fn ends_a_piece(text: &str, length: usize) -> bool {
    text.as_bytes()[length].is_ascii_alphabetic()
}

fn is_known(piece: &str) -> bool {
    let is_named = |numbered: Numbered<'_>| {
        let letters = numbered.letters.to_ascii_lowercase();
        keys::numeric(&letters).is_some() || keys::is_repeat_word(&letters) || letters == "c" && !numbered.number_first
    };
    vocabulary::dimension_of(piece).is_some() || Numbered::of(piece).is_some_and(is_named)
}

/// A stamp, a UUID, or a marker such as `run_3` or `seed42`.
fn provenance(words: &[Word<'_>]) -> Option<Taken> {
    let taken = |key: &str, length: usize| Taken {
        part: Part::new(key, &words::join(&words[..length])),
        length,
    };
    if let Some(length) = stamps::uuid_length(words) {
        return Some(taken(ID, length));
    }
    if let Some(length) = stamps::stamp_length(words) {
        return Some(taken(DATE, length));
    }
    if let Some(length) = tracked_run_length(words) {
        return Some(taken(ID, length));
    }
    let first = words[0].text.to_ascii_lowercase();
    let letters = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let key = match letters {
        "job" | "jobid" | "slurm" | "pid" => ID,
        _ if keys::is_repeat_word(letters) => REPEAT,
        _ => return None,
    };
    if letters.len() < first.len() {
        return Some(taken(key, 1));
    }
    // In `run_20260301_120000`, the number belongs to the stamp.
    let has_number = words.get(1).is_some_and(Word::is_digits) && stamps::stamp_length(&words[1..]).is_none();
    has_number.then(|| taken(key, 2))
}

/// Weights & Biases names a run `run-20260301_101200-9yzxotj3`.
fn tracked_run_length(words: &[Word<'_>]) -> Option<usize> {
    let [run, stamp @ .., id] = words else { return None };
    let is_stamped = run.text == "run" && stamp.len() == 2 && stamps::stamp_length(stamp) == Some(2);
    (is_stamped && id.before == "-" && id.text.len() == 8).then_some(words.len())
}

/// A known setting with its number: `tp2`, `batch_size_8`, `10.0qps`, `4_gpus`.
fn named_number(words: &[Word<'_>], previous: Option<&Word<'_>>) -> Option<Taken> {
    for count in (1..=LONGEST_KEY.min(words.len())).rev() {
        if let Some(taken) = key_then_number(words, count) {
            return Some(taken);
        }
    }
    let numbered = Numbered::of(words[0].text).filter(|numbered| numbered.number_first);
    let (number, letters, length) = match (numbered, words.get(1)) {
        (Some(numbered), _) => (numbered.number, numbered.letters, 1),
        (None, Some(next)) if is_number_before_key(words, previous) => (words[0].text, next.text, 2),
        _ => return None,
    };
    let key = match letters.to_ascii_lowercase().as_str() {
        "gpu" => "gpus",
        "x" if words
            .get(1)
            .is_some_and(|next| vocabulary::dimension_of(next.text) == Some("gpu")) =>
        {
            "gpus"
        }
        other => keys::numeric(other)?.name,
    };
    let part = Part::new(key, &plain_number(number));
    Some(Taken { part, length })
}

/// `4_gpus`, but not the `8` of `trace_8_output` or of `x_8_threads_2`.
fn is_number_before_key(words: &[Word<'_>], previous: Option<&Word<'_>>) -> bool {
    let is_plural = words[1].text.ends_with('s');
    let has_own_number = words.get(2).is_some_and(|next| is_number(next.text));
    let belongs_to_model = previous.is_some_and(|word| vocabulary::is_of_a_model(word.text)) && words[0].before == "-";
    is_number(words[0].text) && is_plural && !has_own_number && !belongs_to_model
}

/// A key of `count` words. The number is glued to the last of them, or is the word after it.
fn key_then_number(words: &[Word<'_>], count: usize) -> Option<Taken> {
    let last = words[count - 1].text;
    let (letters, number, length) = match Numbered::of(last) {
        Some(numbered) if !numbered.number_first => (numbered.letters, numbered.number, count),
        _ => (
            last,
            words.get(count).filter(|next| is_number(next.text))?.text,
            count + 1,
        ),
    };
    let mut spelling = String::new();
    for word in &words[..count - 1] {
        spelling += word.text;
        spelling += "_";
    }
    spelling += letters;
    let known = keys::numeric(&spelling.to_ascii_lowercase())?;
    // `output_2` numbers a file far more often than it gives a length of two tokens.
    let is_file_number = vocabulary::is_generic(&spelling) && length > count && number.len() < 3;
    let is_stamp = length > count && stamps::stamp_length(&words[count..]).is_some();
    let part = Part::new(known.name, &plain_number(number));
    (!is_file_number && !is_stamp).then_some(Taken { part, length })
}

/// `tp=2`, or `max_num_seqs=64`.
fn assignment(words: &[Word<'_>]) -> Option<Taken> {
    let key_length = words.iter().skip(1).position(is_assigned)? + 1;
    if key_start(&words[..key_length]) != 0 {
        return None;
    }
    let value = &words[key_length..][..value_length(&words[key_length..])];
    let part = Part {
        key: words::join(&words[..key_length]).to_lowercase().into(),
        value: words::join(value).into(),
        is_assigned: true,
    };
    Some(Taken {
        part,
        length: key_length + value.len(),
    })
}

fn is_assigned(word: &Word<'_>) -> bool {
    word.before.contains('=')
}

fn starts_a_field(word: &Word<'_>) -> bool {
    word.before.len() > 1 || word.before.contains([',', ';', ' '])
}

/// Where the key starts among the words before a `=`: at a name that we know, or else after the last word that
/// cannot belong to one.
fn key_start(words: &[Word<'_>]) -> usize {
    let after_level = words
        .iter()
        .rposition(|word| word.text.contains(|c: char| c.is_ascii_digit()));
    let after_level = after_level.map_or(0, |at| (at + 1).min(words.len() - 1));
    let earliest = words.iter().rposition(starts_a_field).unwrap_or(0).max(after_level);
    let is_modifier = |word: &Word<'_>| keys::is_listed("max min num n kv draft gpu", word.text);
    let known = (earliest..words.len()).find(|start| keys::find(&words::join(&words[*start..])).is_some());
    known
        .filter(|start| !words[earliest..*start].iter().any(is_modifier))
        .unwrap_or(earliest)
}

/// A number is one word. Other values run on to the next field, key, stamp or marker.
fn value_length(words: &[Word<'_>]) -> usize {
    if let Some(length) = stamps::stamp_length(words) {
        return length;
    }
    if is_number(words[0].text) {
        return 1;
    }
    let next_value = words.iter().skip(1).position(is_assigned).map(|at| at + 1);
    let ends_here = |at: &usize| {
        let may_start_key = next_value.is_some_and(|next| words[*at].before == "_" || *at + 1 == next);
        starts_a_field(&words[*at]) || may_start_key || provenance(&words[*at..]).is_some()
    };
    (1..words.len()).find(ends_here).unwrap_or(words.len())
}
