//! What `vllm bench throughput` and `vllm bench latency` print.

use super::tools;
use crate::{
    import::{
        format::{Line, Printed, Scanner, Tool},
        parts::{
            invocation::NAMESPACE,
            labelled::{Label, Labelled, label},
            preamble::Preamble,
            settings::{Setting, setting},
        },
        refusal::Refusal,
    },
    model::{Run, Stat, Tag, key, metric},
    source::number,
};

const PROGRAMS: &[&str] = &[
    "vllm bench throughput",
    "vllm bench latency",
    "benchmark_throughput",
    "benchmark_latency",
    NAMESPACE,
];

pub const PRINTED: Printed = Printed {
    marks: &[" requests/s, ", "Total num ", "Avg latency:", "% percentile latency:"],
    programs: PROGRAMS,
    start: |_| Box::<Results>::default(),
};

const TOTALS: &[Label] = &[
    label("Total num prompt tokens", metric::TOTAL_ISL),
    label("Total num output tokens", metric::TOTAL_OSL),
];

const FLAGS: &[Setting] = &[
    setting(key::MODEL, "model"),
    setting(key::BACKEND, "backend"),
    setting(key::DATASET, "dataset_name"),
    setting(key::TENSOR_PARALLEL, "tensor_parallel_size|tp"),
    setting(key::INPUT_LENGTH, "input_len"),
    setting(key::OUTPUT_LENGTH, "output_len"),
    setting(key::NUM_PROMPTS, "num_prompts"),
    setting(key::BATCH_SIZE, "batch_size"),
];

#[derive(Default)]
struct Results {
    runs: Vec<Run>,
}

impl Results {
    fn open(&mut self, tool: Tool, above: &mut Preamble) -> &mut Run {
        let mut run = tool.printed();
        above.take(PROGRAMS).describe(&mut run, FLAGS, &[]);
        self.runs.push_mut(run)
    }

    /// From `A requests/s, B total tokens/s, C output tokens/s`. Early versions print `B tokens/s` alone.
    fn read_rates(&mut self, rates: &str, above: &mut Preamble) {
        let run = self.open(tools::THROUGHPUT, above);
        for (digits, unit) in rates.split(", ").filter_map(|rate| rate.split_once(' ')) {
            let metric = match unit {
                _ if unit.starts_with("requests/s") => metric::REQUEST_THROUGHPUT,
                _ if unit.starts_with("total tokens/s") || unit.starts_with("tokens/s") => {
                    metric::TOTAL_TOKEN_THROUGHPUT
                }
                _ if unit.starts_with("output tokens/s") => metric::OUTPUT_TOKEN_THROUGHPUT,
                _ => continue,
            };
            if let Some(value) = number::printed(digits) {
                run.measure(Tag::avg(metric), value, "Throughput");
            }
        }
    }

    /// The last run, if it is this tool's and still lacks the figure.
    fn waiting_for(&mut self, tool: Tool, tag: Tag) -> Option<&mut Run> {
        self.runs
            .last_mut()
            .filter(|run| run.is(key::TOOL, tool.name) && run.record(tag).is_none())
    }

    /// Percentiles are often quoted without the mean above them.
    fn read_percentile(&mut self, line: &Labelled<'_>, stat: Stat, above: &mut Preamble) {
        let tag = Tag::new(metric::BATCH_LATENCY, stat);
        match self.waiting_for(tools::LATENCY, tag) {
            Some(run) => line.measure(run, tag),
            None => line.measure(self.open(tools::LATENCY, above), tag),
        }
    }
}

impl Scanner for Results {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let Some(line) = Labelled::of(line.text) else {
            return false;
        };
        if line.is("Throughput") && line.value.contains(" requests/s, ") {
            self.read_rates(line.value, above);
        } else if line.is("Avg latency") && line.value.split_whitespace().nth(1) == Some("seconds") {
            line.measure(self.open(tools::LATENCY, above), Tag::avg(metric::BATCH_LATENCY));
        } else if let Some(stat) = line.label.strip_suffix("% percentile latency").and_then(Stat::parse) {
            self.read_percentile(&line, stat, above);
        } else if let Some(tag) = line.tag(TOTALS)
            && let Some(run) = self.waiting_for(tools::THROUGHPUT, tag)
        {
            line.measure(run, tag);
        } else {
            return false;
        }
        true
    }

    fn is_listening(&self) -> bool {
        false
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.runs.retain(|run| !run.records.is_empty());
        Ok(self.runs)
    }
}
