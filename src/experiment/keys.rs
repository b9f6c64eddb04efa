//! What the name of a dimension says about it, however people spell it.

use std::sync::LazyLock;

pub use crate::model::words::is_listed;
use crate::model::{Map, Role, words::key_words};

/// In order, from what most surely tells runs apart to what never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// How hard the system was driven.
    Load,
    /// What was asked of the system. Runs of different workloads say nothing about each other.
    Workload,
    /// How the system was set up.
    Setting,
    /// A name that we do not know. It counts as a setting.
    Unknown,
    /// How many requests were sent, which scripts often scale with the load.
    Amount,
    /// A name that the user gave the run. It may hold several levels, or none.
    Label,
    /// A version, command or address: it keeps runs apart, but often only follows the real factors.
    Circumstance,
    /// A commit or a host: it keeps runs apart unless they are marked as repeats.
    Origin,
    /// A name that a script made up for the run. Only its plain words can be levels.
    Id,
    /// Says that the run is a repeat.
    Marker,
    /// A time, a port or an output path.
    Incidental,
}

impl Meaning {
    pub fn role(self) -> Role {
        match self {
            Self::Load => Role::Load,
            Self::Id | Self::Marker | Self::Incidental => Role::Provenance,
            _ => Role::Configuration,
        }
    }

    /// Whether it is a factor only if nothing better tells the runs apart.
    pub fn is_weak(self) -> bool {
        self >= Self::Amount
    }

    /// Whether somebody set it, as opposed to a name, a circumstance or provenance.
    pub fn was_set(self) -> bool {
        self <= Self::Amount
    }

    /// Whether it is what was set, or the user's name for that.
    pub fn was_set_or_named(self) -> bool {
        self <= Self::Label
    }

    /// Whether it says what was asked of the system, which both sides of a pair must share.
    pub fn is_asked(self) -> bool {
        matches!(self, Self::Load | Self::Workload)
    }
}

/// The keys that say which side of a comparison a run was given as, and which report it came from.
pub const SIDE: &str = "side";
pub const REPORT: &str = "report";
pub const ORIGINS: [&str; 2] = [SIDE, REPORT];

/// Ends the key of a part of a name, where the file has that key already with another value.
pub const IN_NAME: &str = "_in_name";

pub struct Known {
    pub name: &'static str,
    pub meaning: Meaning,
    /// One of its levels, as a sentence counts them.
    pub noun: &'static str,
    /// Other names, with spaces between them.
    spellings: &'static str,
}

const fn known(name: &'static str, meaning: Meaning, noun: &'static str, spellings: &'static str) -> Known {
    Known {
        name,
        meaning,
        noun,
        spellings,
    }
}

/// Settings whose value is a number. In a file's name, one of these next to a number is a dimension.
#[rustfmt::skip]
const NUMERIC: &[Known] = &[
    known("concurrency", Meaning::Load, "concurrency level",
        "conc con concurrent max_concurrency concurrent_requests concurrent_users users num_users clients num_clients"),
    known("request_rate", Meaning::Load, "request rate", "rate qps rps req_rate arrival_rate target_qps"),
    known("batch_size", Meaning::Load, "batch size", "bs bsz batch batchsize"),
    known("message_size", Meaning::Load, "message size", ""),
    known("input_length", Meaning::Workload, "input length",
        "isl in input itkns ilen input_len inputlen in_len prompt_len prompt_length input_tokens random_input_len"),
    known("output_length", Meaning::Workload, "output length",
        "osl out output otkns olen output_len outputlen out_len gen_len output_tokens max_new_tokens random_output_len"),
    known("seq_len", Meaning::Workload, "sequence length", "seq seqlen seq_length sequence_length"),
    known("context_length", Meaning::Setting, "context length", "ctx context ctx_len context_len n_ctx"),
    known("gpus", Meaning::Setting, "GPU count", "ngpu ngpus num_gpus n_gpus gpu_count world_size"),
    known("tp", Meaning::Setting, "tensor-parallel size", "tensor_parallel tensor_parallel_size tp_size"),
    known("pp", Meaning::Setting, "pipeline-parallel size", "pipeline_parallel pipeline_parallel_size pp_size"),
    known("dp", Meaning::Setting, "data-parallel size", "data_parallel data_parallel_size dp_size"),
    known("ep", Meaning::Setting, "expert-parallel size", "expert_parallel expert_parallel_size ep_size"),
    known("micro_batch", Meaning::Setting, "micro-batch size", "ub ubatch n_ubatch mbs micro_batch_size"),
    known("max_batch_size", Meaning::Setting, "batch limit", "max_batch max_bs"),
    known("max_num_seqs", Meaning::Setting, "sequence limit", "mns max_seqs"),
    known("max_num_batched_tokens", Meaning::Setting, "token budget", "mnbt mbt"),
    known("max_model_len", Meaning::Setting, "length limit", "mml max_len max_seq_len"),
    known("threads", Meaning::Setting, "thread count", "thread num_threads n_threads nthreads"),
    known("streams", Meaning::Setting, "stream count", "num_streams n_streams nstreams"),
    known("workers", Meaning::Setting, "worker count", "num_workers n_workers"),
    known("replicas", Meaning::Setting, "replica count", "num_replicas instances"),
    known("nodes", Meaning::Setting, "node count", "num_nodes nnodes"),
    known("processes", Meaning::Setting, "process count", "procs nprocs nproc ranks"),
    known("rank", Meaning::Setting, "rank", ""),
    known("block_size", Meaning::Setting, "block size", "blocksize"),
    known("gpu_memory_utilization", Meaning::Setting, "memory share", "gmu mem_fraction mem_fraction_static"),
    known("num_prompts", Meaning::Amount, "prompt count", "prompts num_requests n_requests request_count nreq"),
];

#[rustfmt::skip]
const TEXTUAL: &[Known] = &[
    known("model", Meaning::Setting, "model", "model_name model_id"),
    known("gpu", Meaning::Setting, "GPU", "gpu_name gpu_type accelerator hardware"),
    known("engine", Meaning::Setting, "engine", "engine_name"),
    known("backend", Meaning::Setting, "backend", ""),
    known("framework", Meaning::Setting, "framework", ""),
    known("tool", Meaning::Setting, "tool", ""),
    known("system", Meaning::Setting, "system", ""),
    known("submitter", Meaning::Setting, "submitter", ""),
    known("precision", Meaning::Setting, "precision", "dtype quant quantization quantisation"),
    known("checkpoint", Meaning::Setting, "checkpoint", "ckpt"),
    known("build", Meaning::Setting, "build", ""),
    known("side", Meaning::Setting, "side", ""),
    known("folder", Meaning::Setting, "folder", ""),
    known("variant", Meaning::Setting, "variant", ""),
    known("process", Meaning::Setting, "process", ""),
    known("dataset", Meaning::Workload, "data set", "dataset_name data_set"),
    known("workload", Meaning::Workload, "workload", ""),
    known("scenario", Meaning::Workload, "scenario", ""),
    known("benchmark", Meaning::Workload, "benchmark", ""),
    known("test", Meaning::Workload, "test", ""),
    known("collective", Meaning::Workload, "collective", ""),
    known("argument", Meaning::Workload, "argument", "argument_2 argument_3 argument_4"),
    known("section", Meaning::Label, "section", ""),
    known("label", Meaning::Label, "label", "tag name run_name run_label exp_name experiment_name config_name title"),
    known("report", Meaning::Label, "report", ""),
    known("command", Meaning::Circumstance, "command", "cmd cmdline command_line"),
    known("url", Meaning::Circumstance, "address", "base_url server_url"),
    known("model_path", Meaning::Circumstance, "model file", "tokenizer tokenizer_path served_model_name"),
    known("copy", Meaning::Circumstance, "file version", ""),
    known("block", Meaning::Circumstance, "block", ""),
    known("token_source", Meaning::Circumstance, "token source", ""),
    known("commit", Meaning::Origin, "commit", "sha git_sha git_commit commit_sha commit_hash commit_id git_hash git_rev"),
    known("host", Meaning::Origin, "host", "hostname host_name"),
    known("id", Meaning::Id, "id",
        "run run_id uuid guid job job_id task_id exp_id experiment_id benchmark_id session_id profile file filename run_folder"),
    known("repeat", Meaning::Marker, "repeat",
        "rep repetition replicate trial attempt seed"),
    known("date", Meaning::Incidental, "date",
        "datetime ts pid status partial success cli_command log_dir busy_gpus"),
];

/// A numeric setting by any of its names, in lower case.
pub fn numeric(spelling: &str) -> Option<&'static Known> {
    static INDEX: LazyLock<Map<&str, &Known>> = LazyLock::new(|| index(NUMERIC));
    INDEX.get(spelling).copied()
}

/// What a key is another name for. Of a nested key such as `config.concurrency`, the last step counts.
pub fn find(key: &str) -> Option<&'static Known> {
    static INDEX: LazyLock<Map<&str, &Known>> = LazyLock::new(|| index(TEXTUAL));
    let spelling = key_words(last_step(key)).join("_");
    numeric(&spelling).or_else(|| INDEX.get(spelling.as_str()).copied())
}

fn index(table: &'static [Known]) -> Map<&'static str, &'static Known> {
    let mut index = Map::default();
    for known in table {
        index.insert(known.name, known);
        index.extend(known.spellings.split_whitespace().map(|spelling| (spelling, known)));
    }
    index
}

pub fn last_step(key: &str) -> &str {
    key.rsplit('.').next().filter(|step| !step.is_empty()).unwrap_or(key)
}

/// Whether a key is one of the spellings of a known name.
pub fn is(key: &str, name: &str) -> bool {
    find(key).is_some_and(|known| known.name == name)
}

/// Whether a key is one that we made up for a part of a name: `folder`, `variant`, `variant_2`.
pub fn is_neutral(key: &str) -> bool {
    matches!(
        key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'),
        "folder" | "variant"
    )
}

/// Whether a key names something that is measured, so that no other evidence makes it a setting.
pub fn is_measurement(key: &str) -> bool {
    const WORDS: &str = "latency time times duration elapsed seconds sec secs ms us ns throughput tput tps speed speedup \
        ttft tpot itl e2e bandwidth flops gflops tflops score accuracy loss perplexity value result mean avg average median \
        std stddev p50 p90 p95 p99 total sum peak used usage util utilization power energy cost error errors failed failures \
        retries retry completed succeeded success successful generated observed measured actual achieved hits misses per";
    let words = key_words(last_step(key));
    let is_statistic = key.contains('.') && is_listed("min max count", last_step(key));
    is_statistic || is_under_readings(key) || words.iter().any(|word| is_listed(WORDS, word))
}

/// Whether a key stands in a section for what was measured, as `metrics.num_requests` does.
pub fn is_under_readings(key: &str) -> bool {
    const WORDS: &str = "measured measurements metrics stats statistics telemetry before after";
    sections(key).flat_map(key_words).any(|word| is_listed(WORDS, &word))
}

/// Whether a key stands in a section for what was set, as `config.threads` does.
pub fn is_under_settings(key: &str) -> bool {
    const NAMES: &str =
        "config configuration cfg args arguments params parameters settings options hyperparameters hparams";
    sections(key).any(|section| is_listed(NAMES, section))
}

/// The steps of a nested key before its last.
fn sections(key: &str) -> impl Iterator<Item = &str> {
    key.rsplit('.').skip(1)
}

pub fn meaning(key: &str) -> Meaning {
    if let Some(known) = find(key) {
        return known.meaning;
    }
    if is_neutral(key) {
        return Meaning::Setting;
    }
    let words = key_words(last_step(key));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        [.., "seed"] => Meaning::Marker,
        [.., "request", "count"] | [.., "num" | "warmup", "requests" | "prompts" | "warmups"] => Meaning::Amount,
        [thing, "number" | "num" | "no" | "idx" | "index" | "id"] if is_repeat_word(thing) => Meaning::Marker,
        [
            ..,
            "timestamp" | "date" | "datetime" | "at" | "utc" | "port" | "pid" | "uuid",
        ] => Meaning::Incidental,
        ["start" | "end" | "finish" | "run" | "test", "time"] => Meaning::Incidental,
        [
            "output" | "out" | "log" | "result" | "results" | "save",
            "dir" | "path" | "file" | "filename",
        ] => Meaning::Incidental,
        [.., "job" | "run", "id"] => Meaning::Id,
        [.., "commit" | "sha"] => Meaning::Origin,
        [.., "version" | "image" | "driver" | "release"] => Meaning::Circumstance,
        _ => Meaning::Unknown,
    }
}

/// Whether a key numbers repeats if its values count up, and is a setting if they do not.
pub fn may_number_repeats(key: &str) -> bool {
    is_listed("iter iteration round pass", last_step(key))
}

/// Words that mark a repeat beside any number.
pub fn is_repeat_word(word: &str) -> bool {
    matches!(
        word,
        "run" | "rep" | "repeat" | "repetition" | "replicate" | "rerun" | "trial" | "attempt" | "try" | "take" | "seed"
    )
}
