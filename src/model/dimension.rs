//! Text that says what was run, and the part that it plays in telling runs apart.

use serde::{Deserialize, Serialize};

use super::{Sym, keyed_enum, privacy};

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
    /// A command line, host, address or absolute path: shown to its owner, and not shared unless asked.
    pub private: bool,
    pub set_by: SetBy,
}

impl Dimension {
    pub fn new(key: Sym, value: Sym, set_by: SetBy) -> Self {
        let private = privacy::is_private(&key, &value);
        Self {
            key,
            value,
            private,
            set_by,
        }
    }
}

/// Settings that describe a run wherever they appear, in the order in which tables and names use them.
pub const SETTINGS: &[&str] = &[
    "tool",
    "model",
    "benchmark",
    "scenario",
    "submitter",
    "system",
    "gpu",
    "gpus",
    "backend",
    "framework",
    "precision",
    "input_length",
    "output_length",
    "test",
    "model_config",
    "endpoint",
    "streaming",
    "token_source",
    "rank",
    "url",
    "command",
    "concurrency",
    "request_rate",
    "batch_size",
];

/// Whether a key is a setting whose value is a number.
pub fn is_count(key: &str) -> bool {
    matches!(
        key,
        "concurrency" | "request_rate" | "batch_size" | "gpus" | "input_length" | "output_length" | "num_prompts"
    )
}

/// Where a key stands among a run's dimensions: where the run came from, the known settings, then the rest.
pub fn position(key: &str) -> usize {
    let peer = match key {
        _ if key.starts_with("folder") || key == "side" || key == "report" => return 0,
        _ if key.starts_with("variant") => "precision",
        "engine" => "backend",
        _ => key,
    };
    let known = SETTINGS.iter().position(|known| *known == peer);
    known.map_or(usize::MAX, |at| at + 1)
}

/// Orders values as numbers where they are numbers, such as `512`, `2k` and `inf`, and then as text.
#[cfg(feature = "show")]
pub fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    use std::cmp::Ordering;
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
#[cfg(feature = "show")]
pub fn compare_levels(a: Option<Sym>, b: Option<Sym>) -> std::cmp::Ordering {
    match (a, b) {
        (Some(a), Some(b)) if a != b => compare(&a, &b).then_with(|| a.cmp(&b)),
        _ => a.is_some().cmp(&b.is_some()),
    }
}

/// By the first level in which they differ.
#[cfg(feature = "show")]
pub fn compare_rows(a: &[Option<Sym>], b: &[Option<Sym>]) -> std::cmp::Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| a != b);
    differing.map_or(std::cmp::Ordering::Equal, |(a, b)| compare_levels(*a, *b))
}

/// `Time To First Token` as `time_to_first_token`.
pub fn snake_case(label: &str) -> String {
    let lower = label.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}
