//! A comparison as a pass or a failure for CI. It never passes because something was missing.

use super::compare::{Comparison, Verdict};
use crate::model::Tag;

pub struct Gate {
    /// Each pair's name, tag and relative change.
    pub regressions: Vec<(String, Tag, f64)>,
    /// Why a baseline run could not be judged.
    pub unjudged: Vec<String>,
}

/// `threshold` is a fraction of the baseline.
pub fn judge(comparison: &Comparison<'_>, threshold: f64) -> Gate {
    let mut gate = Gate {
        regressions: Vec::new(),
        unjudged: comparison.unpaired[0].iter().map(|run| format!("{} has no valid partner.", run.name)).collect(),
    };
    for pair in &comparison.pairs {
        let name = pair.sides[0][0].name;
        if !pair.changes.iter().any(|change| change.headline && change.values[0].is_some()) {
            gate.unjudged.push(format!("{name} has no metric to judge by. Name one with --maximize or --minimize."));
        }
        for change in pair.changes.iter().filter(|change| change.headline) {
            let relative = change.relative().unwrap_or(0.0);
            match change.verdict {
                Verdict::Worse if relative.abs() > threshold => {
                    gate.regressions.push((pair.name.clone(), change.tag, relative))
                }
                Verdict::Missing
                    if change.values[0].is_none()
                        && change.values[1].is_some()
                        && change.tag.metric != "request_error_rate" => {}
                Verdict::Missing => gate.unjudged.push(format!("{name}: {} is missing.", change.tag)),
                Verdict::Neutral => gate
                    .unjudged
                    .push(format!("{name}: {} has no direction. Name it with --maximize or --minimize.", change.tag)),
                Verdict::NotComparable => {
                    let reasons =
                        pair.obstacles.iter().map(|obstacle| format!("{name} is not comparable: {}.", obstacle.reason));
                    gate.unjudged.extend(reasons.filter(|reason| !gate.unjudged.contains(reason)).collect::<Vec<_>>());
                }
                _ => {}
            }
        }
    }
    gate
}
