//! One spelling for what the profilers name differently.

use std::fmt::{self, Write};

use crate::model::{Group, STEP_ROW, privacy};

pub const MEMSET: &str = "[CUDA memset]";

pub fn usual(group: Group, name: &str) -> String {
    match group {
        _ if privacy::has_token(name) => privacy::without_secrets(name).into(),
        Group::Gpu | Group::Replayed => copy(name).or_else(|| demangled(name)).unwrap_or_else(|| name.into()),
        Group::Api => without_version(name).into(),
        Group::Range if name.starts_with("ProfilerStep#") || name == "ProfilerStep*" => STEP_ROW.into(),
        // Programs put what they like in the name of a range.
        Group::Range => privacy::without_secrets(without_call_number(name)).into(),
        _ => privacy::without_secrets(name).into(),
    }
}

/// The row for names that come after the limit. Copies stay apart, so that the totals hold.
pub fn overflow(name: &str) -> String {
    copy(name).unwrap_or_else(|| "(further names)".into())
}

/// PyTorch numbers each call of an operator in its NVTX range.
fn without_call_number(name: &str) -> &str {
    let end = [", seq = ", ", op_id = ", ", seq="]
        .iter()
        .filter_map(|mark| name.find(mark))
        .min();
    name[..end.unwrap_or(name.len())].trim_start_matches(':')
}

/// nvprof's name for a copy or a memset, whoever made it.
fn copy(name: &str) -> Option<String> {
    if name.starts_with("Memset (") || name == "Memset" || name == MEMSET || name.starts_with("__amd_rocclr_fillBuffer")
    {
        return Some(MEMSET.into());
    }
    if name.starts_with("__amd_rocclr_copyBuffer") {
        return Some("[CUDA memcpy by kernel]".into());
    }
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    if let Some(rest) = after(&["[CUDA Unified Memory memcpy ", "[CUDA memcpy Unified "]) {
        return Some(format!("[CUDA Unified Memory memcpy {}]", direction(rest)));
    }
    let is_rocms = |rest: &&str| {
        ["Host", "Device"]
            .iter()
            .any(|place| rest.starts_with(place) && rest.ends_with(['t', 'e']) && rest.contains("To"))
    };
    let rest = after(&["[CUDA memcpy ", "Memcpy ", "MEMORY_COPY_"]).or_else(|| after(&["Copy"]).filter(is_rocms))?;
    Some(format!("[CUDA memcpy {}]", direction(rest)))
}

/// `HtoD`, from that or from `Host-to-Device`, `HOST_TO_DEVICE` or `HostToDevice`.
fn direction(text: &str) -> String {
    let word = text.split([' ', ']']).next().unwrap_or_default();
    let ends = ["-to-", "_TO_", "To"].iter().find_map(|joint| word.split_once(joint));
    let short = ends.and_then(|(from, to)| Some(format!("{}to{}", from.get(..1)?, to.get(..1)?)));
    short.unwrap_or_else(|| word.into())
}

fn demangled(name: &str) -> Option<String> {
    if !name.starts_with("_Z") {
        return None;
    }
    // rocprof names a kernel by its descriptor.
    let symbol = cpp_demangle::Symbol::new(name.trim_end_matches(".kd")).ok()?;
    let mut text = Bounded(String::new());
    symbol
        .structured_demangle(&mut text, &cpp_demangle::DemangleOptions::new())
        .ok()?;
    Some(text.0)
}

/// Text with a limit, since substitutions can make a short mangled name expand exponentially.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST: usize = 1 << 16;
        self.0.push_str(text);
        if self.0.len() > LONGEST {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}

/// `cudaLaunchKernel_v7000` is `cudaLaunchKernel`, while `cuMemAlloc_v2` is a function of its own.
fn without_version(name: &str) -> &str {
    match name.rsplit_once("_v") {
        Some((function, digits)) if digits.len() >= 4 && digits.parse::<u32>().is_ok() => function,
        _ => name,
    }
}
