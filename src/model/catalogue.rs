//! Every metric that perfdrop knows, declared once. `docs/metrics.md` is checked against this table.

use std::sync::LazyLock;

use super::{Map, keyed_enum};

keyed_enum!(Direction {
    #[default]
    Neither = "neither", "Neither is better";
    Higher = "higher", "Higher is better";
    Lower = "lower", "Lower is better";
});

impl Direction {
    /// What a change is multiplied by, so that better is positive.
    pub fn sign(self) -> f64 {
        match self {
            Self::Neither => 0.0,
            Self::Higher => 1.0,
            Self::Lower => -1.0,
        }
    }
}

#[derive(Debug)]
pub struct Metric {
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub direction: Direction,
    pub definition: &'static str,
}

pub fn find(name: &str) -> Option<&'static Metric> {
    position(name).map(|at| &METRICS[at])
}

/// Where a metric stands in the catalogue, which is the order in which tables list metrics.
pub fn position(name: &str) -> Option<usize> {
    static INDEX: LazyLock<Map<&str, ()>> = LazyLock::new(|| METRICS.iter().map(|metric| (metric.name, ())).collect());
    INDEX.get_index_of(name)
}

macro_rules! metrics {
    ($($name:ident, $label:literal, $unit:literal, $direction:ident, $definition:literal;)+) => {
        pub const METRICS: &[Metric] = &[$(Metric {
            name: stringify!($name),
            label: $label,
            unit: $unit,
            direction: Direction::$direction,
            definition: $definition,
        }),+];
    };
}

metrics! {
    output_token_throughput, "Output throughput", "tokens/s", Higher, "Output tokens a second, over the whole run.";
    request_throughput, "Request throughput", "req/s", Higher, "Requests or samples completed a second.";
    time_to_first_token, "Time to first token", "ms", Lower, "From sending a streamed request to its first output, reasoning included.";
    inter_token_latency, "Inter-token latency (TPOT)", "ms", Lower, "(latency − first token) / (tokens − 1), per request. vLLM, SGLang and MLPerf call it TPOT.";
    inter_chunk_latency, "Inter-chunk latency (vLLM ITL)", "ms", Lower, "Gaps between chunks, pooled over all requests. vLLM and SGLang call it ITL.";
    request_latency, "Request latency", "ms", Lower, "From sending a request to its last output.";
    time_to_second_token, "Time to second token", "ms", Lower, "From the first output to the second.";
    time_to_first_output_token, "Time to first answer token", "ms", Lower, "To the first token that is not reasoning.";
    latency_per_output_token, "Latency per output token", "ms", Lower, "GuideLLM's time per output token, which is not TPOT.";
    batch_latency, "Batch latency", "ms", Lower, "Latency of a queued batch. Not serving latency.";
    early_stopping_latency, "Early-stopping latency", "ms", Lower, "LoadGen's estimate of a percentile: the figure that MLPerf publishes.";
    request_error_rate, "Error rate", "%", Lower, "Failed requests as a share of all.";
    request_count, "Requests", "", Neither, "Requests that succeeded.";
    error_request_count, "Failed requests", "", Lower, "Requests that failed or produced nothing.";
    request_goodput, "Goodput", "req/s", Higher, "Requests a second within the limits that the benchmark was given.";
    goodput_within_limits, "Goodput within your limits", "req/s", Higher, "Requests a second within the limits typed into perfdrop.";
    scheduled_request_rate, "Scheduled rate", "req/s", Higher, "Requests or samples offered a second.";
    stream_count, "Streams", "", Higher, "Samples a query: the result of MultiStream in early MLPerf rounds.";
    total_token_throughput, "Total token throughput", "tokens/s", Higher, "Input plus output tokens a second.";
    input_token_throughput, "Input throughput", "tokens/s", Higher, "Prompt tokens a second.";
    output_token_throughput_per_gpu, "Output throughput per GPU", "tokens/s", Higher, "Output throughput divided by the number of GPUs.";
    total_token_throughput_per_gpu, "Total throughput per GPU", "tokens/s", Higher, "Total token throughput divided by the number of GPUs.";
    output_token_throughput_per_watt, "Output throughput per watt", "tokens/s/W", Higher, "Output throughput divided by the summed power of the busy GPUs.";
    output_token_throughput_per_user, "Output speed per user", "tokens/s/user", Higher, "1 / inter-token latency, per request.";
    output_token_throughput_per_request, "Output speed per request", "tokens/s", Higher, "Output tokens / request latency, per request.";
    interactivity, "Tokens/s per user (1 / TPOT)", "tokens/s/user", Higher, "The inverse of a statistic of inter-token latency, so p99 is the slow tail.";
    prefill_throughput, "Prefill speed", "tokens/s", Higher, "Input tokens / time to first token, per request.";
    usage_output_token_throughput, "Output throughput by server usage", "tokens/s", Higher, "From the server's token counts, where the tool's summary disagrees.";
    usage_output_sequence_length, "Output length by server usage", "tokens", Neither, "From the server's token counts, where the tool's summary disagrees.";
    input_sequence_length, "Input length", "tokens", Neither, "Tokens in a request.";
    output_sequence_length, "Output length", "tokens", Neither, "Tokens in an answer, reasoning included.";
    output_token_count, "Answer tokens", "tokens", Neither, "Tokens in an answer, without reasoning.";
    reasoning_token_count, "Reasoning tokens", "tokens", Neither, "Reasoning tokens in an answer.";
    total_isl, "Total input", "tokens", Neither, "Input tokens in the run.";
    total_osl, "Total output", "tokens", Neither, "Output tokens in the run.";
    effective_concurrency, "Measured concurrency", "", Neither, "Requests in flight, as measured and not as set.";
    benchmark_duration, "Duration", "ms", Neither, "Length of the measurement.";
    image_throughput, "Image throughput", "pages/s", Higher, "Images / request latency, per request.";
    image_latency, "Image latency", "ms", Lower, "Request latency / images, per request.";
    client_send_time, "Client send", "ms", Lower, "Part of a Triton request: sending.";
    network_time, "Network and server I/O", "ms", Lower, "Part of a Triton request: the network and the server's front end.";
    server_queue_time, "Server queue", "ms", Lower, "Part of a Triton request: waiting in the queue.";
    server_input_time, "Server input", "ms", Lower, "Part of a Triton request: preparing inputs.";
    server_compute_time, "Server compute", "ms", Lower, "Part of a Triton request: running the model.";
    server_output_time, "Server output", "ms", Lower, "Part of a Triton request: preparing outputs.";
    client_receive_time, "Client receive", "ms", Lower, "Part of a Triton request: receiving.";
    step_time, "Step time", "ms", Lower, "Length of a step that PyTorch's profiler marked, on the host.";
    gpu_span_per_step, "GPU span per step", "ms", Lower, "From a GPU's first work to its last, divided by the number of steps.";
    gpu_time, "GPU time", "ms", Lower, "Kernels, copies and memsets, summed.";
    kernel_time, "Kernel time", "ms", Lower, "Kernels alone.";
    gpu_time_no_memcpy, "GPU time without copies", "ms", Lower, "Kernels and memsets.";
    api_time, "API time", "ms", Lower, "CUDA runtime and driver calls. It overlaps GPU time.";
    gpu_calls, "GPU calls", "", Neither, "Kernel launches, copies and memsets.";
    api_calls, "API calls", "", Neither, "CUDA runtime and driver calls.";
    gpu_busy_time, "GPU busy", "ms", Neither, "The union of one GPU's activity.";
    gpu_idle_time, "GPU idle", "ms", Lower, "Gaps between one GPU's first and last activity.";
    exposed_communication_time, "Exposed communication", "ms", Lower, "Communication while no other kernel runs on that GPU.";
    gpu_power_usage, "GPU power", "W", Lower, "Power draw. For a run, the sum over its busy GPUs.";
    gpu_power_limit, "GPU power limit", "W", Neither, "The configured limit.";
    energy_consumption, "GPU energy", "J", Lower, "The increase of the energy counter. For a run, the sum over its busy GPUs.";
    energy_counter, "GPU energy counter", "J", Neither, "The running counter itself, which began before the run.";
    gpu_utilization, "GPU utilisation", "%", Higher, "Share of time with a kernel running. For a run, the mean over its busy GPUs.";
    sm_utilization, "SM utilisation", "%", Higher, "Share of streaming multiprocessors active.";
    memory_copy_utilization, "Memory utilisation", "%", Higher, "Share of time that memory was read or written.";
    video_encoder_utilization, "Encoder utilisation", "%", Higher, "Share of time that the video encoder ran.";
    video_decoder_utilization, "Decoder utilisation", "%", Higher, "Share of time that the video decoder ran.";
    gpu_memory_used, "GPU memory used", "B", Lower, "Frame buffer in use. For a run, the sum over its busy GPUs.";
    gpu_memory_free, "GPU memory free", "B", Higher, "Frame buffer not in use.";
    total_gpu_memory, "GPU memory", "B", Neither, "Size of the frame buffer.";
    gpu_clock_sm, "SM clock", "MHz", Higher, "Clock of the streaming multiprocessors.";
    gpu_clock_memory, "Memory clock", "MHz", Higher, "Clock of the memory.";
    gpu_temperature, "GPU temperature", "°C", Lower, "Temperature of the die.";
    gpu_memory_temperature, "Memory temperature", "°C", Lower, "Temperature of the memory.";
    pcie_transmit_throughput, "PCIe transmit", "B/s", Higher, "Bytes sent over PCIe a second.";
    pcie_receive_throughput, "PCIe receive", "B/s", Higher, "Bytes received over PCIe a second.";
    pcie_replay_counter, "PCIe retries", "", Lower, "Counter of PCIe retries.";
    power_throttle_duration, "Power throttling", "ms", Lower, "Counter of time throttled by power.";
    thermal_throttle_duration, "Thermal throttling", "ms", Lower, "Counter of time throttled by heat.";
    retired_pages_sbe, "Retired pages, single-bit", "", Lower, "Pages retired for single-bit errors.";
    retired_pages_dbe, "Retired pages, double-bit", "", Lower, "Pages retired for double-bit errors.";
    total_ecc_sbe_volatile, "ECC single-bit, volatile", "", Lower, "Single-bit errors since the driver loaded.";
    total_ecc_dbe_volatile, "ECC double-bit, volatile", "", Lower, "Double-bit errors since the driver loaded.";
    total_ecc_sbe_aggregate, "ECC single-bit, lifetime", "", Lower, "Single-bit errors in the GPU's life.";
    total_ecc_dbe_aggregate, "ECC double-bit, lifetime", "", Lower, "Double-bit errors in the GPU's life.";
    total_nvlink_crc_flit_errors, "NVLink flow errors", "", Lower, "CRC errors in NVLink flow control.";
    total_nvlink_crc_data_errors, "NVLink data errors", "", Lower, "CRC errors in NVLink data.";
    xid_last_error, "Last XID error", "", Neither, "Code of the last XID error; 0 is none.";
}
