//! A file on its way in, and what became of it.

use serde::{Deserialize, Serialize};

use super::{Run, Sym};

/// The most runs that a file or a report may hold.
pub const MAX_RUNS: usize = 500_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    /// Relative to what the user chose, with `/` between folders.
    pub path: String,
    /// The folders above `path`, where they are known. They can name a model or a load, and are never stored.
    pub above: String,
    /// Chosen by itself, and not found in a folder or an archive.
    pub picked: bool,
    /// Keep each JSON object under its own keys too.
    pub own_keys: bool,
}

impl Input {
    pub fn picked(path: &str) -> Self {
        Self {
            path: path.into(),
            picked: true,
            own_keys: true,
            ..Self::default()
        }
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// In lower case, and before any `.gz`.
    pub fn extension(&self) -> String {
        let name = self.file_name().to_ascii_lowercase();
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .unwrap_or_default()
            .1
            .into()
    }

    pub fn is_named_as_data(&self) -> bool {
        ["csv", "tsv", "json", "jsonl", "ndjson"].contains(&self.extension().as_str())
    }

    /// The folders that hold the file, innermost first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.path
            .rsplit('/')
            .skip(1)
            .chain(self.above.rsplit('/'))
            .filter(|folder| !folder.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub path: Sym,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Fragments of runs, which `experiment` puts together.
    Read(Vec<Run>),
    /// Plain JSON or CSV found in a folder. It counts only if the folder holds nothing better, or the user asks.
    Unclaimed(Vec<Run>),
    /// An MLPerf system description: dimensions for the runs of that system.
    System(Box<Run>),
    /// The text of a perfdrop report, or of a link to one.
    Report(String),
    /// Not a result, or a copy of one.
    Skipped(String),
    /// Whole, but with no figure in it. Under a name like its neighbours', it is a run that failed.
    NoResult(String),
    /// Empty, cut off or of no format at all: what a crash leaves.
    Garbled(String),
    Failed(String),
    /// The file is beyond the build that met it.
    Needs(Tier),
}

/// The page's builds of the reader, smallest first. Each can do all that the one before can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    Common,
    Extras,
    Sqlite,
}

/// The order in which files are taken: `run_9` before `run_10`.
#[cfg(feature = "show")]
pub fn compare_paths(a: &str, b: &str) -> std::cmp::Ordering {
    // Paths share long starts, which are skipped far sooner than compared. A number must be compared whole.
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let start = a[..a.floor_char_boundary(shared)]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    natord::compare(&a[start..], &b[start..])
}

impl Outcome {
    pub fn runs(&self) -> &[Run] {
        match self {
            Self::Read(runs) | Self::Unclaimed(runs) => runs,
            _ => &[],
        }
    }

    pub fn runs_mut(&mut self) -> &mut [Run] {
        match self {
            Self::Read(runs) | Self::Unclaimed(runs) => runs,
            Self::System(run) => std::slice::from_mut(run),
            _ => &mut [],
        }
    }
}
