//! AIPerf's `profile_export.jsonl`: a line per request.

use crate::{
    import::{
        format::Gatherer,
        parts::{
            artifacts::{AIPERF, name_from_folder},
            request_log::RequestLog,
            statistics,
        },
    },
    model::{Family, Grade, Input, Request, Run, unit},
    source::json::{Json, Lookup},
};

pub fn start(input: &Input) -> Box<dyn Gatherer> {
    let mut run = AIPERF.fragment("AIPerf requests", Family::Aiperf, Grade::Raw);
    name_from_folder(&mut run, input);
    Box::new(Records {
        run,
        log: RequestLog::default(),
    })
}

struct Records {
    run: Run,
    log: RequestLog,
}

impl Gatherer for Records {
    fn add(&mut self, record: &Json<'_>) {
        let phase = record.text_at("metadata>benchmark_phase|metadata>credit_phase");
        if phase.is_some_and(|phase| !phase.to_lowercase().contains("profiling")) {
            return;
        }
        let metrics = record.at("metrics").unwrap_or(&Json::Null);
        let latency = value(metrics, "request_latency");
        let start = record.integer_at("metadata>request_start_ns|metadata>timestamp_ns");
        let request = Request {
            failed: record.has("error") || latency.is_none(),
            start: start.map(|start| self.log.since_first(start)),
            latency,
            first_token: value(metrics, "time_to_first_token|ttft"),
            second_token: value(metrics, "time_to_second_token|ttst"),
            inter_token: value(metrics, "inter_token_latency"),
            input_tokens: value(metrics, "input_sequence_length"),
            output_tokens: value(metrics, "output_sequence_length"),
        };
        self.log.push(
            request,
            metrics
                .items_at("inter_chunk_latency>value")
                .iter()
                .filter_map(Lookup::number),
        );
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.log.describe(&mut self.run, None);
        statistics::settle(&mut self.run);
        vec![self.run]
    }
}

/// In the usual unit of its kind.
fn value(metrics: &Json<'_>, names: &str) -> Option<f64> {
    let metric = metrics.at(names)?;
    let value = metric.number_at("value")?;
    Some(unit::canonical(&metric.text_at("unit")?).map_or(value, |conversion| conversion.apply(value)))
}
