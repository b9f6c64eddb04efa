//! Takes secrets out of text that is kept: a command line, an error, a note or a name.

use std::{borrow::Cow, ops::Range};

use super::{
    keys::{Secrecy, is_credential, is_label, is_secret, secrecy},
    tokens::find_token,
};
use crate::model::words::shell_words;

const REMOVED: &str = "<removed>";
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Finds where the first secret of one kind stands.
type Finder = fn(&str) -> Option<Range<usize>>;

/// The text without tokens, secret flags and fields, or the credentials and query of an address.
pub fn without_secrets(text: &str) -> Cow<'_, str> {
    // Most text is one word, which can only be a token.
    if !text.bytes().any(|byte| matches!(byte, b' ' | b':' | b'=')) {
        return without(text, find_token).map_or(Cow::Borrowed(text), Cow::Owned);
    }
    let mut clean = without_secret_flags(text).map_or(Cow::Borrowed(text), Cow::Owned);
    for finder in [
        find_token as Finder,
        after_scheme,
        login_in_url,
        query_in_url,
        secret_field,
    ] {
        if let Some(cleaner) = without(&clean, finder) {
            clean = Cow::Owned(cleaner);
        }
    }
    clean
}

/// `None` if there is nothing to take out.
fn without(text: &str, finder: Finder) -> Option<String> {
    let mut found = Some(finder(text)?);
    let mut clean = String::new();
    let mut rest = text;
    while let Some(secret) = found {
        clean.push_str(&rest[..secret.start]);
        clean.push_str(REMOVED);
        rest = &rest[secret.end..];
        found = finder(rest);
    }
    Some(clean + rest)
}

/// `--api-key X`, `-H X` and `--prompt X`. `None` if the text has no such flag.
fn without_secret_flags(text: &str) -> Option<String> {
    if !text.starts_with('-') && !text.contains(" -") {
        return None;
    }
    let mut kept = Vec::new();
    let mut has_removed = false;
    let mut words = shell_words(text).into_iter().peekable();
    while let Some(word) = words.next() {
        let (flag, own_value) = word.split_once('=').unwrap_or((&word, ""));
        let next = words.peek().filter(|next| !next.starts_with('-'));
        let value = next.filter(|_| own_value.is_empty()).map_or(own_value, String::as_str);
        if !flag.starts_with('-') || value.is_empty() || value == REMOVED || !is_secret_flag(flag, value) {
            kept.push(word);
            continue;
        }
        // Profilers print arguments unquoted, so a header or a prompt runs on to the next flag.
        while words.next_if(|next| !next.starts_with('-')).is_some() {}
        let joint = if own_value.is_empty() { ' ' } else { '=' };
        kept.push(format!("{flag}{joint}{REMOVED}"));
        has_removed = true;
    }
    has_removed.then(|| kept.join(" "))
}

/// Unlike a key in a file, `--input` and `--output` name files.
fn is_secret_flag(flag: &str, value: &str) -> bool {
    let lower = flag.to_lowercase();
    let names_a_file = lower.ends_with("input") || lower.ends_with("output");
    flag == "-H" || flag.ends_with("-key") || is_secret(flag, value) && !names_a_file
}

/// The word after `Bearer` or `Basic`.
fn after_scheme(text: &str) -> Option<Range<usize>> {
    text.match_indices(' ').find_map(|(space, _)| {
        let before = &text[..space];
        let is_bearer = before.ends_with("Bearer") || before.ends_with("bearer");
        if !is_bearer && !before.ends_with("Basic") {
            return None;
        }
        let value = value_at(text, space + 1)?;
        (is_bearer || value.len() >= 16).then_some(value)
    })
}

/// What stands after each `://`, up to the end of its address.
fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find("://")? + "://".len();
        let length = text[start..].find(|c: char| c.is_whitespace() || QUOTES.contains(&c));
        from = length.map_or(text.len(), |length| start + length);
        Some(start..from)
    })
}

fn login_in_url(text: &str) -> Option<Range<usize>> {
    addresses(text).find_map(|address| {
        let authority = text[address.clone()].split('/').next()?;
        let (login, _) = authority.rsplit_once('@')?;
        Some(address.start..address.start + login.len())
    })
}

fn query_in_url(text: &str) -> Option<Range<usize>> {
    addresses(text).find_map(|address| {
        let mark = text[address.clone()].find('?')?;
        Some(address.start + mark + 1..address.end)
    })
}

/// The value in `password=X`, `HF_TOKEN=X`, `api_key: X` or `"prompt": "X"`.
fn secret_field(text: &str) -> Option<Range<usize>> {
    let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    for (at, joint) in text.match_indices([':', '=']) {
        let after = &text[at + 1..];
        // `token::embed` is C++.
        if after.starts_with(':') {
            continue;
        }
        let before = text[..at].trim_end_matches(QUOTES);
        let name = &before[before.trim_end_matches(is_in_a_name).len()..];
        // Flags have been dealt with.
        if name.is_empty() || name.starts_with('-') {
            continue;
        }
        let start = text.len() - after.trim_start().len();
        let is_found =
            is_secret_variable(name) || secrecy(name) != Secrecy::Never && is_secret_value(name, joint, text, start);
        if is_found && let Some(value) = value_at(text, start) {
            return Some(value);
        }
    }
    None
}

/// An environment's `OPENAI_KEY` or `DB_PASS`. In lower case, such names are often settings.
fn is_secret_variable(name: &str) -> bool {
    name.ends_with("_KEY") || name.ends_with("_PASS")
}

/// Judges the value at `start` by its beginning, so that text full of `=` costs no more than other text.
fn is_secret_value(name: &str, joint: &str, text: &str, start: usize) -> bool {
    const JUDGED: usize = 256;
    let Some(value) = value_at(&text[..text.floor_char_boundary(start + JUDGED)], start) else {
        return false;
    };
    let is_quoted = value.start > start;
    let value = &text[value];
    // A range called `prompt: prefill` holds no secret.
    let is_a_word = joint == ":" && !is_quoted && is_label(value) && !is_credential(name);
    is_secret_flag(name, value) && !is_a_word
}

/// What is inside the quotes that open here, or else the word that starts here.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    let value = match rest.chars().next().filter(|first| QUOTES.contains(first)) {
        Some(quote) => start + 1..rest[1..].find(quote).map_or(text.len(), |length| start + 1 + length),
        None => {
            let length = rest.find(|c: char| c.is_whitespace() || QUOTES.contains(&c) || ",;)}".contains(c));
            start..length.map_or(text.len(), |length| start + length)
        }
    };
    (!value.is_empty() && &text[value.clone()] != REMOVED).then_some(value)
}
