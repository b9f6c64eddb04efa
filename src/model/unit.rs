//! Units as files spell them, and the one unit of each kind in which values are kept.

pub const MS: &str = "ms";
pub const BYTES: &str = "B";
pub const BYTES_PER_SECOND: &str = "B/s";
pub const PERCENT: &str = "%";

const KIB: f64 = 1024.0;

/// The unit that a value is kept in, and the factor that takes it there.
pub fn canonical(spelling: &str) -> Option<(&'static str, f64)> {
    // Only letter case tells milli from mega.
    match spelling {
        "mJ" => return Some(("J", 1e-3)),
        "mW" => return Some(("W", 1e-3)),
        "" => return None,
        "ms" => return Some((MS, 1.0)),
        "ns" => return Some((MS, 1e-6)),
        _ => {}
    }
    let lower = spelling.to_lowercase();
    if let Some(factor) = ["/s", "/sec", "/second"]
        .iter()
        .find_map(|per| lower.strip_suffix(per).and_then(bytes_in))
    {
        return Some((BYTES_PER_SECOND, factor));
    }
    Some(match lower.as_str() {
        "ns" | "nsec" | "nsecond" | "nanoseconds" => (MS, 1e-6),
        "us" | "µs" | "μs" | "usec" | "usecond" | "microseconds" => (MS, 1e-3),
        "ms" | "msec" | "msecond" | "milliseconds" => (MS, 1.0),
        "s" | "sec" | "secs" | "second" | "seconds" => (MS, 1e3),
        "minutes" => (MS, 6e4),
        "%" | "percent" => (PERCENT, 1.0),
        "w" | "watts" => ("W", 1.0),
        "kw" => ("W", 1e3),
        "j" | "joules" => ("J", 1.0),
        "kj" => ("J", 1e3),
        "mj" => ("J", 1e6),
        "mhz" => ("MHz", 1.0),
        "ghz" => ("MHz", 1e3),
        "°c" => ("°C", 1.0),
        "tokens" => ("tokens", 1.0),
        "tokens/s" | "tokens/sec" | "tok/s" | "t/s" => ("tokens/s", 1.0),
        "tokens/s/user" | "tokens/sec/user" => ("tokens/s/user", 1.0),
        "req/s" | "requests/s" | "requests/sec" | "samples/s" | "queries/s" | "infer/sec" | "qps" | "rps" => {
            ("req/s", 1.0)
        }
        other => (BYTES, bytes_in(other)?),
    })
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
    let bytes = text.as_bytes();
    let in_exponent = |at: usize| {
        at > 0 && bytes[at] | 0x20 == b'e' && bytes.get(at + 1).is_some_and(|next| b"+-0123456789".contains(next))
    };
    let starts_unit = |&(at, c): &(usize, char)| (c.is_alphabetic() || c == '%' || c == '°') && !in_exponent(at);
    let end = text.char_indices().find(starts_unit).map_or(text.len(), |(at, _)| at);
    (text[..end].trim_end(), &text[end..])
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
