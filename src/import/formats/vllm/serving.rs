//! The `Serving Benchmark Result` that vLLM prints. SGLang's benchmark grew out of vLLM's, and prints the same block.

use super::tools;
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        formats::sglang,
        parts::{
            invocation::NAMESPACE,
            labelled::{Label, Labelled, label},
            preamble::{Block, Preamble},
            serving,
            settings::{Setting, own_setting, set_all, setting},
        },
        refusal::Refusal,
    },
    model::{Key, Level, Metric, Run, Stat, Tag, key, metric},
    source::json::Lookup,
};

const PROGRAMS: &[&str] = &[
    "vllm bench serve",
    "benchmark_serving",
    "bench_serving",
    "bench_offline_throughput",
    NAMESPACE,
];

pub const PRINTED: Printed = Printed {
    marks: &[TITLE, OFFLINE_TITLE, "request concurrency:", "Traffic request rate:"],
    programs: PROGRAMS,
    start: |_| Box::<Results>::default(),
};

const TITLE: &str = "Serving Benchmark Result";
/// SGLang's, without a server.
const OFFLINE_TITLE: &str = "Offline Throughput Benchmark Result";
/// A server's lines may come between a block's. After so many, it has ended without its last row.
const MOST_OTHER_LINES: u32 = 20;

const TOTALS: &[Label] = &[
    label("Successful requests", metric::REQUEST_COUNT),
    label("Failed requests", metric::ERROR_REQUEST_COUNT),
    label("Benchmark duration", metric::BENCHMARK_DURATION),
    label("Total input tokens", metric::TOTAL_ISL),
    label("Total generated tokens", metric::TOTAL_OSL),
    label("Request throughput", metric::REQUEST_THROUGHPUT),
    label("Request goodput", metric::REQUEST_GOODPUT),
    label("Input token throughput", metric::INPUT_TOKEN_THROUGHPUT),
    label("Output token throughput", metric::OUTPUT_TOKEN_THROUGHPUT),
    label("Total token throughput", metric::TOTAL_TOKEN_THROUGHPUT),
    label("Total throughput", metric::TOTAL_TOKEN_THROUGHPUT),
    label("Concurrency", metric::EFFECTIVE_CONCURRENCY),
    label("Peak concurrent requests", metric::EFFECTIVE_CONCURRENCY).of(Stat::Max),
];

const FLAGS: &[Setting] = &[
    setting(key::MODEL, "model|model_path"),
    setting(key::BACKEND, "backend"),
    setting(key::DATASET, "dataset_name"),
    setting(key::CONCURRENCY, "max_concurrency"),
    setting(key::REQUEST_RATE, "request_rate"),
    setting(key::NUM_PROMPTS, "num_prompts|num_prompt"),
    own_setting("burstiness", "burstiness"),
    setting(key::LABEL, "label"),
];
const LENGTHS: &[Setting] = &[
    setting(key::INPUT_LENGTH, "input_len|random_input_len|random_input"),
    setting(key::OUTPUT_LENGTH, "output_len|random_output_len|random_output"),
];

#[derive(Default)]
struct Results {
    runs: Vec<Run>,
    open: Option<Open>,
    /// The load that was printed since the last block.
    load: Load,
    has_title: bool,
}

/// The block that is being read.
struct Open {
    block: Block,
    is_offline: bool,
    run: Run,
    load: Load,
    /// Only SGLang prints these.
    backend: Option<String>,
    retokenized: Option<f64>,
    last_line: u32,
}

#[derive(Default)]
struct Load {
    concurrency: Option<f64>,
    rate: Option<f64>,
}

impl Load {
    /// Returns false for a line that gives no load.
    fn note(&mut self, line: &Labelled<'_>) -> bool {
        let slot = match line.label.to_ascii_lowercase().as_str() {
            "maximum request concurrency" | "max request concurrency" | "max reqeuest concurrency" => {
                &mut self.concurrency
            }
            "traffic request rate" | "request rate configured" => &mut self.rate,
            _ => return false,
        };
        // The rate above the block has all its digits, and may be `inf`.
        *slot = slot.or(line.first_word().parse().ok());
        true
    }
}

impl Open {
    /// Returns false for a line that is not the block's.
    fn take_in(&mut self, line: &Line<'_>) -> bool {
        let text = line.text.trim();
        let Some(labelled) = Labelled::of(text) else {
            return text.starts_with('-');
        };
        // Times and rates are printed with two decimals.
        let is_whole = labelled
            .first_word()
            .split_once('.')
            .is_some_and(|(_, decimals)| decimals.len() == 2);
        if line.is_unfinished && !is_whole && latency(labelled.label).or(labelled.tag(TOTALS)).is_some() {
            self.run
                .note(Level::Partial, "The file ends inside the result: it is cut off.");
            return true;
        }
        let is_own = self.read(&labelled);
        if is_own {
            self.last_line = line.number;
        }
        is_own
    }

    fn read(&mut self, line: &Labelled<'_>) -> bool {
        if line.is("Backend") {
            self.backend = Some(line.first_word().into());
        } else if line.unit == "retokenized" {
            self.retokenized = line.number();
        } else if let Some(tag) = line.tag(TOTALS).or_else(|| latency(line.label)) {
            line.measure(&mut self.run, tag);
        } else if line.is("Accept length") || line.is("Acceptance length") {
            line.measure(&mut self.run, Tag::parse("accept_length"));
        } else {
            return self.load.note(line);
        }
        true
    }

    /// `None` where it holds nothing but placeholders.
    fn finish(self) -> Option<Run> {
        let tool = match self.backend {
            _ if self.is_offline => sglang::OFFLINE,
            Some(_) => sglang::TOOL,
            None => tools::SERVE,
        };
        let mut run = tool.printed();
        describe(&self.block, &mut run);
        run.set(key::BACKEND, self.backend.unwrap_or_default());
        let mut set = |key: Key, load: Option<f64>| run.set(key, load.map(|load| load.to_string()).unwrap_or_default());
        set(key::CONCURRENCY, self.load.concurrency);
        set(key::REQUEST_RATE, self.load.rate);
        run.records = self.run.records;
        self.run.notices.into_iter().for_each(|notice| run.notify(notice));
        serving::drop_unmeasured(&mut run);
        let sent = run.dimension(key::NUM_PROMPTS).and_then(|count| count.parse().ok());
        // A command in a manual need not be the one that gave the block under it. A namespace is.
        let is_certain = self.block.invocation.is_some_and(|invocation| invocation.has_defaults);
        serving::count_failures(&mut run, sent.filter(|_| is_certain));
        if !is_certain {
            warn_of_shortfall(&mut run, sent);
        }
        serving::average_lengths(&mut run);
        if let Some(retokenized) = self.retokenized {
            serving::check_retokenized(&mut run, retokenized);
        }
        (!run.records.is_empty()).then_some(run)
    }
}

fn warn_of_shortfall(run: &mut Run, sent: Option<f64>) {
    if let (Some(sent), Some(completed)) = (sent, run.value(Tag::avg(metric::REQUEST_COUNT)))
        && completed < sent
        && !run.has_metric(metric::ERROR_REQUEST_COUNT)
    {
        run.note(
            Level::Warning,
            format!("The command above asks for {sent} requests, and {completed} succeeded."),
        );
    }
}

fn describe(block: &Block, run: &mut Run) {
    block.describe(
        run,
        FLAGS,
        &LENGTHS.iter().map(|length| length.paths).collect::<Vec<_>>(),
    );
    let Some(invocation) = &block.invocation else { return };
    // A namespace has these lengths for every data set, and they mean something for one.
    let flags = invocation.as_json();
    if flags
        .text_at("dataset_name")
        .is_none_or(|dataset| dataset.starts_with("random"))
    {
        set_all(run, &flags, LENGTHS);
    }
}

/// The tag of `Mean TTFT` or `P99 E2E Latency`.
fn latency(label: &str) -> Option<Tag> {
    let (stat, name) = label.split_once(' ')?;
    let metric: Metric = match name.to_ascii_lowercase().as_str() {
        "ttft" => metric::TIME_TO_FIRST_TOKEN,
        "tpot" => metric::INTER_TOKEN_LATENCY,
        "itl" => metric::INTER_CHUNK_LATENCY,
        "e2el" | "e2e latency" => metric::REQUEST_LATENCY,
        _ => return None,
    };
    Some(Tag::new(metric, Stat::parse(stat)?))
}

/// Whether a line is the title between its rows of `=`.
fn is_title(text: &str, title: &str) -> bool {
    text.contains("==")
        && text
            .trim_matches(['=', ' '])
            .to_lowercase()
            .ends_with(&title.to_lowercase())
}

impl Results {
    fn close(&mut self) {
        self.runs.extend(self.open.take().and_then(Open::finish));
    }

    fn open(&mut self, line: &Line<'_>, above: &mut Preamble) {
        self.close();
        self.has_title = true;
        self.open = Some(Open {
            block: above.take(PROGRAMS),
            is_offline: is_title(line.text, OFFLINE_TITLE),
            run: Run::default(),
            load: std::mem::take(&mut self.load),
            backend: None,
            retokenized: None,
            last_line: line.number,
        });
    }

    fn read_above(&mut self, text: &str) -> bool {
        // A run that crashed has left its load behind, and the rate is the first that the next one prints.
        if text.starts_with("Traffic") {
            self.load = Load::default();
        }
        Labelled::of(text).is_some_and(|labelled| self.load.note(&labelled))
    }
}

impl Scanner for Results {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        if is_title(text, TITLE) || is_title(text, OFFLINE_TITLE) {
            self.open(line, above);
            return true;
        }
        let Some(open) = &mut self.open else {
            return self.read_above(text);
        };
        let is_last_row = text.starts_with("=====") && text.bytes().all(|byte| byte == b'=');
        let starts_another = text.contains(NAMESPACE) || text.starts_with("```");
        if is_last_row || starts_another || line.number - open.last_line > MOST_OTHER_LINES {
            self.close();
            return is_last_row;
        }
        open.take_in(line)
    }

    fn is_listening(&self) -> bool {
        self.open.is_some()
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.close();
        match self.runs[..] {
            [] if self.has_title => Err(Refusal::NoResult(
                "Its Serving Benchmark Result holds no numbers.".into(),
            )),
            [] if self.load.rate.is_some() => Err(Refusal::Garbled(
                "A serving benchmark started, but its result is not in the file.".into(),
            )),
            _ => Ok(self.runs),
        }
    }
}
