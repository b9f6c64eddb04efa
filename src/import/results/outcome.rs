//! How people's own files say that a run failed.

use crate::model::{Status, privacy::key_words};

/// Words of a status such as "CUDA OOM" or "timed out".
const FAILURES: &str = "fail failed failure error errored exception oom outofmemory outofmemoryerror timeout timed \
    crash crashed killed aborted cancelled canceled segfault skipped unsupported";
const NOTHING: &[&str] = &["", "none", "null", "false", "no", "0", "-", "n/a", "nan", "ok"];

/// The status that a field gives its run, if it gives one.
pub fn status(key: &str, text: &str) -> Option<Status> {
    let is = |names: &[&str]| names.iter().any(|name| key.eq_ignore_ascii_case(name));
    let says = |words: &[&str]| words.iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    if is(&["status"])
        && let Some(status) = Status::from_key(text)
    {
        return Some(status);
    }
    let has_failed = if is(&["status", "state", "outcome", "result", "run_status", "exit_status"]) {
        names_a_failure(text)
    } else if is(&[
        "error",
        "exception",
        "error_message",
        "error_msg",
        "error.message",
        "error.type",
        "traceback",
        "failed",
        "oom",
    ]) {
        // A number under such a key counts failed requests.
        !says(NOTHING) && text.parse::<f64>().is_err()
    } else if is(&[
        "success",
        "succeeded",
        "ok",
        "correct",
        "is_correct",
        "passed",
        "verified",
    ]) {
        says(&["false", "no"])
    } else {
        false
    };
    has_failed.then_some(Status::Failed)
}

fn names_a_failure(text: &str) -> bool {
    let words = key_words(text);
    let is_failure = |word: &String| FAILURES.split(' ').any(|failure| failure == word);
    let is_denied = words.first().is_some_and(|first| first == "no" || first == "0");
    let is_out_of_memory = words.concat().contains("outofmemory");
    is_out_of_memory || words.iter().any(is_failure) && !is_denied
}

/// Whether a number says that the measured program did not end well.
pub fn is_failing_code(key: &str, number: f64) -> bool {
    const KEYS: &[&str] = &["returncode", "return_code", "exitcode", "exit_code", "exit_status"];
    number != 0.0 && KEYS.iter().any(|name| key.eq_ignore_ascii_case(name))
}
