//! The one routine from single requests to statistics, whichever tool logged them.

use std::sync::Arc;

use crate::{
    model::{Metric, Request, Requests, Run, Status, Tag, metric},
    stats,
};

/// Gaps later in an answer than this are pooled, but not charted by position.
const POSITIONS: usize = 4096;
const ORIGIN: &str = "computed from the requests";

#[derive(Default)]
pub struct RequestLog {
    origin: Option<i64>,
    rows: Vec<Request>,
    gaps: Vec<f64>,
    by_position: Vec<stats::Mean>,
    pub reasoning: bool,
}

impl RequestLog {
    /// Milliseconds from the first time that was asked about.
    pub fn since_first(&mut self, nanoseconds: i64) -> f64 {
        nanoseconds.saturating_sub(*self.origin.get_or_insert(nanoseconds)) as f64 / 1e6
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Adds a request, with the gaps between its chunks in milliseconds.
    pub fn push(&mut self, mut request: Request, gaps: impl IntoIterator<Item = f64>) {
        for value in request.values_mut() {
            value.take_if(|value| !value.is_finite());
        }
        self.rows.push(request);
        if request.failed {
            return;
        }
        for (position, gap) in gaps.into_iter().filter(|gap| gap.is_finite()).enumerate() {
            self.gaps.push(gap);
            if position == self.by_position.len() && position < POSITIONS {
                self.by_position.push(stats::Mean::default());
            }
            if let Some(mean) = self.by_position.get_mut(position) {
                mean.add(gap, 1.0);
            }
        }
    }

    /// Gives the run its detail, and each metric that it lacks altogether.
    /// Without `seconds`, the run lasts from the first successful request's start to the last one's end.
    pub fn describe(mut self, run: &mut Run, seconds: Option<f64>) {
        self.start_at_zero();
        let seconds = seconds.or_else(|| self.seconds()).filter(|seconds| seconds.is_finite());
        let gaps = stats::sorted(self.gaps);
        let requests = Requests {
            seconds: seconds.unwrap_or(0.0),
            rows: self.rows,
            gap_by_position: self.by_position.iter().map(|mean| mean.value()).collect(),
            gaps: stats::histogram(&gaps),
            reasoning: self.reasoning,
        };
        for &metric in Request::METRICS {
            summarise(run, metric, &stats::sorted(requests.column(metric)));
        }
        summarise(run, metric::INTER_CHUNK_LATENCY, &gaps);
        count(run, &requests);
        run.detail.requests = Some(Arc::new(requests));
    }

    fn start_at_zero(&mut self) {
        let first = self.rows.iter().filter_map(|request| request.start).reduce(f64::min);
        for start in self.rows.iter_mut().filter_map(|request| request.start.as_mut()) {
            *start -= first.unwrap_or(0.0);
        }
    }

    fn seconds(&self) -> Option<f64> {
        let timed = || {
            self.rows
                .iter()
                .filter(|request| !request.failed && request.latency.is_some())
        };
        let first = timed().filter_map(|request| request.start).reduce(f64::min)?;
        let last = timed()
            .filter_map(|request| Some(request.start? + request.latency?))
            .reduce(f64::max)?;
        Some((last - first) / 1e3)
    }
}

/// Records the statistics of a metric, unless the run has it.
pub fn summarise(run: &mut Run, metric: Metric, sorted: &[f64]) {
    if !run.has_metric(metric) {
        for (stat, value) in stats::summarise(sorted) {
            run.measure(Tag::new(metric, stat), value, ORIGIN);
        }
    }
}

/// The counts of requests, and the rates of requests and tokens.
fn count(run: &mut Run, requests: &Requests) {
    let succeeded = requests.succeeded().count();
    let mut fill = |metric: Metric, value: Option<f64>| {
        if let Some(value) = value.filter(|_| !run.has_metric(metric)) {
            run.measure(Tag::avg(metric), value, ORIGIN);
        }
    };
    fill(metric::REQUEST_COUNT, Some(succeeded as f64));
    fill(
        metric::ERROR_REQUEST_COUNT,
        Some((requests.rows.len() - succeeded) as f64),
    );
    // A total needs the length of every request.
    let total = |metric: Metric| {
        let lengths = requests.column(metric);
        (lengths.len() == succeeded).then(|| lengths.iter().sum::<f64>())
    };
    if requests.seconds > 0.0 && succeeded > 0 {
        let output = total(metric::OUTPUT_SEQUENCE_LENGTH);
        let both = total(metric::INPUT_SEQUENCE_LENGTH)
            .zip(output)
            .map(|(input, output)| input + output);
        fill(metric::REQUEST_THROUGHPUT, Some(succeeded as f64 / requests.seconds));
        fill(
            metric::OUTPUT_TOKEN_THROUGHPUT,
            output.map(|tokens| tokens / requests.seconds),
        );
        fill(
            metric::TOTAL_TOKEN_THROUGHPUT,
            both.map(|tokens| tokens / requests.seconds),
        );
    }
    if succeeded == 0 {
        run.status = Status::Failed;
    }
}
