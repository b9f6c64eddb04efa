//! The chart that Runs and Sweep open with, and the controls that shape it.

mod controls;
mod spec;

pub use spec::Goal;

use crate::{
    present::sheet::Sheet,
    query::{Overview, chart::Plotted},
};

pub fn write(sheet: &mut Sheet<'_>, overview: &Overview<'_>, plotted: &Plotted, goal: &Goal<'_>) {
    if sheet.has_charts() {
        controls::write(sheet, overview, plotted);
        sheet.charts(vec![spec::chart(overview, plotted, goal)]);
    }
}
