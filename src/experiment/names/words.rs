//! A name cut at its separators.

use std::hash::{Hash, Hasher};

use crate::experiment::keys::is_listed;

const EXTENSIONS: &str = "json jsonl ndjson csv tsv txt log out err stdout stderr gz zip tar tgz sqlite sqlite3 db \
    nvvp nvprof prof trace pt perfdrop link";

/// The gap between two folders, and that before the file's own name.
pub const FOLDER_GAP: Word<'static> = Word::gap("/");
pub const FILE_GAP: Word<'static> = Word::gap("//");

/// Words are equal where their text is.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// The separator that stood before it.
    pub before: &'a str,
    /// Stands for a `/`, or for a part that was taken out, whose key is its text.
    pub is_gap: bool,
}

pub type Phrase<'a> = &'a [Word<'a>];

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.is_gap == other.is_gap
    }
}

impl Hash for Word<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl<'a> Word<'a> {
    pub const fn gap(text: &'a str) -> Self {
        Self {
            text,
            before: "",
            is_gap: true,
        }
    }

    pub fn is_digits(&self) -> bool {
        is_digits(self.text)
    }

    /// `w8kv16` as `w8` and `kv16`: a new piece starts wherever a letter follows a digit.
    pub fn pieces(&self) -> Vec<Self> {
        let bytes = self.text.as_bytes();
        let mut pieces = Vec::new();
        let mut start = 0;
        for end in 1..=bytes.len() {
            if end == bytes.len() || bytes[end - 1].is_ascii_digit() && bytes[end].is_ascii_alphabetic() {
                let before = if start == 0 { self.before } else { "" };
                pieces.push(Self {
                    text: &self.text[start..end],
                    before,
                    is_gap: false,
                });
                start = end;
            }
        }
        pieces
    }
}

/// A word of letters and a number, in either order: `tp2`, `rateinf`, `10.0qps`.
#[derive(Clone, Copy, PartialEq)]
pub struct Numbered<'a> {
    pub letters: &'a str,
    pub number: &'a str,
    pub number_first: bool,
}

impl<'a> Numbered<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let number_first = text.starts_with(|c: char| c.is_ascii_digit()) || text.starts_with("inf");
        let (letters, number) = if number_first {
            let end = if text.starts_with("inf") {
                3
            } else {
                text.find(is_letter)?
            };
            (&text[end..], &text[..end])
        } else {
            let start = text
                .find(|c: char| !is_letter(c))
                .or(text.strip_suffix("inf").map(str::len))?;
            text.split_at(start)
        };
        let is_whole = !letters.is_empty() && letters.chars().all(is_letter) && is_number(number);
        is_whole.then_some(Self {
            letters,
            number,
            number_first,
        })
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `8`, `-1`, `2.5`, `2p5`, `2k` or `inf`.
pub fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let digits = unsigned.strip_suffix(['k', 'K']).unwrap_or(unsigned);
    match digits.split_once(['.', 'p']) {
        Some((whole, fraction)) => is_digits(whole) && is_digits(fraction),
        None => is_digits(digits) || text.eq_ignore_ascii_case("inf"),
    }
}

/// A number as the files themselves give it, so that `10.0`, `010` and `10` are one level.
pub fn plain_number(text: &str) -> String {
    match text.replace('p', ".").parse::<f64>() {
        Ok(number) if number.abs() < 1e15 || number.is_infinite() => number.to_string(),
        _ => text.into(),
    }
}

/// Only known extensions go, since the dot of `llama-3.1-8b` starts none.
pub fn without_extension(mut name: &str) -> &str {
    while let Some((stem, extension)) = name.rsplit_once('.')
        && !stem.is_empty()
        && is_listed(EXTENSIONS, extension)
    {
        name = stem;
    }
    name
}

pub fn split(name: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut separator_start = 0;
    let mut at = 0;
    while at < name.len() {
        if is_separator(name.as_bytes(), at) {
            at += 1;
            continue;
        }
        let start = at;
        at += 1;
        while at < name.len() && !is_separator(name.as_bytes(), at) && !is_a_hump(name.as_bytes(), at) {
            at += 1;
        }
        words.push(Word {
            text: &name[start..at],
            before: &name[separator_start..start],
            is_gap: false,
        });
        separator_start = at;
    }
    words
}

fn is_separator(name: &[u8], at: usize) -> bool {
    let before = at.checked_sub(1).map(|before| name[before]);
    let digit_follows = name.get(at + 1).is_some_and(u8::is_ascii_digit);
    match name[at] {
        // A decimal point, unless a stamp follows.
        b'.' => !(digit_follows && before.is_some_and(|byte| byte.is_ascii_digit())) || starts_a_stamp(&name[at + 1..]),
        // A minus sign.
        b'-' => !(digit_follows && before == Some(b'=')),
        byte => b"_ ,;:=@()[]/\\#|".contains(&byte),
    }
}

fn starts_a_stamp(rest: &[u8]) -> bool {
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match rest {
        [b'2', b'0', ..] => {
            matches!(digits, 8 | 14) || digits == 4 && rest.get(4) == Some(&b'-') && rest.get(7) == Some(&b'-')
        }
        [b'1', ..] => matches!(digits, 10 | 13 | 19),
        _ => false,
    }
}

/// Between the `4` and the `Run` of `Conc4Run1`.
fn is_a_hump(name: &[u8], at: usize) -> bool {
    matches!(name[at - 1..], [before, upper, lower, ..] if before.is_ascii_digit() && upper.is_ascii_uppercase() && lower.is_ascii_lowercase())
}

/// The words as they were written.
pub fn join(words: &[Word<'_>]) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() {
            text += word.before;
        }
        text += word.text;
    }
    text
}
