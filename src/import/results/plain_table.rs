//! Any table: a row is a run, and a column of numbers is a metric.

use super::plain;
use crate::{
    import::Refusal,
    model::{Level, Notice, Run, Source, Tag, dimension::snake_case, privacy, unit},
    source::sheet::Row,
};

const MISSING: &[&str] = &["", "-", "–", "—", "n/a", "na", "nan", "null", "none", "#n/a", "[n/a]"];
const MOST_COLUMNS: usize = 16_384;

pub struct Columns(Vec<Column>);

struct Column {
    key: String,
    unit: String,
    is_metric: bool,
}

pub fn is_label_heading(heading: &str) -> bool {
    let key = key(unit::split_heading(heading).0);
    plain::is_label_key(&key) && !crate::model::dimension::is_count(&key)
}

/// Letter case and punctuation do not tell columns apart, but a tag keeps its `.` and `@`.
fn key(name: &str) -> String {
    let lower = name.to_lowercase();
    if Tag::parse(&lower).known().is_some() {
        lower
    } else {
        snake_case(name)
    }
}

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

fn quantity(cell: &str) -> Option<(f64, &str)> {
    let (number, unit) = unit::split_quantity(cell);
    number
        .parse()
        .ok()
        .filter(|_| unit.is_empty() || unit::canonical(unit).is_some())
        .map(|number| (number, unit))
}

impl Columns {
    pub fn judge(header: &[String], rows: &[&Row]) -> Result<Self, Refusal> {
        let full = rows.iter().filter(|row| row.cells.len() == header.len()).count();
        if full * 2 < rows.len() || header.len() > MOST_COLUMNS {
            return Err(Refusal::unknown());
        }
        if header.iter().filter(|heading| heading.parse::<f64>().is_ok()).count() * 2 >= header.len() {
            return Err(Refusal::Unrelated(
                "The table has no header row. Add one that names the columns.".into(),
            ));
        }
        // In our own export, dimensions stand before `status` and metrics after it.
        let status = header
            .iter()
            .position(|heading| heading == "status")
            .filter(|_| header[0] == "run_name");
        let mut columns: Vec<Column> = Vec::new();
        for (at, heading) in header.iter().enumerate() {
            let (name, spelling) = unit::split_heading(heading);
            let known = spelling.filter(|spelling| unit::canonical(spelling).is_some());
            let mut key = if status.is_some() {
                heading.trim_start_matches('\'').into()
            } else {
                key(if known.is_some() { name } else { heading })
            };
            if columns.iter().any(|earlier| earlier.key == key) && !key.is_empty() {
                key = format!("{key}_{}", known.map_or((at + 1).to_string(), snake_case));
            }
            let filled: Vec<&String> = rows
                .iter()
                .filter_map(|row| row.cells.get(at))
                .filter(|cell| !is_missing(cell))
                .collect();
            let numbers = filled.iter().filter(|cell| quantity(cell).is_some()).count();
            let looks_numeric = numbers * 2 > filled.len() && !filled.iter().all(|cell| plain::is_label_text(cell));
            let is_metric = status.map_or(looks_numeric && !plain::is_label_key(&key), |status| at > status);
            let key = if at == 0 && status.is_some() {
                String::new()
            } else {
                key
            };
            columns.push(Column {
                key,
                unit: known.filter(|_| status.is_none()).unwrap_or_default().into(),
                is_metric,
            });
        }
        Ok(Self(columns))
    }

    pub fn read(&self, row: &Row) -> Run {
        let mut run = plain::plain_run(Source::OWN_TABLE);
        for (column, cell) in self
            .0
            .iter()
            .zip(&row.cells)
            .filter(|(column, cell)| !column.key.is_empty() && !cell.is_empty())
        {
            match quantity(cell) {
                _ if privacy::is_secret(&column.key, cell) => plain::withhold(&mut run, &column.key),
                // An apostrophe keeps a spreadsheet from running text.
                _ if !column.is_metric => plain::set_text(
                    &mut run,
                    &column.key,
                    cell.strip_prefix('\'')
                        .filter(|text| !text.starts_with(char::is_alphanumeric))
                        .unwrap_or(cell),
                ),
                Some((value, unit)) => plain::set_number(
                    &mut run,
                    &column.key,
                    value,
                    if unit.is_empty() { &column.unit } else { unit },
                ),
                None if is_missing(cell) => {}
                None => run.notify(
                    Notice::new(
                        Level::Note,
                        format!("The cell under {} is not a number, and was left out.", column.key),
                    )
                    .at(row.line),
                ),
            }
        }
        if row.cells.len() > self.0.len() && row.cells[self.0.len()..].iter().any(|cell| !cell.is_empty()) {
            run.records.clear();
            run.notify(Notice::new(Level::Partial, "The row has more cells than the header, so its numbers were left out. Quote cells that hold the separator.").at(row.line));
        }
        plain::recognise_kind(&mut run);
        run
    }
}
