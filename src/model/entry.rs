//! What became of a file.

use serde::{Deserialize, Serialize};

use super::{run::Run, sym::Sym};

/// The most runs that a file or a report may hold.
pub const MAX_RUNS: usize = 500_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub path: Sym,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    /// Fragments of runs, which `experiment` puts together.
    Read(Vec<Run>),
    /// Plain JSON or CSV, or a Markdown page, found in a folder. It counts only if the folder holds nothing better, or the user asks.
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
    /// A database or a workbook, which the page's small worker leaves to the full one.
    NeedsFullReader,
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
