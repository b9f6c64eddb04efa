//! Numbers with units, as profilers print them.

use crate::{
    model::{Counter, unit},
    source::number::{self, Mark},
};

/// A number with or without thousands commas. A table that a spreadsheet saved again may have decimal commas.
pub fn number(text: &str) -> Option<f64> {
    let localised = || {
        number::parse(
            text,
            if number::decimal_mark(text)? == Mark::Sure(',') {
                ','
            } else {
                '.'
            },
        )
    };
    text.parse().ok().or_else(localised).filter(|number| number.is_finite())
}

/// Nanoseconds in a unit of time.
pub fn nanoseconds_in(spelling: &str) -> Option<f64> {
    match spelling {
        "ns" => Some(1.0),
        "us" => Some(1e3),
        "ms" => Some(1e6),
        other => unit::canonical(other)
            .filter(|unit| unit.0 == unit::MS)
            .map(|unit| (unit.1 * 1e6).round()),
    }
}

/// A time in nanoseconds. Its unit is in the cell, or else is the column's.
pub fn time(cell: &str, column_unit: Option<f64>) -> Option<u64> {
    let digits = cell.trim_end_matches(char::is_alphabetic);
    let factor = if digits.len() == cell.len() {
        column_unit
    } else {
        nanoseconds_in(&cell[digits.len()..])
    }?;
    number(digits)
        .filter(|time| *time >= 0.0)
        .map(|time| (time * factor).round() as u64)
}

/// Bytes in a unit whose `KB` is `kilo` bytes: nvprof mostly means 1,024.
pub fn bytes_in(spelling: &str, kilo: f64) -> Option<f64> {
    let power = ["B", "KB", "MB", "GB", "TB"]
        .iter()
        .position(|known| *known == spelling);
    power.map(|power| kilo.powi(power as i32)).or_else(|| {
        unit::canonical(spelling)
            .filter(|unit| unit.0 == unit::BYTES)
            .map(|unit| unit.1)
    })
}

pub fn bytes(cell: &str, column_unit: &str, kilo: f64) -> Option<f64> {
    let digits = cell.trim_end_matches(char::is_alphabetic);
    let spelling = if digits.len() == cell.len() {
        column_unit
    } else {
        &cell[digits.len()..]
    };
    Some(number(digits)? * bytes_in(spelling.trim_end_matches("/s"), kilo)?)
}

/// A counter in one unit of its kind, since profilers scale each value by itself.
pub fn counter(name: &str, value: f64, spelling: &str) -> Counter {
    let (stem, per) = spelling.split_once('/').unwrap_or((spelling, ""));
    let (unit, factor) = match (unit::canonical(spelling), spelling) {
        (Some((unit, factor)), _) => (unit.into(), factor),
        (_, "cycle/nsecond") => ("MHz".into(), 1e3),
        (_, "cycle/usecond") => ("MHz".into(), 1.0),
        _ => bytes_in(stem, 1e3).map_or((spelling.into(), 1.0), |factor| (format!("B/{per}").into(), factor)),
    };
    Counter {
        name: name.into(),
        unit,
        value: unit::scaled(value, factor),
    }
}
