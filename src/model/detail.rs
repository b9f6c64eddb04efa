//! What charts and goodput need beyond the records.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    metric::{self, Metric},
    sym::Sym,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// Shared by the copies of a run, which Undo keeps.
    pub requests: Option<Arc<Requests>>,
    pub telemetry: Vec<Telemetry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requests {
    pub rows: Vec<Request>,
    /// What throughput and goodput divide by.
    pub seconds: f64,
    /// The mean gap before the second chunk, the third and so on, in milliseconds.
    pub gap_by_position: Vec<f64>,
    pub gaps: Option<Histogram>,
    /// Some answers held reasoning text.
    pub reasoning: bool,
}

/// One request. Times are in milliseconds, and `start` counts from the first request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub failed: bool,
    pub start: Option<f64>,
    pub latency: Option<f64>,
    pub first_token: Option<f64>,
    pub second_token: Option<f64>,
    pub inter_token: Option<f64>,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
}

impl Request {
    pub const METRICS: &[Metric] = &[
        metric::TIME_TO_FIRST_TOKEN,
        metric::INTER_TOKEN_LATENCY,
        metric::REQUEST_LATENCY,
        metric::TIME_TO_SECOND_TOKEN,
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER,
        metric::INPUT_SEQUENCE_LENGTH,
        metric::OUTPUT_SEQUENCE_LENGTH,
    ];

    pub fn values_mut(&mut self) -> [&mut Option<f64>; 7] {
        let Self {
            start,
            latency,
            first_token,
            second_token,
            inter_token,
            input_tokens,
            output_tokens,
            ..
        } = self;
        [
            start,
            latency,
            first_token,
            second_token,
            inter_token,
            input_tokens,
            output_tokens,
        ]
    }

    pub fn value(&self, of: Metric) -> Option<f64> {
        match of {
            metric::REQUEST_LATENCY => self.latency,
            metric::TIME_TO_FIRST_TOKEN => self.first_token,
            metric::TIME_TO_SECOND_TOKEN => self.second_token,
            metric::INTER_TOKEN_LATENCY => self.inter_token,
            metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER => self.inter_token.filter(|gap| *gap > 0.0).map(|gap| 1e3 / gap),
            metric::INPUT_SEQUENCE_LENGTH => self.input_tokens,
            metric::OUTPUT_SEQUENCE_LENGTH => self.output_tokens,
            _ => None,
        }
    }
}

impl Requests {
    pub fn succeeded(&self) -> impl Iterator<Item = &Request> {
        self.rows.iter().filter(|request| !request.failed)
    }

    /// A metric's value for each successful request that has one.
    pub fn column(&self, metric: Metric) -> Vec<f64> {
        self.succeeded().filter_map(|request| request.value(metric)).collect()
    }
}

/// Counts in bins of equal width.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<u32>,
}

/// One metric of one GPU over time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Telemetry {
    pub metric: Sym,
    pub gpu: u16,
    /// Milliseconds since the first sample, and the value.
    pub points: Vec<(f64, f64)>,
}
