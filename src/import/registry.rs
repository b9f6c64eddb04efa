//! The list of formats.

use super::{
    format::{Description, Form, Format},
    formats::{
        aiperf, genai_perf, google_benchmark, guidellm, hyperfine, inferencemax, llama_bench, mlperf, model_analyzer,
        nccl_tests, ncu, nsys, nvbench, nvidia_smi, nvprof, own, perf_analyzer, pytest_benchmark, pytorch, rocprof,
        sglang, triton_report, trtexec, trtllm_bench, vllm,
    },
};

/// Where two fit an object, the earlier is taken: AIPerf's summary has GenAI-Perf's marks too.
pub const FORMATS: &[Format] = &[
    nvprof::FORMAT,
    nsys::FORMAT,
    ncu::FORMAT,
    pytorch::FORMAT,
    rocprof::FORMAT,
    sglang::FORMAT,
    vllm::FORMAT,
    aiperf::FORMAT,
    genai_perf::FORMAT,
    guidellm::FORMAT,
    inferencemax::FORMAT,
    perf_analyzer::FORMAT,
    model_analyzer::FORMAT,
    trtllm_bench::FORMAT,
    trtexec::FORMAT,
    llama_bench::FORMAT,
    mlperf::FORMAT,
    nccl_tests::FORMAT,
    nvidia_smi::FORMAT,
    google_benchmark::FORMAT,
    nvbench::FORMAT,
    pytest_benchmark::FORMAT,
    hyperfine::FORMAT,
    triton_report::FORMAT,
    own::FORMAT,
];

/// Copied out while compiling, so that the page can list the formats without carrying their readers.
pub static DESCRIPTIONS: [Description; FORMATS.len()] = {
    let mut descriptions = [FORMATS[0].description; FORMATS.len()];
    let mut at = 0;
    while at < FORMATS.len() {
        descriptions[at] = FORMATS[at].description;
        at += 1;
    }
    descriptions
};

pub fn forms() -> impl Iterator<Item = &'static Form> {
    FORMATS.iter().flat_map(|format| format.forms)
}
