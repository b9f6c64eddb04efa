//! A file that a run came from, and what lets the files of one run be joined.

use serde::{Deserialize, Serialize};

use super::{keyed::keyed_enum, sym::Sym};

keyed_enum!(
    /// Files of one family, in one folder, may describe the same run.
    Family {
        #[default]
        Alone = "alone", "Stands alone";
        GenaiPerf = "genai-perf", "GenAI-Perf";
        Aiperf = "aiperf", "AIPerf";
        ModelAnalyzer = "model-analyzer", "Model Analyzer";
        Mlperf = "mlperf", "MLPerf";
        Nvprof = "nvprof", "nvprof";
        Nsys = "nsys", "Nsight Systems";
        Rocprof = "rocprof", "rocprof";
    }
);

keyed_enum!(
    /// Whose word counts when the files of a run differ, best first.
    Grade {
        #[default]
        Summary = "summary", "the tool's summary";
        Rounded = "rounded", "a rounded copy of the summary";
        Printed = "printed", "what the tool printed";
        Raw = "raw", "raw data";
    }
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: Sym,
    /// A run has at most one file of each format.
    pub format: Sym,
    pub family: Family,
    pub grade: Grade,
    /// A hash of the file's text.
    pub digest: u64,
}

impl Source {
    /// The formats of people's own files, in which nothing says whether a number was set or measured.
    pub const OWN_JSON: &str = "JSON";
    pub const OWN_TABLE: &str = "table";

    /// What shows that a file is loaded already. A link keeps no digest, so its files equal no others.
    pub fn identity(&self) -> Option<(Sym, u64)> {
        (self.digest != 0).then_some((self.path, self.digest))
    }

    pub fn folder(&self) -> &'static str {
        self.path.as_str().rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
