//! MLCommons' tables of results, and a submission's description of a system.

use super::{mlperf_run, results, scenario};
use crate::{
    import::{
        Reading,
        mapping::{Mapping, set_dimensions},
    },
    model::{Input, Kind, Level, Outcome, Record, Run, Stat, Status, Tag, unit},
    source::json::{Json, Lookup},
};

pub const RESULTS: Mapping = Mapping {
    tool: "mlperf",
    kind: Kind::Mlperf,
    each: None,
    dimensions: &[
        ("benchmark", "MlperfModel|Model"),
        ("submitter", "Submitter|Organization"),
        ("system", "Platform"),
        ("division", "Category|Division"),
        ("framework", "Software|framework"),
        ("precision", "weight_data_types"),
        ("round", "version"),
        ("id", "ID"),
    ],
    records: &[],
    settings: &[],
    then: result,
};

fn result(row: &Json<'_>, _: &Input, run: &mut Run) {
    row.text_at("Scenario")
        .inspect(|text| run.set("scenario", scenario(text).unwrap_or(text)));
    // The open division may run another model than the benchmark's.
    let model = if row.has("MlperfModel") {
        row.text_at("Model")
    } else {
        row.text_at("UsedModel")
    };
    model
        .filter(|model| run.dimension("benchmark").is_none_or(|benchmark| *benchmark != **model))
        .inspect(|model| run.set_setting("model", model));
    accelerators(run, row);
    if row.number_at("errors") > Some(0.0) {
        run.status = Status::Invalid;
    }
    let (Some(value), Some(units)) = (
        row.number_at("Performance_Result|Result"),
        row.text_at("Performance_Units|Units"),
    ) else {
        return;
    };
    let (tag, factor) = match unit::canonical(unit::split_heading(&units).1.unwrap_or(&units)) {
        Some(("tokens/s", _)) => (Tag::avg("output_token_throughput"), 1.0),
        Some(("req/s", _)) => (Tag::avg("request_throughput"), 1.0),
        Some((unit::MS, factor)) => (
            Tag::new(
                "early_stopping_latency",
                results::stream_percentile(run).unwrap_or(Stat::Avg),
            ),
            factor,
        ),
        _ => {
            run.note(
                Level::Note,
                format!("The result is in {units}, which perfdrop does not know."),
            );
            return run.add(Record {
                unit: (*units).into(),
                ..Record::new(Tag::parse("result"), value, "Result")
            });
        }
    };
    run.measure(tag, unit::scaled(value, factor), "Result");
    run.result = Some(tag);
}

/// `summary.json`: the table as an object keyed by row number.
pub fn read_numbered(table: &Json<'_>, input: &Input) -> Reading {
    Ok(Outcome::Read(
        table.members().iter().map(|(_, row)| RESULTS.run(row, input)).collect(),
    ))
}

pub fn read_system(system: &Json<'_>, input: &Input) -> Reading {
    let mut run = mlperf_run("MLPerf system description");
    set_dimensions(&mut run, system, &[("framework", "framework")]);
    run.set("system", input.file_name().trim_end_matches(".json"));
    accelerators(&mut run, system);
    Ok(Outcome::System(Box::new(run)))
}

fn accelerators(run: &mut Run, row: &Json<'_>) {
    let per_node = row
        .number_at("a#|accelerators_per_node")
        .map(|count| count * row.number_at("Nodes|number_of_nodes").unwrap_or(1.0));
    let name = row.text_at("Accelerator|accelerator_model_name").unwrap_or_default();
    // A cluster with an uneven last node gives its true count only in the name. A mixed one has several there.
    let (name, in_name) = name
        .split_once(" (x")
        .and_then(|(name, count)| Some((name, count.strip_suffix(')')?.parse().ok()?)))
        .map_or((&*name, None), |(name, count)| (name, Some(count)));
    if let Some(count) = in_name
        .or(row.number_at("Total Accelerators"))
        .or(per_node)
        .filter(|count: &f64| *count > 0.0)
    {
        run.set("gpu", name);
        run.set("gpus", count.to_string());
    }
}
