//! GenAI-Perf's and AIPerf's summary CSV: several tables with a metric a row.

use super::{aiperf_telemetry::Gpus, name_from_folder, serving_run, statistics};
use crate::{
    import::{Reading, Refusal},
    model::{Family, Grade, Input, Level, Outcome, Stat, unit::split_heading},
    source::{
        json::{Json, Lookup, object},
        sheet::{Row, Sheet},
    },
};

fn is_header(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.eq_ignore_ascii_case("metric"))
}

pub fn recognises(sheet: &Sheet) -> bool {
    let is_theirs = |row: &Row| {
        [
            "request_latency",
            "time_to_first_token",
            "error_request_count",
            "error_input_sequence_length",
        ]
        .contains(&statistics::metric_name(split_heading(&row.cells[0]).0).as_str())
    };
    is_header(&sheet.rows[0]) && Stat::parse(&sheet.header()[1]).is_some() && sheet.rows.iter().any(is_theirs)
}

pub fn read(sheet: &Sheet, input: &Input) -> Reading {
    let header = sheet.header();
    let by_aiperf = header.get(4).is_none_or(|fifth| !fifth.eq_ignore_ascii_case("p99"));
    let family = if by_aiperf { Family::Aiperf } else { Family::GenaiPerf };
    let mut run = serving_run(family, &format!("{} summary CSV", family.label()), Grade::Rounded);
    let (mut header, mut gpus) = (header, Gpus::default());
    for row in &sheet.rows {
        if is_header(row) {
            header = &row.cells;
            continue;
        }
        if row.cells.len() < header.iter().filter(|heading| !heading.is_empty()).count() {
            run.notify(crate::model::Notice::new(Level::Partial, "A row is cut off, and was left out.").at(row.line));
            continue;
        }
        let cells = object(
            header
                .iter()
                .zip(&row.cells)
                .map(|(key, cell)| (key.into(), Json::Str(cell.into())))
                .collect(),
        );
        let gpu = if cells.has("GPU_UUID") {
            Some(gpus.number(&cells).0)
        } else {
            cells.text_at("GPU").and_then(|gpu| statistics::gpu_index(&gpu))
        };
        run.set_if_missing("gpu", cells.text_at("GPU_Name").unwrap_or_default());
        let label = cells.text_at("Metric").unwrap_or_default();
        let (name, unit) = split_heading(&label);
        statistics::read_block(&mut run, name, unit.unwrap_or_default(), gpu, &cells);
    }
    if run.records.is_empty() {
        return Err(Refusal::Broken(
            "The summary is cut off before its first figures. Copy the file again.".into(),
        ));
    }
    if run.has_metric("request_latency") && !run.has_metric("request_throughput") {
        run.note(
            Level::Partial,
            "The table of throughputs is missing: the file is cut off.",
        );
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}
