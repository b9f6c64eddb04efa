//! Words of the field. They help to find and to name dimensions.

use std::sync::LazyLock;

use super::words::{Numbered, is_digits};
use crate::{experiment::keys::is_listed, model::Map};

const PRECISIONS: &str = "fp64 fp32 tf32 fp16 bf16 fp8 fp4 nvfp4 mxfp4 mxfp8 f32 f16 float64 float32 float16 bfloat16 \
    half amp int8 int4 nf4 4bit 8bit awq gptq bnb smoothquant w4a16 w8a8 w8a16 w4a8 w4a4";
const ENGINES: &str = "vllm sglang sgl trtllm tensorrt trt tgi ollama llamacpp lmdeploy mlc nim dynamo deepspeed \
    transformers hf onnx onnxruntime ort openvino exllama exllamav2 mlx";
const GPUS: &str = "a10 a10g a30 a40 a100 a800 a6000 b100 b200 b300 gb200 gb300 gb10 gh200 h20 h100 h200 h800 l4 l20 \
    l40 l40s p100 t4 v100 k80 mi100 mi210 mi250 mi250x mi300 mi300x mi325x mi350x mi355x gaudi2 gaudi3";
const DATASETS: &str = "sharegpt burstgpt sonnet gsm8k humaneval mtbench alpaca lmsys longbench mmlu openorca wikitext";
const MODELS: &str = "llama qwen gemma mistral mixtral deepseek dsr phi gpt gptoss distilgpt opt falcon glm kimi yi \
    granite nemotron olmo smollm tinyllama bloom vicuna bert roberta resnet vit yolo yolov whisper vgg mobilenet";

/// Words that say only that a file is a result, so that a number after one is no setting.
const GENERIC: &str = "result results res out output outputs log logs bench benchmark benchmarks profile prof report \
    data metrics stats perf summary export runs trials repeats reps seeds sample";
/// Words that name the part after them.
const NOUNS: &str = "workload dataset scenario benchmark test case task query prompt shard layer model backend engine \
    framework config cfg conf exp experiment setup mode policy scheduler strategy variant version ver v kernel stage \
    step phase level size dim device gpu cuda node worker client user group part split set";

/// The dimension that a word is a usual level of.
pub fn dimension_of(word: &str) -> Option<&'static str> {
    static INDEX: LazyLock<Map<&str, &str>> = LazyLock::new(|| {
        let lists = [
            ("precision", PRECISIONS),
            ("engine", ENGINES),
            ("gpu", GPUS),
            ("dataset", DATASETS),
        ];
        let mut index = Map::default();
        for (dimension, list) in lists {
            index.extend(list.split_whitespace().map(|word| (word, dimension)));
        }
        index
    });
    let lower = word.to_ascii_lowercase();
    match INDEX.get(lower.as_str()) {
        Some(dimension) => Some(dimension),
        None if is_quantisation(word) => Some("precision"),
        None => lower.strip_prefix("rtx").is_some_and(is_digits).then_some("gpu"),
    }
}

/// llama.cpp's `Q4_K_XL` or `IQ3_S`.
pub fn is_quantisation(word: &str) -> bool {
    let rest = word.trim_start_matches(['I', 'i']).as_bytes();
    matches!(rest, [b'Q' | b'q', b'1'..=b'8', b'_', ..])
}

/// A model's family, or its size such as `8B` or `125m`.
pub fn is_of_a_model(word: &str) -> bool {
    let family = word
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    let is_size = Numbered::of(word).is_some_and(|size| size.number_first && matches!(size.letters, "b" | "B" | "m"));
    is_size || is_listed(MODELS, family)
}

pub fn is_generic(word: &str) -> bool {
    is_listed(GENERIC, word)
}

/// Whether a long number after the word is a level, as in `size_11008` and `pr_21345`.
pub fn names_a_number(word: &str) -> bool {
    is_noun(word) || is_listed("pr mr build change rev checkpoint ckpt epoch", word)
}

/// Whether a model's makers tell its versions apart by their dates.
pub fn has_dated_versions(word: &str) -> bool {
    is_listed("gpt claude gemini grok o1 o3 o4", word)
}

pub fn is_noun(word: &str) -> bool {
    is_listed(NOUNS, word)
        || word
            .strip_suffix('s')
            .is_some_and(|singular| is_listed(NOUNS, singular))
}

/// Whether a person might have chosen the number: few digits, or a small multiple of a power of two, or one short of it.
pub fn is_round(number: f64) -> bool {
    let size = number.abs();
    let has_few_digits = crate::model::unit::round_significant(size, 2) == size;
    if has_few_digits || size.fract() != 0.0 || size >= 1e15 {
        return has_few_digits;
    }
    let whole = size as u64;
    let odd_part = whole >> whole.trailing_zeros();
    odd_part <= 15 || (whole + 1).is_power_of_two() || whole.is_multiple_of(250)
}
