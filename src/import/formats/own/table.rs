//! Any table: a row is a run, and a column of numbers is a metric.

use super::fields;
use crate::{
    import::refusal::Refusal,
    model::{
        Level, Map, Notice, Run, Set, Source, Tag, date, dimension, privacy,
        privacy::key_of_heading,
        unit::{self, Quantity},
    },
    source::sheet::Row,
};

const MISSING: &[&str] = &["", "-", "–", "—", "n/a", "na", "nan", "null", "none", "#n/a", "[n/a]"];
const MOST_COLUMNS: usize = 16_384;

pub struct Columns(Vec<Column>);

struct Column {
    /// Empty for a column that is not read.
    key: String,
    unit: String,
    is_metric: bool,
}

/// A cell of numbers: `12.5`, `12.5 ms` or `12.5 ± 0.3 ms`.
struct Figure<'a> {
    quantity: Quantity<'a>,
    spread: Option<Quantity<'a>>,
}

pub fn is_label_heading(heading: &str) -> bool {
    let key = key(unit::split_heading(heading).0);
    fields::is_label_key(&key) && !dimension::is_count(&key)
}

/// Letter case and punctuation do not tell columns apart, but a tag keeps its `.` and `@`.
fn key(name: &str) -> String {
    let lower = name.to_lowercase();
    if Tag::parse(&lower).known().is_some() {
        lower
    } else {
        key_of_heading(name)
    }
}

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

impl<'a> Figure<'a> {
    fn of(cell: &'a str) -> Option<Self> {
        let Some((mean, spread)) = cell.split_once('±') else {
            return Some(Self {
                quantity: unit::quantity(cell)?,
                spread: None,
            });
        };
        let mut quantity = unit::quantity(mean)?;
        let mut spread = unit::quantity(spread)?;
        // One unit may stand for both. A spread in percent is relative.
        match (quantity.unit, spread.unit) {
            (own, "%") if own != "%" => {
                spread = Quantity {
                    value: quantity.value * spread.value / 100.0,
                    unit: own,
                }
            }
            ("", shared) => quantity.unit = shared,
            (shared, "") => spread.unit = shared,
            _ => {}
        }
        Some(Self {
            quantity,
            spread: Some(spread),
        })
    }
}

impl Columns {
    pub fn judge(header: &[String], rows: &[&Row]) -> Result<Self, Refusal> {
        let full = rows.iter().filter(|row| row.cells.len() == header.len()).count();
        if full * 2 < rows.len() || header.len() > MOST_COLUMNS {
            return Err(Refusal::unknown());
        }
        if is_a_row(header, rows) {
            return Err(Refusal::Unrelated(
                "The table has no header row. Add one that names the columns.".into(),
            ));
        }
        match header.iter().position(|heading| heading == "status") {
            Some(status) if header[0] == "run_name" => Ok(Self::of_our_export(header, rows, status)),
            _ => Ok(Self::by_content(header, rows)),
        }
    }

    /// Dimensions stand before `status`, then metrics, then the units of some. Names are worked out again.
    fn of_our_export(header: &[String], rows: &[&Row], status: usize) -> Self {
        let unit_in = |at: usize| {
            rows.iter()
                .filter_map(|row| row.cells.get(at))
                .find(|cell| !cell.is_empty())
        };
        let mut units: Map<&str, &String> = Map::default();
        for (at, heading) in header.iter().enumerate() {
            let unit = || unit_in(at).filter(|unit| fields::can_be_a_unit(unit));
            units.extend(
                heading
                    .strip_suffix(unit::COLUMN_SUFFIX)
                    .and_then(|key| Some((key, unit()?))),
            );
        }
        let column = |(at, heading): (usize, &String)| {
            let is_read = at > 0 && !heading.ends_with(unit::COLUMN_SUFFIX);
            Column {
                key: if is_read {
                    privacy::without_secrets(heading.trim_start_matches('\'')).into()
                } else {
                    String::new()
                },
                unit: units.get(heading.as_str()).map(ToString::to_string).unwrap_or_default(),
                is_metric: at > status,
            }
        };
        Self(header.iter().enumerate().map(column).collect())
    }

    fn by_content(header: &[String], rows: &[&Row]) -> Self {
        let mut columns = Vec::new();
        let mut taken: Set<String> = Set::default();
        for (at, heading) in header.iter().enumerate() {
            let (name, spelling) = unit::split_heading(heading);
            let unit = spelling.filter(|spelling| unit::canonical(spelling).is_some());
            let mut key = key(if unit.is_some() { name } else { heading });
            if !key.is_empty() && !taken.insert(key.clone()) {
                key = format!("{key}_{}", unit.map_or((at + 1).to_string(), key_of_heading));
            }
            let is_metric = holds_numbers(rows, at) && !fields::is_label_key(&key);
            columns.push(Column {
                key,
                unit: unit.unwrap_or_default().into(),
                is_metric,
            });
        }
        Self(columns)
    }

    pub fn read(&self, row: &Row) -> Run {
        let mut run = fields::own_run(Source::OWN_TABLE);
        for (column, cell) in self.0.iter().zip(&row.cells) {
            if !column.key.is_empty() && !cell.is_empty() {
                column.read(cell, row.line, &mut run);
            }
        }
        if row.cells.iter().skip(self.0.len()).any(|cell| !cell.is_empty()) {
            run.records.clear();
            let text = "The row has more cells than the header, so its numbers were left out. Quote cells that hold the separator.";
            run.notify(Notice::new(Level::Partial, text).at(row.line));
        }
        fields::apply_units(&mut run);
        run
    }
}

/// Whether what was taken for a header is data: mostly bare numbers, or figures just where the row under it has them.
fn is_a_row(header: &[String], rows: &[&Row]) -> bool {
    let is_data = |cell: &String| unit::quantity(cell).is_some() || date::milliseconds(cell).is_some();
    let numbers = header.iter().filter(|heading| heading.parse::<f64>().is_ok()).count();
    let is_like_next = |next: &&Row| header.iter().map(is_data).eq(next.cells.iter().map(is_data));
    numbers * 2 >= header.len() || header.iter().any(is_data) && rows.first().is_some_and(is_like_next)
}

fn holds_numbers(rows: &[&Row], column: usize) -> bool {
    let filled: Vec<&String> = rows
        .iter()
        .filter_map(|row| row.cells.get(column))
        .filter(|cell| !is_missing(cell))
        .collect();
    let numbers = filled.iter().filter(|cell| Figure::of(cell).is_some()).count();
    numbers * 2 > filled.len() && !filled.iter().all(|cell| fields::is_label_text(cell))
}

impl Column {
    fn read(&self, cell: &str, line: u32, run: &mut Run) {
        let mean = cell.split('±').next().filter(|_| self.is_metric);
        if privacy::is_secret(&self.key, mean.unwrap_or(cell)) {
            fields::withhold(run, &self.key);
        } else if !self.is_metric {
            // An apostrophe keeps a spreadsheet from running text.
            let guarded = cell
                .strip_prefix('\'')
                .filter(|text| !text.starts_with(char::is_alphanumeric));
            fields::set_text(run, &self.key, guarded.unwrap_or(cell));
        } else if let Some(Figure { quantity, spread }) = Figure::of(cell) {
            self.measure(&self.key, quantity, run);
            if let Some(spread) = spread {
                self.measure(&format!("{}_std", self.key), spread, run);
            }
        } else if !is_missing(cell) {
            run.notify(
                Notice::new(
                    Level::Note,
                    format!("The cell under {} is not a number, and was left out.", self.key),
                )
                .at(line),
            );
        }
    }

    fn measure(&self, key: &str, Quantity { value, unit }: Quantity<'_>, run: &mut Run) {
        fields::set_number(run, key, value, if unit.is_empty() { &self.unit } else { unit });
    }
}
