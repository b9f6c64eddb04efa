//! Numbers as locales write them: `1,234.5`, `1.234,5`, `1 234,5`, `1'234.5`.

use std::{borrow::Cow, net::Ipv4Addr};

const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a number's own digits say about its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    None,
    Sure(char),
    /// One mark before three digits, as in `1,234`.
    Unsure(char),
}

pub fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// `None` for text that is no number in any locale.
pub fn decimal_mark(text: &str) -> Option<Mark> {
    let mantissa = text.trim_start_matches(['-', '+', '−']).split(['e', 'E']).next()?;
    let fits = |decimal: char| {
        let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
        let mut groups = whole.split(|c| c == other_mark(decimal) || SPACERS.contains(&c));
        let first = groups.next().unwrap_or_default();
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let leads_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
        digits(first) && digits(fraction) && groups.all(|group| leads_groups && group.len() == 3 && digits(group))
    };
    let mark = match (fits('.'), fits(',')) {
        (true, true) => mantissa
            .chars()
            .find(|c| matches!(c, '.' | ','))
            .map_or(Mark::None, Mark::Unsure),
        (true, false) => Mark::Sure('.'),
        (false, true) if text.parse::<Ipv4Addr>().is_err() => Mark::Sure(','),
        _ => return None,
    };
    parse(text, if mark == Mark::Sure(',') { ',' } else { '.' }).map(|_| mark)
}

/// The number as Rust and JSON write it, given its decimal mark. Groups may be of any length.
pub fn plain(text: &str, decimal: char) -> Cow<'_, str> {
    if text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'.' && decimal == '.')
    {
        return text.into();
    }
    let kept = text
        .chars()
        .filter(|c| *c != other_mark(decimal) && !SPACERS.contains(c));
    kept.map(|c| match c {
        ',' => '.',
        '−' => '-',
        other => other,
    })
    .collect()
}

pub fn parse(text: &str, decimal: char) -> Option<f64> {
    plain(text, decimal)
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// Digits alone, as an integer. Checking each step for overflow would cost a 128-bit product on wasm.
pub fn digits(text: &[u8]) -> Option<i64> {
    let push = |value: u64, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'));
    (1..=19)
        .contains(&text.len())
        .then(|| text.iter().try_fold(0, push))??
        .try_into()
        .ok()
}
