//! Every format, and the marks that it is recognised by. A new format is one line here.

use super::{
    Reader, Reading, Refusal,
    documents::{Documents, Whole},
    log::{Log, Scanner},
    mapping::Mapping,
    mlperf, profile, results, serving,
};
use crate::{
    model::{Input, Outcome},
    source::{json::Json, json_stream::starts_document, sheet::Sheet},
};

/// A format that stands among other output in a terminal capture.
pub struct LogFormat {
    /// A line that holds one of these starts a scanner.
    pub marks: &'static [&'static str],
    pub start: fn(&Input) -> Box<dyn Scanner>,
}

pub const LOGS: &[LogFormat] = &[
    profile::nvprof::FORMAT,
    profile::nsys_stats::FORMAT,
    #[cfg(feature = "extras")]
    profile::ncu::FORMAT,
    mlperf::loadgen::SUMMARY,
    mlperf::loadgen::DETAIL,
];

/// Apart from its scanner, so that a build without that knows to pass the file on.
pub const NCU_MARKS: &[&str] = &["==PROF==", "Process ID", ", Context ", ", Invocations "];

/// A format in which a JSON object, or a row of a table, holds whole runs.
pub struct ObjectFormat {
    /// Paths that must all lead to a value.
    pub marks: &'static [&'static str],
    pub read: Read,
}

pub enum Read {
    Mapped(&'static Mapping),
    With(fn(&Json<'_>, &Input) -> Reading),
    /// The objects of a file add up to one run.
    Gathered(fn(&Input) -> Box<dyn Gatherer>),
    Repeats(&'static str),
    Declined(&'static str),
    /// A profiler's table that its scanner did not follow, and that must not pass for runs.
    Altered,
}

pub trait Gatherer {
    fn add(&mut self, object: &Json<'_>);
    fn finish(self: Box<Self>) -> Outcome;
}

const fn format(marks: &'static [&'static str], read: Read) -> ObjectFormat {
    ObjectFormat { marks, read }
}

const SLICES: &str = "AIPerf's time slices repeat the run that profile_export_aiperf.json holds.";
const AGGREGATE: &str = "AIPerf's aggregate repeats the runs in the folders beside it.";

/// The first that fits is taken.
pub const OBJECTS: &[ObjectFormat] = &[
    format(&["scenario_key", "benchmark_full"], Read::With(mlperf::metadata::read)),
    format(&["dimensions", "metrics"], Read::With(results::plain::read_records)),
    format(&["timeslices|Timeslice"], Read::Repeats(SLICES)),
    format(
        &["per_combination_metrics|metadata>aggregation_type"],
        Read::Repeats(AGGREGATE),
    ),
    format(
        &["Config Name", "ISL"],
        Read::Repeats("The analyze report repeats, rounded, the runs of checkpoint.json."),
    ),
    format(
        &["metadata", "responses", "start_perf_ns"],
        Read::Repeats("AIPerf's raw records repeat profile_export.jsonl."),
    ),
    format(
        &["input_config", "aiperf_version|was_cancelled|error_summary|records"],
        Read::With(serving::aiperf::read),
    ),
    format(
        &["request_throughput>avg", "request_throughput>unit"],
        Read::With(serving::genai_perf::read),
    ),
    format(&["Results>run_configs"], Read::With(serving::checkpoint::read)),
    format(
        &["metadata>x_request_id|metadata>worker_id", "metrics|error"],
        Read::Gathered(serving::aiperf_records::start),
    ),
    format(
        &["telemetry_data", "timestamp_ns"],
        Read::Gathered(serving::aiperf_telemetry::start),
    ),
    format(&["Inferences/Second"], Read::Mapped(&serving::triton::PERF_ANALYZER)),
    format(
        &["Model Config Path"],
        Read::Gathered(serving::triton::start_model_analyzer),
    ),
    format(
        &["Model", "GPU UUID"],
        Read::Repeats("Model Analyzer's readings of the idle server describe no run."),
    ),
    format(
        &["accelerator_model_name", "submitter"],
        Read::With(mlperf::published::read_system),
    ),
    format(
        &["Performance_Result|MlperfModel"],
        Read::Mapped(&mlperf::published::RESULTS),
    ),
    format(&["0>MlperfModel"], Read::With(mlperf::published::read_numbered)),
    format(
        &["total_output_tokens_retokenized"],
        Read::Mapped(&results::engines::SGLANG),
    ),
    format(
        &["model_id", "completed", "request_throughput"],
        Read::Mapped(&results::engines::VLLM_SERVE),
    ),
    format(
        &["elapsed_time", "total_num_tokens"],
        Read::Mapped(&results::engines::VLLM_THROUGHPUT),
    ),
    format(
        &["avg_latency", "latencies"],
        Read::Mapped(&results::engines::VLLM_LATENCY),
    ),
    format(
        &["benchmarks>0>metrics>time_to_first_token_ms"],
        Read::Mapped(&results::harnesses::GUIDELLM),
    ),
    format(
        &["engine", "world_info", "performance"],
        Read::Mapped(&results::harnesses::TRTLLM_BENCH),
    ),
    format(
        &["hw", "conc", "tput_per_gpu"],
        Read::Mapped(&results::harnesses::INFERENCEMAX),
    ),
    format(
        &["build_commit", "avg_ts"],
        Read::Mapped(&results::harnesses::LLAMA_BENCH),
    ),
    format(
        &["context", "benchmarks>0>real_time"],
        Read::Declined("Google Benchmark"),
    ),
    format(&["devices", "benchmarks>0>states"], Read::Declined("nvbench")),
    format(&["Process ID", "Kernel Name"], Read::Altered),
    format(&["Total Time (ns)|Time(%)", "Name|Operation|Range"], Read::Altered),
    format(&[NVIDIA_SMI], Read::Declined("nvidia-smi")),
];

const NVIDIA_SMI: &str = "memory.used [MiB]|memory.total [MiB]|utilization.gpu [%]|power.draw [W]|temperature.gpu";

/// Keys that show a file to be a result even when it is too broken to parse.
pub const TELLTALES: &[&str] = &[
    "\"benchmark_full\"",
    "\"dimensions\"",
    "\"request_throughput\"",
    "\"request_latency\"",
    "\"run_configs\"",
    "\"x_request_id\"",
    "\"Performance_Result\"",
    "\"Submitter\"",
    "\"tokenizer_id\"",
    "\"dataset_name\"",
    "\"world_info\"",
    "\"tput_per_gpu\"",
    "\"build_commit\"",
    "\"guidellm_version\"",
    "\"requests_per_second\"",
    "\"avg_latency\"",
];

/// Profilers' own binary reports, and the command that exports each.
const CLOSED: &[(&[&str], &str)] = &[
    (&["nsys-rep", "qdrep"], "nsys export --type sqlite FILE"),
    (
        &["ncu-rep", "nsight-cuprof-report"],
        "ncu --import FILE --csv --page details > kernels.csv",
    ),
];

/// Inside a folder these are not opened: code can quote a profile, and checkpoints are zips of gigabytes.
const UNRELATED_ENDINGS: &[&str] = &[
    "py",
    "pyc",
    "ipynb",
    "c",
    "cc",
    "cpp",
    "cu",
    "cuh",
    "h",
    "hpp",
    "rs",
    "js",
    "ts",
    "go",
    "java",
    "sh",
    "md",
    "rst",
    "tex",
    "html",
    "css",
    "yaml",
    "yml",
    "toml",
    "lock",
    "conf",
    "pt",
    "pth",
    "ckpt",
    "npz",
    "safetensors",
    "whl",
    "jar",
    "docx",
    "pptx",
    "xlsx",
    "keras",
    "nemo",
];
const UNRELATED_NAMES: &[&str] = &[
    "inputs.json",
    "llm_inputs.json",
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.json",
    "special_tokens_map.json",
    "model.safetensors.index.json",
    "package.json",
    "package-lock.json",
    "mlperf_log_accuracy.json",
    "mlperf_log_trace.json",
];

pub fn by_name(input: &Input) -> Option<Refusal> {
    let name = input.file_name().to_ascii_lowercase();
    let hidden = input
        .path
        .split('/')
        .skip(1)
        .any(|step| step.starts_with('.') || step == "__MACOSX" || step == "node_modules");
    let unrelated =
        hidden || UNRELATED_NAMES.contains(&name.as_str()) || UNRELATED_ENDINGS.contains(&input.extension().as_str());
    (unrelated && !input.picked).then(|| Refusal::Unrelated("Not a result file.".into()))
}

/// The reader for a file whose text starts with `head`.
pub fn reader(input: &Input, head: &str) -> Result<Box<dyn Reader>, Refusal> {
    let start = head.trim_start();
    if let Some(refusal) = closed(input, head) {
        return Err(refusal);
    }
    if start.is_empty() && head.len() < super::HEAD / 2 {
        return Err(Refusal::Garbled(
            "The file is empty. Check that the command that wrote it finished; profilers write to standard error."
                .into(),
        ));
    }
    if is_binary(head) {
        let advice = if head.starts_with("\u{fffd}7zXZ") || head.starts_with("BZh") || head.starts_with("(\u{fffd}/") {
            "Unpack it first: only gzip, zip and tar are opened."
        } else {
            "Export it as text, CSV, JSON or SQLite."
        };
        return Err(Refusal::Garbled(format!(
            "It is a binary file of no known format. {advice}"
        )));
    }
    if is_link(start) {
        return Ok(Box::new(Whole::default()));
    }
    // Found now, a mangled name saves reading a large trace twice.
    #[cfg(not(feature = "extras"))]
    if head.contains("\"_Z") || head.contains("  _Z") {
        return Err(Refusal::NeedsExtras);
    }
    // A profiled program may itself print JSON first.
    let has_log_mark = || {
        start
            .lines()
            .filter(|line| line.starts_with(['=', ':', '*']))
            .any(super::log::has_mark)
    };
    if !starts_document(start.as_bytes()) || has_log_mark() {
        return Ok(Box::new(Log::new(input)));
    }
    let first_key = start.split('"').nth(1).unwrap_or_default();
    Ok(match first_key {
        "perfdrop" => Box::new(Whole::default()),
        "experiments" | "service_kind" | "version" | "endpoint"
            if head.contains("\"experiment\"") || head.contains("\"response_timestamps\"") =>
        {
            serving::raw_export::start(input)
        }
        _ if profile::torch::recognises(start) => profile::torch::start(),
        _ => Box::new(Documents::new(input)),
    })
}

/// A table whose rows are not runs.
pub fn sheet(sheet: &Sheet, input: &Input) -> Option<Reading> {
    serving::summary_csv::recognises(sheet).then(|| serving::summary_csv::read(sheet, input))
}

fn closed(input: &Input, head: &str) -> Option<Refusal> {
    let by_content = [
        head.starts_with("NVIDIA Tegra Profiler Report"),
        head.starts_with("NVR\0"),
    ];
    let named = |endings: &[&str]| endings.contains(&input.extension().as_str()) && is_binary(head);
    let (_, command) = CLOSED
        .iter()
        .zip(by_content)
        .find(|((endings, _), marked)| *marked || named(endings))?
        .0;
    let quoted = format!("'{}'", input.file_name().replace('\'', r"'\''"));
    Some(Refusal::Unrelated(format!(
        "Only Nsight can read its own report. Export it, and open the result: {}",
        command.replace("FILE", &quoted)
    )))
}

/// Logs from a crashed job can hold a few stray bytes.
fn is_binary(head: &str) -> bool {
    let sample = &head.as_bytes()[..head.len().min(2048)];
    let controls = sample
        .iter()
        .filter(|byte| matches!(byte, 0..=7 | 14..=26 | 28..=31))
        .count();
    (controls + memchr::memmem::find_iter(sample, "\u{fffd}").count()) * 10 > sample.len()
}

/// A share link by itself, or its fragment: `r2.` and then zlib, whose first byte is an `e` in base 64.
fn is_link(text: &str) -> bool {
    let word = text.trim();
    let fragment = word.rsplit('#').next().unwrap_or(word);
    matches!(fragment.as_bytes(), [b'r', b'1'..=b'9', b'.', b'e', ..]) && !word.contains(char::is_whitespace)
}
