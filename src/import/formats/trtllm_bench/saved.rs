//! The report of `--report_json`.

use crate::{
    import::{
        format::Tool,
        parts::{
            mapping::{Mapping, average, statistics},
            settings::{Place, own_setting, setting},
        },
    },
    model::{Kind, key, metric},
};

pub const REPORT: Mapping = Mapping {
    tool: Tool {
        name: "trtllm-bench",
        kind: Kind::Batch,
    },
    dimensions: &[
        setting(key::MODEL, "engine>model"),
        setting(key::BACKEND, "engine>backend"),
        setting(key::PRECISION, "engine>quantization|engine>dtype"),
        own_setting("kv_cache_precision", "engine>kv_cache_dtype"),
        setting(key::SERVER_VERSION, "engine>version"),
        setting(key::GPU, "machine>name"),
        setting(key::GPUS, "world_info>world_size"),
        setting(key::TENSOR_PARALLEL, "world_info>tp_size"),
        setting(key::MAX_BATCH_SIZE, "world_info>max_batch_size"),
        own_setting("max_num_tokens", "world_info>max_num_tokens"),
        setting(key::KV_CACHE_PERCENTAGE, "world_info>kv_cache_percentage"),
    ],
    figures: &[
        average(
            "performance>system_output_throughput_tok_s",
            metric::OUTPUT_TOKEN_THROUGHPUT,
        ),
        average(
            "performance>system_total_throughput_tok_s",
            metric::TOTAL_TOKEN_THROUGHPUT,
        ),
        average("performance>request_throughput_req_s", metric::REQUEST_THROUGHPUT),
        average(
            "performance>output_throughput_per_user_tok_s",
            metric::OUTPUT_TOKEN_THROUGHPUT_PER_REQUEST,
        ),
        statistics("performance>request_latency_percentiles_ms>{}", metric::BATCH_LATENCY),
        average("performance>total_latency_ms", metric::BENCHMARK_DURATION),
        average("streaming_metrics>avg_ttft_ms", metric::TIME_TO_FIRST_TOKEN),
        statistics("streaming_metrics>ttft_percentiles>{}", metric::TIME_TO_FIRST_TOKEN),
        average("streaming_metrics>avg_tpot_ms", metric::INTER_TOKEN_LATENCY),
        statistics("streaming_metrics>tpot_percentiles>{}", metric::INTER_TOKEN_LATENCY),
        average(
            "streaming_metrics>token_output_speed_tok_s",
            metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER,
        ),
        average("request_info>num_requests", metric::REQUEST_COUNT),
        average(
            "request_info>avg_num_concurrent_requests",
            metric::EFFECTIVE_CONCURRENCY,
        ),
        average("request_info>avg_input_length", metric::INPUT_SEQUENCE_LENGTH),
        average("request_info>avg_output_length", metric::OUTPUT_SEQUENCE_LENGTH),
    ],
    settings: &[
        Place::members("engine", &[]),
        Place::members("world_info", &["issue_rate"]),
    ],
    then: |_, _, _| {},
};
