//! What a key says about its value: that it is a secret, that it is private, or that it is only a name.

use super::tokens::find_token;
use crate::model::{
    memo::{Memory, remembered},
    unit,
    words::{is_listed, key_words},
};

/// Words that make a key secret wherever they stand in it.
const CREDENTIALS: &str =
    "secret password passwd passphrase apikey api_key access_key private_key authorization credential cookie bearer";
/// Sections that hold headers or an environment.
const SECTIONS: &str = "header headers env environ envs auth";
/// Last words of a key whose value, unless it is a number or a label, is text that a person or a model wrote.
const TEXTS: &str = "instruction instructions text texts message messages content completion completions response \
    responses answer question query payload input inputs output outputs generation generations";

const SOMEONE: &str = "host hosts hostname hostnames node nodes nodename nodelist machine pod uname ip ips \
    user username login owner author email";
const PLACES_AND_COMMANDS: &str =
    "command cmd cmdline argv args invocation url urls uri address addresses addr server servers";
const VERSIONS: &str = "version ver release commit sha hash digest rev revision framework software driver cuda cudnn \
    tensorrt nccl rocm build";
const MODELS: &str = "model models tokenizer checkpoint image container benchmark test";

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    Never,
    IfToken,
    UnlessNumber,
    UnlessLabel,
    Always,
}

/// What a key's value names.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A machine or a person.
    Someone,
    PlaceOrCommand,
    Version,
    Model,
    Other,
}

pub fn secrecy(key: &str) -> Secrecy {
    thread_local!(static JUDGED: Memory<Secrecy> = Memory::default());
    remembered(&JUDGED, key, judge_secrecy)
}

fn judge_secrecy(key: &str) -> Secrecy {
    let words = key_words(key);
    let has = |wanted: &str| words.iter().any(|word| is_listed(wanted, word));
    if words == ["env"] {
        return Secrecy::UnlessLabel;
    }
    if is_credential(key) || key.split('.').any(is_section) {
        return Secrecy::Always;
    }
    match words.last().map_or("", String::as_str) {
        "vars" | "variables" if has("env environment") => Secrecy::Always,
        "pwd" | "prompts" => Secrecy::UnlessNumber,
        last if last.ends_with("token") || last.ends_with("prompt") => Secrecy::UnlessNumber,
        last if is_listed(TEXTS, last) || has("prompt header headers") => Secrecy::UnlessLabel,
        "key" => Secrecy::IfToken,
        _ => Secrecy::Never,
    }
}

pub fn is_credential(key: &str) -> bool {
    let spelling = key_words(key).join("_");
    CREDENTIALS.split(' ').any(|word| spelling.contains(word))
}

fn is_section(step: &str) -> bool {
    key_words(step).last().is_some_and(|word| is_listed(SECTIONS, word))
}

/// Whether a key can hold a secret at all.
pub fn may_be_secret(key: &str) -> bool {
    secrecy(key) != Secrecy::Never
}

/// Whether a key and its value must never be kept.
pub fn is_secret(key: &str, value: &str) -> bool {
    match secrecy(key) {
        Secrecy::Never => false,
        Secrecy::IfToken => find_token(value).is_some() || is_long_code(value),
        Secrecy::UnlessNumber => !is_quantity(value),
        Secrecy::UnlessLabel => !is_label(value) && !is_quantity(value),
        Secrecy::Always => true,
    }
}

fn is_long_code(value: &str) -> bool {
    value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) && !value.contains([' ', '_'])
}

/// `env: "prod"` and `query: "Q1"` name settings. An environment is a list, and a prompt has spaces.
pub fn is_label(value: &str) -> bool {
    let is_in_a_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    (1..=15).contains(&value.len()) && value.bytes().all(is_in_a_word)
}

fn is_quantity(value: &str) -> bool {
    unit::quantity(value).is_some()
}

pub fn subject(key: &str) -> Subject {
    thread_local!(static JUDGED: Memory<Subject> = Memory::default());
    remembered(&JUDGED, key, judge_subject)
}

/// The last word decides, so `server_version` is a version, and `host_name` a host.
fn judge_subject(key: &str) -> Subject {
    let words = key_words(key);
    let says_something = |word: &&String| !is_listed("name names line id list", word) && word.parse::<u32>().is_err();
    match words.iter().rfind(says_something) {
        Some(word) if is_listed(SOMEONE, word) => Subject::Someone,
        Some(word) if is_listed(PLACES_AND_COMMANDS, word) => Subject::PlaceOrCommand,
        Some(word) if is_listed(VERSIONS, word) => Subject::Version,
        Some(word) if is_listed(MODELS, word) => Subject::Model,
        _ if words.iter().any(|word| word == "version") => Subject::Version,
        _ => Subject::Other,
    }
}

/// Whether a key's value names a machine or a person, and is then private in whatever other text it turns up.
pub fn names_someone(key: &str) -> bool {
    subject(key) == Subject::Someone
}
