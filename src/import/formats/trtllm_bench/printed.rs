//! What trtllm-bench prints: sections of settings, then `PERFORMANCE OVERVIEW`, then breakdowns of its latencies.

use super::saved::REPORT;
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::{
            labelled::{Label, Labelled, label},
            preamble::Preamble,
            settings::{Setting, own_setting, setting},
        },
        refusal::Refusal,
    },
    model::{Record, Run, Stat, Tag, key, metric},
};

const PROGRAMS: &[&str] = &["trtllm-bench"];
/// In the order in which they are printed. The first two are alternatives.
const SECTIONS: &[&str] = &[
    "= ENGINE DETAILS",
    "= PYTORCH BACKEND",
    "= REQUEST DETAILS",
    "= WORLD + RUNTIME INFORMATION",
    "= PERFORMANCE OVERVIEW",
];

pub const PRINTED: Printed = Printed {
    marks: SECTIONS,
    programs: PROGRAMS,
    start: |_| Box::<Results>::default(),
};

/// After so many lines that are none of its own, a result has ended.
const MOST_OTHER_LINES: u32 = 30;

const FIGURES: &[Label] = &[
    label("Request Throughput", metric::REQUEST_THROUGHPUT),
    label("Total Output Throughput", metric::OUTPUT_TOKEN_THROUGHPUT),
    // Version 0.17 counts only the output under this name.
    label("Token Throughput", metric::OUTPUT_TOKEN_THROUGHPUT),
    label("Total Token Throughput", metric::TOTAL_TOKEN_THROUGHPUT),
    label(
        "Per User Output Throughput",
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_REQUEST,
    ),
    label(
        "Per User Output Throughput [w/ ctx]",
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_REQUEST,
    ),
    label("Per User Output Speed", metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER),
    label(
        "Per User Output Speed [1/TPOT]",
        metric::OUTPUT_TOKEN_THROUGHPUT_PER_USER,
    ),
    label("Total Latency", metric::BENCHMARK_DURATION),
    label("Average request latency", metric::BATCH_LATENCY),
    label("Average time-to-first-token [TTFT]", metric::TIME_TO_FIRST_TOKEN),
    label("Average time-to-first-token", metric::TIME_TO_FIRST_TOKEN),
    label("Average time-per-output-token [TPOT]", metric::INTER_TOKEN_LATENCY),
    label("Number of requests", metric::REQUEST_COUNT),
    label("Number of concurrent requests", metric::EFFECTIVE_CONCURRENCY),
    label("Average Input Length", metric::INPUT_SEQUENCE_LENGTH),
    label("Average Output Length", metric::OUTPUT_SEQUENCE_LENGTH),
];

/// By their labels. A quantisation is printed after the data type, and replaces it.
const SETTINGS: &[Setting] = &[
    setting(key::MODEL, "Model"),
    setting(key::SERVER_VERSION, "TensorRT-LLM Version"),
    setting(key::SERVER_VERSION, "TensorRT LLM Version"),
    setting(key::PRECISION, "Dtype"),
    setting(key::PRECISION, "Quantization"),
    own_setting("kv_cache_precision", "KV Cache Dtype"),
    setting(key::TENSOR_PARALLEL, "TP Size"),
    setting(key::PIPELINE_PARALLEL, "PP Size"),
    setting(key::EXPERT_PARALLEL, "EP Size"),
    setting(key::MAX_BATCH_SIZE, "Max Runtime Batch Size"),
    own_setting("max_num_tokens", "Max Runtime Tokens"),
    own_setting("scheduling_policy", "Scheduling Policy"),
];

/// The flags that the sections say again, or that name the run's files.
const REPEATED_FLAGS: &[&str] = &[
    "m",
    "model_path",
    "tp",
    "pp",
    "ep",
    "max_batch_size",
    "max_num_tokens",
    "dataset",
    "engine_dir",
];

#[derive(Default)]
struct Results {
    runs: Vec<Run>,
    /// The last section of the last run, and its last line.
    section: usize,
    open_at: Option<u32>,
}

impl Results {
    fn enter(&mut self, section: usize, above: &mut Preamble) {
        if section <= self.section || self.open_at.is_none() {
            let mut run = REPORT.tool.printed();
            let flags = [
                setting(key::MODEL, "model|m"),
                setting(key::BACKEND, "backend"),
                setting(key::CONCURRENCY, "concurrency"),
            ];
            above.take(PROGRAMS).describe(&mut run, &flags, REPEATED_FLAGS);
            self.runs.push(run);
        }
        self.section = section;
    }
}

/// Returns false for a line that is none of a result's.
fn read(line: &Labelled<'_>, run: &mut Run) -> bool {
    if let Some(tag) = line.tag(FIGURES) {
        line.measure(run, tag);
    } else if let (Some(tag), Some(value)) = (breakdown(line.label), line.number()) {
        run.add(Record::new(tag, value, line.label));
    } else if let Some(setting) = SETTINGS.iter().find(|setting| line.is(setting.paths)) {
        if line.value != "None" {
            run.set_setting(setting.key, line.value);
        }
    } else if line.is("KV Memory Percentage") {
        let percent = line.value.trim_end_matches('%').parse::<f64>();
        run.set(
            key::KV_CACHE_PERCENTAGE,
            percent.map(|percent| (percent / 100.0).to_string()).unwrap_or_default(),
        );
    } else {
        return false;
    }
    true
}

/// The tag of `[TTFT] P99`, which is in milliseconds.
fn breakdown(label: &str) -> Option<Tag> {
    let (name, stat) = label.split_once("] ")?;
    let metric = match name {
        "[Latency" => metric::BATCH_LATENCY,
        "[TTFT" => metric::TIME_TO_FIRST_TOKEN,
        "[TPOT" => metric::INTER_TOKEN_LATENCY,
        _ => return None,
    };
    Some(Tag::new(metric, Stat::parse(stat)?))
}

fn count_gpus(run: &mut Run) {
    let size = |key: key::Key| {
        run.dimension(key)
            .and_then(|size| size.parse::<u16>().ok())
            .map(u32::from)
    };
    if let Some(tensor) = size(key::TENSOR_PARALLEL) {
        run.set(
            key::GPUS,
            (tensor * size(key::PIPELINE_PARALLEL).unwrap_or(1)).to_string(),
        );
    }
}

impl Scanner for Results {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        let is_own = match SECTIONS.iter().position(|title| text.eq_ignore_ascii_case(title)) {
            Some(section) => {
                self.enter(section, above);
                true
            }
            None => match (Labelled::of(text), self.runs.last_mut()) {
                (Some(labelled), Some(run)) if self.open_at.is_some() => read(&labelled, run),
                _ => false,
            },
        };
        if is_own {
            self.open_at = Some(line.number);
        }
        self.open_at
            .take_if(|last| line.number - *last > MOST_OTHER_LINES || text.starts_with("```"));
        // Its own titles are no headings for the next result.
        let is_a_title = text.starts_with("= ") || text.starts_with("-- ") || text.chars().all(|c| c == '=');
        is_own || self.open_at.is_some() && is_a_title
    }

    fn is_listening(&self) -> bool {
        self.open_at.is_some()
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        // `trtllm-bench build` prints settings too.
        self.runs.retain(|run| {
            run.has_metric(metric::OUTPUT_TOKEN_THROUGHPUT) || run.has_metric(metric::REQUEST_THROUGHPUT)
        });
        self.runs.iter_mut().for_each(count_gpus);
        Ok(self.runs)
    }
}
