//! A run's records, and where each came from.

use itertools::Itertools;

use crate::{
    model::{Run, key},
    present::{
        Block, Fact, Tone,
        cell::{Cell, Value},
        format::{self, Scale},
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::run::{RecordGrid, RecordRow},
};

pub fn write(sheet: &mut Sheet<'_>, run: &Run, grid: &RecordGrid<'_>, id: &str, title: &str) {
    if grid.rows.is_empty() {
        return;
    }
    let mut listing = Listing::new(id, title, &grid.rows);
    listing.column(Heading::text("Metric"), metric);
    listing.column(Heading::text("Unit"), |row| {
        Cell::text(scale(row).unit).toned(Tone::Muted)
    });
    for (at, stat) in grid.stats.iter().enumerate() {
        listing.column(Heading::number(&stat.to_string()), move |row| {
            let Some(record) = row.cells[at] else {
                return Cell::default();
            };
            Cell {
                value: Value::Number(scale(row).apply(record.value)),
                ..Cell::record(run, record)
            }
        });
    }
    sheet.table(&listing);
}

fn scale(row: &RecordRow<'_>) -> Scale<'static> {
    Scale::fitting(row.first.unit.as_str(), row.first.value)
}

fn metric(row: &RecordRow<'_>) -> Cell {
    let tag = row.first.tag;
    Cell {
        source: tag.metric,
        remark: tag.known().map_or("", |metric| metric.definition).into(),
        ..Cell::text(format::metric(tag))
    }
}

pub fn write_origins(sheet: &mut Sheet<'_>, run: &Run) {
    let mut facts = run
        .sources
        .iter()
        .map(|source| Fact::new(&source.format, &source.path))
        .collect_vec();
    facts.extend(
        run.dimension(key::CLI_COMMAND)
            .map(|command| Fact::new("command", &command)),
    );
    sheet.push(Block::Facts(facts));
    let mut listing = Listing::new("origins", "Where each value came from", &run.records);
    listing.column(Heading::text("Tag"), |record| Cell::text(record.tag));
    listing.column(Heading::number("Value"), |record| {
        Cell::figure(record.value.to_string(), record.value)
    });
    listing.column(Heading::text("Unit"), |record| Cell::text(record.unit));
    listing.column(Heading::text("File"), |record| {
        Cell::text(run.file_of(record).unwrap_or_default())
    });
    listing.column(Heading::text("Key"), |record| Cell::text(record.key));
    sheet.table(&listing);
}
