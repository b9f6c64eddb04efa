//! The four views. Each writes its blocks onto a [`Sheet`].

mod columns;
mod compare;
mod dimensions;
mod editing;
mod explanation;
mod filters;
mod groups;
mod options;
mod profile;
mod profile_tables;
mod requests;
mod run;
mod runs;
mod sheet;
mod sweep;
mod timeline;
mod trend;

use self::sheet::Sheet;
use super::{Block, Screen};
use crate::report::{Page, Report};

pub fn render(report: &Report, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(report, screen);
    match (report.view.page, report.current()) {
        (_, None) => {}
        (Page::Runs, _) => runs::write(&mut sheet),
        (Page::Run, Some(run)) => run::write(&mut sheet, run),
        (Page::Compare, _) => compare::write(&mut sheet),
        (Page::Sweep, _) => sweep::write(&mut sheet),
    }
    sheet.blocks
}

/// What was understood of each kind of run.
pub fn explain(report: &Report, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(report, screen);
    for kind in report.kinds().into_keys() {
        explanation::write(&mut sheet, kind);
    }
    sheet.blocks
}
