//! The Sweep view: which configuration wins within the limits.

mod answer;
mod chart;
mod controls;
mod placing;
mod ranking;

use super::{dimensions, filters, sheet::Sheet};
use crate::{
    analysis::{self, rank, sweep},
    present::Block,
};

pub fn write(sheet: &mut Sheet<'_>) {
    filters::write_kinds(sheet);
    let report = sheet.report;
    let limits = &sheet.view.limits;
    let runs = report.counted();
    let tags = analysis::tags(&runs);
    let design = report.design();
    let objectives = sweep::objectives(&sheet.view.objectives, &runs, &report.directions);
    let ranking = rank::rank(&design, &objectives, limits);
    let goal = answer::Goal {
        objectives: &objectives,
        limits,
        tags: &tags,
    };
    sheet.push(Block::Answer(goal.answer(&ranking, sweep::throughput(&runs))));
    dimensions::write_with_sentence(sheet, &design, &report.shown());
    sheet.push(Block::Notices(goal.caveats(&ranking, &design.workloads())));
    if runs.is_empty() {
        return filters::write(sheet, Vec::new());
    }
    let mut goal_controls = controls::limits(report, &tags, sweep::default_cost(&runs));
    goal_controls.extend(controls::objectives(report, &objectives, &tags));
    filters::write(sheet, goal_controls);
    let mut plotted = Vec::new();
    if let Some(charts) = chart::Charts::new(report, &design, &runs, &tags) {
        sheet.charts(|| charts.drawings());
        sheet.push(Block::Controls(charts.controls()));
        plotted.extend(charts.plotted());
    }
    let shown = ranking::columns(report, &runs, &goal, plotted);
    ranking::write(sheet, &ranking, &shown, &tags);
}
