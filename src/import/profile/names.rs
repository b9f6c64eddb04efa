//! One spelling for what the profilers name differently.

use std::borrow::Cow;

use crate::model::{Group, STEP_ROW};

pub const MEMSET: &str = "[CUDA memset]";

pub fn usual(group: Group, name: &str) -> Cow<'_, str> {
    match group {
        Group::Gpu | Group::Replayed => copy(name).or_else(|| demangled(name)).map_or(name.into(), Cow::Owned),
        Group::Api => without_version(name).into(),
        Group::Range if name.starts_with("ProfilerStep#") => STEP_ROW.into(),
        // PyTorch numbers each call of an operator in its NVTX range.
        Group::Range => {
            let end = [", seq = ", ", op_id = ", ", seq="]
                .iter()
                .filter_map(|mark| name.find(mark))
                .min();
            name[..end.unwrap_or(name.len())].trim_start_matches(':').into()
        }
        _ => name.into(),
    }
}

/// The row for names that come after the limit. Copies stay apart, so that the totals hold.
pub fn overflow(name: &str) -> String {
    copy(name).unwrap_or_else(|| "(further names)".into())
}

fn copy(name: &str) -> Option<String> {
    if name.starts_with("Memset (") || name == "Memset" || name == MEMSET {
        return Some(MEMSET.into());
    }
    let unified = name.starts_with("[CUDA Unified Memory memcpy ") || name.starts_with("[CUDA memcpy Unified ");
    let prefixes = [
        "[CUDA Unified Memory memcpy ",
        "[CUDA memcpy Unified ",
        "[CUDA memcpy ",
        "Memcpy ",
    ];
    let direction = prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))?
        .split([' ', ']'])
        .next()?;
    let short = direction
        .split_once("-to-")
        .and_then(|(from, to)| Some(format!("{}to{}", from.get(..1)?, to.get(..1)?)));
    Some(format!(
        "[CUDA {}memcpy {}]",
        if unified { "Unified Memory " } else { "" },
        short.as_deref().unwrap_or(direction)
    ))
}

#[cfg(not(feature = "extras"))]
fn demangled(_: &str) -> Option<String> {
    None
}

#[cfg(feature = "extras")]
fn demangled(name: &str) -> Option<String> {
    /// Substitutions can make a short name expand exponentially.
    struct Bounded(String);

    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > 1 << 16 {
                Err(std::fmt::Error)
            } else {
                Ok(())
            }
        }
    }

    let symbol = cpp_demangle::Symbol::new(name.starts_with("_Z").then_some(name)?).ok()?;
    let mut text = Bounded(String::new());
    symbol
        .structured_demangle(&mut text, &cpp_demangle::DemangleOptions::new())
        .ok()
        .map(|()| text.0)
}

/// `cudaLaunchKernel_v7000` is `cudaLaunchKernel`, while `cuMemAlloc_v2` is a function of its own.
fn without_version(name: &str) -> &str {
    let versioned = name
        .rsplit_once("_v")
        .filter(|(_, digits)| digits.len() >= 4 && digits.parse::<u32>().is_ok());
    versioned.map_or(name, |(function, _)| function)
}
