//! Dates as people and tools spell them.
//!
//! A date is kept year first, as in `2026-01-15 10:00:00`, so that one day has one spelling and days sort as text.

use time::{Date, Time, format_description::BorrowedFormatItem, macros::format_description};

type Spelling = &'static [BorrowedFormatItem<'static>];

const SECONDS_A_DAY: f64 = 86_400.0;
const JULIAN_DAY_OF_1970: f64 = 2_440_588.0;

const YEAR_FIRST: &[Spelling] = &[
    format_description!("[year]-[month padding:none]-[day padding:none]"),
    format_description!("[year]/[month padding:none]/[day padding:none]"),
    format_description!("[year].[month].[day]"),
    format_description!("[year]_[month padding:none]_[day padding:none]"),
    format_description!("[year]年[month padding:none]月[day padding:none]日"),
];
const UNMISTAKABLE: &[Spelling] = &[
    format_description!("[day padding:none].[month padding:none].[year]"),
    format_description!("[day padding:none] [month repr:short case_sensitive:false] [year]"),
    format_description!("[day padding:none]-[month repr:short case_sensitive:false]-[year]"),
    format_description!("[day padding:none] [month repr:long case_sensitive:false] [year]"),
    format_description!("[month repr:short case_sensitive:false] [day padding:none], [year]"),
    format_description!("[month repr:long case_sensitive:false] [day padding:none], [year]"),
];
const MONTH_FIRST: &[Spelling] = &[
    format_description!("[month padding:none]/[day padding:none]/[year]"),
    format_description!("[month padding:none]-[day padding:none]-[year]"),
];
const DAY_FIRST: &[Spelling] = &[
    format_description!("[day padding:none]/[month padding:none]/[year]"),
    format_description!("[day padding:none]-[month padding:none]-[year]"),
];
const COMPACT: Spelling = format_description!("[year][month][day]");
const CLOCKS: &[Spelling] = &[
    format_description!(
        version = 2,
        "[hour repr:12 padding:none]:[minute][optional [:[second]]] [period case_sensitive:false]"
    ),
    format_description!(
        version = 2,
        "[hour padding:none]:[minute][optional [:[second][optional [.[subsecond]]]]]"
    ),
];
const COMPACT_CLOCK: Spelling = format_description!(version = 2, "[hour][minute][optional [[second]]]");

/// Which comes first in `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    MonthFirst,
    DayFirst,
}

/// A day, and the text after it, which is a time of day or nothing.
struct Dated<'a> {
    day: Date,
    rest: &'a str,
}

impl Order {
    fn spellings(self) -> &'static [Spelling] {
        match self {
            Self::MonthFirst => MONTH_FIRST,
            Self::DayFirst => DAY_FIRST,
        }
    }

    /// The only order in which the text is a date.
    pub fn shown_by(text: &str) -> Option<Self> {
        if !may_be_respelt(text) {
            return None;
        }
        match (dated(text, MONTH_FIRST), dated(text, DAY_FIRST)) {
            (Some(_), None) => Some(Self::MonthFirst),
            (None, Some(_)) => Some(Self::DayFirst),
            _ => None,
        }
    }
}

/// Whether the text is one day with the month first, and another with the day first.
pub fn is_ambiguous(text: &str) -> bool {
    if !may_be_respelt(text) {
        return false;
    }
    let readings = dated(text, MONTH_FIRST).zip(dated(text, DAY_FIRST));
    readings.is_some_and(|(american, european)| american.day != european.day)
}

/// The usual spelling. `None` if the text has it already, is no date, or is ambiguous and no order is given.
pub fn usual(text: &str, order: Option<Order>) -> Option<String> {
    if !may_be_respelt(text) {
        return None;
    }
    let order = Order::shown_by(text)
        .or(order)
        .or_else(|| (!is_ambiguous(text)).then_some(Order::MonthFirst))?;
    let Dated { day, rest } = [YEAR_FIRST, UNMISTAKABLE, order.spellings()]
        .into_iter()
        .find_map(|spellings| dated(text, spellings))?;
    if rest.is_empty() {
        return Some(day.to_string());
    }
    // Text after the time may be all that tells two labels apart.
    let whole_time = |spelling: &Spelling| Time::parse(rest.trim_start_matches([' ', ',']), spelling).ok();
    let (hour, minute, second) = CLOCKS.iter().find_map(whole_time)?.as_hms();
    Some(format!("{day} {hour:02}:{minute:02}:{second:02}"))
}

/// A quick look that spares most text the parsers.
fn may_be_respelt(text: &str) -> bool {
    let is_usual = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, ..]);
    (8..=32).contains(&text.len())
        && !is_usual
        && (text.contains("20") || text.contains("19"))
        && text.parse::<f64>().is_err()
}

/// Days with their fraction, as Julian days, for a date that starts with its year or for seconds since 1970.
pub fn julian_day(text: &str) -> Option<f64> {
    if let Some(seconds) = text.parse::<f64>().ok().filter(|seconds| (1e9..4e9).contains(seconds)) {
        return Some(seconds / SECONDS_A_DAY + JULIAN_DAY_OF_1970);
    }
    Some(milliseconds(text)? as f64 / 1e3 / SECONDS_A_DAY)
}

/// Milliseconds since the first Julian day, for a date that starts with its year. A time zone is left aside.
pub fn milliseconds(text: &str) -> Option<i64> {
    let Dated { day, rest } = dated(text, YEAR_FIRST).or_else(|| dated(text, &[COMPACT]))?;
    let rest = rest.trim_start_matches([' ', 'T', '_', '-']);
    let time = clock(rest, CLOCKS)
        .or_else(|| clock(&rest.replace(['-', '_', '.'], ""), &[COMPACT_CLOCK]))
        .unwrap_or(Time::MIDNIGHT);
    let since_midnight = (time - Time::MIDNIGHT).whole_milliseconds() as i64;
    Some(i64::from(day.to_julian_day()) * 86_400_000 + since_midnight)
}

fn dated<'a>(text: &'a str, spellings: &[Spelling]) -> Option<Dated<'a>> {
    spellings.iter().find_map(|spelling| {
        let mut parsed = time::parsing::Parsed::new();
        let rest = parsed.parse_items(text.as_bytes(), spelling).ok()?;
        let day = Date::try_from(parsed).ok()?;
        let rest = text.get(text.len() - rest.len()..)?;
        (1990..2200).contains(&day.year()).then_some(Dated { day, rest })
    })
}

fn clock(text: &str, spellings: &[Spelling]) -> Option<Time> {
    spellings.iter().find_map(|spelling| {
        let mut parsed = time::parsing::Parsed::new();
        parsed.parse_items(text.as_bytes(), spelling).ok()?;
        Time::try_from(parsed).ok()
    })
}
