//! The files of a folder that are not even opened. This is all that a name decides.

use crate::model::{Input, words::is_listed};

/// Code can quote a profile, and checkpoints are zips of gigabytes.
const EXTENSIONS: &str = "py pyc ipynb c cc cpp cu cuh h hpp rs js ts go java sh rst tex html css yaml yml toml lock conf \
    pt pth ckpt npz safetensors whl jar docx pptx keras nemo";
const NAMES: &str = "inputs.json llm_inputs.json config.json generation_config.json tokenizer.json tokenizer_config.json \
    vocab.json special_tokens_map.json model.safetensors.index.json package.json package-lock.json \
    mlperf_log_accuracy.json mlperf_log_trace.json";

pub fn is_unopened(input: &Input) -> bool {
    // `~$` starts the lock that Excel puts beside an open workbook.
    let is_hidden =
        |step: &str| step.starts_with('.') || step.starts_with("~$") || step == "__MACOSX" || step == "node_modules";
    !input.picked
        && (input.path.split('/').skip(1).any(is_hidden)
            || is_listed(NAMES, input.file_name())
            || is_listed(EXTENSIONS, &input.extension()))
}
