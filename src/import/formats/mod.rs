//! A module for each format, which exposes one `FORMAT`.

pub mod aiperf;
pub mod genai_perf;
pub mod google_benchmark;
pub mod guidellm;
pub mod hyperfine;
pub mod inferencemax;
pub mod llama_bench;
pub mod mlperf;
pub mod model_analyzer;
pub mod nccl_tests;
pub mod ncu;
pub mod nsys;
pub mod nvbench;
pub mod nvidia_smi;
pub mod nvprof;
pub mod own;
pub mod perf_analyzer;
pub mod pytest_benchmark;
pub mod pytorch;
pub mod rocprof;
pub mod sglang;
pub mod triton_report;
pub mod trtexec;
pub mod trtllm_bench;
pub mod vllm;
