//! Access tokens, by the prefixes that their issuers give them.

use std::ops::Range;

struct Issuer {
    prefix: &'static str,
    /// The fewest characters after the prefix. Models and tasks have names such as `hf_Bert_large`.
    shortest: usize,
}

const fn issuer(prefix: &'static str, shortest: usize) -> Issuer {
    Issuer { prefix, shortest }
}

const ISSUERS: &[Issuer] = &[
    issuer("sk-", 16),
    issuer("sk_live_", 16),
    issuer("hf_", 20),
    issuer("ghp_", 16),
    issuer("gho_", 16),
    issuer("ghs_", 16),
    issuer("ghu_", 16),
    issuer("github_pat_", 16),
    issuer("glpat-", 16),
    issuer("gsk_", 20),
    issuer("nvapi-", 16),
    issuer("xoxb-", 16),
    issuer("xoxp-", 16),
    issuer("xai-", 30),
    issuer("AKIA", 16),
    issuer("ASIA", 16),
    issuer("AIza", 30),
    issuer("ya29.", 20),
    issuer("eyJ", 20),
];

/// No token is shorter, with its prefix.
const SHORTEST: usize = 19;

/// Where the first token of the text stands.
pub fn find_token(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    for start in 0..bytes.len().saturating_sub(SHORTEST - 1) {
        let starts_word = start == 0 || !bytes[start - 1].is_ascii_alphanumeric();
        if starts_word && let Some(length) = token_length(&bytes[start..]) {
            return Some(start..start + length);
        }
    }
    None
}

pub fn has_token(text: &str) -> bool {
    find_token(text).is_some()
}

fn token_length(text: &[u8]) -> Option<usize> {
    /// Keeps a long run of prefixes from being looked through again at each of them.
    const LOOKED_AT: usize = 200;
    let issuer = ISSUERS
        .iter()
        .find(|issuer| issuer.prefix.as_bytes()[0] == text[0] && text.starts_with(issuer.prefix.as_bytes()))?;
    let rest = &text[issuer.prefix.len()..];
    // Only a JSON web token has dots. Elsewhere a dot starts a file's extension, or ends a sentence.
    let belongs =
        |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte) || issuer.prefix == "eyJ" && **byte == b'.';
    let start = &rest[..rest.iter().take(LOOKED_AT).take_while(belongs).count()];
    let is_token = start.len() >= issuer.shortest && start.split(|byte| !byte.is_ascii_alphanumeric()).any(is_random);
    is_token.then(|| issuer.prefix.len() + rest.iter().take_while(belongs).count())
}

/// Longer than the words that names are made of.
fn is_random(word: &[u8]) -> bool {
    word.len() >= 26 || word.len() >= 12 && word.iter().any(u8::is_ascii_digit)
}

/// Whether a word has no known prefix, and still looks drawn at random: a key, or a hash.
pub fn looks_drawn(word: &str) -> bool {
    let groups_of_digits = word
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    word.len() >= 32 && groups_of_digits.count() >= 4
}
