//! What `perfdrop explain` prints: the experiment, its dimensions, and which files are repeats.

use itertools::Itertools;

use super::{dimensions, sheet::Sheet};
use crate::{
    experiment::Design,
    model::{Kind, Run},
    present::{
        Block, describe, format,
        table::{Cell, Column, Source},
    },
};

const ROOM_FOR_LEVELS: usize = 60;
const MOST_FILES: usize = 4;

pub fn write(sheet: &mut Sheet<'_>, kind: Kind) {
    let report = sheet.report;
    let runs = report.runs().iter().filter(|run| run.kind == kind).collect_vec();
    let design = Design::of(&runs, report.experiment(), |run| report.counts(run));
    sheet.push(Block::Answer(format!(
        "{}: {}",
        kind.label(),
        describe::experiment(&design, &runs)
    )));
    dimension_table(sheet, &design, &runs);
    point_table(sheet, &design);
}

fn dimension_table(sheet: &mut Sheet<'_>, design: &Design<'_>, runs: &[&Run]) {
    let experiment = sheet.report.experiment();
    let mut rows = Vec::new();
    for part in dimensions::parts(design, runs, experiment) {
        let role = experiment.role(part.key);
        rows.push(vec![
            Cell::text(part.key),
            Cell::text(role.key()),
            Cell::text(experiment.set_by(part.key).label()),
            Cell::text(part.play.describe(role)),
            Cell::whole(dimensions::levels(runs, part.key, experiment, ROOM_FOR_LEVELS)),
        ]);
    }
    let columns = ["Dimension", "Role", "From", "Use", "Levels"].map(Column::text).into();
    sheet.rows("dimensions", "Dimensions that vary", columns, &rows);
}

fn point_table(sheet: &mut Sheet<'_>, design: &Design<'_>) {
    let cell = |row: usize, column: usize| {
        let point = &design.points[row];
        match column {
            0 => Cell::whole(point.name.clone()),
            1 => Cell::number(point.runs.len() as f64),
            _ => {
                let files = point
                    .tries()
                    .map(Run::path)
                    .filter(|path| !path.is_empty())
                    .unique()
                    .collect_vec();
                Cell::whole(format::first_few(&files, files.len(), MOST_FILES))
            }
        }
    };
    let columns = vec![
        Column::text("Configuration"),
        Column::number("Valid runs", ""),
        Column::text("Files"),
    ];
    sheet.table(Source::new(
        "points",
        "Runs in one row are repeats",
        columns,
        design.points.len(),
        &cell,
    ));
}
