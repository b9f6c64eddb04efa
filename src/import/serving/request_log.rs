//! The one routine from single requests to statistics, whichever tool logged them.

use crate::{
    model::{Request, Requests, Run, Status, Sym, Tag},
    stats,
};

/// Gaps later in an answer than this are pooled, but not charted by position.
const POSITIONS: usize = 4096;

#[derive(Default)]
pub struct RequestLog {
    origin: Option<i64>,
    rows: Vec<Request>,
    gaps: Vec<f64>,
    /// The sum and the count of the gaps at each position.
    by_position: Vec<(f64, f64)>,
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
    pub fn push(&mut self, mut request: Request, gaps: impl Iterator<Item = f64>) {
        request
            .values_mut()
            .into_iter()
            .for_each(|value| *value = value.filter(|value| value.is_finite()));
        for (position, gap) in gaps.filter(|gap| !request.failed && gap.is_finite()).enumerate() {
            self.gaps.push(gap);
            if position == self.by_position.len() && position < POSITIONS {
                self.by_position.push((0.0, 0.0));
            }
            self.by_position
                .get_mut(position)
                .into_iter()
                .for_each(|(sum, count)| (*sum, *count) = (*sum + gap, *count + 1.0));
        }
        self.rows.push(request);
    }

    /// Gives the run its detail, and each metric that it lacks altogether.
    /// Without `seconds`, the run lasts from the first successful request's start to the last one's end.
    pub fn describe(mut self, run: &mut Run, seconds: Option<f64>) {
        let first = self
            .rows
            .iter()
            .filter_map(|request| request.start)
            .reduce(f64::min)
            .unwrap_or(0.0);
        self.rows
            .iter_mut()
            .for_each(|request| request.start = request.start.map(|start| start - first));
        let spans = || {
            self.rows
                .iter()
                .filter(|request| !request.failed)
                .filter_map(|request| request.start.zip(request.latency))
        };
        let extent = spans()
            .map(|(start, latency)| start + latency)
            .reduce(f64::max)
            .zip(spans().map(|span| span.0).reduce(f64::min));
        let gaps = stats::sorted(self.gaps);
        let requests = Requests {
            seconds: seconds
                .or(extent.map(|(end, start)| (end - start) / 1e3))
                .filter(|seconds| seconds.is_finite())
                .unwrap_or(0.0),
            rows: self.rows,
            gap_by_position: self.by_position.into_iter().map(|(sum, count)| sum / count).collect(),
            gaps: stats::histogram(&gaps),
            reasoning: self.reasoning,
        };
        let had: Vec<Sym> = run.records.iter().map(|record| record.tag.metric).collect();
        let mut measure = |tag: Tag, value: f64| {
            if !had.contains(&tag.metric) {
                run.measure(tag, value, "computed from the requests");
            }
        };
        let columns = Request::METRICS
            .iter()
            .map(|metric| (*metric, stats::sorted(requests.column(metric))));
        for (metric, values) in columns.chain([("inter_chunk_latency", gaps)]) {
            stats::summarise(&values)
                .into_iter()
                .for_each(|(stat, value)| measure(Tag::new(metric, stat), value));
        }
        let succeeded = requests.succeeded().count();
        measure(Tag::avg("request_count"), succeeded as f64);
        measure(
            Tag::avg("error_request_count"),
            (requests.rows.len() - succeeded) as f64,
        );
        let total = |metric: &str| {
            Some(requests.column(metric))
                .filter(|column| column.len() == succeeded)
                .map(|column| column.iter().sum::<f64>())
        };
        let (input, output) = (total("input_sequence_length"), total("output_sequence_length"));
        let amounts = [
            ("request_throughput", Some(succeeded as f64)),
            ("output_token_throughput", output),
            ("total_token_throughput", input.zip(output).map(|(a, b)| a + b)),
        ];
        for (metric, amount) in amounts.into_iter().filter(|_| requests.seconds > 0.0 && succeeded > 0) {
            amount.inspect(|amount| measure(Tag::avg(metric), amount / requests.seconds));
        }
        if succeeded == 0 {
            run.status = Status::Failed;
        }
        run.detail.requests = Some(requests);
    }
}
