//! The Sweep view: which configuration wins within the limits.

mod controls;
mod ranking;
mod words;

use super::{
    experiment_chart::{self, Goal},
    filters,
};
use crate::{
    present::{Block, describe, sheet::Sheet},
    query::sweep::{Outcome, SweepAnswer},
};

pub fn write(sheet: &mut Sheet<'_>, answer: &SweepAnswer<'_>) {
    let overview = answer.overview;
    filters::write_kinds(sheet, overview);
    if overview.selection.runs.is_empty() {
        return filters::write_no_match(sheet, overview);
    }
    sheet.push(Block::Answer(words::answer(answer)));
    sheet.text(describe::experiment(&overview.shape));
    filters::write(sheet, overview);
    sheet.push(Block::Notices(words::caveats(answer)));
    if overview.counted.is_empty() {
        return;
    }
    sheet.controls("goal", controls::all(answer));
    if let Some(chart) = &answer.chart {
        let winner = match &answer.outcome {
            Outcome::Best(best) => Some(best.run.id),
            _ => None,
        };
        experiment_chart::write(
            sheet,
            overview,
            chart,
            &Goal {
                limits: answer.limits,
                objectives: &answer.objectives,
                winner,
            },
        );
    }
    ranking::write(sheet, answer);
}
