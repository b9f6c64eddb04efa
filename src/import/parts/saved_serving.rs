//! The JSON that the serving benchmarks of vLLM and SGLang both save.

use super::{
    mapping::{Figure, SECONDS, average, figure, own_figure, statistics},
    request_log::{self, RequestLog},
    serving,
};
use crate::{
    model::{Request, Run, Stat, metric},
    source::json::{Json, Lookup},
    stats,
};

pub const FIGURES: &[Figure] = &[
    average("output_throughput", metric::OUTPUT_TOKEN_THROUGHPUT),
    average("request_throughput", metric::REQUEST_THROUGHPUT),
    statistics("{}_ttft_ms", metric::TIME_TO_FIRST_TOKEN),
    statistics("{}_tpot_ms", metric::INTER_TOKEN_LATENCY),
    statistics("{}_itl_ms", metric::INTER_CHUNK_LATENCY),
    statistics("{}_e2el_ms", metric::REQUEST_LATENCY),
    statistics("{}_e2e_latency_ms", metric::REQUEST_LATENCY),
    average("request_goodput|request_goodput:", metric::REQUEST_GOODPUT),
    average(
        "total_token_throughput|total_throughput",
        metric::TOTAL_TOKEN_THROUGHPUT,
    ),
    average("input_throughput", metric::INPUT_TOKEN_THROUGHPUT),
    average("completed", metric::REQUEST_COUNT),
    average("failed", metric::ERROR_REQUEST_COUNT),
    average("duration", metric::BENCHMARK_DURATION).times(SECONDS),
    average("total_input_tokens", metric::TOTAL_ISL),
    average("total_output_tokens", metric::TOTAL_OSL),
    figure("max_concurrent_requests", metric::EFFECTIVE_CONCURRENCY, Stat::Max),
    own_figure("accept_length|spec_decode_acceptance_length", "accept_length"),
];

/// Adds what follows from the figures, and from any arrays with an item for each request.
pub fn complete(result: &Json<'_>, run: &mut Run) {
    serving::drop_unmeasured(run);
    serving::count_failures(run, result.number_at("num_prompts"));
    let arrays = Arrays::of(result);
    if !arrays.first_tokens.is_empty() {
        let mut log = RequestLog::default();
        for at in 0..arrays.first_tokens.len() {
            let gaps = arrays.gaps_of(at);
            log.push(arrays.request(at, &gaps), gaps);
        }
        log.describe(run, result.number_at("duration"));
    }
    // A failed request has the latency 0.
    let latencies = arrays
        .latencies
        .iter()
        .filter_map(milliseconds)
        .filter(|latency| *latency > 0.0);
    request_log::summarise(run, metric::REQUEST_LATENCY, &stats::sorted(latencies.collect()));
    serving::average_lengths(run);
}

/// Their times are in seconds.
struct Arrays<'r, 'a> {
    first_tokens: &'r [Json<'a>],
    gaps: &'r [Json<'a>],
    latencies: &'r [Json<'a>],
    starts: &'r [Json<'a>],
    inputs: &'r [Json<'a>],
    outputs: &'r [Json<'a>],
    errors: &'r [Json<'a>],
}

impl<'r, 'a> Arrays<'r, 'a> {
    fn of(result: &'r Json<'a>) -> Self {
        Self {
            first_tokens: result.items_at("ttfts"),
            gaps: result.items_at("itls"),
            latencies: result.items_at("latencies"),
            starts: result.items_at("start_times"),
            inputs: result.items_at("input_lens"),
            outputs: result.items_at("output_lens"),
            errors: result.items_at("errors"),
        }
    }

    fn gaps_of(&self, at: usize) -> Vec<f64> {
        self.gaps
            .get(at)
            .map_or(&[][..], Lookup::items)
            .iter()
            .filter_map(milliseconds)
            .collect()
    }

    fn request(&self, at: usize, gaps: &[f64]) -> Request {
        let first_token = self.first_tokens.get(at).and_then(milliseconds);
        let output_tokens = self.outputs.get(at).and_then(Lookup::number);
        let has_error = self
            .errors
            .get(at)
            .and_then(Lookup::text)
            .is_some_and(|error| !error.is_empty());
        let decoding: f64 = gaps.iter().sum();
        let later_tokens = output_tokens
            .map(|tokens| tokens - 1.0)
            .filter(|later| *later > 0.0 && !gaps.is_empty());
        Request {
            failed: has_error || output_tokens == Some(0.0),
            start: self.starts.get(at).and_then(milliseconds),
            latency: self
                .latencies
                .get(at)
                .and_then(milliseconds)
                .or(first_token.map(|first| first + decoding)),
            first_token,
            second_token: gaps.first().copied(),
            inter_token: later_tokens.map(|later| decoding / later),
            input_tokens: self.inputs.get(at).and_then(Lookup::number),
            output_tokens,
        }
    }
}

fn milliseconds(seconds: &Json<'_>) -> Option<f64> {
    Some(seconds.number()? * SECONDS)
}
