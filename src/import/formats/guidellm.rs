//! GuideLLM's report, which has a run for each of its `benchmarks`.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::{
            mapping::{Mapping, SECONDS, average, statistics},
            request_log::RequestLog,
            serving::drop_unmeasured,
            settings::{Place, own_setting, setting},
        },
    },
    model::{Input, Kind, Level, Request, Run, Status, Tag, key, metric},
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "GuideLLM",
        command: "guidellm benchmark --output-path benchmarks.json",
        reads: "The JSON report, with its requests where it has them all",
    },
    tools: &[BENCHMARK.tool],
    forms: &[
        Form::object(&["benchmarks>0>metrics>time_to_first_token_ms"], |report, input| {
            BENCHMARK.read_each(report.items_at("benchmarks"), input)
        }),
        Form::Telltales(&["\"guidellm_version\""]),
    ],
};

const BENCHMARK: Mapping = Mapping {
    tool: Tool {
        name: "guidellm",
        kind: Kind::Serving,
    },
    dimensions: &[
        setting(key::MODEL, "config>backend>model|worker>backend_model"),
        setting(key::URL, "config>backend>target|worker>backend_target"),
        own_setting("strategy", "config>strategy>type_|args>strategy>type_"),
        setting(key::REQUEST_RATE, "config>strategy>rate|args>strategy>rate"),
        setting(key::CONCURRENCY, "config>strategy>streams|args>strategy>streams"),
    ],
    figures: &[
        average(
            "metrics>output_tokens_per_second>successful>mean",
            metric::OUTPUT_TOKEN_THROUGHPUT,
        ),
        average(
            "metrics>requests_per_second>successful>mean",
            metric::REQUEST_THROUGHPUT,
        ),
        average("metrics>request_goodput>successful>mean", metric::REQUEST_GOODPUT),
        statistics(
            "metrics>time_to_first_token_ms>successful>{}",
            metric::TIME_TO_FIRST_TOKEN,
        ),
        statistics(
            "metrics>time_to_first_token_ms>successful>percentiles>{}",
            metric::TIME_TO_FIRST_TOKEN,
        ),
        statistics(
            "metrics>inter_token_latency_ms>successful>{}",
            metric::INTER_TOKEN_LATENCY,
        ),
        statistics(
            "metrics>inter_token_latency_ms>successful>percentiles>{}",
            metric::INTER_TOKEN_LATENCY,
        ),
        statistics("metrics>request_latency>successful>{}", metric::REQUEST_LATENCY).times(SECONDS),
        statistics(
            "metrics>request_latency>successful>percentiles>{}",
            metric::REQUEST_LATENCY,
        )
        .times(SECONDS),
        statistics(
            "metrics>time_per_output_token_ms>successful>{}",
            metric::LATENCY_PER_OUTPUT_TOKEN,
        ),
        statistics(
            "metrics>prompt_token_count>successful>{}",
            metric::INPUT_SEQUENCE_LENGTH,
        ),
        statistics(
            "metrics>output_token_count>successful>{}",
            metric::OUTPUT_SEQUENCE_LENGTH,
        ),
        average(
            "metrics>request_concurrency>successful>mean",
            metric::EFFECTIVE_CONCURRENCY,
        ),
        average(
            "metrics>request_totals>successful|request_totals>successful",
            metric::REQUEST_COUNT,
        ),
        average(
            "metrics>request_totals>errored|request_totals>errored",
            metric::ERROR_REQUEST_COUNT,
        ),
        average("duration", metric::BENCHMARK_DURATION).times(SECONDS),
    ],
    settings: &[
        Place::nested("config>requests|request_loader", &[]),
        Place::nested("config>constraints", &["current_index"]),
    ],
    then: complete,
};

fn complete(benchmark: &Json<'_>, _: &Input, run: &mut Run) {
    drop_unmeasured(run);
    // The 2025 layout's total rate does not agree with its own lengths.
    if let Some(rate) = benchmark
        .number_at("metrics>tokens_per_second>successful>mean")
        .filter(|_| benchmark.has("config"))
    {
        run.measure(
            Tag::avg(metric::TOTAL_TOKEN_THROUGHPUT),
            rate,
            "metrics.tokens_per_second",
        );
    }
    let succeeded = run.value(Tag::avg(metric::REQUEST_COUNT)).unwrap_or(0.0);
    if succeeded == 0.0 && run.has_metric(metric::REQUEST_COUNT) {
        run.status = Status::Failed;
    }
    tell_of_cut_requests(benchmark, succeeded, run);
    // A report may keep only a sample of its requests, which would give a wrong goodput.
    let kept = benchmark.items_at("requests>successful");
    if !kept.is_empty() && kept.len() as f64 == succeeded {
        let mut log = RequestLog::default();
        for request in kept {
            log.push(row(request), []);
        }
        for request in benchmark.items_at("requests>errored") {
            log.push(
                Request {
                    failed: true,
                    ..row(request)
                },
                [],
            );
        }
        log.describe(run, benchmark.number_at("duration"));
    }
}

/// The time limit always cuts the requests in flight. Where those are many, the rates leave out much of the work.
fn tell_of_cut_requests(benchmark: &Json<'_>, succeeded: f64, run: &mut Run) {
    const TOLERATED_SHARE: f64 = 0.1;
    let cut = benchmark
        .number_at("metrics>request_totals>incomplete|request_totals>incomplete")
        .unwrap_or(0.0);
    if cut > succeeded * TOLERATED_SHARE {
        let text = format!(
            "The time limit cut off {cut} requests, and {succeeded} finished. The figures count only those, so throughput \
             is too low and the slowest requests are missing. Run for longer."
        );
        run.note(Level::Warning, text);
    }
}

fn row(request: &Json<'_>) -> Request {
    Request {
        start: request
            .number_at("request_start_time|start_time")
            .map(|start| start * SECONDS),
        latency: request.number_at("request_latency").map(|latency| latency * SECONDS),
        first_token: request.number_at("time_to_first_token_ms"),
        inter_token: request.number_at("inter_token_latency_ms"),
        input_tokens: request.number_at("prompt_tokens"),
        output_tokens: request.number_at("output_tokens"),
        ..Request::default()
    }
}
