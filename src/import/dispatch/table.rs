//! CSV, TSV, aligned or pasted cells: a known tool's table, or one run a row.

use super::objects::{Collected, recognise};
use crate::{
    import::{
        format::{self, Form},
        formats::own::table::{Columns, is_label_heading},
        refusal::{Reading, Refusal},
        registry,
    },
    model::{Input, Level, Notice, privacy::key_of_heading},
    source::{
        json::object,
        sheet::{Row, Sheet},
    },
};

pub fn read(text: &str, input: &Input) -> Reading {
    let mut sheet = Sheet::parse(text).ok_or_else(Refusal::unknown)?;
    let form = recognise_header(&mut sheet.rows[0].cells);
    let is_label = |heading: &str| is_label_heading(heading) || form.is_some_and(|form| (form.is_label)(heading));
    if let Err(ambiguous) = sheet.settle(is_label) {
        let is_meant = form.is_some() || input.is_named_as_data();
        let why = ambiguous.to_string();
        return Err(if is_meant {
            Refusal::Broken(why)
        } else {
            Refusal::Unrelated(why)
        });
    }
    for form in registry::forms() {
        if let Form::Sheet { recognises, read } = form
            && recognises(&sheet)
        {
            return read(&sheet, input);
        }
    }
    let header = sheet.header();
    // Files that were joined end to end repeat their header.
    let mut rows: Vec<&Row> = sheet.rows.iter().filter(|row| row.cells != header).collect();
    let is_first_whole = rows.len() > 1 && rows[0].cells.len() >= header.len();
    let cut = rows.pop_if(|last| is_first_whole && last.cells.len() < header.len() && !text.ends_with('\n'));
    let collected = match form {
        Some(form) => read_known(form, header, &rows, input)?,
        None => read_own(header, &rows, text.len(), input)?,
    };
    let mut outcome = collected.finish(input)?;
    if let Some(run) = outcome.runs_mut().last_mut() {
        if let Some(row) = cut {
            run.notify(Notice::new(Level::Cut, "The last row is cut off, and was left out.").at(row.line));
        }
        if let Some(line) = sheet.next_table {
            let text = "A table under another header was not read. Save each table in a file of its own.";
            run.notify(Notice::new(Level::Warning, text).at(line));
        }
    }
    Ok(outcome)
}

/// A tool's keys may have been tidied into words, such as `Model Name`. They are then spelt as keys again.
fn recognise_header(header: &mut Vec<String>) -> Option<&'static format::Objects> {
    let form_of = |header: &[String]| recognise(&object(header.iter().map(|heading| (heading.as_str(), ""))));
    if let Some(form) = form_of(header) {
        return Some(form);
    }
    // A unit in a heading makes it someone's own.
    let as_key = |heading: &String| {
        if heading.contains(['(', '[']) {
            heading.clone()
        } else {
            key_of_heading(heading)
        }
    };
    let keys: Vec<String> = header.iter().map(as_key).collect();
    let form = form_of(&keys)?;
    *header = keys;
    Some(form)
}

fn read_known(form: &format::Objects, header: &[String], rows: &[&Row], input: &Input) -> Result<Collected, Refusal> {
    let mut collected = Collected::default();
    for row in rows {
        let filled = header.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
        collected.add(
            form,
            &object(filled.map(|(heading, cell)| (heading.as_str(), cell.as_str()))),
            input,
        );
        collected.check()?;
    }
    Ok(collected)
}

fn read_own(header: &[String], rows: &[&Row], bytes: usize, input: &Input) -> Result<Collected, Refusal> {
    let mut collected = Collected::default();
    collected.check_size(bytes, input)?;
    let columns = Columns::judge(header, rows)?;
    for row in rows {
        collected.add_own(columns.read(row));
        collected.check()?;
    }
    Ok(collected)
}
