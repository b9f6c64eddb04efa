//! Text that says what was run, and the part that it plays in telling runs apart.

use std::{borrow::Cow, cmp::Ordering};

use serde::{Deserialize, Serialize};

use super::{
    date,
    key::{self, Key},
    keyed::keyed_enum,
    privacy::{self, Wording},
    sym::Sym,
};

keyed_enum!(Role {
    /// Tells series apart.
    #[default]
    Configuration = "configuration", "Configuration";
    /// Orders the points of a series.
    Load = "load", "Load";
    /// Names a run, and groups nothing.
    Provenance = "provenance", "Provenance";
});

keyed_enum!(SetBy {
    #[default]
    File = "file", "the file";
    /// One of the many settings that a tool records. It becomes a dimension where it varies.
    Settings = "settings", "the file";
    /// Worked out from the names of the whole set, and again whenever files are added.
    Names = "names", "the names";
    User = "user", "you";
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub key: Sym,
    pub value: Sym,
    /// Empty unless it came from a column of numbers that had one.
    pub unit: Sym,
    /// Shown to its owner, and not shared unless ticked.
    pub private: bool,
    pub set_by: SetBy,
}

impl Dimension {
    pub fn new(key: Sym, value: Sym, set_by: SetBy) -> Self {
        let private = privacy::is_private(&key, &value);
        Self {
            key,
            value,
            unit: Sym::default(),
            private,
            set_by,
        }
    }
}

/// Settings that describe a run wherever they appear, in the order in which tables and names use them.
pub const SETTINGS: &[Key] = &[
    key::TOOL,
    key::MODEL,
    key::BENCHMARK,
    key::SCENARIO,
    key::SUBMITTER,
    key::SYSTEM,
    key::GPU,
    key::GPUS,
    key::BACKEND,
    key::FRAMEWORK,
    key::PRECISION,
    key::INPUT_LENGTH,
    key::OUTPUT_LENGTH,
    key::TEST,
    key::MODEL_CONFIG,
    key::ENDPOINT,
    key::STREAMING,
    key::TOKEN_SOURCE,
    key::RANK,
    key::URL,
    key::COMMAND,
    key::CONCURRENCY,
    key::REQUEST_RATE,
    key::BATCH_SIZE,
];

/// Whether a key is a setting whose value is a number.
pub fn is_count(name: &str) -> bool {
    const COUNTS: &[Key] = &[
        key::CONCURRENCY,
        key::REQUEST_RATE,
        key::BATCH_SIZE,
        key::GPUS,
        key::INPUT_LENGTH,
        key::OUTPUT_LENGTH,
        key::NUM_PROMPTS,
    ];
    Key::is_among(name, COUNTS)
}

/// Where a key stands among a run's dimensions: where the run came from, the known settings, then the rest.
pub fn position(name: &str) -> usize {
    let peer = match name {
        _ if name.starts_with("folder") || name == "side" || name == "report" => return 0,
        _ if name.starts_with("variant") => &key::PRECISION,
        "engine" => &key::BACKEND,
        _ => name,
    };
    let known = SETTINGS.iter().position(|known| peer == *known);
    known.map_or(usize::MAX, |at| at + 1)
}

/// One spelling for a value that files spell in several: `2048` for `2048.0`, and a date with its year first.
pub fn usual_spelling<'a>(name: &str, value: &'a str) -> Cow<'a, str> {
    if is_count(name)
        && let Ok(number) = value.parse::<f64>()
    {
        return number.to_string().into();
    }
    // CUDA 12.0 is not spelt 12, and release 2024.10.01 is no date.
    if Wording::under(name) == Wording::Version {
        return value.into();
    }
    if let Some((whole, fraction)) = value.split_once('.')
        && whole.parse::<i64>().is_ok()
        && fraction.parse::<u8>() == Ok(0)
    {
        return whole.into();
    }
    date::usual(value, None).map_or(Cow::Borrowed(value), Cow::Owned)
}

/// Orders values as numbers where they are numbers, such as `512`, `2k` and `inf`, and then as text.
pub fn compare(a: &str, b: &str) -> Ordering {
    let number = |text: &str| match text.strip_suffix(['k', 'K']) {
        Some(thousands) => thousands.parse::<f64>().ok().map(|thousands| thousands * 1024.0),
        None => text.parse().ok(),
    };
    match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => natord::compare_ignore_case(a, b),
    }
}

/// As `compare`, with a lack first: it is usually the baseline.
pub fn compare_levels(a: Option<Sym>, b: Option<Sym>) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if a != b => compare(&a, &b).then_with(|| a.cmp(&b)),
        _ => a.is_some().cmp(&b.is_some()),
    }
}

/// By the first level in which they differ.
pub fn compare_rows(a: &[Option<Sym>], b: &[Option<Sym>]) -> Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| a != b);
    differing.map_or(Ordering::Equal, |(a, b)| compare_levels(*a, *b))
}
