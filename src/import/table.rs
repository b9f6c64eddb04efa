//! CSV, TSV and pasted cells: a known tool's table, or one run a row.

use super::{
    Reading, Refusal,
    documents::{Objects, recognise},
    registry,
    results::plain_table::{Columns, is_label_heading},
};
use crate::{
    model::{Input, Level, Notice},
    source::{
        json::{Json, object},
        sheet::{Row, Sheet},
    },
};

pub fn read(text: &str, input: &Input) -> Reading {
    let mut sheet = Sheet::parse(text).ok_or_else(Refusal::unknown)?;
    let header = sheet.header().to_vec();
    let format = recognise(&object(
        header
            .iter()
            .map(|heading| (heading.into(), Json::Bool(true)))
            .collect(),
    ));
    // Model Analyzer lists the settings of several models with commas, and gives every metric a unit.
    let has_lists = header
        .iter()
        .any(|heading| heading.eq_ignore_ascii_case("Model Config Path"));
    let is_label = |heading: &str| is_label_heading(heading) || has_lists && !heading.ends_with(')');
    if let Err(why) = sheet.settle_numbers(is_label) {
        return Err(if format.is_some() || input.is_named_as_data() {
            Refusal::Broken(why)
        } else {
            Refusal::Unrelated(why)
        });
    }
    if let Some(reading) = registry::sheet(&sheet, input) {
        return reading;
    }
    // Files that were joined end to end repeat their header.
    let rows: Vec<&Row> = sheet.rows.iter().filter(|row| row.cells != header).collect();
    let mut objects = Objects::default();
    if format.is_none() {
        objects.check(text.len(), input)?;
    }
    let is_cut = |row: &Row| {
        !text.ends_with('\n') && row.cells.len() < header.len() && rows.len() > 1 && rows[0].cells.len() >= header.len()
    };
    let cut = rows.last().filter(|row| is_cut(row)).map(|row| row.line);
    let rows = &rows[..rows.len() - usize::from(cut.is_some())];
    let columns = if format.is_none() {
        Some(Columns::judge(&header, rows)?)
    } else {
        None
    };
    for row in rows {
        if let Some(format) = format {
            let filled = header.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
            objects.add(
                format,
                &object(filled.map(|(key, cell)| (key.into(), Json::Str(cell.into()))).collect()),
                input,
            );
        }
        columns.iter().for_each(|columns| objects.add_plain(columns.read(row)));
        objects.check(0, input)?;
    }
    let mut outcome = objects.finish(input)?;
    if let (Some(line), Some(run)) = (cut, outcome.runs_mut().last_mut()) {
        run.notify(Notice::new(Level::Cut, "The last row is cut off, and was left out.").at(line));
    }
    Ok(outcome)
}
