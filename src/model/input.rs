//! A file on its way in.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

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

    /// A file inside this one, which is an archive. Its name cannot lead out of the archive.
    pub fn member(&self, name: &str) -> Self {
        let mut path = self.path.clone();
        for step in name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")) {
            path.push('/');
            path.push_str(step);
        }
        Self {
            path,
            picked: false,
            ..self.clone()
        }
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// In lower case, and before any `.gz`.
    pub fn extension(&self) -> String {
        let name = self.file_name().to_ascii_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default();
        extension.into()
    }

    pub fn is_named_as_data(&self) -> bool {
        ["csv", "tsv", "json", "jsonl", "ndjson", "xlsx"].contains(&self.extension().as_str())
    }

    /// The folders that hold the file, innermost first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let own = self.path.rsplit('/').skip(1);
        own.chain(self.above.rsplit('/')).filter(|folder| !folder.is_empty())
    }
}

/// The order in which files are taken: `run_9` before `run_10`.
pub fn compare_paths(a: &str, b: &str) -> Ordering {
    // Paths share long starts, which are skipped far sooner than compared. A number must be compared whole.
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let start = a[..a.floor_char_boundary(shared)]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    natord::compare(&a[start..], &b[start..])
}
