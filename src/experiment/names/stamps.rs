//! Finding dates, times and UUIDs in names.

use super::words::{Word, is_digits};
use crate::experiment::keys::is_listed;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";

/// How many of the first words are a date, a time, or both.
pub fn stamp_length(words: &[Word<'_>]) -> Option<usize> {
    let texts = first_texts(words);
    if is_epoch(texts[0]) {
        return Some(1);
    }
    let Some(date) = date_length(texts) else {
        // By itself, only a time in colons cannot be three sizes.
        let has_colons = words.get(1).is_some_and(|minutes| minutes.before == ":");
        return time_length(texts).filter(|_| has_colons);
    };
    // In `20260601T025236Z` and `2026-06-01T02-52-36`, the time starts in the date's last word.
    let mut time_texts = first_texts(&words[date - 1..]);
    if let Some((_, hours)) = time_texts[0].split_once('T') {
        time_texts[0] = hours;
        return Some(date - 1 + time_length(time_texts).unwrap_or(1));
    }
    Some(date + time_length(first_texts(&words[date..])).unwrap_or(0))
}

/// How many of the first words are a time of day, as in a folder under one that is named by its date.
pub fn time_of_day_length(words: &[Word<'_>]) -> Option<usize> {
    time_length(first_texts(words))
}

pub fn uuid_length(words: &[Word<'_>]) -> Option<usize> {
    const GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
    let fits = |(word, length): (&Word<'_>, usize)| word.text.len() == length && is_hexadecimal(word.text);
    (words.len() >= GROUPS.len() && words.iter().zip(GROUPS).all(fits)).then_some(GROUPS.len())
}

/// Such as `3f2a1c9`: a commit, or an id.
pub fn is_hash(text: &str) -> bool {
    text.len() >= 6 && is_hexadecimal(text) && text.contains(|c: char| c.is_ascii_digit()) && !is_digits(text)
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The texts of the next four words, empty where there is none.
fn first_texts<'a>(words: &[Word<'a>]) -> [&'a str; 4] {
    std::array::from_fn(|at| words.get(at).map_or("", |word| word.text))
}

/// Seconds since 1970, or thousandths of them and so on, between 2014 and 2033. A round number is a size.
pub fn is_epoch(text: &str) -> bool {
    let whole = text.split('.').next().unwrap_or(text);
    let is_recent = matches!(whole.as_bytes(), [b'1', b'4'..=b'9', ..]);
    matches!(whole.len(), 10 | 13 | 16 | 19) && is_digits(whole) && is_recent && !whole[4..].starts_with("000000")
}

fn date_length([first, second, third, _]: [&str; 4]) -> Option<usize> {
    if is_date_in_one_word(before_time(first)) {
        return Some(1);
    }
    let third = before_time(third);
    let year_first = is_year(first) && is_month(second) && is_day(third);
    let year_last = is_year(third) && (is_month(first) && is_day(second) || is_day(first) && is_month(second));
    if year_first || year_last {
        return Some(3);
    }
    // `260301` or `0301` could be a size, unless a whole time follows.
    let has_short_date = match first.len() {
        6 => is_digits(first) && is_month(&first[2..4]) && is_day(&first[4..]),
        4 => {
            is_digits(first)
                && is_month(&first[..2])
                && is_day(&first[2..])
                && (first.starts_with('0') || second.len() == 6)
        }
        _ => false,
    };
    (has_short_date && time_length([second, "", "", ""]).is_some()).then_some(1)
}

fn before_time(text: &str) -> &str {
    text.split('T').next().unwrap_or(text)
}

/// `20260301`, `20260301120000`, `2026.03.01`, `01.03.2026`, `01Mar2026` or `mar01`.
fn is_date_in_one_word(text: &str) -> bool {
    if !text.is_ascii() || text.len() < 5 {
        return false;
    }
    match text.split('.').collect::<Vec<_>>()[..] {
        [year, month, day] if is_year(year) => is_month(month) && is_day(day),
        [day, month, year] => is_day(day) && is_month(month) && is_year(year),
        [_] if is_digits(text) => {
            matches!(text.len(), 8 | 12 | 14) && is_year(&text[..4]) && is_month(&text[4..6]) && is_day(&text[6..8])
        }
        _ => {
            let month_first = is_listed(MONTHS, &text[..3]) && is_day(&text[3..]);
            let day_first = is_day(&text[..2]) && is_listed(MONTHS, &text[2..5]);
            month_first || day_first && (text.len() == 5 || is_year(&text[5..]))
        }
    }
}

fn time_length([first, second, third, fourth]: [&str; 4]) -> Option<usize> {
    let first = first.trim_end_matches('Z');
    let seconds = third.trim_end_matches('Z').split('.').next().unwrap_or_default();
    if is_hours(first) && is_minutes(second) && is_minutes(seconds) {
        return Some(3 + usize::from(is_microseconds(fourth)));
    }
    if is_hours(first) && is_minutes(second) {
        return (!looks_set(first) || !looks_set(second)).then_some(2);
    }
    let digits = first.replace(['.', 'h', 'm', 's'], "");
    if !is_digits(&digits) || !matches!(digits.len(), 4 | 6 | 9 | 12) {
        return None;
    }
    let is_clock = is_hours(&digits[..2]) && is_minutes(&digits[2..4]) && digits.get(4..6).is_none_or(is_minutes);
    // After a date, `1024` is more likely a length than a time.
    let is_size = digits.len() == 4 && (looks_set(&digits) || digits == "1000" || digits == "2000");
    (is_clock && !is_size).then(|| 1 + usize::from(digits.len() == 6 && is_microseconds(second)))
}

fn looks_set(digits: &str) -> bool {
    !digits.starts_with('0') && digits.parse::<u32>().is_ok_and(u32::is_power_of_two)
}

fn is_microseconds(text: &str) -> bool {
    text.len() == 6 && is_digits(text) && !text.ends_with("000") && !looks_set(text)
}

fn is_within(text: &str, digits: usize, range: std::ops::RangeInclusive<u32>) -> bool {
    text.len() == digits && is_digits(text) && text.parse().is_ok_and(|number| range.contains(&number))
}

/// The range leaves out the sizes 2000 and 2048.
fn is_year(text: &str) -> bool {
    is_within(text, 4, 2010..=2047)
}

fn is_month(text: &str) -> bool {
    is_within(text, 2, 1..=12) || is_listed(MONTHS, text)
}

fn is_day(text: &str) -> bool {
    is_within(text, 2, 1..=31)
}

fn is_hours(text: &str) -> bool {
    is_within(text, 2, 0..=23)
}

fn is_minutes(text: &str) -> bool {
    is_within(text, 2, 0..=59)
}
