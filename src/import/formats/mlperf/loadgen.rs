//! LoadGen's `mlperf_log_summary.txt` and `mlperf_log_detail.txt`.

use super::{mlperf_run, results, scenario, tree};
use crate::{
    import::{log::Scanner, registry::LogFormat},
    model::{Input, Level, Notice, Run, Stat, Status, Tag},
    source::{
        json::{self, Lookup},
        number,
    },
};

pub const SUMMARY: LogFormat = LogFormat {
    marks: &[
        "MLPerf Results Summary",
        "No warnings encountered during test",
        "encountered. See detailed log",
    ],
    start: |input| {
        Box::new(Summary {
            input: input.clone(),
            runs: Vec::new(),
            block: Block::Ended,
        })
    },
};

pub const DETAIL: LogFormat = LogFormat {
    marks: &[MLLOG],
    start: |input| {
        Box::new(Detail {
            input: input.clone(),
            run: mlperf_run("LoadGen detail log"),
            is_loadgen: false,
            has_verdict: false,
        })
    },
};

const MLLOG: &str = ":::MLLOG ";

fn finish(mut run: Run, input: &Input) -> Run {
    results::choose_result(&mut run);
    tree::place(&mut run, input);
    run
}

#[derive(PartialEq)]
enum Block {
    Results,
    /// Early-stopping estimates of token times, and per-sample latencies, which repeat the labels of the results.
    Aside,
    Parameters,
    Ended,
}

struct Summary {
    input: Input,
    runs: Vec<Run>,
    block: Block,
}

impl Scanner for Summary {
    fn line(&mut self, line: &str, _: u32) -> bool {
        let text = line.trim();
        let opens = text == "MLPerf Results Summary";
        if opens || self.runs.is_empty() && self.input.file_name().starts_with("mlperf_log") {
            self.runs.push(mlperf_run("LoadGen summary"));
        }
        let Some(run) = self.runs.last_mut() else { return false };
        let (label, value) = text
            .split_once(':')
            .map_or((text, ""), |(label, value)| (label.trim(), value.trim()));
        match (label, &self.block) {
            _ if opens => self.block = Block::Results,
            (_, Block::Ended) => {}
            ("Additional Stats", _) => self.block = Block::Results,
            ("TTFT Early Stopping Result" | "TPOT Early Stopping Result" | "Per-sample latency", _) => {
                self.block = Block::Aside
            }
            ("Test Parameters Used", _) => self.block = Block::Parameters,
            ("target_qps", Block::Parameters) => target(run, value),
            (_, Block::Aside | Block::Parameters) => {}
            ("Scenario", _) => run.set("scenario", scenario(value).unwrap_or(value)),
            ("Mode" | "Result is", _) => results::judge(run, value),
            _ if value == "NO" => run.note(Level::Warning, format!("LoadGen: {label}: no.")),
            _ => match (label.strip_prefix("* Early stopping "), number::parse(value, '.')) {
                (Some(estimate), Some(value)) => {
                    early_stopping(run, estimate.split("th ").next().and_then(Stat::parse), value)
                }
                (None, Some(value)) => drop(results::measure(run, label, value)),
                _ => {}
            },
        }
        false
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        if let Some(run) = self.runs.last_mut() {
            match self.block {
                // An accuracy run's summary has only the closing lines.
                Block::Ended => run.status = Status::Accuracy,
                Block::Results | Block::Aside => run.note(
                    Level::Partial,
                    "The summary ends before its test parameters: it is cut off.",
                ),
                Block::Parameters => {}
            }
        }
        self.runs.into_iter().map(|run| finish(run, &self.input)).collect()
    }
}

struct Detail {
    input: Input,
    run: Run,
    /// MLPerf Training's logs have the same prefix.
    is_loadgen: bool,
    has_verdict: bool,
}

impl Scanner for Detail {
    fn line(&mut self, line: &str, number: u32) -> bool {
        let Some(text) = line.trim_start().strip_prefix(MLLOG) else {
            return false;
        };
        let run = &mut self.run;
        let Some(entry) = json::parse(text) else {
            run.notify(
                Notice::new(
                    Level::Note,
                    format!("Line {number} is not valid JSON, and was skipped."),
                )
                .at(number),
            );
            return true;
        };
        let (key, value) = (
            entry.text_at("key").unwrap_or_default(),
            entry.text_at("value").unwrap_or_default(),
        );
        let is_multistream = results::stream_percentile(run) == Some(Stat::P99);
        self.has_verdict |= key == "result_validity";
        match (&*key, entry.number_at("value")) {
            ("loadgen_version", _) => self.is_loadgen = true,
            ("test_datetime", _) => run.set("date", value),
            ("effective_scenario", _) => run.set("scenario", scenario(&value).unwrap_or(&value)),
            ("effective_target_qps", _) => target(run, &value),
            ("effective_test_mode" | "result_validity", _) => results::judge(run, &value),
            ("result_invalid_reason", _) => run.note(Level::Warning, format!("LoadGen: {}", value.trim())),
            // The suffixes name the scenario. Both values are nanoseconds.
            ("early_stopping_latency_ss", Some(value)) => early_stopping(run, Some(Stat::P90), value),
            ("early_stopping_latency_ms", Some(value)) => early_stopping(run, Some(Stat::P99), value),
            (key, Some(_)) if is_multistream && key.ends_with("latency_ns") && !key.contains("query") => {}
            (key, Some(value)) if key.starts_with("result_") => drop(results::measure(run, key, value)),
            _ => {}
        }
        true
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        if !self.has_verdict && self.run.status != Status::Accuracy {
            self.run.note(
                Level::Partial,
                "The log ends before LoadGen's verdict: the test was stopped, or the file is cut off.",
            );
        }
        self.is_loadgen
            .then(|| finish(self.run, &self.input))
            .into_iter()
            .collect()
    }
}

/// Only a server is driven at a rate; elsewhere the figure sizes the test.
fn target(run: &mut Run, rate: &str) {
    if run.dimension("scenario").is_some_and(|scenario| scenario == "Server") {
        run.set_setting("request_rate", rate);
    }
}

fn early_stopping(run: &mut Run, stat: Option<Stat>, nanoseconds: f64) {
    if let Some(stat) = stat.filter(|_| nanoseconds > 0.0) {
        run.measure(
            Tag::new("early_stopping_latency", stat),
            nanoseconds / 1e6,
            "early-stopping estimate",
        );
    }
}
