//! AIPerf's `profile_export.jsonl`: a line per request.

use super::{name_from_folder, request_log::RequestLog, serving_run, statistics};
use crate::{
    import::registry::Gatherer,
    model::{Family, Grade, Input, Outcome, Request, Run, Tag},
    source::json::{Json, Lookup},
};

pub fn start(input: &Input) -> Box<dyn Gatherer> {
    let mut run = serving_run(Family::Aiperf, "AIPerf requests", Grade::Raw);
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
        if record
            .text_at("metadata>benchmark_phase|metadata>credit_phase")
            .is_some_and(|phase| !phase.to_lowercase().contains("profiling"))
        {
            return;
        }
        let metrics = record.at("metrics").unwrap_or(&Json::Null);
        let value = |names: &str| {
            let metric = metrics.at(names)?;
            Some(
                statistics::converted(
                    Tag::avg("request_latency"),
                    metric.number_at("value")?,
                    &metric.text_at("unit")?,
                    "",
                )
                .value,
            )
        };
        let latency = value("request_latency");
        let request = Request {
            failed: record.has("error") || latency.is_none(),
            start: record
                .integer_at("metadata>request_start_ns|metadata>timestamp_ns")
                .map(|start| self.log.since_first(start)),
            latency,
            first_token: value("time_to_first_token|ttft"),
            second_token: value("time_to_second_token|ttst"),
            inter_token: value("inter_token_latency"),
            input_tokens: value("input_sequence_length"),
            output_tokens: value("output_sequence_length"),
        };
        self.log.push(
            request,
            metrics
                .items_at("inter_chunk_latency>value")
                .iter()
                .filter_map(Lookup::number),
        );
    }

    fn finish(mut self: Box<Self>) -> Outcome {
        self.log.describe(&mut self.run, None);
        statistics::settle(&mut self.run);
        Outcome::Read(vec![self.run])
    }
}
