//! llama-bench's table. A row is a run; the GPUs are named above the table, and the commit below it.

use itertools::Itertools;

use super::saved::{SWITCHES, TEST, rate_of, switch_value};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::{preamble::Preamble, settings::setting},
        refusal::Refusal,
    },
    model::{Record, Run, Stat, Tag, key, metric, privacy::key_of_heading},
    source::{
        cells::{boxed, is_rule},
        json::Lookup,
        number,
    },
};

const PROGRAMS: &[&str] = &["llama-bench"];

pub const PRINTED: Printed = Printed {
    marks: &["t/s |", "t/s|", "ggml_", "  Device ", "build: "],
    programs: PROGRAMS,
    start: |_| Box::<Tables>::default(),
};

const USUAL_REPETITIONS: f64 = 5.0;
/// Flags whose values the table has as columns, or as its tests.
const FLAGS_IN_COLUMNS: &[&str] = &[
    "p", "n", "pg", "d", "b", "ub", "t", "ngl", "fa", "sm", "ts", "ctk", "ctv", "mmp", "nkvo", "ncmoe", "r", "o",
];

#[derive(Default)]
struct Tables {
    runs: Vec<Run>,
    /// Those named since the last table.
    gpus: Vec<String>,
    table: Option<Table>,
    /// How many of the runs have had their line of `build:`, or stand under an earlier table.
    dated: usize,
}

struct Table {
    /// The dimension of each column; nothing for one that is no setting.
    keys: Vec<String>,
    test: usize,
    rate: usize,
    /// What its runs have in common.
    common: Run,
    /// As the command gives them.
    repetitions: Option<f64>,
}

/// The name that llama-bench's JSON has for a column.
fn key_of(heading: &str) -> String {
    match heading.to_lowercase().as_str() {
        "size" | "params" | "t/s" | "test" => "",
        "ngl" => "n_gpu_layers",
        "threads" => "n_threads",
        "fa" => "flash_attn",
        "mmap" => "use_mmap",
        "nkvo" => "no_kv_offload",
        "sm" => "split_mode",
        "ts" => "tensor_split",
        _ => return key_of_heading(heading),
    }
    .into()
}

impl Table {
    fn row(&self, cells: &[&str]) -> Option<Run> {
        let test = cells.get(self.test)?.replacen("pp ", "pp", 1).replacen("tg ", "tg", 1);
        let metric = rate_of(&test)?;
        let rate = cells.get(self.rate)?;
        let (mean, deviation) = rate
            .split_once('±')
            .or_else(|| rate.split_once("+/-"))
            .unwrap_or((rate, ""));
        let figure = |text: &str| number::printed(text.trim_matches([' ', '*']));
        let mut run = self.common.clone();
        run.measure(Tag::avg(metric), figure(mean)?, "t/s");
        if let Some(deviation) = figure(deviation) {
            run.measure(Tag::new(metric, Stat::Std), deviation, "t/s");
        }
        // One repetition prints a deviation of 0.
        if figure(deviation) > Some(0.0) {
            let count = self.repetitions.unwrap_or(USUAL_REPETITIONS);
            run.add(Record {
                estimated: self.repetitions.is_none(),
                ..Record::new(
                    Tag::avg(metric::SAMPLE_COUNT),
                    count,
                    "the command's -r, or its default",
                )
            });
        }
        run.set(key::TEST, test);
        for (key, cell) in self.keys.iter().zip(cells).filter(|(key, _)| !key.is_empty()) {
            run.set_setting(
                key,
                if SWITCHES.contains(&key.as_str()) {
                    switch_value(cell)
                } else {
                    cell
                },
            );
        }
        Some(run)
    }
}

impl Tables {
    fn open(&mut self, header: &[&str], above: &mut Preamble) -> Option<()> {
        let position = |name: &str| header.iter().position(|heading| heading.eq_ignore_ascii_case(name));
        let (test, rate) = position("test").zip(position("t/s"))?;
        let block = above.take(PROGRAMS);
        let mut common = TEST.tool.printed();
        block.describe(&mut common, &[setting(key::MODEL_PATH, "m|model")], FLAGS_IN_COLUMNS);
        common.set(key::GPU, self.gpus.drain(..).join(", "));
        let repetitions = block
            .invocation
            .and_then(|invocation| invocation.as_json().number_at("r|repetitions"));
        let keys = header.iter().map(|heading| key_of(heading)).collect();
        self.table = Some(Table {
            keys,
            test,
            rate,
            common,
            repetitions,
        });
        self.dated = self.runs.len();
        Some(())
    }

    fn read_row(&mut self, cells: &[&str]) -> Option<()> {
        let run = self.table.as_ref()?.row(cells)?;
        self.runs.push(run);
        Some(())
    }

    fn note_build(&mut self, build: &str) {
        let commit = build
            .split(' ')
            .next()
            .filter(|commit| *commit != "unknown")
            .unwrap_or_default();
        for run in &mut self.runs[self.dated..] {
            run.set(key::COMMIT, commit);
        }
        self.dated = self.runs.len();
        self.table = None;
    }
}

/// From `Device 0: NAME, compute capability…` or `ggml_vulkan: 0 = NAME (driver) | …`, with its number.
fn device(text: &str) -> Option<(u8, &str)> {
    if let Some((number, rest)) = text.strip_prefix("Device ").and_then(|rest| rest.split_once(": ")) {
        return Some((number.parse().ok()?, rest.split_once(", ")?.0));
    }
    let (number, rest) = text.strip_prefix("ggml_vulkan: ")?.split_once(" = ")?;
    let name = rest.split(" | ").next()?;
    Some((
        number.parse().ok()?,
        name.rsplit_once(" (").map_or(name, |(name, _driver)| name),
    ))
}

impl Scanner for Tables {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        if let Some((number, name)) = device(text) {
            self.gpus.truncate(number.into());
            self.gpus.push(name.into());
            return true;
        }
        if let Some(build) = text.strip_prefix("build: ") {
            self.note_build(build);
            return true;
        }
        match boxed(text) {
            Some(_) if is_rule(text) => self.table.is_some(),
            Some(cells) => {
                let is_own = self.open(&cells, above).or_else(|| self.read_row(&cells)).is_some();
                let is_another_header = !is_own && !text.contains(|c: char| c.is_ascii_digit());
                if is_another_header {
                    self.table = None;
                }
                is_own
            }
            // Messages from loading the next model come between the rows.
            None => {
                if text.starts_with("```") {
                    self.table = None;
                }
                false
            }
        }
    }

    fn is_listening(&self) -> bool {
        self.table.is_some()
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        Ok(self.runs)
    }
}
