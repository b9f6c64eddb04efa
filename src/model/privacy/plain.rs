//! The text that is shared unasked: short, plain, and under a key that names nobody.

use super::{
    keys::{Subject, subject},
    locations::{Wording, locate},
};

/// Room for the longest names of models, processors and software stacks.
const LONGEST: usize = 120;
/// `fused attention, 2 streams` is a remark. With more ordinary words it is a sentence, and may be a prompt.
const MOST_WORDS: usize = 4;
/// The same for scripts that put no spaces between words.
const MOST_OTHER_LETTERS: usize = 12;
const PLAIN_SIGNS: &str = " _-.,:;/+@=()[]<>%#*&|^~×±·–—→µ°®™";

/// Whether a dimension stays on its owner's screen until it is ticked.
pub fn is_private(key: &str, value: &str) -> bool {
    if value.parse::<f64>().is_ok() {
        return false;
    }
    matches!(subject(key), Subject::Someone | Subject::PlaceOrCommand) || !is_plain(value, Wording::under(key))
}

fn is_plain(text: &str, wording: Wording) -> bool {
    text.len() <= LONGEST
        && text.chars().all(|c| c.is_alphanumeric() || PLAIN_SIGNS.contains(c))
        && !is_prose(text)
        && !is_command(text)
        && locate(text, wording).is_empty()
}

/// Whether text reads as a sentence, and not as a name.
pub fn is_prose(text: &str) -> bool {
    let is_ordinary = |word: &&str| {
        let letters = word.trim_end_matches([',', '.', '?', '!', ':']);
        !letters.is_empty()
            && letters.chars().skip(1).all(char::is_lowercase)
            && letters.starts_with(char::is_lowercase)
    };
    let other_letters = text
        .chars()
        .filter(|c| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase());
    text.split(' ').filter(is_ordinary).count() > MOST_WORDS || other_letters.count() > MOST_OTHER_LETTERS
}

/// A program and then a flag. Flags alone, as in `-O3 --use_fast_math`, name a build.
fn is_command(text: &str) -> bool {
    text.contains(" --") && !text.starts_with('-') || text.starts_with("./") && text.contains(' ')
}
