//! The views. Each writes its answer onto a sheet: a sentence, a picture, and then tables.

mod compare;
mod dimensions;
mod editing;
mod experiment_chart;
mod explanation;
mod filters;
mod groups;
mod latencies;
mod options;
mod run;
mod runs;
mod sweep;

use super::{Block, Screen, sheet::Sheet};
use crate::{
    query::{Answer, Memory, shape::Shape},
    report::Document,
};

/// The current view of a document that is looked at once.
pub fn render(document: &Document, screen: Screen) -> Vec<Block> {
    write(document, Memory::default().answer(document), screen)
}

pub fn write(document: &Document, answer: &Answer<'_>, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(document, screen);
    match answer {
        Answer::Empty => {}
        Answer::Runs(answer) => runs::write(&mut sheet, answer),
        Answer::Run(answer) => run::write(&mut sheet, answer),
        Answer::Compare(answer) => compare::write(&mut sheet, answer),
        Answer::Sweep(answer) => sweep::write(&mut sheet, answer),
    }
    sheet.blocks
}

/// What was understood of each kind of run.
pub fn explain(document: &Document, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(document, screen);
    for kind in document.kinds().into_keys() {
        explanation::write(&mut sheet, kind, &Shape::of_kind(document, kind));
    }
    sheet.blocks
}
