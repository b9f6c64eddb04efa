//! The commands and their options, from which `--help` is made.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::{analysis::Limit, export::data::Rows, model::Tag};

const EXIT_STATUS: &str = "\
Exit status:
  0  done
  1  a regression over --fail-over, or no run within the limits
  2  bad usage, a file that could not be read, nothing to compare, or a gate that could not judge a baseline run";

/// Turns GPU profiles and inference benchmark results into records, tables, comparisons and a share link.
///
/// It reads nvprof, Nsight Systems, Nsight Compute, PyTorch traces, GenAI-Perf, AIPerf, Triton's analyzers, MLPerf,
/// vLLM, SGLang, GuideLLM, trtllm-bench, InferenceMAX, llama-bench, and any JSON or CSV, each recognised by its content.
#[derive(Parser)]
#[command(name = "perfdrop", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the tables
    #[command(after_help = "Example:\n  nvprof ./app 2>&1 | perfdrop show -")]
    Show {
        #[command(flatten)]
        inputs: Inputs,
        /// Print every run in full, however many there are
        #[arg(long)]
        each: bool,
    },
    /// Write runs, records or kernels as JSONL, CSV or Markdown, or a report file
    #[command(after_help = "Example:\n  perfdrop export results/ --format csv -o runs.csv")]
    Export(Export),
    /// Print a link that carries the report in its fragment
    #[command(after_help = "Example:\n  perfdrop link results/ --base https://example.github.io/perfdrop/")]
    Link {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        link: Sharing,
        /// Include per-request data, telemetry and timelines
        #[arg(long)]
        detail: bool,
        /// A title for the report
        #[arg(long, default_value = "", hide_default_value = true)]
        title: String,
    },
    /// Rank runs by objectives, within limits
    #[command(
        after_help = "Example:\n  perfdrop rank sweep/ --maximize output_token_throughput_avg --limit 'time_to_first_token_p99<500ms'"
    )]
    Rank(Rank),
    /// Compare a candidate with a baseline, or gate on it in CI
    #[command(after_help = "Example:\n  perfdrop compare main/ branch/ --fail-over 5% --format markdown")]
    Compare(Compare),
}

#[derive(Args)]
pub struct Inputs {
    /// A file, folder, archive or report file, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Settings {
    /// Give every run a dimension, as in gpus=8
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Treat a column of numbers as a dimension, as in threads
    #[arg(long, value_name = "KEY")]
    pub dimension: Vec<String>,
    /// Also read the JSON and CSV files of no known format in a folder
    #[arg(long)]
    pub read_anyway: bool,
}

#[derive(Args)]
pub struct Sharing {
    /// The address of a perfdrop page
    #[arg(long, env = "PERFDROP_URL", value_name = "URL")]
    pub base: Option<String>,
    /// Include command lines, hosts and absolute paths
    #[arg(long)]
    pub private: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub inputs: Inputs,
    /// What to write
    #[arg(long, value_enum, default_value = "jsonl")]
    pub format: Format,
    /// A row per run, per record, or per kernel and API call
    #[arg(long, value_name = "runs|records|activities", default_value = "runs", value_parser = |text: &str| Rows::from_key(text).ok_or("choose runs, records or activities"))]
    pub table: Rows,
    /// Write JSONL under each metadata file's own keys, for existing pipelines
    #[arg(long, conflicts_with = "table")]
    pub source_keys: bool,
    /// Keep command lines, hosts and absolute paths in Markdown, HTML and report files
    #[arg(long)]
    pub private: bool,
    /// Write to a file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Jsonl,
    Csv,
    Markdown,
    Html,
    Report,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Style {
    Text,
    Json,
    Markdown,
}

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    pub inputs: Inputs,
    /// A tag to maximise. With no objective, throughput is
    #[arg(long, value_name = "TAG[=WEIGHT]", value_parser = weighted)]
    pub maximize: Vec<(Tag, f64)>,
    /// A tag to minimise
    #[arg(long, value_name = "TAG[=WEIGHT]", value_parser = weighted)]
    pub minimize: Vec<(Tag, f64)>,
    /// A bound that a run must keep, as in 'time_to_first_token_p99<500ms'
    #[arg(long, value_name = "TAG<VALUE")]
    pub limit: Vec<Limit>,
    /// A bound on single requests, as in 'time_to_first_token<=200ms'. It gives the tag goodput_within_limits_avg
    #[arg(long, value_name = "METRIC<=VALUE", value_parser = request_limit)]
    pub goodput: Vec<Limit>,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    pub format: Style,
}

#[derive(Args)]
pub struct Compare {
    /// The runs to compare against
    pub baseline: PathBuf,
    /// The runs to judge
    pub candidate: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
    /// Exit with 1 if a metric worsens by more than this, as in 5%
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub fail_over: Option<f64>,
    /// Judge by this tag, in place of the headline metrics
    #[arg(long, value_name = "TAG", value_parser = tag)]
    pub metric: Vec<Tag>,
    /// As --metric, for a tag of your own in which higher is better
    #[arg(long, value_name = "TAG", value_parser = tag)]
    pub maximize: Vec<Tag>,
    /// As --metric, for a tag of your own in which lower is better
    #[arg(long, value_name = "TAG", value_parser = tag)]
    pub minimize: Vec<Tag>,
    /// What to write. Given --base, Markdown ends with a link
    #[arg(long, value_enum, default_value = "text")]
    pub format: Style,
    #[command(flatten)]
    pub link: Sharing,
}

fn tag(text: &str) -> Result<Tag, String> {
    if text.is_empty() {
        Err("name a tag".into())
    } else {
        Ok(Tag::parse(text))
    }
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.trim().is_empty())
        .ok_or("write a key and a value, as in gpus=8")?;
    if crate::model::privacy::is_secret(key, value) {
        Err("that looks like a secret, and secrets are never kept".into())
    } else {
        Ok((key.trim().into(), value.trim().into()))
    }
}

fn weighted(text: &str) -> Result<(Tag, f64), String> {
    let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
    Ok((
        tag(name)?,
        weight
            .parse()
            .ok()
            .filter(|weight| (1e-6..1e6).contains(weight))
            .ok_or("a weight is a positive number")?,
    ))
}

fn percent(text: &str) -> Result<f64, String> {
    let percent = text
        .strip_suffix('%')
        .and_then(|number| number.trim().parse::<f64>().ok())
        .filter(|percent| *percent >= 0.0);
    percent
        .map(|percent| percent / 100.0)
        .ok_or_else(|| "write a percentage with its sign, as in 5%".into())
}

fn request_limit(text: &str) -> Result<Limit, String> {
    let (metric, rest) = text.split_at(text.find(['<', '>']).unwrap_or(0));
    let known = crate::model::Request::METRICS;
    if known.contains(&metric.trim()) {
        format!("{}_avg{rest}", metric.trim()).parse()
    } else {
        Err(format!("limit one of {}", known.join(", ")))
    }
}
