//! GuideLLM, trtllm-bench, InferenceMAX and llama-bench.

use super::engines::drop_unmeasured;
use crate::{
    import::{
        mapping::{AS_IS, Mapping, NANOSECONDS, SECONDS},
        serving::request_log::RequestLog,
        settings::{Depth, Place},
    },
    model::{Input, Kind, Record, Request, Run, Stat, Status, Tag},
    source::json::{Json, Lookup},
};

pub const GUIDELLM: Mapping = Mapping {
    tool: "guidellm",
    kind: Kind::Serving,
    each: Some("benchmarks"),
    dimensions: &[
        ("model", "config>backend>model|worker>backend_model"),
        ("url", "config>backend>target|worker>backend_target"),
        ("strategy", "config>strategy>type_|args>strategy>type_"),
        ("request_rate", "config>strategy>rate|args>strategy>rate"),
        ("concurrency", "config>strategy>streams|args>strategy>streams"),
    ],
    records: &[
        (
            "metrics>output_tokens_per_second>successful>mean",
            "output_token_throughput_avg",
            AS_IS,
        ),
        (
            "metrics>requests_per_second>successful>mean",
            "request_throughput_avg",
            AS_IS,
        ),
        (
            "metrics>time_to_first_token_ms>successful>{}",
            "time_to_first_token",
            AS_IS,
        ),
        (
            "metrics>time_to_first_token_ms>successful>percentiles>{}",
            "time_to_first_token",
            AS_IS,
        ),
        (
            "metrics>inter_token_latency_ms>successful>{}",
            "inter_token_latency",
            AS_IS,
        ),
        (
            "metrics>inter_token_latency_ms>successful>percentiles>{}",
            "inter_token_latency",
            AS_IS,
        ),
        ("metrics>request_latency>successful>{}", "request_latency", SECONDS),
        (
            "metrics>request_latency>successful>percentiles>{}",
            "request_latency",
            SECONDS,
        ),
        (
            "metrics>time_per_output_token_ms>successful>{}",
            "latency_per_output_token",
            AS_IS,
        ),
        (
            "metrics>prompt_token_count>successful>{}",
            "input_sequence_length",
            AS_IS,
        ),
        (
            "metrics>output_token_count>successful>{}",
            "output_sequence_length",
            AS_IS,
        ),
        (
            "metrics>request_concurrency>successful>mean",
            "effective_concurrency_avg",
            AS_IS,
        ),
        (
            "metrics>request_totals>successful|request_totals>successful",
            "request_count_avg",
            AS_IS,
        ),
        (
            "metrics>request_totals>errored|request_totals>errored",
            "error_request_count_avg",
            AS_IS,
        ),
        ("duration", "benchmark_duration_avg", SECONDS),
    ],
    settings: &[
        Place {
            path: "config>requests|request_loader",
            depth: Depth::Nested,
            except: &[],
        },
        Place {
            path: "config>constraints",
            depth: Depth::Nested,
            except: &["current_index"],
        },
    ],
    then: guidellm,
};

fn guidellm(benchmark: &Json<'_>, _: &Input, run: &mut Run) {
    drop_unmeasured(run);
    // The 2025 layout's total rate does not agree with its own lengths.
    let total = "metrics>tokens_per_second>successful>mean";
    benchmark
        .number_at(total)
        .filter(|_| benchmark.has("config"))
        .inspect(|rate| run.measure(Tag::avg("total_token_throughput"), *rate, "metrics.tokens_per_second"));
    let succeeded = run.value(Tag::avg("request_count"));
    if succeeded == Some(0.0) {
        run.status = Status::Failed;
    }
    // A report may keep only a sample of its requests, which would give a wrong goodput.
    if succeeded != Some(benchmark.items_at("requests>successful").len() as f64)
        || !benchmark.has("requests>successful>0")
    {
        return;
    }
    let mut log = RequestLog::default();
    for (list, failed) in [("requests>successful", false), ("requests>errored", true)] {
        for request in benchmark.items_at(list) {
            let row = Request {
                failed,
                start: request
                    .number_at("request_start_time|start_time")
                    .map(|start| start * SECONDS),
                latency: request.number_at("request_latency").map(|latency| latency * SECONDS),
                first_token: request.number_at("time_to_first_token_ms"),
                inter_token: request.number_at("inter_token_latency_ms"),
                input_tokens: request.number_at("prompt_tokens"),
                output_tokens: request.number_at("output_tokens"),
                ..Request::default()
            };
            log.push(row, std::iter::empty());
        }
    }
    log.describe(run, benchmark.number_at("duration"));
}

pub const TRTLLM_BENCH: Mapping = Mapping {
    tool: "trtllm-bench",
    kind: Kind::Batch,
    each: None,
    dimensions: &[
        ("model", "engine>model"),
        ("backend", "engine>backend"),
        ("precision", "engine>quantization|engine>dtype"),
        ("kv_cache_precision", "engine>kv_cache_dtype"),
        ("server_version", "engine>version"),
        ("gpu", "machine>name"),
        ("gpus", "world_info>world_size"),
        ("tensor_parallel", "world_info>tp_size"),
        ("max_batch_size", "world_info>max_batch_size"),
        ("max_num_tokens", "world_info>max_num_tokens"),
        ("kv_cache_percentage", "world_info>kv_cache_percentage"),
    ],
    records: &[
        (
            "performance>system_output_throughput_tok_s",
            "output_token_throughput_avg",
            AS_IS,
        ),
        (
            "performance>system_total_throughput_tok_s",
            "total_token_throughput_avg",
            AS_IS,
        ),
        ("performance>request_throughput_req_s", "request_throughput_avg", AS_IS),
        (
            "performance>output_throughput_per_user_tok_s",
            "output_token_throughput_per_request_avg",
            AS_IS,
        ),
        // Requests are queued all at once, so their latency is not a server's.
        ("performance>request_latency_percentiles_ms>{}", "batch_latency", AS_IS),
        ("performance>total_latency_ms", "benchmark_duration_avg", AS_IS),
        ("streaming_metrics>avg_ttft_ms", "time_to_first_token_avg", AS_IS),
        ("streaming_metrics>ttft_percentiles>{}", "time_to_first_token", AS_IS),
        ("streaming_metrics>avg_tpot_ms", "inter_token_latency_avg", AS_IS),
        ("streaming_metrics>tpot_percentiles>{}", "inter_token_latency", AS_IS),
        (
            "streaming_metrics>token_output_speed_tok_s",
            "output_token_throughput_per_user_avg",
            AS_IS,
        ),
        ("request_info>num_requests", "request_count_avg", AS_IS),
        (
            "request_info>avg_num_concurrent_requests",
            "effective_concurrency_avg",
            AS_IS,
        ),
        ("request_info>avg_input_length", "input_sequence_length_avg", AS_IS),
        ("request_info>avg_output_length", "output_sequence_length_avg", AS_IS),
    ],
    settings: &[
        Place {
            path: "engine",
            depth: Depth::Members,
            except: &[],
        },
        Place {
            path: "world_info",
            depth: Depth::Members,
            except: &["issue_rate"],
        },
    ],
    then: |_, _, _| {},
};

pub const INFERENCEMAX: Mapping = Mapping {
    tool: "inferencemax",
    kind: Kind::Serving,
    each: None,
    dimensions: &[
        ("model", "model"),
        ("gpu", "hw"),
        ("framework", "framework"),
        ("precision", "precision"),
        ("tensor_parallel", "tp"),
        ("expert_parallel", "ep"),
        ("dp_attention", "dp_attention"),
        ("spec_decoding", "spec_decoding"),
        ("disaggregated", "disagg"),
        ("input_length", "isl"),
        ("output_length", "osl"),
        ("concurrency", "conc"),
    ],
    records: &[
        ("tput_per_gpu", "total_token_throughput_per_gpu_avg", AS_IS),
        ("{}_ttft", "time_to_first_token", SECONDS),
        ("{}_tpot", "inter_token_latency", SECONDS),
        ("{}_itl", "inter_chunk_latency", SECONDS),
        ("{}_e2el", "request_latency", SECONDS),
    ],
    settings: &[Place {
        path: "",
        depth: Depth::Members,
        except: &["output_tput", "input_tput", "mean_", "median_", "std_", "p9"],
    }],
    then: inferencemax,
};

fn inferencemax(result: &Json<'_>, input: &Input, run: &mut Run) {
    let is_split = run
        .dimension("disaggregated")
        .is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
    let decoding = result.number_at(if is_split {
        "num_decode_gpu"
    } else {
        "tp|num_decode_gpu"
    });
    let all = decoding.map(|gpus| gpus + result.number_at("num_prefill_gpu").filter(|_| is_split).unwrap_or(0.0));
    all.inspect(|gpus| run.set("gpus", gpus.to_string()));
    // The output rate is divided by the decoding GPUs alone.
    for (metric, key, gpus) in [
        ("output_token_throughput", "output_tput_per_gpu", decoding),
        ("total_token_throughput", "tput_per_gpu", all),
    ] {
        result
            .number_at(key)
            .zip(gpus)
            .inspect(|(rate, gpus)| run.measure(Tag::avg(metric), rate * gpus, &format!("{key} × GPUs")));
    }
    // Early files give their lengths only in their name, as in `8k1k`.
    let thousands = |word: &str| {
        word.strip_suffix('k')?
            .split_once('k')
            .and_then(|(a, b)| Some([a.parse::<u16>().ok()?, b.parse().ok()?]))
    };
    for (key, length) in input
        .file_name()
        .split(['_', '.', '-'])
        .find_map(thousands)
        .into_iter()
        .flat_map(|lengths| ["input_length", "output_length"].into_iter().zip(lengths))
    {
        run.set_if_missing(key, (u32::from(length) * 1024).to_string());
    }
}

pub const LLAMA_BENCH: Mapping = Mapping {
    tool: "llama-bench",
    kind: Kind::Batch,
    each: None,
    dimensions: &[
        ("model", "model_type"),
        ("model_path", "model_filename"),
        ("gpu", "gpu_info"),
        ("cpu", "cpu_info"),
        ("backend", "backends"),
        ("commit", "build_commit"),
        ("n_batch", "n_batch"),
        ("n_ubatch", "n_ubatch"),
        ("n_threads", "n_threads"),
        ("n_gpu_layers", "n_gpu_layers"),
        ("n_cpu_moe", "n_cpu_moe"),
        ("type_k", "type_k"),
        ("type_v", "type_v"),
        ("split_mode", "split_mode"),
        ("tensor_split", "tensor_split"),
        ("date", "test_time"),
    ],
    records: &[("avg_ns", "batch_latency_avg", NANOSECONDS)],
    settings: &[Place {
        path: "",
        depth: Depth::Members,
        except: &[
            "avg_",
            "stddev_",
            "samples_",
            "model_size",
            "model_n_params",
            "build_number",
            "n_prompt",
            "n_gen",
            "n_depth",
        ],
    }],
    then: llama_bench,
};

fn llama_bench(test: &Json<'_>, _: &Input, run: &mut Run) {
    let [prompt, generated, depth] = ["n_prompt", "n_gen", "n_depth"].map(|key| test.number_at(key).unwrap_or(0.0));
    let (name, metric) = match (prompt > 0.0, generated > 0.0) {
        (true, true) => (format!("pp{prompt}+tg{generated}"), "total_token_throughput"),
        (true, false) => (format!("pp{prompt}"), "input_token_throughput"),
        (false, _) => (format!("tg{generated}"), "output_token_throughput"),
    };
    run.set(
        "test",
        if depth > 0.0 {
            format!("{name} @ d{depth}")
        } else {
            name
        },
    );
    // CSV writes flags as digits.
    for flag in ["flash_attn", "no_kv_offload", "use_mmap"] {
        test.text_at(flag).inspect(|value| {
            run.set(
                flag,
                if value == "1" {
                    "true"
                } else if value == "0" {
                    "false"
                } else {
                    value
                },
            )
        });
    }
    for (key, stat) in [("avg_ts", Stat::Avg), ("stddev_ts", Stat::Std)] {
        test.number_at(key)
            .inspect(|rate| run.add(Record::new(Tag::new(metric, stat), *rate, key)));
    }
}
