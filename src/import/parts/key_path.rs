//! The steps of a mapping's paths, in which `{}` stands for any statistic.

/// What stands before the `{}` and after it. A search for one character is much the quicker.
pub fn around_statistic(path: &str) -> Option<(&str, &str)> {
    let (start, rest) = path.split_once('{')?;
    Some((start, rest.strip_prefix('}')?))
}

/// A step such as `{}_ttft_ms` names every key with that ending.
pub fn is_named_by(step: &str, key: &str) -> bool {
    match around_statistic(step) {
        Some((_, ending)) => !ending.is_empty() && ends_with_ignoring_case(key, ending),
        None => step.eq_ignore_ascii_case(key),
    }
}

pub fn ends_with_ignoring_case(key: &str, ending: &str) -> bool {
    let tail = key.len().checked_sub(ending.len()).and_then(|start| key.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}
