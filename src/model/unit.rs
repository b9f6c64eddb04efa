//! Units as files spell them, and the one unit of each kind in which values are kept.

pub const MS: &str = "ms";
pub const BYTES: &str = "B";
pub const BYTES_PER_SECOND: &str = "B/s";
pub const PERCENT: &str = "%";

/// In our CSV, it ends the heading of the column that holds another's unit.
pub const COLUMN_SUFFIX: &str = " (unit)";
const KIB: f64 = 1024.0;

/// The unit that a value is kept in, and the factor that takes it there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub unit: &'static str,
    pub factor: f64,
}

impl Conversion {
    pub fn apply(self, value: f64) -> f64 {
        scaled(value, self.factor)
    }
}

/// A number, and the spelling of a unit that we know, or none.
#[derive(Clone, Copy)]
pub struct Quantity<'a> {
    pub value: f64,
    pub unit: &'a str,
}

/// Reads `12.5` or `12.5 ms`.
pub fn quantity(text: &str) -> Option<Quantity<'_>> {
    let (number, unit) = split_quantity(text);
    // `7B` is the size of a model.
    let is_billions = unit == "B" && !text.contains(' ');
    let value = number.parse().ok().filter(|_| !is_billions)?;
    (unit.is_empty() || canonical(unit).is_some()).then_some(Quantity { value, unit })
}

pub fn canonical(spelling: &str) -> Option<Conversion> {
    let to = |unit: &'static str, factor: f64| Some(Conversion { unit, factor });
    match spelling {
        // Only letter case tells bits from bytes, and milli from mega.
        "Gb/s" => return to(BYTES_PER_SECOND, 1e9 / 8.0),
        "Mb/s" => return to(BYTES_PER_SECOND, 1e6 / 8.0),
        "mJ" => return to("J", 1e-3),
        "mW" => return to("W", 1e-3),
        // The commonest need no copy in lower case.
        "" => return None,
        "ms" => return to(MS, 1.0),
        "us" => return to(MS, 1e-3),
        "ns" => return to(MS, 1e-6),
        _ => {}
    }
    let lower = spelling.to_lowercase();
    if let Some((size, "s" | "sec" | "second")) = lower.split_once('/')
        && let Some(factor) = bytes_in(size)
    {
        return to(BYTES_PER_SECOND, factor);
    }
    match lower.as_str() {
        "ns" | "nsec" | "nsecond" | "nanoseconds" => to(MS, 1e-6),
        "us" | "µs" | "μs" | "usec" | "usecond" | "microseconds" => to(MS, 1e-3),
        "ms" | "msec" | "msecond" | "milliseconds" => to(MS, 1.0),
        "s" | "sec" | "secs" | "second" | "seconds" => to(MS, 1e3),
        "minutes" => to(MS, 6e4),
        "%" | "percent" => to(PERCENT, 1.0),
        "w" | "watts" => to("W", 1.0),
        "kw" => to("W", 1e3),
        "j" | "joules" => to("J", 1.0),
        "millijoules" => to("J", 1e-3),
        "kj" => to("J", 1e3),
        "mj" => to("J", 1e6),
        "mhz" => to("MHz", 1.0),
        "ghz" => to("MHz", 1e3),
        "°c" => to("°C", 1.0),
        "tokens" => to("tokens", 1.0),
        "tokens/s" | "tokens/sec" | "tok/s" | "t/s" => to("tokens/s", 1.0),
        "tokens/s/user" | "tokens/sec/user" => to("tokens/s/user", 1.0),
        "req/s" | "requests/s" | "requests/sec" | "samples/s" | "queries/s" | "infer/sec" | "qps" | "rps" => {
            to("req/s", 1.0)
        }
        other => to(BYTES, bytes_in(other)?),
    }
}

/// The factor from a spelling to this unit, if it is a spelling of that kind.
pub fn factor_to(unit: &str, spelling: &str) -> Option<f64> {
    canonical(spelling)
        .filter(|known| known.unit == unit)
        .map(|known| known.factor)
}

fn bytes_in(lower: &str) -> Option<f64> {
    Some(match lower {
        "b" | "byte" | "bytes" => 1.0,
        "kb" | "kbyte" => 1e3,
        "mb" | "mbyte" => 1e6,
        "gb" | "gbyte" => 1e9,
        "tb" | "tbyte" => 1e12,
        "kib" => KIB,
        "mib" => KIB * KIB,
        "gib" => KIB * KIB * KIB,
        _ => return None,
    })
}

/// Multiplies, dividing where that keeps 1,500,000 ns at exactly 1.5 ms.
pub fn scaled(value: f64, factor: f64) -> f64 {
    if factor < 1.0 {
        value / (1.0 / factor).round()
    } else {
        value * factor
    }
}

/// Splits `12.5 ms` into its number and its unit, either of which may be empty.
pub fn split_quantity(text: &str) -> (&str, &str) {
    let text = text.trim();
    let starts_unit = |c: char| c.is_alphabetic() || c == '%' || c == '°';
    let mut starts = text.match_indices(starts_unit).map(|(at, _)| at);
    let end = starts.find(|at| !is_exponent(text, *at)).unwrap_or(text.len());
    (text[..end].trim_end(), &text[end..])
}

/// Whether the letter here is the `e` of `1e-3`.
fn is_exponent(text: &str, at: usize) -> bool {
    at > 0 && matches!(text.as_bytes()[at..], [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..])
}

/// Splits `Latency (ms)` or `power [W]` into its name and its unit.
pub fn split_heading(heading: &str) -> (&str, Option<&str>) {
    let heading = heading.trim();
    match heading
        .strip_suffix([')', ']'])
        .and_then(|open| open.rsplit_once(['(', '[']))
    {
        Some((name, unit)) if !name.trim().is_empty() => (name.trim_end(), Some(unit.trim())),
        _ => (heading, None),
    }
}

/// Rounds to a number of significant decimal digits.
pub fn round_significant(value: f64, digits: usize) -> f64 {
    let rounded = format!("{value:.*e}", digits - 1).parse::<f64>().ok();
    rounded.filter(|rounded| rounded.is_finite()).unwrap_or(value)
}
