//! Each JSON file's object under its own keys, as the ml-auto-solutions converter writes it.

use std::io::{self, Write};

use itertools::Itertools;

use crate::{
    model::{OwnKey, Run},
    present::format,
    report::Document,
};

/// Returns notices of what was left out.
pub fn source_keys(document: &Document, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let (with_keys, without): (Vec<&Run>, Vec<&Run>) = document.runs().iter().partition(|run| !run.own_keys.is_empty());
    let mut notices = Vec::new();
    for run in with_keys {
        let (kept, not_finite): (Vec<&OwnKey>, Vec<&OwnKey>) =
            run.own_keys.iter().partition(|own| !own.json.is_empty());
        let dimensions = kept
            .iter()
            .filter(|own| !own.is_metric)
            .map(|own| member(own))
            .join(",");
        let metrics = kept.iter().filter(|own| own.is_metric).map(|own| member(own)).join(",");
        writeln!(out, r#"{{"dimensions":{{{dimensions}}},"metrics":{{{metrics}}}}}"#)?;
        notices.extend(
            not_finite
                .iter()
                .map(|own| format!("{}: {} is not finite, so it was left out.", run.name, own.key)),
        );
    }
    if !without.is_empty() {
        notices.push(format!(
            "Left out for having no metadata.json or plain JSON object: {}.",
            format::count(without.len(), "run")
        ));
    }
    Ok(notices)
}

fn member(own: &OwnKey) -> String {
    format!("{}:{}", serde_json::to_string(&own.key).unwrap_or_default(), own.json)
}
