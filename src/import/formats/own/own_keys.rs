//! An object under its own keys, split as the ml-auto-solutions converter splits it: by Python's `float()`.

use std::io::Write;

use super::fields::holds_secret;
use crate::{
    model::{
        Input, Map, OwnKey, Run,
        memo::{Memory, remembered},
        privacy,
    },
    source::json::{Json, Lookup},
};

pub fn keep(run: &mut Run, object: &Json<'_>, input: &Input) {
    if !input.own_keys {
        return;
    }
    let mut json = Vec::new();
    // As in Python, the last of two equal keys counts.
    let mut by_key = Map::default();
    for (key, value) in object.members().iter().filter(|(key, value)| !is_secret(key, value)) {
        let number = python_float(value);
        json.clear();
        match number {
            Some(number) if number.is_finite() => write(&Json::Float(number), &mut json),
            // The export leaves it out, with a notice.
            Some(_) => {}
            None => write(value, &mut json),
        }
        by_key.insert(
            key,
            OwnKey {
                key: (**key).into(),
                json: str::from_utf8(&json).unwrap_or_default().into(),
                is_metric: number.is_some(),
            },
        );
    }
    run.own_keys.extend(by_key.into_values());
}

fn is_secret(key: &str, value: &Json<'_>) -> bool {
    thread_local!(static SUSPECT: Memory<bool> = Memory::default());
    let is_suspect = remembered(&SUSPECT, key, |key| holds_secret(key) || privacy::may_be_secret(key));
    is_suspect && (holds_secret(key) || privacy::is_secret(key, &value.text().unwrap_or_default()))
}

fn python_float(value: &Json<'_>) -> Option<f64> {
    match value {
        Json::Bool(flag) => Some(f64::from(*flag)),
        Json::BigInt(_) => value.number().filter(|number| number.is_finite()),
        // No number is this long, and trying costs more than the rest of the file.
        Json::Str(text) if text.len() > 400 => None,
        Json::Str(text) => parse_as_python(text),
        _ => value.number(),
    }
}

/// Python allows space around a number, and an underscore between two digits.
fn parse_as_python(text: &str) -> Option<f64> {
    let is_space = |c: char| c.is_whitespace() || ('\x1c'..='\x1f').contains(&c);
    let ascii: String = text.trim_matches(is_space).chars().map(ascii_digit).collect();
    let is_digit = |c: char| c.is_ascii_digit();
    let is_between_digits =
        |(at, _): (usize, &str)| ascii[..at].ends_with(is_digit) && ascii[at + 1..].starts_with(is_digit);
    ascii
        .replace('_', "")
        .parse()
        .ok()
        .filter(|_| ascii.match_indices('_').all(is_between_digits))
}

/// Python reads the decimal digits of every script. Each has ten in a row, from one of these zeros.
fn ascii_digit(c: char) -> char {
    const ZEROS: [u32; 24] = [
        0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0, 0xf20,
        0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1b50, 0xff10,
    ];
    ZEROS
        .iter()
        .find_map(|zero| char::from_digit(u32::from(c).checked_sub(*zero)?, 10))
        .unwrap_or(c)
}

/// Writing to memory cannot fail.
fn write(value: &Json<'_>, json: &mut Vec<u8>) {
    match value {
        Json::Str(text) => drop(serde_json::to_writer(json, &privacy::without_secrets(text))),
        Json::Float(number) if number.is_finite() => drop(write!(json, "{number:?}")),
        Json::Float(_) | Json::Null => json.extend(b"null"),
        Json::Array(items) => {
            json.push(b'[');
            for item in items.iter() {
                separate(json);
                write(item, json);
            }
            json.push(b']');
        }
        Json::Object(members) => {
            json.push(b'{');
            for (key, member) in members.iter().filter(|(key, member)| !is_secret(key, member)) {
                separate(json);
                drop(serde_json::to_writer(&mut *json, key));
                json.push(b':');
                write(member, json);
            }
            json.push(b'}');
        }
        scalar => json.extend(scalar.text().unwrap_or_default().bytes()),
    }
}

/// Puts a comma before each item but the first.
fn separate(json: &mut Vec<u8>) {
    if !matches!(json.last(), Some(b'[' | b'{')) {
        json.push(b',');
    }
}
