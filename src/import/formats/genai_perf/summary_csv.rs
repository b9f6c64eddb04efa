//! GenAI-Perf's and AIPerf's summary CSV: several tables with a metric a row.

use crate::{
    import::{
        parts::{
            artifacts::{AIPERF, GENAI_PERF, name_from_folder},
            gpus::Gpus,
            statistics,
        },
        refusal::{Reading, Refusal},
    },
    model::{Family, Grade, Input, Level, Notice, Outcome, Run, Stat, key, metric, unit::split_heading},
    source::{
        json::{Json, Lookup, object},
        sheet::{Row, Sheet},
    },
};

fn is_header(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.eq_ignore_ascii_case("metric"))
}

pub fn recognises(sheet: &Sheet) -> bool {
    let Some(labels) = sheet
        .header()
        .iter()
        .position(|heading| heading.eq_ignore_ascii_case("metric"))
    else {
        return false;
    };
    let is_theirs = |row: &Row| {
        let (label, _) = split_heading(row.cells.get(labels).map_or("", String::as_str));
        let metric = statistics::known_metric(label);
        matches!(
            metric,
            Some(metric::REQUEST_LATENCY | metric::TIME_TO_FIRST_TOKEN | metric::ERROR_REQUEST_COUNT)
        ) || label.eq_ignore_ascii_case("Error Input Sequence Length")
    };
    // A column of someone's own, such as a model, makes it their table.
    let is_known = |heading: &String| heading.is_empty() || Stat::parse(heading).is_some();
    let has_only_statistics = sheet.header()[..labels].iter().all(is_known)
        && sheet.header().iter().any(|heading| Stat::parse(heading).is_some());
    has_only_statistics && sheet.rows.iter().any(is_theirs)
}

pub fn read(sheet: &Sheet, input: &Input) -> Reading {
    let mut header = sheet.header();
    // Only the order of their percentiles tells the two apart.
    let mut run = match header.get(4) {
        Some(fifth) if fifth.eq_ignore_ascii_case("p99") => {
            GENAI_PERF.fragment("GenAI-Perf summary CSV", Family::GenaiPerf, Grade::Rounded)
        }
        _ => AIPERF.fragment("AIPerf summary CSV", Family::Aiperf, Grade::Rounded),
    };
    let mut gpus = Gpus::default();
    for row in &sheet.rows {
        if is_header(row) {
            header = &row.cells;
        } else if row.cells.len() < header.iter().filter(|heading| !heading.is_empty()).count() {
            run.notify(Notice::new(Level::Partial, "A row is cut off, and was left out.").at(row.line));
        } else {
            let cells = header
                .iter()
                .map(String::as_str)
                .zip(row.cells.iter().map(String::as_str));
            read_row(&object(cells), &mut gpus, &mut run);
        }
    }
    if run.records.is_empty() {
        return Err(Refusal::Broken(
            "The summary is cut off before its first figures. Copy the file again.".into(),
        ));
    }
    if run.has_metric(metric::REQUEST_LATENCY) && !run.has_metric(metric::REQUEST_THROUGHPUT) {
        run.note(
            Level::Partial,
            "The table of throughputs is missing: the file is cut off.",
        );
    }
    statistics::settle(&mut run);
    name_from_folder(&mut run, input);
    Ok(Outcome::Read(vec![run]))
}

fn read_row(cells: &Json<'_>, gpus: &mut Gpus, run: &mut Run) {
    let gpu = if cells.has("GPU_UUID") {
        Some(gpus.number(cells))
    } else {
        cells.text_at("GPU").and_then(|gpu| statistics::gpu_index(&gpu))
    };
    run.set_if_missing(key::GPU, cells.text_at("GPU_Name").unwrap_or_default());
    let label = cells.text_at("Metric").unwrap_or_default();
    let (name, unit) = split_heading(&label);
    statistics::read_block(run, name, unit.unwrap_or_default(), gpu, cells);
}
