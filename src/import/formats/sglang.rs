//! The JSON lines of SGLang's `bench_serving`. What it prints is read with vLLM's, which has the same form.

use crate::{
    import::{
        format::{Description, Form, Format, Tool},
        parts::{
            mapping::Mapping,
            saved_serving, serving,
            settings::{Place, Setting, own_setting, set_all, setting},
        },
    },
    model::{Input, Kind, Run, Tag, key, metric},
    source::json::{Json, Lookup},
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "SGLang",
        command: "python -m sglang.bench_serving --output-file runs.jsonl",
        reads: "`bench_serving`, saved or printed, with per-request detail where saved; the printed offline throughput",
    },
    tools: &[TOOL, OFFLINE],
    forms: &[
        Form::object(&[RETOKENIZED], |result, input| SAVED.read(result, input)),
        Form::Telltales(&["\"dataset_name\""]),
    ],
};

pub const OFFLINE: Tool = Tool {
    name: "sglang offline",
    kind: Kind::Batch,
};

pub const TOOL: Tool = Tool {
    name: "sglang",
    kind: Kind::Serving,
};

const RETOKENIZED: &str = "total_output_tokens_retokenized";

const SAVED: Mapping = Mapping {
    tool: TOOL,
    dimensions: &[
        setting(key::MODEL, "server_info>model_path"),
        setting(key::BACKEND, "backend"),
        setting(key::DATASET, "dataset_name"),
        setting(key::CONCURRENCY, "max_concurrency"),
        setting(key::REQUEST_RATE, "request_rate"),
        setting(key::TENSOR_PARALLEL, "server_info>tp_size"),
        setting(key::SERVER_VERSION, "server_info>version"),
        own_setting("tag", "tag"),
    ],
    figures: saved_serving::FIGURES,
    settings: &[
        Place::members(
            "server_info",
            &[
                "max_total_num_tokens",
                "max_req_input_len",
                "internal_states",
                "last_gen_",
                "status",
            ],
        ),
        Place::top(&[
            "random_",
            "total_",
            "max_output_tokens_per_s",
            "concurrency",
            "ttfts",
            "itls",
            "input_lens",
            "output_lens",
            "errors",
            "generated_texts",
        ]),
    ],
    then: complete,
};

/// They are written for every data set, and mean something for one.
const RANDOM_LENGTHS: &[Setting] = &[
    setting(key::INPUT_LENGTH, "random_input_len"),
    setting(key::OUTPUT_LENGTH, "random_output_len"),
    own_setting("length_range_ratio", "random_range_ratio"),
];

fn complete(result: &Json<'_>, _: &Input, run: &mut Run) {
    if run
        .dimension(key::DATASET)
        .is_some_and(|dataset| dataset.starts_with("random"))
    {
        set_all(run, result, RANDOM_LENGTHS);
    }
    if let Some(measured) = result.number_at("concurrency") {
        run.measure(Tag::avg(metric::EFFECTIVE_CONCURRENCY), measured, "concurrency");
    }
    saved_serving::complete(result, run);
    if let Some(retokenized) = result.number_at(RETOKENIZED) {
        serving::check_retokenized(run, retokenized);
    }
}
