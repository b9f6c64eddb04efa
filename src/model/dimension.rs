//! Text that says what was run, and the part that it plays in telling runs apart.

use serde::{Deserialize, Serialize};

use super::{Sym, keyed_enum};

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
    /// Worked out from the folders of the whole set, and again whenever the set changes.
    Folders = "folders", "the folders";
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

/// The settings that say how hard a system was driven.
pub const LOADS: &[&str] = &["concurrency", "request_rate", "batch_size"];

/// Settings that describe a run wherever they appear, in the order in which tables and names use them.
pub const CONFIGURATIONS: &[&str] = &[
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
];

const PROVENANCE: &[&str] = &[
    "run",
    "file",
    "run_folder",
    "repeat",
    "date",
    "timestamp",
    "pid",
    "host",
    "cli_command",
    "partial",
    "log_dir",
    "id",
    "run_id",
    "uuid",
    "location",
    "seed",
    "trial",
    "iteration",
    "tag",
    "model_path",
    "accuracy",
    "profile",
    "busy_gpus",
];

/// Whether a key is a setting whose value is a number.
pub fn is_count(key: &str) -> bool {
    LOADS.contains(&key) || ["gpus", "input_length", "output_length", "num_prompts"].contains(&key)
}

/// The role that a key has before the runs or the user say otherwise.
pub fn usual_role(key: &str) -> Role {
    if LOADS.contains(&key) {
        Role::Load
    } else if PROVENANCE.contains(&key) {
        Role::Provenance
    } else {
        Role::Configuration
    }
}

/// Where a key stands among a run's dimensions: folders, known settings, loads, then the rest.
pub fn position(key: &str) -> usize {
    let known = CONFIGURATIONS.iter().chain(LOADS).position(|known| *known == key);
    if key.starts_with("folder") || key == "side" {
        0
    } else {
        known.map_or(usize::MAX, |at| at + 1)
    }
}

/// A value as it reads in a name: a bare number or flag says whose it is.
pub fn phrase(key: &str, value: &str) -> String {
    let is_bare = value.parse::<f64>().is_ok() || matches!(value, "true" | "false");
    let names_itself = key.starts_with("folder") || ["run_folder", "file", "repeat"].contains(&key);
    if is_bare && !names_itself {
        format!("{} {value}", key.replace('_', " "))
    } else {
        value.into()
    }
}

/// Orders values as numbers where they are numbers, with `inf` last among them, and then as text.
#[cfg(feature = "show")]
pub fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    use std::cmp::Ordering;
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => a.total_cmp(&b),
        (Ok(_), Err(_)) => Ordering::Less,
        (Err(_), Ok(_)) => Ordering::Greater,
        (Err(_), Err(_)) => natord::compare_ignore_case(a, b),
    }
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
