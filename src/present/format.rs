//! Numbers, units and names as people read them.

use itertools::Itertools;

use crate::model::{
    Stat, Sym, Tag, metric,
    unit::{self, round_significant},
};

/// Four significant digits, or whole numbers in groups of three.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if !value.is_finite() {
        return "–".into();
    }
    if value != 0.0 && !(1e-4..1e15).contains(&size) {
        return format!("{value:.2e}").replace('-', "−");
    }
    let decimals = if value.fract() == 0.0 {
        0
    } else {
        (3 - size.log10().floor() as i32).max(0) as usize
    };
    // A link keeps six digits, and its recipient should see the sender's.
    let text = format!(
        "{:.decimals$}",
        if value.fract() == 0.0 {
            size
        } else {
            round_significant(size, 6)
        }
    );
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    format!("{}{}{fraction}", if value < 0.0 { "−" } else { "" }, in_groups(whole))
}

pub fn whole(count: usize) -> String {
    in_groups(&count.to_string())
}

fn in_groups(digits: &str) -> String {
    digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .join(",")
}

/// For progress, whose unit should not change as it goes.
pub fn megabytes(bytes: f64) -> String {
    let tenths = (bytes / 1e5).ceil() as usize;
    format!("{}.{} MB", whole(tenths / 10), tenths % 10)
}

/// Without zeros at the end of a fraction, for axes and limits.
pub fn brief(value: f64) -> String {
    let text = number(value);
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// A fraction as `+3.2%`.
pub fn change(fraction: f64) -> String {
    let sign = if fraction < 0.0 { "−" } else { "+" };
    match fraction.abs() * 100.0 {
        0.0 => "0%".into(),
        percent if percent.is_infinite() => "from zero".into(),
        percent if percent >= 1000.0 => format!("{sign}{}%", number(percent.round())),
        percent if percent < 0.05 => format!("{sign}<0.1%"),
        percent => format!("{sign}{percent:.1}%"),
    }
}

pub fn percent(fraction: f64) -> String {
    if 0.0 < fraction && fraction < 0.005 {
        "<1%".into()
    } else {
        format!("{:.0}%", fraction * 100.0)
    }
}

/// A fraction as `2.5%`, for one that the user typed.
pub fn threshold(fraction: f64) -> String {
    format!("{}%", brief(fraction * 100.0))
}

pub fn count(count: usize, noun: &str) -> String {
    let ending = match noun.ends_with('s') {
        _ if count == 1 => "",
        true => "es",
        false => "s",
    };
    format!("{} {noun}{ending}", whole(count))
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `a; b; and 3 more`, for names that hold commas.
pub fn first_few(names: impl IntoIterator<Item = impl ToString>, all: usize, most: usize) -> String {
    let mut shown: Vec<String> = names.into_iter().take(most).map(|name| name.to_string()).collect();
    if all > shown.len() {
        shown.push(format!("and {} more", whole(all - shown.len())));
    }
    shown.join("; ")
}

/// A unit in which values of about some size read well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale<'a> {
    pub unit: &'a str,
    /// How many of the kept unit make one.
    pub size: f64,
}

impl<'a> Scale<'a> {
    pub fn fitting(kept: &'a str, typical: f64) -> Self {
        const KIB: f64 = 1024.0;
        // Each with the least value that it is used for.
        let steps: &[(f64, &str, f64)] = match kept {
            unit::MS => &[(1e4, "s", 1e3), (1.0, "ms", 1.0), (f64::MIN_POSITIVE, "µs", 1e-3)],
            unit::BYTES => &[
                (KIB * KIB * KIB, "GiB", KIB * KIB * KIB),
                (KIB * KIB, "MiB", KIB * KIB),
                (KIB, "KiB", KIB),
            ],
            unit::BYTES_PER_SECOND => &[(1e9, "GB/s", 1e9), (1e6, "MB/s", 1e6), (1e3, "kB/s", 1e3)],
            "J" => &[(1e7, "MJ", 1e6), (1e4, "kJ", 1e3)],
            _ => &[],
        };
        steps
            .iter()
            .find(|step| typical.abs() >= step.0)
            .map_or(Self { unit: kept, size: 1.0 }, |&(_, unit, size)| Self { unit, size })
    }

    /// One unit for values that are read together.
    pub fn spanning(kept: &'a str, values: impl IntoIterator<Item = f64>) -> Self {
        let sizes = values.into_iter().map(f64::abs).filter(|size| *size > 0.0);
        let (least, most) = sizes.minmax().into_option().unwrap_or_default();
        Self::fitting(kept, (least * most).sqrt())
    }

    pub fn kept(unit: &'a str) -> Self {
        Self { unit, size: 1.0 }
    }

    /// With its unit.
    pub fn quantity(self, value: f64) -> String {
        self.with_unit(&self.show(value))
    }

    pub fn apply(self, value: f64) -> f64 {
        unit::scaled(value, 1.0 / self.size)
    }

    pub fn show(self, value: f64) -> String {
        number(self.apply(value))
    }

    pub fn with_unit(self, number: &str) -> String {
        format!(
            "{number}{}{}",
            if matches!(self.unit, "" | "%") { "" } else { " " },
            self.unit
        )
    }

    pub fn titled(self, label: &str) -> String {
        if self.unit.is_empty() {
            label.into()
        } else {
            format!("{label} ({})", self.unit)
        }
    }
}

pub fn quantity(value: f64, unit: &str) -> String {
    Scale::fitting(unit, value).quantity(value)
}

/// A bound that the user typed, such as `500 ms`.
pub fn bound(value: f64, unit: &str) -> String {
    let scale = Scale::fitting(unit, value);
    scale.with_unit(&brief(scale.apply(value)))
}

/// Such as `output throughput 640 tokens/s`.
pub fn figure(tag: Tag, value: f64, unit: &str) -> String {
    format!("{} {}", inline(&label(tag)), quantity(value, unit))
}

/// The key of a dimension, as words.
pub fn key(key: Sym) -> String {
    key.replace('_', " ")
}

pub fn nanoseconds(time: u64) -> String {
    quantity(time as f64 / 1e6, unit::MS)
}

pub fn metric(tag: Tag) -> String {
    let name = tag.known().map_or(tag.metric.as_str(), |metric| metric.label);
    tag.gpu.map_or(name.into(), |gpu| format!("{name}, GPU {gpu}"))
}

/// A tag's label, which names the statistic wherever there could be another.
pub fn label(tag: Tag) -> String {
    let Some(known) = tag.known() else {
        return tag.to_string();
    };
    let is_spread = known.unit == unit::MS && !known.name.ends_with("duration")
        || known.name.ends_with("_length")
        || known.unit.ends_with("user");
    match tag.stat {
        Stat::Sum
            if known.name.ends_with("_time")
                || known.name.ends_with("_calls")
                || known.name.starts_with(metric::GPU_TIME.name) =>
        {
            metric(tag)
        }
        Stat::Avg if !is_spread => metric(tag),
        Stat::Avg => format!("{} mean", metric(tag)),
        stat => format!("{} {stat}", metric(tag)),
    }
}

/// A label in the middle of a sentence.
pub fn inline(label: &str) -> String {
    let mut characters = label.chars();
    match (characters.next(), characters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() => first.to_lowercase().chain(characters).collect(),
        _ => label.into(),
    }
}

/// A phrase at the start of a sentence.
pub fn capitalised(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters
        .next()
        .map(|first| first.to_uppercase().chain(characters).collect())
        .unwrap_or_default()
}

/// In lines that each fit, unless one word does not.
pub fn wrapped(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => *line = format!("{line} {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// At most `most` characters.
pub fn clipped(text: &str, most: usize) -> String {
    let kept = most.saturating_sub(1);
    text.char_indices()
        .nth(kept)
        .filter(|_| text.chars().nth(most).is_some())
        .map_or(text.into(), |(at, _)| format!("{}…", &text[..at]))
}

/// Text that stays text in a terminal, an SVG or a document: no control characters, and none that reorder it.
pub fn printable(text: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_hidden, " ")
}

pub fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A Julian day as a date.
pub fn day(julian_day: f64) -> String {
    time::Date::from_julian_day(julian_day as i32)
        .map(|date| date.to_string())
        .unwrap_or_default()
}

/// As [`day`], with the time of day unless it is midnight.
pub fn moment(julian_day: f64) -> String {
    const MINUTES_A_DAY: u32 = 24 * 60;
    match ((julian_day.fract() * f64::from(MINUTES_A_DAY)).round() as u32).min(MINUTES_A_DAY - 1) {
        0 => day(julian_day),
        minutes => format!("{} {:02}:{:02}", day(julian_day), minutes / 60, minutes % 60),
    }
}
