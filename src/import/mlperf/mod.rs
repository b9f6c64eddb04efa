//! MLPerf Inference: NVIDIA's harness, LoadGen's logs, submission trees and the published tables.

pub mod loadgen;
pub mod metadata;
pub mod published;
mod results;
mod tree;

use crate::model::{Family, Grade, Kind, Run};

fn mlperf_run(format: &str) -> Run {
    let mut run = Run::fragment(Kind::Mlperf, format, Family::Mlperf, Grade::Summary);
    run.set("tool", "mlperf");
    run
}

/// A scenario's usual spelling.
fn scenario(text: &str) -> Option<&'static str> {
    let letters = text.replace([' ', '_', '-'], "");
    ["Offline", "Server", "Interactive", "SingleStream", "MultiStream"]
        .into_iter()
        .find(|known| known.eq_ignore_ascii_case(&letters))
}
