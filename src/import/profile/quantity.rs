//! Numbers with units, as profilers print them.

use crate::{
    model::{Counter, unit},
    source::number,
};

/// Nanoseconds in a unit of time.
pub fn nanoseconds_in(spelling: &str) -> Option<f64> {
    unit::factor_to(unit::MS, spelling).map(|milliseconds| (milliseconds * 1e6).round())
}

/// Splits `1.5ms` before its letters.
fn split(cell: &str) -> (&str, &str) {
    cell.split_at(cell.trim_end_matches(char::is_alphabetic).len())
}

/// A time in nanoseconds. Its unit is in the cell, or else is the column's.
pub fn time(cell: &str, column_unit: Option<f64>) -> Option<u64> {
    let (digits, own_unit) = split(cell);
    let factor = if own_unit.is_empty() {
        column_unit
    } else {
        nanoseconds_in(own_unit)
    };
    let time = number::printed(digits).filter(|time| *time >= 0.0)?;
    Some((time * factor?).round() as u64)
}

/// Bytes in a unit whose `KB` is `kilo` bytes: nvprof mostly means 1,024.
pub fn bytes_in(spelling: &str, kilo: f64) -> Option<f64> {
    match ["B", "KB", "MB", "GB", "TB"]
        .iter()
        .position(|known| *known == spelling)
    {
        Some(power) => Some(kilo.powi(power as i32)),
        None => unit::factor_to(unit::BYTES, spelling),
    }
}

pub fn bytes(cell: &str, column_unit: &str, kilo: f64) -> Option<f64> {
    let (digits, own_unit) = split(cell);
    let spelling = if own_unit.is_empty() { column_unit } else { own_unit };
    Some(number::printed(digits)? * bytes_in(spelling.trim_end_matches("/s"), kilo)?)
}

/// A counter in one unit of its kind, since profilers scale each value by itself.
pub fn counter(name: &str, value: f64, spelling: &str) -> Counter {
    let scaled = |unit: &str, factor: f64| Counter {
        name: name.into(),
        unit: unit.into(),
        value: unit::scaled(value, factor),
    };
    if let Some(known) = unit::canonical(spelling) {
        return scaled(known.unit, known.factor);
    }
    match spelling.split_once('/').unwrap_or((spelling, "")) {
        ("cycle", "nsecond") => scaled("MHz", 1e3),
        ("cycle", "usecond") => scaled("MHz", 1.0),
        (size, per) => match bytes_in(size, 1e3) {
            Some(factor) => scaled(&format!("B/{per}"), factor),
            None => scaled(spelling, 1.0),
        },
    }
}

/// The sides of a grid or a block, from `(1, 2, 3)`, `[1, 2, 3]` or `(1 2 3)`.
pub fn triple(text: &str) -> Option<[u32; 3]> {
    let mut sides = text
        .split([',', ' ', '(', ')', '[', ']', '\n', '\r', '\t'])
        .filter(|side| !side.is_empty());
    let mut side = || sides.next()?.parse().ok();
    Some([side()?, side()?, side()?])
}
