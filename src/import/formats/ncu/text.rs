//! Nsight Compute's details page as text: a line for each process and launch, and tables of counters under it.

use super::launches::{Launches, Replay};
use crate::{
    import::profile::quantity::triple,
    source::cells::{cut_at, rule_ends},
};

#[derive(Default)]
pub struct Text {
    /// Where the columns of the open table end.
    columns: Vec<usize>,
}

impl Text {
    /// Returns true for a counter.
    pub fn line(&mut self, line: &str, launches: &mut Launches) -> bool {
        let text = line.trim();
        if text.is_empty() {
            self.columns.clear();
        } else if let Some(ends) = rule_ends(line) {
            self.columns = ends;
        } else if let Some(replay) = launch(text) {
            launches.open(replay);
            self.columns.clear();
        } else if let Some((pid, program)) = process(text) {
            launches.enter_process(pid, program);
        } else if let [name, unit, .., value] = cut_at(line, &self.columns)[..] {
            return launches.measure(name, unit, value);
        }
        false
    }
}

/// Splits `[31] app@host` into the id and the program.
fn process(text: &str) -> Option<(&str, &str)> {
    let (pid, rest) = text.strip_prefix('[')?.split_once("] ")?;
    let (program, _host) = rest.split_once('@')?;
    pid.parse::<u32>().is_ok().then_some((pid, program))
}

/// `name (1, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0`, or `name, <date>, Context 1, Stream 7`.
fn launch(text: &str) -> Option<Replay> {
    let (head, fields) = text.split_at(text.rfind(", Context ").or_else(|| text.rfind(", Device "))?);
    let field = |name: &str| {
        fields
            .split(", ")
            .find_map(|field| field.strip_prefix(name)?.parse::<u64>().ok())
    };
    let invocations = field("Invocations ");
    field("Stream ").or(invocations)?;
    let mut replay = Replay {
        kernel: without_date(head).into(),
        launches: invocations.unwrap_or(1),
        gpu: field("Device ").and_then(|gpu| gpu.try_into().ok()),
        grid: None,
        block: None,
    };
    if let Some((before, block)) = head.rsplit_once(")x(")
        && let Some((kernel, grid)) = before.rsplit_once(" (")
    {
        replay.kernel = kernel.into();
        replay.grid = triple(grid);
        replay.block = triple(block);
    }
    Some(replay)
}

fn without_date(head: &str) -> &str {
    match head.rsplit_once(", ") {
        Some((kernel, date)) if date.starts_with("20") && date.contains(':') => kernel,
        _ => head,
    }
}
