//! The rows of PyTorch's table, sorted into kernels, calls, operators and ranges.
//!
//! An operator, its kernel and an annotation around them each show the same GPU time, and the table mixes all three. So
//! totals come from its footers. Rows add up to other totals only where they reach the footers, and none was left out.

use crate::{
    import::profile::{accumulator::Accumulator, quantity},
    model::{Activity, Footers, Group, Profile, Run, Set, UNPRINTED_ROW},
};

/// Each cell is rounded to four digits or more.
const ROUNDING: f64 = 0.001;

/// Where a row's GPU times stand among its figures, which start with five for the CPU.
#[derive(Clone, Copy)]
pub enum Layout {
    CpuOnly,
    /// Self, its percentage, total and mean.
    WithGpu,
    /// Percentage, total and mean.
    Before2020,
}

pub struct Row {
    pub name: String,
    calls: u64,
    /// In nanoseconds. A row's own time leaves out that of the rows inside it.
    own_cpu: u64,
    cpu: u64,
    own_gpu: u64,
    gpu: u64,
}

impl Layout {
    pub fn under(line: &str) -> Option<Self> {
        let rest = line.trim_start().strip_prefix("Name ")?;
        let (_, after_cpu) = rest.split_once("CPU time avg")?;
        let mut words = after_cpu.split_whitespace();
        Some(match (words.next()?, words.next()?) {
            ("Self", device) if device != "CPU" => Self::WithGpu,
            (_, "total") => Self::Before2020,
            _ => Self::CpuOnly,
        })
    }

    /// By its words and not its columns, since pages and chat programs squeeze the spaces.
    pub fn row(self, line: &str) -> Option<Row> {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        let time = |word: &str| quantity::time(word, None);
        let first = 1 + words
            .get(1..)?
            .windows(2)
            .position(|pair| pair[0].ends_with('%') && time(pair[1]).is_some())?;
        let [_, own_cpu, _, cpu, _, rest @ ..] = &words[first..] else {
            return None;
        };
        let (own_gpu, gpu, rest) = match (self, rest) {
            (Self::CpuOnly, rest) => (0, 0, rest),
            (Self::WithGpu, [own, _, total, _, rest @ ..]) => (time(own)?, time(total)?, rest),
            (Self::Before2020, [_, total, _, rest @ ..]) => (0, time(total)?, rest),
            _ => return None,
        };
        Some(Row {
            name: words[..first].join(" "),
            calls: calls_in(rest)?,
            own_cpu: time(own_cpu)?,
            cpu: time(cpu)?,
            own_gpu,
            gpu,
        })
    }
}

/// The count comes after any amounts of memory, which are each a number and a unit.
fn calls_in(mut words: &[&str]) -> Option<u64> {
    while let [_, unit, rest @ ..] = words
        && ["b", "kb", "mb", "gb"]
            .iter()
            .any(|known| unit.eq_ignore_ascii_case(known))
    {
        words = rest;
    }
    words.first()?.parse().ok()
}

impl Row {
    pub fn is_on_gpu(&self) -> bool {
        self.cpu == 0 && self.own_cpu == 0 && self.own_gpu > 0
    }

    fn is_api_call(&self) -> bool {
        let function = ["cuda", "cu", "hip", "ur"]
            .iter()
            .find_map(|prefix| self.name.strip_prefix(prefix));
        function.is_some_and(|function| function.starts_with(char::is_uppercase) && !function.contains([' ', ':']))
    }

    /// The names that PyTorch itself gives to ranges.
    fn is_named_as_range(&self) -> bool {
        [
            "ProfilerStep",
            "Optimizer.",
            "nccl:",
            "## ",
            "enumerate(",
            "DistributedDataParallel",
            "FSDP",
            "Torch-Compiled",
        ]
        .iter()
        .any(|start| self.name.starts_with(start))
    }

    fn is_named_as_kernel(&self) -> bool {
        self.name.contains(['(', '<'])
            || self.name.contains("::")
            || self.name.ends_with("...")
            || self.name.to_lowercase().contains("kernel")
    }
}

pub fn profile(rows: &[Row], footers: Option<Footers>, run: &mut Run) -> Profile {
    let gpu_total = footers.and_then(|footers| footers.gpu);
    let annotations = annotations(rows, gpu_total);
    let mut events = Accumulator::default();
    for row in rows {
        let is_annotation = annotations.contains(row.name.as_str()) || row.is_named_as_range();
        let group = match row.is_on_gpu() {
            // Its twin on the CPU has the same time as what it launched.
            true if is_annotation => continue,
            true => Group::Gpu,
            false if is_annotation => Group::Range,
            false if row.is_api_call() => Group::Api,
            false => Group::Operator,
        };
        let id = events.row(group, &row.name, None);
        add(events.activity(id), row);
    }
    let mut profile = Profile {
        footers,
        ..events.finish(run)
    };
    let cpu_of_rows = sum(rows.iter().map(|row| row.own_cpu));
    let has_all_cpu_rows = footers.is_some_and(|footers| reaches(cpu_of_rows, footers.cpu));
    if !has_all_cpu_rows && profile.group(Group::Api).next().is_some() {
        profile.activities.push(Activity::new(Group::Api, UNPRINTED_ROW));
    }
    let kernels = profile.total(Group::Gpu, |_| true).map(|total| total.time.unwrap_or(0));
    if let Some(kernels) = kernels.filter(|kernels| gpu_total.is_none_or(|total| !reaches(*kernels, total))) {
        let total = gpu_total.map(|total| total - kernels);
        profile.activities.push(Activity {
            total,
            ..Activity::new(Group::Gpu, UNPRINTED_ROW)
        });
    }
    profile
}

fn add(activity: &mut Activity, row: &Row) {
    let time = match activity.group {
        Group::Gpu => row.own_gpu,
        Group::Api => row.own_cpu,
        _ => row.cpu,
    };
    activity.calls = activity.calls.saturating_add(row.calls);
    activity.total = Activity::sum(activity.total, Some(time));
    if row.gpu > 0 && matches!(activity.group, Group::Operator | Group::Range) {
        let attributed = activity.attributed.get_or_insert_default();
        attributed.total = attributed.total.saturating_add(row.gpu);
        attributed.own = attributed.own.saturating_add(row.own_gpu);
    }
}

/// The names of the rows on the GPU that are no kernels, but ranges around kernels.
fn annotations(rows: &[Row], gpu_total: Option<u64>) -> Set<&str> {
    let on_cpu: Set<&str> = rows
        .iter()
        .filter(|row| !row.is_on_gpu())
        .map(|row| row.name.as_str())
        .collect();
    // A compiled kernel has a twin on the CPU too, which launches it.
    let has_twin = |row: &&Row| {
        on_cpu.contains(row.name.as_str()) && !row.name.starts_with("triton_") && !row.is_named_as_kernel()
    };
    let on_gpu = rows.iter().filter(|row| row.is_on_gpu() && !row.is_named_as_range());
    let (twins, mut kernels): (Vec<&Row>, Vec<&Row>) = on_gpu.partition(has_twin);
    let mut names: Set<&str> = twins.iter().map(|row| row.name.as_str()).collect();
    // Where its twin was not printed, an annotation shows only in that the rows add up to too much.
    let likeness_to_annotation = |row: &&Row| (!row.is_named_as_kernel(), row.own_gpu);
    kernels.sort_by_cached_key(likeness_to_annotation);
    let mut time = sum(kernels.iter().map(|row| row.own_gpu));
    while gpu_total.is_some_and(|total| !reaches(total, time))
        && let Some(likeliest) = kernels.pop()
    {
        time = time.saturating_sub(likeliest.own_gpu);
        names.insert(&likeliest.name);
    }
    names
}

fn sum(times: impl Iterator<Item = u64>) -> u64 {
    times.fold(0, u64::saturating_add)
}

/// Whether a time is as large as a total, but for rounding.
fn reaches(time: u64, total: u64) -> bool {
    time as f64 >= total as f64 * (1.0 - ROUNDING)
}
