//! How people's own files say that a run failed.

use crate::model::{
    Status, key,
    memo::{Memory, remembered},
    unit,
    words::{is_listed, key_words},
};

const STATUS_KEYS: &str = "status state outcome result run_status exit_status";
const ERROR_KEYS: &str = "error exception error_message error_msg error.message error.type traceback failed oom";
const SUCCESS_KEYS: &str = "success succeeded ok correct is_correct passed verified";
const EXIT_CODE_KEYS: &str = "returncode return_code exitcode exit_code exit_status";

/// Words of a status such as "CUDA OOM" or "timed out".
const FAILURES: &str = "fail failed failure error errored exception oom outofmemory outofmemoryerror timeout timed \
    crash crashed killed aborted cancelled canceled segfault skipped unsupported";
const NO_ERROR: &str = "none null false no 0 - n/a nan ok";

/// The status that a field gives its run, if it gives one.
pub fn status(name: &str, text: &str) -> Option<Status> {
    if !tells_outcome(name) {
        return None;
    }
    let text = text.trim();
    if name.eq_ignore_ascii_case(&key::STATUS)
        && let Some(status) = Status::from_key(text)
    {
        return Some(status);
    }
    let has_failed = if is_listed(STATUS_KEYS, name) {
        names_a_failure(text)
    } else if is_listed(ERROR_KEYS, name) {
        // A number under such a key counts failed requests, or is a deviation.
        !text.is_empty() && !is_listed(NO_ERROR, text) && unit::quantity(text).is_none()
    } else {
        is_listed(SUCCESS_KEYS, name) && is_listed("false no", text)
    };
    has_failed.then_some(Status::Failed)
}

fn tells_outcome(name: &str) -> bool {
    thread_local!(static JUDGED: Memory<bool> = Memory::default());
    remembered(&JUDGED, name, |name| {
        [STATUS_KEYS, ERROR_KEYS, SUCCESS_KEYS, EXIT_CODE_KEYS]
            .iter()
            .any(|keys| is_listed(keys, name))
    })
}

fn names_a_failure(text: &str) -> bool {
    let words = key_words(text);
    let is_denial = |word: &String| word == "no" || word == "0";
    // Such as "12 passed, 0 failed".
    let is_denied = |at: usize| is_denial(&words[0]) || words[..at].last().is_some_and(is_denial);
    let is_failure = |at: usize| is_listed(FAILURES, &words[at]) && !is_denied(at);
    words.concat().contains("outofmemory") || (0..words.len()).any(is_failure)
}

/// Whether a number says that the measured program did not end well.
pub fn is_failing_code(name: &str, number: f64) -> bool {
    number != 0.0 && tells_outcome(name) && is_listed(EXIT_CODE_KEYS, name)
}
