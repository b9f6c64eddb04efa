//! LoadGen's `mlperf_log_detail.txt`, which has a JSON object on each line.

use super::{results, tree};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Input, Level, Notice, Run, Stat, Status, key},
    source::json::{self, Json, Lookup},
};

pub const PRINTED: Printed = Printed {
    marks: &[PREFIX],
    programs: &[],
    start: |input| Box::new(Detail::new(input)),
};

const PREFIX: &str = ":::MLLOG ";

struct Detail {
    input: Input,
    run: Run,
    /// MLPerf Training's logs have the same prefix.
    is_loadgen: bool,
    has_verdict: bool,
    /// The percentile that a single stream was judged by, where the log gives it.
    percentile: Option<Stat>,
}

impl Detail {
    fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            run: results::fragment("LoadGen detail log"),
            is_loadgen: false,
            has_verdict: false,
            percentile: None,
        }
    }

    fn read(&mut self, entry: &Json<'_>) {
        let name = entry.text_at("key").unwrap_or_default();
        let text = entry.text_at("value").unwrap_or_default();
        let run = &mut self.run;
        match (&*name, entry.number_at("value")) {
            ("loadgen_version", _) => self.is_loadgen = true,
            ("test_datetime", _) => run.set(key::DATE, text),
            ("effective_scenario", _) => results::set_scenario(run, &text),
            ("effective_target_qps", _) => results::set_target(run, &text),
            ("effective_target_latency_percentile", Some(fraction)) => {
                self.percentile = Stat::parse(&(fraction * 100.0).to_string())
            }
            ("effective_test_mode", _) => results::judge(run, &text),
            ("result_validity", _) => {
                self.has_verdict = true;
                results::judge(run, &text);
            }
            ("result_invalid_reason", _) => run.note(Level::Warning, format!("LoadGen: {}", text.trim())),
            // The suffixes name the scenario. Both values are nanoseconds.
            ("early_stopping_latency_ss", Some(value)) => {
                results::measure_early_stopping(run, self.percentile.unwrap_or(Stat::P90), value)
            }
            ("early_stopping_latency_ms", Some(value)) => results::measure_early_stopping(run, Stat::P99, value),
            (name, Some(value)) if name.starts_with("result_") && !is_of_single_samples(run, name) => {
                results::measure(run, name, value);
            }
            _ => {}
        }
    }
}

/// MultiStream is judged by whole queries, and logs the latency of their samples too.
fn is_of_single_samples(run: &Run, name: &str) -> bool {
    run.is(key::SCENARIO, "MultiStream") && name.ends_with("latency_ns") && !name.contains("query")
}

impl Scanner for Detail {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        let Some(text) = line.text.trim_start().strip_prefix(PREFIX) else {
            return false;
        };
        match json::parse(text) {
            Some(entry) => self.read(&entry),
            None => {
                let text = format!("Line {} is not valid JSON, and was skipped.", line.number);
                self.run.notify(Notice::new(Level::Note, text).at(line.number));
            }
        }
        true
    }

    fn is_listening(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        let mut run = self.run;
        if !self.is_loadgen {
            return Ok(Vec::new());
        }
        if !self.has_verdict && run.status != Status::Accuracy {
            run.note(
                Level::Partial,
                "The log ends before LoadGen's verdict: the test was stopped, or the file is cut off.",
            );
        }
        if run.status == Status::Invalid && run.notices.iter().all(|notice| notice.level < Level::Warning) {
            run.note(Level::Warning, "LoadGen judged the run INVALID.");
        }
        tree::place(&mut run, &self.input);
        results::choose_result(&mut run);
        Ok(vec![run])
    }
}
