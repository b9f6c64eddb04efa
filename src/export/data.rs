//! Runs, records or activities as JSON Lines or CSV.

use std::io::{self, Write};

use super::{
    activities, records, runs,
    value::{Object, Value},
};
use crate::{
    model::{Run, keyed_enum},
    report::Document,
};

keyed_enum!(Rows {
    #[default]
    Runs = "runs", "Runs";
    Records = "records", "Records";
    Activities = "activities", "Kernels and calls";
});

/// A table in which a run has many rows.
struct LongTable {
    header: &'static [&'static str],
    rows: for<'a> fn(&'a Run, &Document) -> Vec<Vec<Value<'a>>>,
}

impl Rows {
    fn long_table(self) -> Option<LongTable> {
        match self {
            Self::Runs => None,
            Self::Records => Some(LongTable {
                header: records::HEADER,
                rows: |run, document| records::rows(run, document.directions()),
            }),
            Self::Activities => Some(LongTable {
                header: activities::HEADER,
                rows: |run, _| activities::rows(run),
            }),
        }
    }
}

pub fn jsonl(document: &Document, rows: Rows, out: &mut impl Write) -> io::Result<()> {
    for run in document.runs() {
        let Some(table) = rows.long_table() else {
            serde_json::to_writer(&mut *out, &runs::line(run, document.directions()))?;
            out.write_all(b"\n")?;
            continue;
        };
        for row in (table.rows)(run, document) {
            serde_json::to_writer(&mut *out, &Object(table.header.iter().zip(&row)))?;
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}

pub fn csv(document: &Document, rows: Rows, out: &mut impl Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut write = |row: Vec<Value<'_>>| writer.write_record(row.into_iter().map(Value::for_csv));
    match rows.long_table() {
        Some(table) => {
            write(table.header.iter().copied().map(Value::Text).collect())?;
            document
                .runs()
                .iter()
                .flat_map(|run| (table.rows)(run, document))
                .try_for_each(write)?;
        }
        None => {
            let columns = runs::Columns::of(document);
            write(columns.header())?;
            document.runs().iter().map(|run| columns.row(run)).try_for_each(write)?;
        }
    }
    writer.flush()
}
