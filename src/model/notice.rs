//! What the reader of a run should know.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{keyed::keyed_enum, sym::Sym};

keyed_enum!(Level {
    #[default]
    Note = "note", "Note";
    Warning = "warning", "Warning";
    /// The run is whole, but its file is damaged, and has lost other runs.
    Cut = "cut", "Cut off";
    /// Part of the measurement is missing, so totals are too low.
    Partial = "partial", "Incomplete";
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub level: Level,
    pub text: String,
    pub file: Sym,
    pub line: Option<u32>,
}

impl Notice {
    pub fn new(level: Level, text: impl Into<String>) -> Self {
        Self {
            level,
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn at(self, line: u32) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => f.write_str(&self.text),
            (file, None) => write!(f, "{file}: {}", self.text),
            (file, Some(line)) => write!(f, "{file}, line {line}: {}", self.text),
        }
    }
}
