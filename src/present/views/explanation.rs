//! What `perfdrop explain` prints: the experiment, its dimensions, and which files are repeats.

use itertools::Itertools;

use crate::{
    experiment::Point,
    model::{Kind, Run},
    present::{
        Block,
        cell::{Cell, Value},
        describe, format,
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::shape::Shape,
};

const ROOM_FOR_LEVELS: usize = 60;
const MOST_FILES: usize = 4;

pub fn write(sheet: &mut Sheet<'_>, kind: Kind, shape: &Shape<'_>) {
    sheet.push(Block::Answer(format!(
        "{}: {}",
        kind.label(),
        describe::experiment(shape)
    )));
    if !shape.parts.is_empty() {
        dimension_table(sheet, shape);
    }
    let mut listing = Listing::new("points", "Runs in one row are repeats", &shape.design.points);
    listing.column(Heading::text("Configuration"), |point| {
        Cell::of(Value::Prose(point.name.clone()))
    });
    listing.column(Heading::number("Valid runs"), |point| Cell::count(point.runs.len()));
    listing.column(Heading::text("Files"), |point| Cell::of(Value::Prose(files(point))));
    sheet.table(&listing);
}

fn dimension_table(sheet: &mut Sheet<'_>, shape: &Shape<'_>) {
    let experiment = sheet.document.experiment();
    let mut listing = Listing::new("dimensions", "Dimensions that vary", &shape.parts);
    listing.column(Heading::text("Dimension"), |part| Cell::text(part.key));
    listing.column(Heading::text("Role"), |part| {
        Cell::text(experiment.role(part.key).key())
    });
    listing.column(Heading::text("From"), |part| {
        Cell::text(experiment.set_by(part.key).label())
    });
    listing.column(Heading::text("Use"), |part| {
        Cell::text(describe::play(part.play, experiment.role(part.key)))
    });
    listing.column(Heading::text("Levels"), |part| {
        Cell::of(Value::Prose(describe::levels(part, experiment, ROOM_FOR_LEVELS)))
    });
    sheet.table(&listing);
}

fn files(point: &Point<'_>) -> String {
    let paths = point
        .tries()
        .map(Run::path)
        .filter(|path| !path.is_empty())
        .unique()
        .collect_vec();
    format::first_few(&paths, paths.len(), MOST_FILES)
}
