//! perf_analyzer's `profile_export.json`, a request at a time.

use jiter::JiterError;

use super::exchange::Exchange;
use crate::{
    import::{
        format::Reader,
        parts::{
            artifacts::{GENAI_PERF, name_from_folder},
            request_log::RequestLog,
            streamed::{self, Document, damage},
        },
        refusal::{Reading, Refusal},
    },
    model::{Family, Grade, Input, Level, Metric, Outcome, Request, Run, key, metric},
    source::{
        json::{self, Json, Lookup},
        json_stream::{Container, Visitor, Walker, reader},
    },
};

/// Metrics that rest on a count of output tokens.
const COUNTED: &[Metric] = &[
    metric::OUTPUT_SEQUENCE_LENGTH,
    metric::INTER_TOKEN_LATENCY,
    metric::OUTPUT_TOKEN_THROUGHPUT,
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER,
    metric::TOTAL_TOKEN_THROUGHPUT,
];

pub fn recognises(head: &str) -> bool {
    let first_key = head.split('"').nth(1).unwrap_or_default();
    ["experiments", "service_kind", "version", "endpoint"].contains(&first_key)
        && (head.contains("\"experiment\"") || head.contains("\"response_timestamps\""))
}

pub fn start(input: &Input) -> Box<dyn Reader> {
    streamed::reader(Export {
        input: input.clone(),
        current: Experiment::new(),
        runs: Vec::new(),
    })
}

struct Export {
    input: Input,
    current: Experiment,
    runs: Vec<Run>,
}

struct Experiment {
    run: Run,
    log: RequestLog,
    streamed: bool,
    generated: bool,
    estimated: bool,
    /// Answers that came whole, but that the server ended early.
    cut_short: usize,
}

impl Experiment {
    fn new() -> Self {
        let run = GENAI_PERF.fragment("perf_analyzer raw export", Family::GenaiPerf, Grade::Raw);
        Self {
            run,
            log: RequestLog::default(),
            streamed: false,
            generated: false,
            estimated: false,
            cut_short: 0,
        }
    }

    fn set_load(&mut self, experiment: &Json<'_>) {
        if let (Some(mode), Some(value)) = (experiment.text_at("mode"), experiment.text_at("value")) {
            self.run.set_setting(
                if mode.to_lowercase().contains("concurrency") {
                    key::CONCURRENCY
                } else {
                    key::REQUEST_RATE
                },
                &value,
            );
        }
    }

    fn add(&mut self, exchange: &Exchange<'_>) {
        if self.log.is_empty()
            && let Some(model) = model(exchange)
        {
            self.run.set_setting(key::MODEL, &model);
        }
        let times = exchange.output_times();
        let start = exchange.sent.map(|sent| self.log.since_first(sent));
        let Some(request) = answered(exchange, &times) else {
            return self.log.push(
                Request {
                    failed: true,
                    start,
                    ..Request::default()
                },
                [],
            );
        };
        let answer = &exchange.answer;
        let is_streamed = exchange.is_streamed();
        self.streamed |= is_streamed;
        self.generated |= answer.generated;
        self.estimated |= is_streamed && answer.output_tokens.is_none();
        self.cut_short += usize::from(answer.aborted);
        self.log.reasoning |= answer.reasoning;
        let chunks = if is_streamed { &times[..] } else { &[] };
        self.log.push(
            Request { start, ..request },
            chunks.array_windows().map(|[earlier, later]| between(*earlier, *later)),
        );
    }

    fn finish(self, input: &Input) -> Run {
        let mut run = self.run;
        self.log.describe(&mut run, None);
        if self.generated {
            run.set(key::STREAMING, self.streamed.to_string());
        }
        if run.has_metric(metric::OUTPUT_SEQUENCE_LENGTH) {
            run.set(key::TOKEN_SOURCE, if self.estimated { "events" } else { "usage" });
        }
        if self.estimated {
            for record in &mut run.records {
                record.estimated = Metric::is_among(record.tag.metric, COUNTED);
            }
            run.note(
                Level::Note,
                "The server sent no usage, so tokens were estimated as one for each streamed event. That is too low if events carry several.",
            );
        }
        if self.cut_short > 0 {
            let count = self.cut_short;
            run.note(
                Level::Warning,
                format!(
                    "The server aborted {count} of the answers early. They count as the shorter answers that they are."
                ),
            );
        }
        name_from_folder(&mut run, input);
        run
    }
}

fn model(exchange: &Exchange<'_>) -> Option<String> {
    let payload = exchange.inputs.as_ref()?.text_at("payload")?;
    Some(json::parse(&payload)?.text_at("model")?.into())
}

fn between(from: i64, to: i64) -> f64 {
    to.saturating_sub(from) as f64 / 1e6
}

/// The figures of a request whose output came at these times; `None` if it failed.
fn answered(exchange: &Exchange<'_>, times: &[i64]) -> Option<Request> {
    let answer = &exchange.answer;
    let sent = exchange.sent.filter(|_| !answer.failed)?;
    let first = *times.first()?;
    let last = *times.last()?;
    let is_streamed = exchange.is_streamed();
    let counted = is_streamed.then_some(answer.events as f64);
    let output_tokens = answer.output_tokens.or(counted).filter(|_| answer.generated);
    let input_ids = exchange.inputs.as_ref().and_then(|inputs| inputs.at("input_ids"));
    // GenAI-Perf rounds each request's figure to whole nanoseconds.
    let per_token = |tokens: f64| (last.saturating_sub(first) as f64 / (tokens - 1.0)).round_ties_even() / 1e6;
    Some(Request {
        failed: false,
        start: None,
        latency: Some(between(sent, last)),
        first_token: is_streamed.then(|| between(sent, first)),
        second_token: times
            .get(1)
            .filter(|_| is_streamed)
            .map(|second| between(first, *second)),
        inter_token: output_tokens
            .filter(|tokens| *tokens > 1.0 && times.len() > 1)
            .map(per_token),
        input_tokens: answer
            .input_tokens
            .or(input_ids.map(|ids| ids.items().len().max(1) as f64))
            .filter(|_| answer.generated),
        output_tokens,
    })
}

impl Export {
    fn end_experiment(&mut self) {
        let experiment = std::mem::replace(&mut self.current, Experiment::new());
        if !experiment.log.is_empty() {
            self.runs.push(experiment.finish(&self.input));
        }
    }
}

impl Visitor for Export {
    fn enters(&self, key: &str, container: Container, depth: usize) -> bool {
        depth == 0
            || key == "experiments" && depth <= 2
            || key == "requests" && container == Container::Array && depth == 3
    }

    fn element(&mut self, key: &str, text: &[u8]) -> Result<usize, JiterError> {
        if key == "requests" {
            let exchange = Exchange::read(text)?;
            self.current.add(&exchange);
            return Ok(exchange.length);
        }
        let mut json = reader(text);
        let value = json.next_value()?;
        if key == "experiment" {
            self.current.set_load(&value);
        }
        Ok(json.current_index())
    }

    fn leave(&mut self, key: &str, container: Container) {
        if key == "experiments" && container == Container::Object {
            self.end_experiment();
        }
    }
}

impl Document for Export {
    fn finish(mut self, walker: &Walker) -> Reading {
        self.end_experiment();
        let damage = damage(walker);
        if self.runs.is_empty() {
            let cause = damage.map_or("The export holds no request.".into(), |notice| notice.text);
            return Err(Refusal::Broken(format!("{cause} Run the benchmark again.")));
        }
        if let Some(notice) = damage {
            // A skipped request may have been any experiment's; a cut, only the last one's.
            let whole = if walker.skipped > 0 { 0 } else { self.runs.len() - 1 };
            for run in &mut self.runs[whole..] {
                run.notify(notice.clone());
            }
        }
        Ok(Outcome::Read(self.runs))
    }
}
