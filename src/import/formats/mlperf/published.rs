//! MLCommons' tables of results, and a submission's description of a system.

use super::results::{self, TOOL};
use crate::{
    import::{
        format::Gatherer,
        parts::settings::{Setting, own_setting, set_all, setting},
        refusal::Reading,
    },
    model::{Input, Level, Outcome, Record, Run, Stat, Status, Tag, key, metric, unit},
    source::json::{Json, Lookup},
};

const DIMENSIONS: &[Setting] = &[
    setting(key::BENCHMARK, "MlperfModel|mlperf_model|Model"),
    setting(key::SUBMITTER, "Submitter|Organization"),
    setting(key::SYSTEM, "Platform"),
    setting(key::DIVISION, "Category|Division"),
    setting(key::FRAMEWORK, "Software|framework"),
    setting(key::PRECISION, "weight_data_types"),
    own_setting("round", "version"),
    own_setting("id", "ID"),
];

pub fn start(_: &Input) -> Box<dyn Gatherer> {
    Box::new(Table(Vec::new()))
}

/// `summary.json`: the table as an object keyed by row number.
pub fn read_numbered(rows: &Json<'_>, _: &Input) -> Reading {
    let mut table = Table(Vec::new());
    for (_, row) in rows.members() {
        table.add(row);
    }
    Ok(Outcome::Read(table.0))
}

struct Table(Vec<Run>);

impl Gatherer for Table {
    fn add(&mut self, row: &Json<'_>) {
        let mut run = TOOL.run();
        describe(&mut run, row);
        let (Some(value), Some(units)) = (
            row.number_at("Performance_Result|Result"),
            row.text_at("Performance_Units|Units"),
        ) else {
            return self.0.push(run);
        };
        // The submission checker gives a run's power a row of its own, under the run's.
        if let Some(power) = power(value, &units)
            && let Some(above) = self.0.last_mut().filter(|above| above.dimensions == run.dimensions)
        {
            return above.add(power);
        }
        measure(&mut run, value, &units);
        self.0.push(run);
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.0
    }
}

fn describe(run: &mut Run, row: &Json<'_>) {
    set_all(run, row, DIMENSIONS);
    results::set_scenario(run, &row.text_at("Scenario").unwrap_or_default());
    // The open division may run another model than the benchmark's.
    let model = row.text_at(if row.has("MlperfModel|mlperf_model") {
        "Model"
    } else {
        "UsedModel"
    });
    if let Some(model) = model.filter(|model| !run.is(key::BENCHMARK, model)) {
        run.set_setting(key::MODEL, &model);
    }
    set_accelerators(run, row);
    if row.number_at("errors") > Some(0.0) {
        run.status = Status::Invalid;
    }
}

/// Of the whole system: watts, or for a stream the energy of one query.
fn power(value: f64, units: &str) -> Option<Record> {
    let name = match unit::canonical(units)?.unit {
        "W" => "system_power",
        "J" => "system_energy_per_query",
        _ => return None,
    };
    Some(Record::converted(Tag::parse(name), value, units, "Result"))
}

fn measure(run: &mut Run, value: f64, units: &str) {
    let spelling = unit::split_heading(units).1.unwrap_or(units);
    let tag = match unit::canonical(spelling).map(|known| known.unit) {
        Some("tokens/s") => Tag::avg(metric::OUTPUT_TOKEN_THROUGHPUT),
        Some("req/s") => Tag::avg(metric::REQUEST_THROUGHPUT),
        Some(unit::MS) => Tag::new(
            metric::EARLY_STOPPING_LATENCY,
            results::stream_percentile(run).unwrap_or(Stat::Avg),
        ),
        _ => {
            run.note(
                Level::Note,
                format!("The result is in {units}, which perfdrop does not know."),
            );
            return run.add(Record::converted(Tag::parse("result"), value, units, "Result"));
        }
    };
    run.add(Record::converted(tag, value, spelling, "Result"));
    run.result = Some(tag);
}

pub fn read_system(system: &Json<'_>, input: &Input) -> Reading {
    let mut run = results::fragment("MLPerf system description");
    set_all(&mut run, system, &[setting(key::FRAMEWORK, "framework")]);
    run.set(key::SYSTEM, input.file_name().trim_end_matches(".json"));
    set_accelerators(&mut run, system);
    Ok(Outcome::System(Box::new(run)))
}

fn set_accelerators(run: &mut Run, row: &Json<'_>) {
    let nodes = row.number_at("Nodes|number_of_nodes").unwrap_or(1.0);
    let by_nodes = row
        .number_at("a#|accelerators_per_node")
        .map(|per_node| per_node * nodes);
    let mut count = row.number_at("Total Accelerators").or(by_nodes);
    let mut name = &*row.text_at("Accelerator|accelerator_model_name").unwrap_or_default();
    // A cluster with an uneven last node gives its true count only in the name. A mixed one has several there.
    if let Some((bare, rest)) = name.split_once(" (x")
        && let Some(Ok(in_name)) = rest.strip_suffix(')').map(str::parse)
    {
        name = bare;
        count = Some(in_name);
    }
    if let Some(count) = count.filter(|count| *count > 0.0) {
        run.set(key::GPU, name);
        run.set(key::GPUS, count.to_string());
    }
}
