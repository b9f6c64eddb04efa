//! What the files of GenAI-Perf and of its successor AIPerf share: their tools, their settings and their folders.

use super::settings::{Place, Setting};
use crate::{
    import::format::Tool,
    model::{Input, Kind, Run, key},
    source::json::Json,
};

pub const GENAI_PERF: Tool = Tool {
    name: "genai-perf",
    kind: Kind::Serving,
};
pub const AIPERF: Tool = Tool {
    name: "aiperf",
    kind: Kind::Serving,
};

/// Keeps the settings of a summary that have no usual name. `usual` are those that have one.
pub fn keep_settings(run: &mut Run, summary: &Json<'_>, usual: &[Setting]) {
    const PLACE: Place = Place::nested(
        "input_config",
        &[
            "header",
            "H",
            "extra",
            "cli_command",
            "artifact",
            "profile_export",
            "formatted_model_name",
        ],
    );
    let paths: Vec<&str> = usual.iter().map(|setting| setting.paths).collect();
    PLACE.keep(summary, &paths, run);
}

/// Fills in what only the folder says, as in `gpt2-openai-chat-concurrency8` or `request_rate_2.5`.
pub fn name_from_folder(run: &mut Run, input: &Input) {
    let Some(folder) = input.folders().next() else { return };
    let loads = [key::CONCURRENCY, key::REQUEST_RATE];
    if loads.iter().all(|load| run.dimension(load).is_none()) {
        for load in loads {
            let (_, rest) = folder.rsplit_once(&*load).unwrap_or_default();
            let value = rest.trim_start_matches(['_', '-', '=']);
            if value.parse::<f64>().is_ok() {
                run.set_setting(load, value);
            }
        }
    }
    if let Some((model, _)) = ["-openai-", "-triton-", "-nim-"]
        .iter()
        .find_map(|service| folder.rsplit_once(service))
    {
        run.set_if_missing(key::MODEL, model);
    }
}
