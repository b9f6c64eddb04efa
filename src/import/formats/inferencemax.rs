//! The results that InferenceMAX, now InferenceX, publishes. Its rates are per GPU.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::{
            mapping::{Mapping, SECONDS, average, statistics},
            settings::{Place, own_setting, setting},
        },
    },
    model::{Input, Kind, Metric, Run, Tag, key, metric},
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "InferenceMAX",
        command: "agg_*.json, as its workflows publish them",
        reads: "Results of InferenceMAX and InferenceX, single or aggregated",
    },
    tools: &[RESULT.tool],
    forms: &[
        Form::object(&["hw", "conc", "tput_per_gpu"], |result, input| {
            RESULT.read(result, input)
        }),
        Form::Telltales(&["\"tput_per_gpu\""]),
    ],
};

const RESULT: Mapping = Mapping {
    tool: Tool {
        name: "inferencemax",
        kind: Kind::Serving,
    },
    dimensions: &[
        setting(key::MODEL, "model"),
        setting(key::GPU, "hw"),
        setting(key::FRAMEWORK, "framework"),
        setting(key::PRECISION, "precision"),
        setting(key::TENSOR_PARALLEL, "tp"),
        setting(key::EXPERT_PARALLEL, "ep"),
        own_setting("dp_attention", "dp_attention"),
        own_setting("spec_decoding", "spec_decoding"),
        own_setting("disaggregated", "disagg"),
        setting(key::INPUT_LENGTH, "isl"),
        setting(key::OUTPUT_LENGTH, "osl"),
        setting(key::CONCURRENCY, "conc"),
    ],
    figures: &[
        average("tput_per_gpu", metric::TOTAL_TOKEN_THROUGHPUT_PER_GPU),
        statistics("{}_ttft", metric::TIME_TO_FIRST_TOKEN).times(SECONDS),
        statistics("{}_tpot", metric::INTER_TOKEN_LATENCY).times(SECONDS),
        statistics("{}_itl", metric::INTER_CHUNK_LATENCY).times(SECONDS),
        statistics("{}_e2el", metric::REQUEST_LATENCY).times(SECONDS),
    ],
    settings: &[Place::top(&[
        "output_tput",
        "input_tput",
        "mean_",
        "median_",
        "std_",
        "p9",
    ])],
    then: complete,
};

struct Gpus {
    all: f64,
    /// What the output rate is divided by.
    decoding: f64,
}

impl Gpus {
    fn of(result: &Json<'_>) -> Option<Self> {
        let one_pool = |gpus: f64| Self {
            all: gpus,
            decoding: gpus,
        };
        let prefilling = result.number_at("num_prefill_gpu").unwrap_or(0.0);
        match result.number_at("num_decode_gpu") {
            // GPUs that do both are then listed as prefilling.
            Some(0.0) if prefilling > 0.0 => Some(one_pool(prefilling)),
            Some(decoding) if result.is_true("disagg") => Some(Self {
                all: prefilling + decoding,
                decoding,
            }),
            _ if result.is_true("disagg") => None,
            decoding => result.number_at("tp").or(decoding).map(one_pool),
        }
    }
}

fn complete(result: &Json<'_>, input: &Input, run: &mut Run) {
    if let Some(gpus) = Gpus::of(result) {
        run.set(key::GPUS, gpus.all.to_string());
        multiply(
            result,
            "output_tput_per_gpu",
            gpus.decoding,
            metric::OUTPUT_TOKEN_THROUGHPUT,
            run,
        );
        multiply(result, "tput_per_gpu", gpus.all, metric::TOTAL_TOKEN_THROUGHPUT, run);
    }
    // Early files give their lengths only in their name, as in `8k1k`.
    for word in input.file_name().split(['_', '.', '-']) {
        if let Some((prompt, answer)) = word.strip_suffix('k').and_then(|word| word.split_once('k'))
            && let (Ok(prompt), Ok(answer)) = (prompt.parse::<u16>(), answer.parse::<u16>())
        {
            run.set_if_missing(key::INPUT_LENGTH, (u32::from(prompt) * 1024).to_string());
            run.set_if_missing(key::OUTPUT_LENGTH, (u32::from(answer) * 1024).to_string());
        }
    }
}

fn multiply(result: &Json<'_>, path: &str, gpus: f64, metric: Metric, run: &mut Run) {
    if let Some(rate) = result.number_at(path) {
        run.measure(Tag::avg(metric), rate * gpus, &format!("{path} × GPUs"));
    }
}
