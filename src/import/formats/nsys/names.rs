//! How Nsight Systems names itself, its reports and their files.

use crate::{import::format::Tool, model::Kind};

pub const TOOL: Tool = Tool {
    name: "nsys",
    kind: Kind::Profile,
};

/// How the names of reports start.
const REPORTS: &[&str] = &[
    "cuda_api", "cudaapi", "cuda_gpu", "gpukern", "gpumem", "gputrace", "gpusum", "nvtx", "osrt",
];

/// Where a file's name has the name of a report.
pub fn report_in(file: &str) -> Option<usize> {
    let joined = file.replace('-', "_");
    REPORTS.iter().filter_map(|report| joined.rfind(report)).max()
}

/// The profile's name in `NAME_cuda_api_sum.csv` or `NAME.sqlite`.
pub fn stem(file: &str) -> &str {
    let name = file.rsplit_once('.').map_or(file, |(name, _)| name);
    let is_report = name.ends_with("sum") || name.ends_with("trace");
    let end = report_in(name).filter(|_| is_report).unwrap_or(name.len());
    name[..end].trim_end_matches(['_', '-', '.'])
}
