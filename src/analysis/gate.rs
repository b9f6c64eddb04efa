//! A comparison as a pass or a failure for CI. It never passes because something was missing.

use super::compare::{Comparison, Verdict};
use crate::model::Tag;

/// Runs further apart than this are hardly repeats.
const MOST_SPREAD: f64 = 2.0;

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
        unjudged: comparison.unpaired[0]
            .iter()
            .map(|run| format!("{} has no valid partner.", run.name))
            .collect(),
    };
    if comparison.broken[1].len() > comparison.broken[0].len() {
        gate.unjudged.extend(
            comparison.broken[1]
                .iter()
                .map(|run| format!("{} did not run validly.", run.name)),
        );
    }
    for pair in &comparison.pairs {
        let name = pair.sides[0][0].name;
        if !pair
            .changes
            .iter()
            .any(|change| change.headline && change.values[0].is_some())
        {
            gate.unjudged.push(format!(
                "{name} has no metric to judge by. Name one with --maximize or --minimize."
            ));
        }
        for change in pair.changes.iter().filter(|change| change.headline) {
            let relative = change.relative().unwrap_or(0.0);
            let worsens = |by: f64| -by * change.direction.sign() > threshold;
            match change.verdict {
                // The correction for many tests must not excuse a change whose whole interval is past the threshold.
                Verdict::CannotTell if change.interval.is_some_and(|(low, high)| worsens(low) && worsens(high)) => {
                    gate.regressions.push((pair.name.clone(), change.tag, relative));
                }
                Verdict::CannotTell | Verdict::Better
                    if change.spread.is_finite()
                        && change.spread > MOST_SPREAD
                        && change.interval.is_some_and(|(low, high)| worsens(low) || worsens(high)) =>
                {
                    gate.unjudged.push(format!(
                        "{name}: its repeats differ {:.0}-fold in {}. If they are different workloads, name what tells them apart with --dimension.",
                        change.spread, change.tag
                    ));
                }
                Verdict::NotComparable if pair.obstacles.is_empty() => gate
                    .unjudged
                    .push(format!("{name}: {} has another unit on each side.", change.tag)),
                Verdict::Worse if relative.abs() > threshold => {
                    gate.regressions.push((pair.name.clone(), change.tag, relative))
                }
                Verdict::Missing
                    if change.values[0].is_none()
                        && change.values[1].is_some()
                        && change.tag.metric != "request_error_rate" => {}
                Verdict::Missing => gate.unjudged.push(format!("{name}: {} is missing.", change.tag)),
                Verdict::Neutral => gate.unjudged.push(format!(
                    "{name}: {} has no direction. Name it with --maximize or --minimize.",
                    change.tag
                )),
                Verdict::NotComparable => {
                    let reasons = pair
                        .obstacles
                        .iter()
                        .map(|obstacle| format!("{name} is not comparable: {}.", obstacle.reason));
                    gate.unjudged.extend(
                        reasons
                            .filter(|reason| !gate.unjudged.contains(reason))
                            .collect::<Vec<_>>(),
                    );
                }
                _ => {}
            }
        }
    }
    gate
}
