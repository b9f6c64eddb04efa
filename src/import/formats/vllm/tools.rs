//! vLLM's three benchmarks.

use crate::{import::format::Tool, model::Kind};

pub const SERVE: Tool = Tool {
    name: "vllm",
    kind: Kind::Serving,
};
pub const THROUGHPUT: Tool = Tool {
    name: "vllm throughput",
    kind: Kind::Batch,
};
pub const LATENCY: Tool = Tool {
    name: "vllm latency",
    kind: Kind::Batch,
};
