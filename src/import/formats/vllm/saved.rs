//! The JSON that vLLM's benchmarks save.

use super::tools;
use crate::{
    import::parts::{
        mapping::{Mapping, SECONDS, average, statistics},
        saved_serving,
        settings::{Place, own_setting, setting},
    },
    model::{Input, Run, key, metric},
    source::json::Json,
};

pub const SERVE: Mapping = Mapping {
    tool: tools::SERVE,
    dimensions: &[
        setting(key::MODEL, "model_id"),
        setting(key::BACKEND, "backend"),
        setting(key::CONCURRENCY, "max_concurrency"),
        setting(key::REQUEST_RATE, "request_rate"),
        setting(key::NUM_PROMPTS, "num_prompts"),
        own_setting("burstiness", "burstiness"),
        setting(key::DATE, "date"),
    ],
    figures: saved_serving::FIGURES,
    settings: &[Place::top(&[
        "tokenizer_id",
        "endpoint_type",
        "total_",
        "max_output_tokens_per_s",
        "rtfx",
        "spec_decode_",
        "ttfts",
        "itls",
        "latencies",
        "queue_times",
        "input_lens",
        "output_lens",
        "errors",
        "start_times",
        "generated_texts",
    ])],
    then: complete_serving,
};

pub const THROUGHPUT: Mapping = Mapping {
    tool: tools::THROUGHPUT,
    dimensions: &[setting(key::MODEL, "model_id")],
    figures: &[
        average("tokens_per_second", metric::TOTAL_TOKEN_THROUGHPUT),
        average("requests_per_second", metric::REQUEST_THROUGHPUT),
        average("num_requests", metric::REQUEST_COUNT),
        average("elapsed_time", metric::BENCHMARK_DURATION).times(SECONDS),
    ],
    settings: &[Place::top(&["total_"])],
    then: |_, _, _| {},
};

pub const LATENCY: Mapping = Mapping {
    tool: tools::LATENCY,
    dimensions: &[setting(key::MODEL, "model_id")],
    figures: &[
        average("avg_latency", metric::BATCH_LATENCY).times(SECONDS),
        statistics("percentiles>{}", metric::BATCH_LATENCY).times(SECONDS),
    ],
    settings: &[Place::top(&["latencies"])],
    then: |_, _, _| {},
};

fn complete_serving(result: &Json<'_>, _: &Input, run: &mut Run) {
    SERVE.keep_other_text(result, run, &["tokenizer_id", "endpoint_type"]);
    saved_serving::complete(result, run);
}
