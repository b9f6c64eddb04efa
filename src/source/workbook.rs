//! The sheets of an Excel workbook, each as the CSV that Excel would save.

use std::io::{Read, Seek};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

/// Cells of one sheet, with the blank ones between the others.
const MOST_CELLS: usize = 20_000_000;
const MOST_BYTES: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The workbook is cut off or corrupt ({0}). Save it again.")]
    Damaged(#[from] calamine::XlsxError),
    #[error("The workbook is past the limit of {MOST_CELLS} cells or {} MiB of text. Split it.", MOST_BYTES >> 20)]
    TooLarge,
}

pub struct Worksheet {
    pub name: String,
    pub csv: Vec<u8>,
}

/// The visible sheets that hold anything. A formula gives the value that it last had.
pub fn read(file: impl Read + Seek) -> Result<Vec<Worksheet>, Error> {
    let mut workbook = Xlsx::new(file)?;
    let mut room = Room {
        cells: MOST_CELLS,
        bytes: MOST_BYTES,
    };
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let rows = rows(&mut workbook, &sheet.name, &mut room)?;
        if !rows.is_empty() {
            let csv = as_csv(&rows, &mut room)?;
            sheets.push(Worksheet { name: sheet.name, csv });
        }
    }
    Ok(sheets)
}

/// What is left of the limits.
struct Room {
    cells: usize,
    bytes: usize,
}

fn take(left: &mut usize, amount: usize) -> Result<(), Error> {
    *left = left.checked_sub(amount).ok_or(Error::TooLarge)?;
    Ok(())
}

struct Cell {
    column: usize,
    text: String,
}

/// A cell at a time, since the rectangle around two far corners would fill the memory.
fn rows(workbook: &mut Xlsx<impl Read + Seek>, sheet: &str, room: &mut Room) -> Result<Vec<Vec<Cell>>, Error> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut last_row = None;
    while let Some(cell) = reader.next_cell()? {
        let (row, column) = cell.get_position();
        let text = text(cell.get_value());
        if text.is_empty() {
            continue;
        }
        take(&mut room.bytes, text.len() + size_of::<Cell>())?;
        let cell = Cell {
            column: column as usize,
            text,
        };
        match rows.last_mut().filter(|_| last_row == Some(row)) {
            Some(cells) => cells.push(cell),
            None => rows.push(vec![cell]),
        }
        last_row = Some(row);
    }
    Ok(rows)
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::DateTime(days) if days.is_duration() => format!("{:.3} s", days.as_f64() * 86_400.0),
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

/// Without the blank columns at the left.
fn as_csv(rows: &[Vec<Cell>], room: &mut Room) -> Result<Vec<u8>, Error> {
    let columns = || rows.iter().flatten().map(|cell| cell.column);
    let first = columns().min().unwrap_or_default();
    let width = (columns().max().unwrap_or_default() - first).saturating_add(1);
    take(&mut room.cells, width.saturating_mul(rows.len()))?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let mut record = vec![""; width];
        for cell in row {
            record[cell.column - first] = &cell.text;
        }
        // Writing to memory cannot fail.
        let _ = writer.write_record(record);
    }
    Ok(writer.into_inner().unwrap_or_default())
}
