//! What the folders of a submission say about a run.

use super::scenario;
use crate::model::{Input, Run, Status};

/// Reads `<division>/<submitter>/results/<system>/<benchmark>/<scenario>/…` from the inside out.
pub fn place(run: &mut Run, input: &Input) {
    let folders: Vec<&str> = input.folders().collect();
    let Some((at, found)) = folders
        .iter()
        .take(5)
        .enumerate()
        .find_map(|(at, folder)| Some((at, scenario(folder)?)))
    else {
        return;
    };
    // LoadGen calls an Interactive run Server.
    if found == "Interactive" || run.dimension("scenario").is_none() {
        run.set("scenario", found);
    }
    if let Some(test) = folders[..at].iter().find(|folder| folder.starts_with("TEST")) {
        run.set_if_missing("audit_test", test);
        run.status = run.status.max(Status::Audit);
    }
    if folders[..at].contains(&"accuracy") {
        run.status = run.status.max(Status::Accuracy);
    }
    let (benchmark, system, above) = match folders[at + 1..] {
        [benchmark, system, "results" | "compliance", ref above @ ..] => (benchmark, system, above),
        [benchmark, system, _, "logs", ..] => (benchmark, system, &[][..]),
        _ => return,
    };
    run.set_if_missing("benchmark", benchmark);
    run.set_if_missing("system", system);
    if let [submitter, division @ ("closed" | "open" | "network"), ..] = above {
        run.set("submitter", submitter);
        run.set("division", division);
    }
}
