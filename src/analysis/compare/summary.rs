//! A metric over all pairs. Many pairs that move one way are evidence, even where none is by itself.

use itertools::Itertools;

use super::{
    change::{Change, Evidence, Standing, Verdict},
    judge::{FALSE_ALARMS, Findings},
    noise::{Scale, Test},
};
use crate::{
    experiment::Sides,
    model::{Map, Tag},
    stats::{
        self,
        significance::{Interval, Shift},
    },
};

pub struct Summary {
    pub tag: Tag,
    /// The geometric mean of the pairs' ratios, less one.
    pub change: f64,
    /// The 95% confidence interval of that; `None` for one pair with no repeats.
    pub interval: Option<Interval>,
    pub pairs: usize,
    /// The pairs in which the candidate came out ahead, and behind, by however little.
    pub wins: usize,
    pub losses: usize,
    pub threshold: f64,
    pub verdict: Verdict,
    pub standing: Standing,
}

pub fn summarise<'c>(changes: impl Iterator<Item = &'c Change>) -> Vec<Summary> {
    let mut by_tag: Map<Tag, Vec<&Change>> = Map::default();
    for change in changes.filter(|change| change.headline && change.verdict.is_judged() && log_ratio(change).is_some())
    {
        by_tag.entry(change.tag).or_default().push(change);
    }
    let false_alarms = FALSE_ALARMS / by_tag.len() as f64;
    by_tag
        .values()
        .map(|changes| Summary::of(changes, false_alarms))
        .collect()
}

fn log_ratio(change: &Change) -> Option<f64> {
    let Sides { baseline, candidate } = change.values.complete()?;
    let is_of_figures = matches!(change.evidence, Evidence::Estimate | Evidence::Repeats(_));
    Some((candidate / baseline).ln()).filter(|log| is_of_figures && baseline > 0.0 && log.is_finite())
}

impl Summary {
    fn of(changes: &[&Change], false_alarms: f64) -> Self {
        let first = changes[0];
        let logs = changes.iter().filter_map(|change| log_ratio(change)).collect_vec();
        let mut summary = Self {
            tag: first.tag,
            change: stats::mean(&logs).exp_m1(),
            interval: first.interval(),
            pairs: logs.len(),
            wins: logs.iter().filter(|log| first.loss(**log) < 0.0).count(),
            losses: logs.iter().filter(|log| first.loss(**log) > 0.0).count(),
            threshold: first.threshold,
            verdict: first.verdict,
            standing: first.standing,
        };
        if changes.len() > 1 {
            let shift = by_repeats(changes).unwrap_or_else(|| Shift::mean_of(&logs));
            let test = Test {
                shift,
                scale: Scale::Logarithmic,
                repeats: 1,
            };
            let findings = Findings::of_test(
                first.loss(summary.change),
                test,
                first.direction.sign(),
                shift.p() <= false_alarms,
            );
            summary.interval = Some(test.relative_interval(0.05));
            summary.verdict = findings.verdict(summary.threshold);
            summary.standing = findings.standing(summary.threshold);
        }
        summary
    }
}

/// The mean shift with the error that the repeats give it, if every pair has such an error.
fn by_repeats(changes: &[&Change]) -> Option<Shift> {
    let mut shifts = Vec::with_capacity(changes.len());
    for change in changes {
        match change.evidence {
            Evidence::Repeats(test) if test.scale == Scale::Logarithmic => shifts.push(test.shift),
            _ => return None,
        }
    }
    let count = shifts.len() as f64;
    Some(Shift {
        size: shifts.iter().map(|shift| shift.size).sum::<f64>() / count,
        error: shifts.iter().map(|shift| shift.error.powi(2)).sum::<f64>().sqrt() / count,
        freedom: shifts.iter().map(|shift| shift.freedom).min()?,
    })
}
