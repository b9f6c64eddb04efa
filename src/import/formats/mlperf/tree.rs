//! What the folders of a submission say about a run.

use super::results::scenario;
use crate::model::{Input, Run, Status, key};

/// The most folders between a scenario's and a log.
const DEEPEST: usize = 5;

/// Reads `<division>/<submitter>/results/<system>/<benchmark>/<scenario>/…` from the inside out.
pub fn place(run: &mut Run, input: &Input) {
    let folders: Vec<&str> = input.folders().collect();
    let Some(at) = folders
        .iter()
        .take(DEEPEST)
        .position(|folder| scenario(folder).is_some())
    else {
        return;
    };
    let named = scenario(folders[at]).unwrap_or_default();
    // LoadGen calls an Interactive run Server.
    if named == "Interactive" || run.dimension(key::SCENARIO).is_none() {
        run.set(key::SCENARIO, named);
    }
    read_inner(run, &folders[..at]);
    read_outer(run, &folders[at + 1..]);
}

fn read_inner(run: &mut Run, folders: &[&str]) {
    if let Some(test) = folders.iter().find(|folder| folder.starts_with("TEST")) {
        run.set_if_missing(key::AUDIT_TEST, test);
        run.status = run.status.max(Status::Audit);
    }
    if folders.contains(&"accuracy") {
        run.status = run.status.max(Status::Accuracy);
    }
}

fn read_outer(run: &mut Run, folders: &[&str]) {
    if let [benchmark, system, "results" | "compliance", ..] | [benchmark, system, _, "logs", ..] = folders {
        run.set_if_missing(key::BENCHMARK, benchmark);
        run.set_if_missing(key::SYSTEM, system);
    }
    if let [
        _,
        _,
        "results" | "compliance",
        submitter,
        division @ ("closed" | "open" | "network"),
        ..,
    ] = folders
    {
        run.set(key::SUBMITTER, submitter);
        run.set(key::DIVISION, division);
    }
}
