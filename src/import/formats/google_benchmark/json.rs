//! Google Benchmark's JSON, and its CSV, whose rows have the same keys.

use super::rows::{Row, TOOL, runs};
use crate::{
    import::{
        format::Gatherer,
        parts::settings::{Setting, own_setting, set_all, setting},
        refusal::Reading,
    },
    model::{Input, Level, Outcome, Record, Run, Tag, key, metric, words::is_listed},
    source::json::{Json, Lookup},
};

const CONTEXT: &[Setting] = &[
    setting(key::DATE, "context>date"),
    own_setting("host", "context>host_name"),
];
/// Numbers of a row that are no counters of the user's.
const BOOKKEEPING: &str =
    "family_index per_family_instance_index repetitions repetition_index threads iterations real_time cpu_time";

pub fn read(report: &Json<'_>, _: &Input) -> Reading {
    let mut common = TOOL.run();
    set_all(&mut common, report, CONTEXT);
    let rows: Vec<Row> = report.items_at("benchmarks").iter().filter_map(row).collect();
    let mut runs = runs(&rows, &common);
    if let Some(first) = runs
        .first_mut()
        .filter(|_| report.is_true("context>cpu_scaling_enabled"))
    {
        first.note(Level::Note, "CPU frequency scaling was on, which makes times noisy.");
    }
    Ok(Outcome::Read(runs))
}

/// `None` for a benchmark that chose to be skipped.
fn row(entry: &Json<'_>) -> Option<Row> {
    let name = entry.text_at("name").filter(|_| !entry.is_true("skipped"))?;
    let mut row = Row::named(&name);
    if entry.has("run_type") {
        row.name = entry.text_at("run_name").unwrap_or(name).into();
        row.aggregate = entry.text_at("aggregate_name").map(Into::into);
    }
    row.iterations = entry.number_at("iterations");
    row.error = entry
        .is_true("error_occurred")
        .then(|| entry.text_at("error_message").unwrap_or_default().into());
    let unit = entry.text_at("time_unit").unwrap_or("ns".into());
    for (path, metric) in [("real_time", metric::WALL_TIME), ("cpu_time", metric::CPU_TIME)] {
        row.records.extend(
            entry
                .number_at(path)
                .map(|time| Record::converted(Tag::avg(metric), time, &unit, path)),
        );
    }
    for (name, value) in entry
        .members()
        .iter()
        .filter(|(name, _)| !is_listed(BOOKKEEPING, name) && !is_listed("name run_name label", name))
    {
        if let Some(value) = value.number() {
            row.count(name, value);
        }
    }
    Some(row)
}

pub fn start_rows(_: &Input) -> Box<dyn Gatherer> {
    Box::new(Rows(Vec::new()))
}

struct Rows(Vec<Row>);

impl Gatherer for Rows {
    fn add(&mut self, entry: &Json<'_>) {
        self.0.extend(row(entry));
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        runs(&self.0, &TOOL.run())
    }
}
