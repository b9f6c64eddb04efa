//! The benchmarks that ship with vLLM and SGLang.

use crate::{
    import::{
        mapping::{AS_IS, Mapping, SECONDS},
        serving::request_log::RequestLog,
        settings::{Depth, Place},
    },
    model::{Input, Kind, Level, Request, Run, Status, Tag, unit},
    source::json::{Json, Lookup},
};

const SERVING: &[(&str, &str, f64)] = &[
    ("output_throughput", "output_token_throughput_avg", AS_IS),
    ("request_throughput", "request_throughput_avg", AS_IS),
    ("{}_ttft_ms", "time_to_first_token", AS_IS),
    ("{}_tpot_ms", "inter_token_latency", AS_IS),
    ("{}_itl_ms", "inter_chunk_latency", AS_IS),
    ("{}_e2el_ms", "request_latency", AS_IS),
    ("{}_e2e_latency_ms", "request_latency", AS_IS),
    ("request_goodput|request_goodput:", "request_goodput_avg", AS_IS),
    (
        "total_token_throughput|total_throughput",
        "total_token_throughput_avg",
        AS_IS,
    ),
    ("input_throughput", "input_token_throughput_avg", AS_IS),
    ("completed", "request_count_avg", AS_IS),
    ("failed", "error_request_count_avg", AS_IS),
    ("duration", "benchmark_duration_avg", SECONDS),
    ("total_input_tokens", "total_isl_avg", AS_IS),
    ("total_output_tokens", "total_osl_avg", AS_IS),
    ("max_concurrent_requests", "effective_concurrency_max", AS_IS),
    ("accept_length|spec_decode_acceptance_length", "accept_length", AS_IS),
];

pub const VLLM_SERVE: Mapping = Mapping {
    tool: "vllm",
    kind: Kind::Serving,
    each: None,
    dimensions: &[
        ("model", "model_id"),
        ("backend", "backend"),
        ("concurrency", "max_concurrency"),
        ("request_rate", "request_rate"),
        ("num_prompts", "num_prompts"),
        ("burstiness", "burstiness"),
        ("date", "date"),
    ],
    records: SERVING,
    settings: &[Place {
        path: "",
        depth: Depth::Members,
        except: &[
            "tokenizer_id",
            "endpoint_type",
            "total_",
            "max_output_tokens_per_s",
            "rtfx",
            "spec_decode_",
            "ttfts",
            "itls",
            "latencies",
            "input_lens",
            "output_lens",
            "errors",
            "start_times",
            "generated_texts",
        ],
    }],
    then: |result, input, run| {
        VLLM_SERVE.keep_other_text(result, run, &["tokenizer_id", "endpoint_type"]);
        serving(result, input, run);
    },
};

pub const SGLANG: Mapping = Mapping {
    tool: "sglang",
    kind: Kind::Serving,
    each: None,
    dimensions: &[
        ("model", "server_info>model_path"),
        ("backend", "backend"),
        ("dataset", "dataset_name"),
        ("concurrency", "max_concurrency"),
        ("request_rate", "request_rate"),
        ("tensor_parallel", "server_info>tp_size"),
        ("server_version", "server_info>version"),
        ("tag", "tag"),
    ],
    records: SERVING,
    settings: &[
        Place {
            path: "server_info",
            depth: Depth::Members,
            except: &[
                "max_total_num_tokens",
                "max_req_input_len",
                "internal_states",
                "last_gen_",
                "status",
            ],
        },
        Place {
            path: "",
            depth: Depth::Members,
            except: &[
                "random_",
                "total_",
                "max_output_tokens_per_s",
                "concurrency",
                "ttfts",
                "itls",
                "input_lens",
                "output_lens",
                "errors",
                "generated_texts",
            ],
        },
    ],
    then: |result, input, run| {
        // The lengths are written for every data set, and mean something for one.
        if run
            .dimension("dataset")
            .is_some_and(|dataset| dataset.starts_with("random"))
        {
            let lengths = [
                ("input_length", "random_input_len"),
                ("output_length", "random_output_len"),
                ("length_range_ratio", "random_range_ratio"),
            ];
            crate::import::mapping::set_dimensions(run, result, &lengths);
        }
        result
            .number_at("concurrency")
            .inspect(|measured| run.measure(Tag::avg("effective_concurrency"), *measured, "concurrency"));
        serving(result, input, run);
    },
};

pub const VLLM_THROUGHPUT: Mapping = Mapping {
    tool: "vllm throughput",
    kind: Kind::Batch,
    each: None,
    dimensions: &[("model", "model_id")],
    records: &[
        ("tokens_per_second", "total_token_throughput_avg", AS_IS),
        ("requests_per_second", "request_throughput_avg", AS_IS),
        ("num_requests", "request_count_avg", AS_IS),
        ("elapsed_time", "benchmark_duration_avg", SECONDS),
    ],
    settings: &[Place {
        path: "",
        depth: Depth::Members,
        except: &["total_"],
    }],
    then: |_, _, _| {},
};

pub const VLLM_LATENCY: Mapping = Mapping {
    tool: "vllm latency",
    kind: Kind::Batch,
    each: None,
    dimensions: &[("model", "model_id")],
    records: &[
        ("avg_latency", "batch_latency_avg", SECONDS),
        ("percentiles>{}", "batch_latency", SECONDS),
    ],
    settings: &[Place {
        path: "",
        depth: Depth::Members,
        except: &["latencies"],
    }],
    then: |_, _, _| {},
};

fn serving(result: &Json<'_>, _: &Input, run: &mut Run) {
    drop_unmeasured(run);
    let completed = result.number_at("completed").unwrap_or(0.0);
    if let Some(failed) = result
        .number_at("num_prompts")
        .map(|sent| sent - completed)
        .filter(|failed| *failed >= 0.0 && !result.has("failed"))
    {
        run.measure(Tag::avg("error_request_count"), failed, "num_prompts − completed");
    }
    if let Some(failed) = run
        .value(Tag::avg("error_request_count"))
        .filter(|failed| *failed > 0.0)
    {
        run.note(Level::Warning, format!("Failed requests: {failed}."));
    }
    if result.has("ttfts>0") {
        requests(result).describe(run, result.number_at("duration"));
    }
    for (metric, total) in [
        ("input_sequence_length", "total_input_tokens"),
        ("output_sequence_length", "total_output_tokens"),
    ] {
        if let Some(tokens) = result
            .number_at(total)
            .filter(|_| completed > 0.0 && !run.has_metric(metric))
        {
            run.measure(Tag::avg(metric), tokens / completed, &format!("{total} / completed"));
        }
    }
    if completed == 0.0 {
        run.status = Status::Failed;
    }
}

/// A latency with no samples is written as zero.
pub fn drop_unmeasured(run: &mut Run) {
    let records = run.records.clone();
    run.records.retain(|record| {
        record.unit != unit::MS
            || records
                .iter()
                .any(|other| other.tag.metric == record.tag.metric && other.value != 0.0)
    });
}

/// Per-request arrays, whose times are in seconds.
fn requests(result: &Json<'_>) -> RequestLog {
    let [first_tokens, gaps, inputs, outputs, errors, starts] =
        ["ttfts", "itls", "input_lens", "output_lens", "errors", "start_times"].map(|key| result.items_at(key));
    let mut log = RequestLog::default();
    for at in 0..first_tokens.len() {
        let number = |column: &[Json<'_>]| column.get(at)?.number();
        let gaps: Vec<f64> = gaps
            .get(at)
            .map_or(&[][..], Lookup::items)
            .iter()
            .filter_map(|gap| Some(gap.number()? * SECONDS))
            .collect();
        let (first_token, output_tokens, decoding) = (
            number(first_tokens).map(|time| time * SECONDS),
            number(outputs),
            gaps.iter().sum::<f64>(),
        );
        let request = Request {
            failed: errors
                .get(at)
                .and_then(Lookup::text)
                .is_some_and(|error| !error.is_empty())
                || output_tokens == Some(0.0),
            start: number(starts).map(|start| start * SECONDS),
            latency: first_token.map(|first| first + decoding),
            first_token,
            second_token: gaps.first().copied(),
            inter_token: output_tokens
                .filter(|tokens| *tokens > 1.0 && !gaps.is_empty())
                .map(|tokens| decoding / (tokens - 1.0)),
            input_tokens: number(inputs),
            output_tokens,
        };
        log.push(request, gaps.into_iter());
    }
    log
}
