//! The commands and their options, from which `--help` is made.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::{
    analysis::{Limit, LimitError, compare::Threshold, rank::Objective},
    experiment::Pattern,
    export::data::Rows,
    import::{DESCRIPTIONS, Description},
    model::{Request, Role, Sym, Tag, privacy::is_secret},
    report::{Mark, share::Privacy},
};

const EXIT_STATUS: &str = "\
Exit status:
  0  done
  1  a regression over --fail-over, or no run within the limits
  2  bad usage, a file that could not be read, nothing to compare, or a gate that cannot tell";

fn formats_and_exit_status() -> String {
    let mut help = String::from("Formats, each recognised by its content, and how to produce them:\n");
    for Description { name, command, .. } in DESCRIPTIONS {
        help += &format!("  {name:<20}{command}\n");
    }
    format!("{help}\n{EXIT_STATUS}")
}

/// Turns GPU profiles and inference benchmark results into records, tables, comparisons and a share link.
#[derive(Parser)]
#[command(name = "perfdrop", version, after_help = EXIT_STATUS, after_long_help = formats_and_exit_status())]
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
    /// Print what was understood: the dimensions, their roles, and which runs are repeats
    #[command(after_help = "Example:\n  perfdrop explain results/ --pattern '{model}_tp{tp}_qps{request_rate}'")]
    Explain {
        #[command(flatten)]
        inputs: Inputs,
        /// What to write
        #[arg(long, value_enum, default_value = "text")]
        format: Style,
    },
    /// Write runs, records or kernels as JSONL, CSV or Markdown, or a report file
    #[command(after_help = "Example:\n  perfdrop export results/ --format csv -o runs.csv")]
    Export(Export),
    /// Print a link that carries the report in its fragment
    #[command(after_help = "Example:\n  perfdrop link results/ --base https://example.github.io/perfdrop/")]
    Link(Link),
    /// Rank configurations by objectives, within limits
    #[command(
        after_help = "Example:\n  perfdrop rank sweep/ --maximize output_token_throughput_avg --limit 'time_to_first_token_p99<500ms'"
    )]
    Rank(Rank),
    /// Compare candidates with a baseline, or gate on them in CI
    #[command(after_help = "Example:\n  perfdrop compare main/ branch/ --fail-over 5% --format markdown")]
    Compare(Compare),
    /// Draw the chart that the page would, as SVG
    #[command(
        after_help = "Example:\n  perfdrop chart sweep/ --x concurrency --y ttft_p99 --color model --facet gpu -o chart.svg"
    )]
    Chart(Chart),
}

#[derive(Args)]
pub struct Inputs {
    /// A file, folder, archive, report file or link, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Settings {
    /// Give every run a dimension, as in gpus=8
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(Sym, Sym)>,
    /// Treat a column of numbers as a dimension, as in threads
    #[arg(long, value_name = "KEY")]
    pub dimension: Vec<String>,
    /// Name the parts of a file or folder name, as in '{model}_tp{tp}_qps{request_rate}'
    #[arg(long, value_name = "PATTERN")]
    pub pattern: Vec<Pattern>,
    /// Make a dimension a configuration, a load or provenance, as in host=provenance
    #[arg(long, value_name = "KEY=ROLE", value_parser = role)]
    pub role: Vec<(Sym, Role)>,
    /// Also read the JSON and CSV files of no known format in a folder
    #[arg(long)]
    pub read_anyway: bool,
}

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub sharing: Sharing,
    /// Include per-request data, telemetry and timelines
    #[arg(long)]
    pub detail: bool,
    /// A title for the report
    #[arg(long, default_value = "", hide_default_value = true)]
    pub title: String,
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
    pub maximize: Vec<Objective>,
    /// A tag to minimise
    #[arg(long, value_name = "TAG[=WEIGHT]", value_parser = weighted)]
    pub minimize: Vec<Objective>,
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
    /// The runs to judge. Each candidate is compared with the baseline
    #[arg(required = true, value_name = "CANDIDATE")]
    pub candidates: Vec<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    /// Exit with 1 if a metric worsens by more than this, as in 5%. Repeat it as TAG=10% for a threshold of one metric
    #[arg(long, value_name = "[TAG=]PERCENT")]
    pub fail_over: Vec<Threshold>,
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
    pub sharing: Sharing,
}

#[derive(Args)]
pub struct Chart {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The dimension or the tag on x. Without it, the load is
    #[arg(long, value_name = "KEY")]
    pub x: Option<String>,
    /// The tag on y. Without it, throughput is
    #[arg(long, value_name = "TAG")]
    pub y: Option<String>,
    /// The dimension whose levels get a colour each
    #[arg(long, alias = "colour", value_name = "KEY")]
    pub color: Option<String>,
    /// The dimension whose levels get a panel each, or none. Without it, each workload does
    #[arg(long, value_name = "KEY")]
    pub facet: Option<String>,
    /// How the values are drawn
    #[arg(long, value_name = "lines|dots|bars|heat", value_parser = |text: &str| Mark::from_key(text).ok_or("choose lines, dots, bars or heat"))]
    pub mark: Option<Mark>,
    /// Give x a logarithmic scale
    #[arg(long)]
    pub log_x: bool,
    /// Give y a logarithmic scale
    #[arg(long)]
    pub log_y: bool,
    /// Keep command lines, hosts and absolute paths
    #[arg(long)]
    pub private: bool,
    /// Write to a file, not to standard output
    #[arg(short, long, value_name = "FILE.svg")]
    pub output: Option<PathBuf>,
}

impl Chart {
    pub const NO_FACET: &str = "none";

    /// The dimensions and tags that it names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let facet = self.facet.as_deref().filter(|facet| *facet != Self::NO_FACET);
        [self.x.as_deref(), self.y.as_deref(), self.color.as_deref(), facet]
            .into_iter()
            .flatten()
    }
}

/// What `--private` asks for.
pub fn privacy(is_given: bool) -> Privacy {
    if is_given { Privacy::Waived } else { Privacy::Kept }
}

fn tag(text: &str) -> Result<Tag, String> {
    if text.is_empty() {
        Err("name a tag".into())
    } else {
        Ok(Tag::parse(text))
    }
}

fn assignment(text: &str) -> Result<(Sym, Sym), String> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.trim().is_empty())
        .ok_or("write a key and a value, as in gpus=8")?;
    if is_secret(key, value) {
        Err("that looks like a secret, and secrets are never kept".into())
    } else {
        Ok((key.trim().into(), value.trim().into()))
    }
}

fn weighted(text: &str) -> Result<Objective, String> {
    let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
    let weight = weight.parse().ok().filter(|weight| (1e-6..1e6).contains(weight));
    Ok(Objective {
        tag: tag(name)?,
        weight: weight.ok_or("a weight is a positive number")?,
    })
}

fn role(text: &str) -> Result<(Sym, Role), String> {
    let (key, role) = text
        .rsplit_once('=')
        .ok_or("write a key and a role, as in host=provenance")?;
    let role = Role::from_key(role.trim()).ok_or("a role is configuration, load or provenance")?;
    Ok((key.trim().into(), role))
}

fn request_limit(text: &str) -> Result<Limit, String> {
    let (metric, rest) = text.split_at(text.find(['<', '>']).unwrap_or(0));
    let known: Vec<&str> = Request::METRICS.iter().map(|metric| metric.name).collect();
    if known.contains(&metric.trim()) {
        format!("{}_avg{rest}", metric.trim())
            .parse()
            .map_err(|error: LimitError| error.to_string())
    } else {
        Err(format!("limit one of {}", known.join(", ")))
    }
}
