//! Runs in groups, and as a pivot.

use super::sheet::Sheet;
use crate::{
    analysis::{RunGroup, direction, group},
    model::{Map, Run, Sym, Tag},
    present::{
        Block, format,
        table::{Cell, Column, Source},
    },
    stats,
};

const MOST_ACROSS: usize = 40;

pub fn write(sheet: &mut Sheet<'_>, runs: &[&Run], metric: Tag, unit: Sym) {
    let keys = &sheet.view.group_by;
    let runs: Vec<&Run> = runs
        .iter()
        .copied()
        .filter(|run| run.record(metric).is_some())
        .collect();
    let groups = group(&runs, keys);
    let sorted = |runs: &[&Run]| stats::sorted(runs.iter().filter_map(|run| run.value(metric)).collect());
    let key_cell = |row: usize, column: usize| groups[row].values[column].map(Cell::text).unwrap_or_default();
    let heads = keys.iter().map(|key| Column::text(key));
    let Some(across) = sheet.view.pivot else {
        let values: Vec<Vec<f64>> = groups.iter().map(|group| sorted(&group.runs)).collect();
        let cell = |row: usize, column: usize| match column.checked_sub(keys.len()) {
            None => key_cell(row, column),
            Some(0) => Cell::number(values[row].len() as f64),
            Some(at) => Cell::number(stats::percentile(&values[row], [50.0, 0.0, 100.0][at - 1])),
        };
        let columns = heads
            .chain([Column::number("Runs", "")])
            .chain(["Median", "Lowest", "Highest"].map(|label| Column::number(label, &unit)))
            .collect();
        return sheet.table(Source::new(
            "groups",
            &format!("{}, over the runs of each group", format::label(metric)),
            columns,
            groups.len(),
            &cell,
        ));
    };
    let all: Vec<Option<Sym>> = group(&runs, &[across])
        .into_iter()
        .map(|group| group.values[0])
        .collect();
    let shown = &all[..all.len().min(MOST_ACROSS)];
    let median = |RunGroup { values, runs }| Some((values[0], (stats::percentile(&sorted(&runs), 50.0)?, runs.len())));
    let medians: Vec<Map<Option<Sym>, (f64, usize)>> = groups
        .iter()
        .map(|row| group(&row.runs, &[across]).into_iter().filter_map(median).collect())
        .collect();
    // Columns are often unlike workloads, so each is shaded within its own range.
    let range = |key: &Option<Sym>| {
        medians
            .iter()
            .filter_map(|row| row.get(key))
            .fold((f64::MAX, f64::MIN), |(low, high), cell| {
                (low.min(cell.0), high.max(cell.0))
            })
    };
    let (ranges, sign) = (
        shown.iter().map(range).collect::<Vec<_>>(),
        direction(metric, &sheet.report.directions).sign(),
    );
    let cell = |row: usize, column: usize| {
        let Some(at) = column.checked_sub(keys.len()) else {
            return key_cell(row, column);
        };
        let (Some(&(value, count)), (low, high)) = (medians[row].get(&shown[at]), ranges[at]) else {
            return Cell::default();
        };
        let shade = (sign != 0.0 && high > low).then(|| 0.5 + sign * ((value - low) / (high - low) - 0.5));
        Cell {
            shade,
            tip: [
                format!("median of {}", format::count(count, "run")).into(),
                Sym::default(),
            ],
            ..Cell::number(value)
        }
    };
    let columns = heads
        .chain(
            shown
                .iter()
                .map(|value| Column::fixed(value.map_or("(none)", Sym::as_str), "")),
        )
        .collect();
    let title =
        format::Scale { unit: &unit, size: 1.0 }.titled(&format!("Median {}", format::inline(&format::label(metric))));
    sheet.table(Source::new(
        "pivot",
        &format!(
            "{title} by {across}{}",
            if sign == 0.0 { "" } else { "; stronger shade is better" }
        ),
        columns,
        groups.len(),
        &cell,
    ));
    if all.len() > shown.len() {
        sheet.push(Block::Text(format!(
            "The first {MOST_ACROSS} of {} columns. Filter to see others.",
            all.len()
        )));
    }
}
