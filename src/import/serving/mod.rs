//! GenAI-Perf, AIPerf, and the Triton tools under them.

pub mod aiperf;
pub mod aiperf_records;
pub mod aiperf_telemetry;
mod answer;
pub mod checkpoint;
mod exchange;
pub mod genai_perf;
pub mod raw_export;
pub mod request_log;
mod statistics;
pub mod summary_csv;
pub mod triton;

use super::settings::{Depth, Place};
use crate::{
    model::{Family, Grade, Input, Kind, Run},
    source::json::Json,
};

/// Keeps the settings of a summary that have no usual name. `usual` are those that have one.
fn keep_settings(run: &mut Run, summary: &Json<'_>, usual: &[(&str, &str)]) {
    const PLACE: Place = Place {
        path: "input_config",
        depth: Depth::Nested,
        except: &[
            "header",
            "H",
            "extra",
            "cli_command",
            "artifact",
            "profile_export",
            "formatted_model_name",
        ],
    };
    let paths: Vec<&str> = usual.iter().map(|(_, paths)| *paths).collect();
    PLACE.keep(summary, &paths, run);
}

fn serving_run(family: Family, format: &str, grade: Grade) -> Run {
    let mut run = Run::fragment(Kind::Serving, format, family, grade);
    run.set("tool", family.key());
    run
}

/// Fills in what only the folder says, as in `gpt2-openai-chat-concurrency8` or `request_rate_2.5`.
fn name_from_folder(run: &mut Run, input: &Input) {
    let Some(folder) = input.folders().next() else { return };
    let has_load = run.dimension("concurrency").or(run.dimension("request_rate")).is_some();
    for load in ["concurrency", "request_rate"].into_iter().filter(|_| !has_load) {
        let value = folder
            .rsplit_once(load)
            .map(|(_, value)| value.trim_start_matches(['_', '-', '=']));
        value
            .filter(|value| value.parse::<f64>().is_ok())
            .inspect(|value| run.set_setting(load, value));
    }
    if let Some((model, _)) = ["-openai-", "-triton-", "-nim-"]
        .iter()
        .find_map(|service| folder.rsplit_once(service))
    {
        run.set_if_missing("model", model);
    }
}
