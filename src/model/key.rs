//! The dimensions that several formats set, or that other code reads, declared once.

use std::{fmt, ops::Deref};

use super::sym::Sym;

/// The name of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(&'static str);

pub const TOOL: Key = Key("tool");
pub const MODEL: Key = Key("model");
/// The whole path or address of a model, which is private. `MODEL` has its last part.
pub const MODEL_PATH: Key = Key("model_path");
pub const BENCHMARK: Key = Key("benchmark");
pub const SCENARIO: Key = Key("scenario");
pub const SUBMITTER: Key = Key("submitter");
pub const DIVISION: Key = Key("division");
pub const SYSTEM: Key = Key("system");
pub const GPU: Key = Key("gpu");
pub const GPUS: Key = Key("gpus");
/// The user's choice of the GPUs that served a run.
pub const BUSY_GPUS: Key = Key("busy_gpus");
pub const CPU: Key = Key("cpu");
pub const BACKEND: Key = Key("backend");
pub const FRAMEWORK: Key = Key("framework");
pub const PRECISION: Key = Key("precision");
pub const TENSOR_PARALLEL: Key = Key("tensor_parallel");
pub const PIPELINE_PARALLEL: Key = Key("pipeline_parallel");
pub const EXPERT_PARALLEL: Key = Key("expert_parallel");
pub const MAX_BATCH_SIZE: Key = Key("max_batch_size");
pub const SERVER_VERSION: Key = Key("server_version");
pub const DATASET: Key = Key("dataset");
pub const INPUT_LENGTH: Key = Key("input_length");
pub const OUTPUT_LENGTH: Key = Key("output_length");
pub const NUM_PROMPTS: Key = Key("num_prompts");
pub const TEST: Key = Key("test");
pub const MODEL_CONFIG: Key = Key("model_config");
pub const ENDPOINT: Key = Key("endpoint");
pub const STREAMING: Key = Key("streaming");
/// Who counted tokens: `tokenizer`, `usage` or `events`.
pub const TOKEN_SOURCE: Key = Key("token_source");
pub const AUDIT_TEST: Key = Key("audit_test");
pub const RANK: Key = Key("rank");
pub const URL: Key = Key("url");
pub const COMMAND: Key = Key("command");
pub const CLI_COMMAND: Key = Key("cli_command");
pub const CONCURRENCY: Key = Key("concurrency");
pub const REQUEST_RATE: Key = Key("request_rate");
pub const BATCH_SIZE: Key = Key("batch_size");
/// Bytes that a collective moves.
pub const MESSAGE_SIZE: Key = Key("message_size");
pub const COLLECTIVE: Key = Key("collective");
pub const DATA_TYPE: Key = Key("data_type");
pub const OPERATION: Key = Key("operation");
pub const DEVICE: Key = Key("device");
pub const MODULE: Key = Key("module");
pub const TIMER: Key = Key("timer");
pub const KV_CACHE_PERCENTAGE: Key = Key("kv_cache_percentage");
pub const TENSORRT_VERSION: Key = Key("tensorrt_version");
pub const DATE: Key = Key("date");
pub const COMMIT: Key = Key("commit");
pub const LABEL: Key = Key("label");
/// The name that a profiler's files share.
pub const PROFILE: Key = Key("profile");
pub const PROGRAM: Key = Key("program");
pub const PID: Key = Key("pid");
pub const FILE: Key = Key("file");
pub const FOLDER: Key = Key("folder");
/// The heading above a printed result.
pub const SECTION: Key = Key("section");
/// Which of the results in one log it is, where nothing else tells them apart.
pub const BLOCK: Key = Key("block");
/// Where the settings of a printed result were read.
pub const SETTINGS_SOURCE: Key = Key("settings_source");
pub const STATUS: Key = Key("status");

impl Key {
    /// A setting that only one tool has.
    pub const fn own(name: &'static str) -> Self {
        Self(name)
    }

    pub fn is_among(name: &str, keys: &[Self]) -> bool {
        keys.iter().any(|key| key.0 == name)
    }
}

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.0
    }
}

impl From<Key> for Sym {
    fn from(key: Key) -> Self {
        key.0.into()
    }
}

impl PartialEq<Key> for Sym {
    fn eq(&self, key: &Key) -> bool {
        self.as_str() == key.0
    }
}

impl PartialEq<Key> for &str {
    fn eq(&self, key: &Key) -> bool {
        *self == key.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
