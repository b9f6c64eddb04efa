//! Numbers as locales write them: `1,234.5`, `1.234,5`, `1 234,5`, `1'234.5`.
//!
//! One number may not show which sign is its decimal mark. [`Evidence`] gathers what its neighbours show.

use std::{borrow::Cow, net::Ipv4Addr};

const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Decimal {
    #[default]
    Point,
    Comma,
}

impl Decimal {
    fn sign(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    /// The one whose sign groups digits where this one marks decimals.
    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// What a number's own digits say about its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Absent,
    Sure(Decimal),
    /// One sign before three digits, as in `1,234`.
    Unsure(Decimal),
}

/// The decimal marks that some numbers surely have.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    point: bool,
    comma: bool,
}

impl Evidence {
    pub fn note(&mut self, mark: Option<Mark>) {
        self.point |= mark == Some(Mark::Sure(Decimal::Point));
        self.comma |= mark == Some(Mark::Sure(Decimal::Comma));
    }

    pub fn agreed(self) -> Option<Decimal> {
        match (self.point, self.comma) {
            (true, false) => Some(Decimal::Point),
            (false, true) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

/// `None` for text that is no number in any locale.
pub fn decimal_mark(text: &str) -> Option<Mark> {
    if digits(text.as_bytes()).is_some() {
        return Some(Mark::Absent);
    }
    let mantissa = text.trim_start_matches(['-', '+', '−']).split(['e', 'E']).next()?;
    let fits_point = fits(mantissa, Decimal::Point);
    let fits_comma = fits(mantissa, Decimal::Comma);
    let mark = match (fits_point, fits_comma) {
        (true, true) if mantissa.contains('.') => Mark::Unsure(Decimal::Point),
        (true, true) if mantissa.contains(',') => Mark::Unsure(Decimal::Comma),
        (true, true) => Mark::Absent,
        (true, false) => Mark::Sure(Decimal::Point),
        (false, true) if text.parse::<Ipv4Addr>().is_err() => Mark::Sure(Decimal::Comma),
        _ => return None,
    };
    parse(text, mark.or(Decimal::Point)).map(|_| mark)
}

impl Mark {
    /// The number's own decimal mark where it is sure, and else the usual one.
    pub fn or(self, usual: Decimal) -> Decimal {
        if let Self::Sure(own) = self { own } else { usual }
    }
}

/// Whether the digits are well grouped, if this is their decimal mark.
fn fits(mantissa: &str, decimal: Decimal) -> bool {
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = mantissa.split_once(decimal.sign()).unwrap_or((mantissa, ""));
    let mut groups = whole.split(|c| c == decimal.other().sign() || SPACERS.contains(&c));
    let first = groups.next().unwrap_or_default();
    let may_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
    are_digits(first) && are_digits(fraction) && groups.all(|group| may_lead && group.len() == 3 && are_digits(group))
}

/// The number as Rust and JSON write it, given its decimal mark. Groups may be of any length.
pub fn plain(text: &str, decimal: Decimal) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'.' && decimal == Decimal::Point;
    if text.bytes().all(is_plain) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if c == decimal.other().sign() || SPACERS.contains(&c) => {}
            ',' => plain.push('.'),
            '−' => plain.push('-'),
            other => plain.push(other),
        }
    }
    plain.into()
}

pub fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    plain(text, decimal)
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// A number as a tool prints it: with a point, unless its digits show that a spreadsheet or a locale changed that.
pub fn printed(text: &str) -> Option<f64> {
    let localised = || parse(text, decimal_mark(text)?.or(Decimal::Point));
    text.parse().ok().or_else(localised).filter(|number| number.is_finite())
}

/// A whole number, exactly, even if a spreadsheet gave it groups or decimals. `None` where an exponent has lost digits.
pub fn whole(text: &str) -> Option<i64> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    if let Some(number) = digits(text.as_bytes()) {
        return Some(number);
    }
    let decimal = match decimal_mark(text)? {
        Mark::Unsure(sign) => sign.other(),
        mark => mark.or(Decimal::Point),
    };
    let text = plain(text, decimal);
    match text.split_once('.').unwrap_or((&text, "")) {
        (whole, fraction) if fraction.bytes().all(|digit| digit == b'0') && !whole.contains(['e', 'E']) => {
            whole.parse().ok()
        }
        _ => text
            .parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && number.abs() < EXACT)
            .map(|number| number as i64),
    }
}

/// Digits alone, as an integer. Checking each step for overflow would cost a 128-bit product on wasm.
pub fn digits(text: &[u8]) -> Option<i64> {
    if !(1..=19).contains(&text.len()) {
        return None;
    }
    let mut value = 0_u64;
    for byte in text {
        if !byte.is_ascii_digit() {
            return None;
        }
        value = value * 10 + u64::from(byte - b'0');
    }
    value.try_into().ok()
}
