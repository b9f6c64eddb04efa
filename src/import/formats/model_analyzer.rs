//! The tables of Triton's Model Analyzer: one of inferences, and one with a row for each GPU of each run.

use crate::{
    import::{
        format::{Description, Form, Format, Gatherer, Objects, Take, Tool},
        parts::{
            gpus::Gpus,
            settings::{Setting, own_setting, set_all, setting},
        },
        refusal::Refusal,
    },
    model::{
        Family, Grade, Kind, Record, Run, Stat, Tag, key, metric,
        privacy::key_of_heading,
        unit::{split_heading, split_quantity},
    },
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Model Analyzer",
        command: "model-analyzer profile --export-path out",
        reads: "The inference and GPU tables",
    },
    tools: &[TOOL],
    forms: &[
        Form::Objects(Objects {
            marks: &["Model Config Path"],
            take: Take::Together(|_| Box::<Rows>::default()),
            // The settings of several models are listed with commas, and every metric has a unit.
            is_label: |heading| !heading.ends_with(')'),
        }),
        Form::object(&["Model", "GPU UUID"], |_, _| {
            Err(Refusal::Repeat(
                "Model Analyzer's readings of the idle server describe no run.",
            ))
        }),
    ],
};

const TOOL: Tool = Tool {
    name: "model-analyzer",
    kind: Kind::Triton,
};
/// How far back the other GPUs' rows of a run are looked for.
const MOST_TRIED: usize = 4096;

const SETTINGS: &[Setting] = &[
    setting(key::MODEL, "Model"),
    setting(key::MODEL_CONFIG, "Model Config Path"),
    setting(key::BATCH_SIZE, "Batch"),
    setting(key::CONCURRENCY, "Concurrency"),
    setting(key::REQUEST_RATE, "Request Rate"),
    own_setting("instance_group", "Instance Group"),
    setting(key::MAX_BATCH_SIZE, "Max Batch Size"),
];

#[derive(Default)]
struct Rows {
    runs: Vec<Run>,
    gpus: Gpus,
}

impl Gatherer for Rows {
    fn add(&mut self, row: &Json<'_>) {
        let gpu = row.has("GPU UUID").then(|| self.gpus.number(row));
        let format = if gpu.is_some() {
            "Model Analyzer GPU metrics"
        } else {
            "Model Analyzer"
        };
        let mut run = TOOL.fragment(format, Family::ModelAnalyzer, Grade::Summary);
        set_all(&mut run, row, SETTINGS);
        for (heading, cell) in row.members() {
            if let Some(record) = record(heading, cell, gpu) {
                run.add(record);
            }
        }
        let lacks_this_gpu = |earlier: &&mut Run| {
            gpu.is_some()
                && earlier.dimensions == run.dimensions
                && earlier.records.iter().all(|record| record.tag.gpu != gpu)
        };
        match self.runs.iter_mut().rev().take(MOST_TRIED).find(lacks_this_gpu) {
            Some(earlier) => earlier.records.extend(run.records),
            None => self.runs.push(run),
        }
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.runs
    }
}

fn record(heading: &str, cell: &Json<'_>, gpu: Option<u16>) -> Option<Record> {
    let (name, unit) = split_heading(heading);
    let text = cell.text()?;
    // With several models, the combined value comes before the parts.
    let (combined, _) = split_quantity(text.split(", [").next()?);
    Some(Record::converted(
        tag(&key_of_heading(name)).on(gpu),
        combined.parse().ok()?,
        unit?,
        heading,
    ))
}

fn tag(name: &str) -> Tag {
    match (name, name.strip_suffix("_latency").and_then(Stat::parse)) {
        (_, Some(stat)) => Tag::new(metric::REQUEST_LATENCY, stat),
        ("throughput", _) => Tag::avg(metric::REQUEST_THROUGHPUT),
        ("gpu_memory_usage", _) => Tag::new(metric::GPU_MEMORY_USED, Stat::Max),
        _ => Tag::avg(name),
    }
}
