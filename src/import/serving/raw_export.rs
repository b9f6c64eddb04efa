//! perf_analyzer's `profile_export.json`, a request at a time.

use jiter::JiterError;

use super::{exchange::Exchange, name_from_folder, request_log::RequestLog, serving_run};
use crate::{
    import::{Reader, Reading, Refusal, documents::damage},
    model::{Family, Grade, Input, Level, Outcome, Request, Run},
    source::{
        json::{self, Json, Lookup},
        json_stream::{Visitor, Walker, reader},
    },
};

/// Metrics that rest on a count of output tokens.
const COUNTED: &[&str] = &[
    "output_sequence_length",
    "inter_token_latency",
    "output_token_throughput",
    "output_token_throughput_per_user",
    "total_token_throughput",
];

pub fn start(input: &Input) -> Box<dyn Reader> {
    Box::new((
        Walker::default(),
        Export {
            input: input.clone(),
            current: Experiment::default(),
            runs: Vec::new(),
        },
    ))
}

struct Export {
    input: Input,
    current: Experiment,
    runs: Vec<Run>,
}

#[derive(Default)]
struct Experiment {
    load: Option<(String, String)>,
    model: Option<String>,
    log: RequestLog,
    streamed: bool,
    generated: bool,
    estimated: bool,
}

impl Experiment {
    fn add(
        &mut self,
        Exchange {
            sent,
            arrivals,
            inputs,
            answer,
        }: Exchange<'_>,
    ) {
        let inputs = inputs.unwrap_or(Json::Null);
        if self.log.is_empty() {
            self.model = inputs
                .text_at("payload")
                .and_then(|payload| Some(json::parse(&payload)?.text_at("model")?.into()));
        }
        let times: Vec<i64> = answer
            .outputs
            .iter()
            .filter_map(|piece| arrivals.get(*piece).copied())
            .collect();
        let between = |from: i64, to: i64| to.saturating_sub(from) as f64 / 1e6;
        let mut request = Request {
            failed: true,
            start: sent.map(|sent| self.log.since_first(sent)),
            ..Request::default()
        };
        if let (Some(sent), Some(&first), Some(&last), false) = (sent, times.first(), times.last(), answer.failed) {
            let streamed = answer.generated && (answer.is_event_stream || arrivals.len() > 1 && answer.events > 1);
            let counted = streamed.then_some(answer.events as f64);
            let output_tokens = answer.usage.1.or(counted).filter(|_| answer.generated);
            let input_ids = inputs.at("input_ids").map(|ids| ids.items().len().max(1) as f64);
            // GenAI-Perf rounds each request's figure to whole nanoseconds.
            let per_token = |tokens: f64| (last.saturating_sub(first) as f64 / (tokens - 1.0)).round_ties_even() / 1e6;
            request = Request {
                failed: false,
                latency: Some(between(sent, last)),
                first_token: streamed.then(|| between(sent, first)),
                second_token: times.get(1).filter(|_| streamed).map(|second| between(first, *second)),
                inter_token: output_tokens
                    .filter(|tokens| *tokens > 1.0 && times.len() > 1)
                    .map(per_token),
                input_tokens: answer.usage.0.or(input_ids).filter(|_| answer.generated),
                output_tokens,
                ..request
            };
            self.streamed |= streamed;
            self.generated |= answer.generated;
            self.estimated |= streamed && answer.usage.1.is_none();
            self.log.reasoning |= answer.reasoning;
        }
        self.log.push(
            request,
            times
                .windows(2)
                .filter(|_| request.first_token.is_some())
                .map(|pair| between(pair[0], pair[1])),
        );
    }

    fn finish(self, input: &Input) -> Run {
        let mut run = serving_run(Family::GenaiPerf, "perf_analyzer raw export", Grade::Raw);
        self.model.inspect(|model| run.set_setting("model", model));
        self.load.inspect(|(mode, value)| {
            run.set_setting(
                if mode == "concurrency" {
                    "concurrency"
                } else {
                    "request_rate"
                },
                value,
            )
        });
        self.log.describe(&mut run, None);
        if self.generated {
            run.set("streaming", self.streamed.to_string());
        }
        if run.has_metric("output_sequence_length") {
            run.set("token_source", if self.estimated { "events" } else { "usage" });
        }
        if self.estimated {
            run.records
                .iter_mut()
                .for_each(|record| record.estimated = COUNTED.contains(&record.tag.metric.as_str()));
            run.note(Level::Note, "The server sent no usage, so tokens were estimated as one for each streamed event. That is too low if events carry several.");
        }
        name_from_folder(&mut run, input);
        run
    }
}

impl Export {
    fn end_experiment(&mut self) {
        let experiment = std::mem::take(&mut self.current);
        if !experiment.log.is_empty() {
            self.runs.push(experiment.finish(&self.input));
        }
    }
}

impl Visitor for Export {
    fn enters(&self, key: &str, opens: u8, depth: usize) -> bool {
        depth == 0 || key == "experiments" && depth <= 2 || key == "requests" && opens == b'[' && depth == 3
    }

    fn element(&mut self, key: &str, text: &[u8]) -> Result<usize, JiterError> {
        if key == "requests" {
            let (exchange, length) = Exchange::read(text)?;
            self.current.add(exchange);
            return Ok(length);
        }
        let mut json = reader(text);
        let value = json.next_value()?;
        if key == "experiment" {
            self.current.load = value
                .text_at("mode")
                .zip(value.text_at("value"))
                .map(|(mode, value)| (mode.into(), value.into()));
        }
        Ok(json.current_index())
    }

    fn leave(&mut self, key: &str, closes: u8) {
        if key == "experiments" && closes == b'}' {
            self.end_experiment();
        }
    }
}

impl Reader for (Walker, Export) {
    fn read(&mut self, text: &str, last: bool) -> Result<usize, Refusal> {
        Ok(self.0.walk(text, last, &mut self.1))
    }

    fn finish(self: Box<Self>) -> Reading {
        let (walker, mut export) = *self;
        export.end_experiment();
        let damage = damage(&walker);
        // A skipped request may have been any experiment's; a cut, only the last one's.
        let whole = if walker.skipped > 0 {
            0
        } else {
            export.runs.len().saturating_sub(1)
        };
        export.runs[whole..]
            .iter_mut()
            .for_each(|run| damage.iter().for_each(|notice| run.notify(notice.clone())));
        if export.runs.is_empty() {
            let cause = damage.map_or("The export holds no request.".into(), |notice| notice.text);
            return Err(Refusal::Broken(format!("{cause} Run the benchmark again.")));
        }
        Ok(Outcome::Read(export.runs))
    }
}
