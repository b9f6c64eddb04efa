//! LoadGen's `mlperf_log_summary.txt`, which harnesses also print.

use super::{results, tree};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Input, Level, Run, Stat, Status},
    source::number::{self, Decimal},
};

pub const PRINTED: Printed = Printed {
    marks: &[
        TITLE,
        "No warnings encountered during test",
        "encountered. See detailed log",
    ],
    programs: &[],
    start: |input| {
        Box::new(Summary {
            input: input.clone(),
            runs: Vec::new(),
            part: Part::None,
        })
    },
};

const TITLE: &str = "MLPerf Results Summary";

#[derive(Clone, Copy, PartialEq)]
enum Part {
    None,
    Results,
    /// Early-stopping estimates of token times, and per-sample latencies, which repeat the labels of the results.
    Aside,
    Parameters,
}

struct Summary {
    input: Input,
    runs: Vec<Run>,
    part: Part,
}

impl Part {
    fn titled(label: &str) -> Option<Self> {
        match label {
            "Additional Stats" => Some(Self::Results),
            "TTFT Early Stopping Result" | "TPOT Early Stopping Result" | "Per-sample latency" => Some(Self::Aside),
            "Test Parameters Used" => Some(Self::Parameters),
            _ => None,
        }
    }
}

fn read_result(run: &mut Run, label: &str, value: &str) {
    match label {
        "Scenario" => results::set_scenario(run, value),
        "Mode" | "Result is" => results::judge(run, value),
        _ if value == "NO" => run.note(Level::Warning, format!("LoadGen: {label}: no.")),
        _ => {
            let Some(value) = number::parse(value, Decimal::Point) else {
                return;
            };
            let Some(estimate) = label.strip_prefix("* Early stopping ") else {
                results::measure(run, label, value);
                return;
            };
            if let Some(stat) = estimate.split("th ").next().and_then(Stat::parse) {
                results::measure_early_stopping(run, stat, value);
            }
        }
    }
}

impl Scanner for Summary {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        let text = line.text.trim();
        if text == TITLE || self.runs.is_empty() && self.input.file_name().starts_with("mlperf_log") {
            self.runs.push(results::fragment("LoadGen summary"));
        }
        if text == TITLE {
            self.part = Part::Results;
        }
        let Some(run) = self.runs.last_mut().filter(|_| self.part != Part::None) else {
            return false;
        };
        let (label, value) = text.split_once(':').unwrap_or((text, ""));
        let label = label.trim();
        self.part = Part::titled(label).unwrap_or(self.part);
        match self.part {
            Part::Results => read_result(run, label, value.trim()),
            Part::Parameters if label == "target_qps" => results::set_target(run, value.trim()),
            _ => {}
        }
        false
    }

    fn is_listening(&self) -> bool {
        self.part != Part::None
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        if let Some(run) = self.runs.last_mut() {
            match self.part {
                // An accuracy run's summary has only the closing lines.
                Part::None => run.status = Status::Accuracy,
                Part::Results | Part::Aside => run.note(
                    Level::Partial,
                    "The summary ends before its test parameters: it is cut off.",
                ),
                Part::Parameters => {}
            }
        }
        for run in &mut self.runs {
            tree::place(run, &self.input);
            results::choose_result(run);
        }
        Ok(self.runs)
    }
}
