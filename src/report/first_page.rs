//! The view that fits what was dropped.

use super::{Document, Page, Selection};
use crate::{
    experiment::{Design, Factor, keys},
    model::{Role, Run, key},
};

/// More lines than this are ranked less often than they are looked through.
const MOST_SERIES: usize = 40;

impl Document {
    /// One run: Run. Lines over a load: Sweep. Two builds: Compare. Otherwise Runs.
    pub(super) fn fitting_page(&self) -> Page {
        if self.runs.len() == 1 {
            return Page::Run;
        }
        if self.kinds().len() > 1 {
            return Page::Runs;
        }
        let selection = Selection::of(self);
        let design = selection.design();
        let has_loads = design.factors_of(Role::Load).next().is_some();
        if has_loads && is_sweep(&design) {
            Page::Sweep
        } else if !has_loads && self.is_two_builds(&selection, &design) {
            Page::Compare
        } else {
            Page::Runs
        }
    }

    fn is_two_builds(&self, selection: &Selection<'_>, design: &Design<'_>) -> bool {
        if let [first, second] = self.runs() {
            return selection.counts(first)
                && selection.counts(second)
                && measure_the_same(first, second)
                && design.workloads().is_empty();
        }
        let is_the_point =
            |factor: &Factor| design.factors.len() == 1 || factor.key == key::FOLDER || factor.key == keys::REPORT;
        selection
            .contrast(design)
            .is_some_and(|factor| factor.levels.len() == 2 && is_the_point(factor))
    }
}

fn is_sweep(design: &Design<'_>) -> bool {
    let series = design.series(&design.swept());
    series.len() <= MOST_SERIES && series.iter().any(|series| series.points.len() > 1)
}

fn measure_the_same(first: &Run, second: &Run) -> bool {
    first.result == second.result && first.records.iter().any(|record| second.record(record.tag).is_some())
}
