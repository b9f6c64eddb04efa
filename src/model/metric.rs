//! Every metric that perfdrop knows, declared once. `docs/metrics.md` is checked against this table.

use super::{keyed::keyed_enum, sym::Sym};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric {
    pub name: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub direction: Direction,
    pub definition: &'static str,
}

impl From<Metric> for Sym {
    fn from(metric: Metric) -> Self {
        metric.name.into()
    }
}

impl PartialEq<Metric> for Sym {
    fn eq(&self, metric: &Metric) -> bool {
        self.as_str() == metric.name
    }
}

impl Metric {
    /// Whether a record's metric is one of these.
    pub fn is_among(name: Sym, metrics: &[Self]) -> bool {
        metrics.iter().any(|metric| name == *metric)
    }
}

/// Declares a constant for each metric, and `ALL`.
macro_rules! metrics {
    ($($constant:ident = $name:literal, $label:literal, $unit:literal, $direction:ident, $definition:literal;)+) => {
        $(pub const $constant: Metric = Metric {
            name: $name,
            label: $label,
            unit: $unit,
            direction: Direction::$direction,
            definition: $definition,
        };)+

        pub const ALL: &[Metric] = &[$($constant),+];
    };
}

metrics! {
    OUTPUT_TOKEN_THROUGHPUT = "output_token_throughput", "Output throughput", "tokens/s", Higher, "Output tokens a second, over the whole run.";
    REQUEST_THROUGHPUT = "request_throughput", "Request throughput", "req/s", Higher, "Requests or samples completed a second.";
    TIME_TO_FIRST_TOKEN = "time_to_first_token", "Time to first token", "ms", Lower, "From sending a streamed request to its first output, reasoning included.";
    INTER_TOKEN_LATENCY = "inter_token_latency", "Inter-token latency (TPOT)", "ms", Lower, "(latency − first token) / (tokens − 1), per request. vLLM, SGLang and MLPerf call it TPOT.";
    INTER_CHUNK_LATENCY = "inter_chunk_latency", "Inter-chunk latency (vLLM ITL)", "ms", Lower, "Gaps between chunks, pooled over all requests. vLLM and SGLang call it ITL.";
    REQUEST_LATENCY = "request_latency", "Request latency", "ms", Lower, "From sending a request to its last output.";
    TIME_TO_SECOND_TOKEN = "time_to_second_token", "Time to second token", "ms", Lower, "From the first output to the second.";
    TIME_TO_FIRST_OUTPUT_TOKEN = "time_to_first_output_token", "Time to first answer token", "ms", Lower, "To the first token that is not reasoning.";
    LATENCY_PER_OUTPUT_TOKEN = "latency_per_output_token", "Latency per output token", "ms", Lower, "GuideLLM's time per output token, which is not TPOT.";
    BATCH_LATENCY = "batch_latency", "Batch latency", "ms", Lower, "Latency of a queued batch. Not serving latency.";
    EARLY_STOPPING_LATENCY = "early_stopping_latency", "Early-stopping latency", "ms", Lower, "LoadGen's estimate of a percentile: the figure that MLPerf publishes.";
    REQUEST_ERROR_RATE = "request_error_rate", "Error rate", "%", Lower, "Failed requests as a share of all.";
    REQUEST_COUNT = "request_count", "Requests", "", Neither, "Requests that succeeded.";
    ERROR_REQUEST_COUNT = "error_request_count", "Failed requests", "", Lower, "Requests that failed or produced nothing.";
    REQUEST_GOODPUT = "request_goodput", "Goodput", "req/s", Higher, "Requests a second within the limits that the benchmark was given.";
    GOODPUT_WITHIN_LIMITS = "goodput_within_limits", "Goodput within your limits", "req/s", Higher, "Requests a second within the limits typed into perfdrop.";
    SCHEDULED_REQUEST_RATE = "scheduled_request_rate", "Scheduled rate", "req/s", Higher, "Requests or samples offered a second.";
    STREAM_COUNT = "stream_count", "Streams", "", Higher, "Samples a query: the result of MultiStream in early MLPerf rounds.";
    TOTAL_TOKEN_THROUGHPUT = "total_token_throughput", "Total token throughput", "tokens/s", Higher, "Input plus output tokens a second.";
    INPUT_TOKEN_THROUGHPUT = "input_token_throughput", "Input throughput", "tokens/s", Higher, "Prompt tokens a second.";
    OUTPUT_TOKEN_THROUGHPUT_PER_GPU = "output_token_throughput_per_gpu", "Output throughput per GPU", "tokens/s", Higher, "Output throughput divided by the number of GPUs.";
    TOTAL_TOKEN_THROUGHPUT_PER_GPU = "total_token_throughput_per_gpu", "Total throughput per GPU", "tokens/s", Higher, "Total token throughput divided by the number of GPUs.";
    OUTPUT_TOKEN_THROUGHPUT_PER_WATT = "output_token_throughput_per_watt", "Output throughput per watt", "tokens/s/W", Higher, "Output throughput divided by the summed power of the busy GPUs.";
    OUTPUT_TOKEN_THROUGHPUT_PER_USER = "output_token_throughput_per_user", "Output speed per user", "tokens/s/user", Higher, "1 / inter-token latency, per request.";
    OUTPUT_TOKEN_THROUGHPUT_PER_REQUEST = "output_token_throughput_per_request", "Output speed per request", "tokens/s", Higher, "Output tokens / request latency, per request.";
    INTERACTIVITY = "interactivity", "Tokens/s per user (1 / TPOT)", "tokens/s/user", Higher, "The inverse of a statistic of inter-token latency, so p99 is the slow tail.";
    PREFILL_THROUGHPUT = "prefill_throughput", "Prefill speed", "tokens/s", Higher, "Input tokens / time to first token, per request.";
    USAGE_OUTPUT_TOKEN_THROUGHPUT = "usage_output_token_throughput", "Output throughput by server usage", "tokens/s", Higher, "From the server's token counts, where the tool's summary disagrees.";
    USAGE_OUTPUT_SEQUENCE_LENGTH = "usage_output_sequence_length", "Output length by server usage", "tokens", Neither, "From the server's token counts, where the tool's summary disagrees.";
    INPUT_SEQUENCE_LENGTH = "input_sequence_length", "Input length", "tokens", Neither, "Tokens in a request.";
    OUTPUT_SEQUENCE_LENGTH = "output_sequence_length", "Output length", "tokens", Neither, "Tokens in an answer, reasoning included.";
    OUTPUT_TOKEN_COUNT = "output_token_count", "Answer tokens", "tokens", Neither, "Tokens in an answer, without reasoning.";
    REASONING_TOKEN_COUNT = "reasoning_token_count", "Reasoning tokens", "tokens", Neither, "Reasoning tokens in an answer.";
    TOTAL_ISL = "total_isl", "Total input", "tokens", Neither, "Input tokens in the run.";
    TOTAL_OSL = "total_osl", "Total output", "tokens", Neither, "Output tokens in the run.";
    EFFECTIVE_CONCURRENCY = "effective_concurrency", "Measured concurrency", "", Neither, "Requests in flight, as measured and not as set.";
    BENCHMARK_DURATION = "benchmark_duration", "Duration", "ms", Neither, "Length of the measurement.";
    IMAGE_THROUGHPUT = "image_throughput", "Image throughput", "pages/s", Higher, "Images / request latency, per request.";
    IMAGE_LATENCY = "image_latency", "Image latency", "ms", Lower, "Request latency / images, per request.";
    CLIENT_SEND_TIME = "client_send_time", "Client send", "ms", Lower, "Part of a Triton request: sending.";
    NETWORK_TIME = "network_time", "Network and server I/O", "ms", Lower, "Part of a Triton request: the network and the server's front end.";
    SERVER_QUEUE_TIME = "server_queue_time", "Server queue", "ms", Lower, "Part of a Triton request: waiting in the queue.";
    SERVER_INPUT_TIME = "server_input_time", "Server input", "ms", Lower, "Part of a Triton request: preparing inputs.";
    SERVER_COMPUTE_TIME = "server_compute_time", "Server compute", "ms", Lower, "Part of a Triton request: running the model.";
    SERVER_OUTPUT_TIME = "server_output_time", "Server output", "ms", Lower, "Part of a Triton request: preparing outputs.";
    CLIENT_RECEIVE_TIME = "client_receive_time", "Client receive", "ms", Lower, "Part of a Triton request: receiving.";
    BUS_BANDWIDTH = "bus_bandwidth", "Bus bandwidth", "B/s", Higher, "A collective's algorithm bandwidth, corrected for the number of ranks. Out of place.";
    IN_PLACE_BUS_BANDWIDTH = "in_place_bus_bandwidth", "Bus bandwidth, in place", "B/s", Higher, "Bus bandwidth where input and output share a buffer.";
    ALGORITHM_BANDWIDTH = "algorithm_bandwidth", "Algorithm bandwidth", "B/s", Higher, "A collective's size / its time. Out of place.";
    WALL_TIME = "wall_time", "Wall time", "ms", Lower, "Elapsed time of one iteration of a microbenchmark, a command or a collective.";
    STEP_TIME = "step_time", "Step time", "ms", Lower, "Length of a step that PyTorch's profiler marked, on the host.";
    GPU_SPAN_PER_STEP = "gpu_span_per_step", "GPU span per step", "ms", Lower, "From a GPU's first work to its last, divided by the number of steps.";
    GPU_TIME = "gpu_time", "GPU time", "ms", Lower, "Kernels, copies and memsets: summed over a profile, or of one launch or query.";
    BATCH_GPU_TIME = "batch_gpu_time", "GPU time, back to back", "ms", Lower, "nvbench's time for one of many launches in a row, with warm caches.";
    KERNEL_TIME = "kernel_time", "Kernel time", "ms", Lower, "Kernels alone.";
    GPU_TIME_NO_MEMCPY = "gpu_time_no_memcpy", "GPU time without copies", "ms", Lower, "Kernels and memsets.";
    API_TIME = "api_time", "API time", "ms", Lower, "CUDA runtime and driver calls. It overlaps GPU time.";
    CPU_TIME = "cpu_time", "CPU time", "ms", Lower, "Time on the CPU: of one iteration, or summed over a profile's operators and calls.";
    ITEM_THROUGHPUT = "item_throughput", "Item throughput", "1/s", Higher, "Items a second, as a microbenchmark counts them.";
    BYTE_THROUGHPUT = "byte_throughput", "Byte throughput", "B/s", Higher, "Bytes a second, as a microbenchmark counts them.";
    ITERATION_COUNT = "iteration_count", "Iterations", "", Neither, "Iterations that one timing is the mean of.";
    SAMPLE_COUNT = "sample_count", "Samples", "", Neither, "Timings that the run's mean and deviation rest on.";
    GPU_CALLS = "gpu_calls", "GPU calls", "", Neither, "Kernel launches, copies and memsets.";
    API_CALLS = "api_calls", "API calls", "", Neither, "CUDA runtime and driver calls.";
    GPU_BUSY_TIME = "gpu_busy_time", "GPU busy", "ms", Neither, "The union of one GPU's activity.";
    GPU_IDLE_TIME = "gpu_idle_time", "GPU idle", "ms", Lower, "Gaps between one GPU's first and last activity.";
    EXPOSED_COMMUNICATION_TIME = "exposed_communication_time", "Exposed communication", "ms", Lower, "Communication while no other kernel runs on that GPU.";
    GPU_POWER_USAGE = "gpu_power_usage", "GPU power", "W", Lower, "Power draw. For a run, the sum over its busy GPUs.";
    GPU_POWER_LIMIT = "gpu_power_limit", "GPU power limit", "W", Neither, "The configured limit.";
    ENERGY_CONSUMPTION = "energy_consumption", "GPU energy", "J", Lower, "The increase of the energy counter. For a run, the sum over its busy GPUs.";
    ENERGY_COUNTER = "energy_counter", "GPU energy counter", "J", Neither, "The running counter itself, which began before the run.";
    GPU_UTILIZATION = "gpu_utilization", "GPU utilisation", "%", Higher, "Share of time with a kernel running. For a run, the mean over its busy GPUs.";
    SM_UTILIZATION = "sm_utilization", "SM utilisation", "%", Higher, "Share of streaming multiprocessors active.";
    MEMORY_COPY_UTILIZATION = "memory_copy_utilization", "Memory utilisation", "%", Higher, "Share of time that memory was read or written.";
    VIDEO_ENCODER_UTILIZATION = "video_encoder_utilization", "Encoder utilisation", "%", Higher, "Share of time that the video encoder ran.";
    VIDEO_DECODER_UTILIZATION = "video_decoder_utilization", "Decoder utilisation", "%", Higher, "Share of time that the video decoder ran.";
    GPU_MEMORY_USED = "gpu_memory_used", "GPU memory used", "B", Lower, "Frame buffer in use. For a run, the sum over its busy GPUs.";
    GPU_MEMORY_FREE = "gpu_memory_free", "GPU memory free", "B", Higher, "Frame buffer not in use.";
    TOTAL_GPU_MEMORY = "total_gpu_memory", "GPU memory", "B", Neither, "Size of the frame buffer.";
    GPU_CLOCK_SM = "gpu_clock_sm", "SM clock", "MHz", Higher, "Clock of the streaming multiprocessors.";
    GPU_CLOCK_MEMORY = "gpu_clock_memory", "Memory clock", "MHz", Higher, "Clock of the memory.";
    GPU_TEMPERATURE = "gpu_temperature", "GPU temperature", "°C", Lower, "Temperature of the die.";
    GPU_MEMORY_TEMPERATURE = "gpu_memory_temperature", "Memory temperature", "°C", Lower, "Temperature of the memory.";
    PCIE_TRANSMIT_THROUGHPUT = "pcie_transmit_throughput", "PCIe transmit", "B/s", Higher, "Bytes sent over PCIe a second.";
    PCIE_RECEIVE_THROUGHPUT = "pcie_receive_throughput", "PCIe receive", "B/s", Higher, "Bytes received over PCIe a second.";
    PCIE_REPLAY_COUNTER = "pcie_replay_counter", "PCIe retries", "", Lower, "Counter of PCIe retries.";
    POWER_THROTTLE_DURATION = "power_throttle_duration", "Power throttling", "ms", Lower, "Counter of time throttled by power.";
    THERMAL_THROTTLE_DURATION = "thermal_throttle_duration", "Thermal throttling", "ms", Lower, "Counter of time throttled by heat.";
    RETIRED_PAGES_SBE = "retired_pages_sbe", "Retired pages, single-bit", "", Lower, "Pages retired for single-bit errors.";
    RETIRED_PAGES_DBE = "retired_pages_dbe", "Retired pages, double-bit", "", Lower, "Pages retired for double-bit errors.";
    TOTAL_ECC_SBE_VOLATILE = "total_ecc_sbe_volatile", "ECC single-bit, volatile", "", Lower, "Single-bit errors since the driver loaded.";
    TOTAL_ECC_DBE_VOLATILE = "total_ecc_dbe_volatile", "ECC double-bit, volatile", "", Lower, "Double-bit errors since the driver loaded.";
    TOTAL_ECC_SBE_AGGREGATE = "total_ecc_sbe_aggregate", "ECC single-bit, lifetime", "", Lower, "Single-bit errors in the GPU's life.";
    TOTAL_ECC_DBE_AGGREGATE = "total_ecc_dbe_aggregate", "ECC double-bit, lifetime", "", Lower, "Double-bit errors in the GPU's life.";
    TOTAL_NVLINK_CRC_FLIT_ERRORS = "total_nvlink_crc_flit_errors", "NVLink flow errors", "", Lower, "CRC errors in NVLink flow control.";
    TOTAL_NVLINK_CRC_DATA_ERRORS = "total_nvlink_crc_data_errors", "NVLink data errors", "", Lower, "CRC errors in NVLink data.";
    XID_LAST_ERROR = "xid_last_error", "Last XID error", "", Neither, "Code of the last XID error; 0 is none.";
}
