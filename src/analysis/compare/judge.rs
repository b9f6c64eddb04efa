//! From evidence to a verdict and a standing.
//!
//! The two mistakes are guarded apart. To call a change, noise must not explain it, allowing for all the figures that
//! were tested. To pass one, the threshold must lie outside its one-sided 95% bound; since every figure must pass, that
//! needs no allowance for their number.

use itertools::Itertools;

use super::{
    change::{Change, Evidence, Standing, Verdict},
    noise::Test,
};

/// The chance that noise makes any figure of any pair a change. Half of it is for the worse.
pub const FALSE_ALARMS: f64 = 0.04;
/// That chance for the other metrics while no headline has moved, so that the two make 5%.
const FURTHER_FALSE_ALARMS: f64 = 0.01;
/// The chance that an interval misses, of which half is at the end that matters.
const MISSES: f64 = 0.1;
/// A smaller change is not worth a word, however sure.
const SMALLEST: f64 = 0.01;
const MOST_MORE_REPEATS: usize = 200;

pub fn judge_all(changes: Vec<&mut Change>) {
    let (mut headlines, mut others): (Vec<_>, Vec<_>) = changes.into_iter().partition(|change| change.headline);
    judge_family(&mut headlines, FALSE_ALARMS);
    let has_moved = headlines.iter().any(|change| change.verdict.is_a_change());
    judge_family(&mut others, if has_moved { FALSE_ALARMS } else { FURTHER_FALSE_ALARMS });
}

/// Bonferroni's correction, under which a worse candidate never makes another of its figures harder to call.
fn judge_family(changes: &mut [&mut Change], false_alarms: f64) {
    let tests = changes.iter().filter(|change| change.evidence.is_tested()).count() as f64;
    for change in changes {
        change.p = change.evidence.p().map(|p| (p * tests).min(1.0));
        let is_significant = change.p.is_some_and(|p| p <= false_alarms);
        let Some(findings) = Findings::of(change, is_significant) else {
            continue;
        };
        let standing = findings.standing(change.threshold);
        // The repeats that have the figure can show a regression, but cannot speak for those that lack it.
        if change.is_patchy && standing != Standing::Past {
            continue;
        }
        change.verdict = findings.verdict(change.threshold);
        change.standing = standing;
        if let Evidence::Repeats(test) = change.evidence
            && change.headline
            && change.standing == Standing::Unsettled
        {
            change.more_repeats = more_repeats(change, test, false_alarms / tests);
        }
    }
}

impl Evidence {
    fn is_tested(&self) -> bool {
        matches!(self, Self::Repeats(_) | Self::Counts(_))
    }

    fn p(&self) -> Option<f64> {
        match self {
            Self::Repeats(test) => Some(test.shift.p()),
            Self::Counts(failures) => Some(failures.p()),
            Self::None | Self::Estimate => None,
        }
    }
}

/// What is known of a change, whatever the evidence was. Each figure is a loss: a fraction by which it is worse.
pub struct Findings {
    pub estimate: f64,
    /// The least and the most that it may be.
    pub least: f64,
    pub most: f64,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// Noise does not explain the change.
    Real,
    MayBeNoise,
    NoiseUnknown,
}

impl Certainty {
    pub fn of_test(is_significant: bool) -> Self {
        if is_significant { Self::Real } else { Self::MayBeNoise }
    }
}

impl Findings {
    fn of(change: &Change, is_significant: bool) -> Option<Self> {
        let estimate = change.loss(change.relative()?);
        Some(match change.evidence {
            Evidence::None => return None,
            Evidence::Estimate => Self::exactly(estimate, Certainty::NoiseUnknown),
            Evidence::Repeats(test) => Self::of_test(estimate, test, change.direction.sign(), is_significant),
            Evidence::Counts(_) if is_significant => Self::exactly(estimate, Certainty::Real),
            // A few more failures matter only as a share of the requests.
            Evidence::Counts(failures) => Self {
                most: failures.most_success_lost(),
                ..Self::exactly(failures.success_lost(), Certainty::MayBeNoise)
            },
        })
    }

    fn exactly(estimate: f64, certainty: Certainty) -> Self {
        Self {
            estimate,
            least: estimate,
            most: estimate,
            certainty,
        }
    }

    /// The estimate is of medians and the test is of means. A change is real only where the two point the same way.
    pub fn of_test(estimate: f64, test: Test, sign: f64, is_significant: bool) -> Self {
        let interval = test.relative_interval(MISSES);
        let ends = [-interval.low * sign, -interval.high * sign];
        let agrees = -test.shift.size * sign * estimate > 0.0;
        Self {
            estimate,
            least: ends.into_iter().fold(estimate, f64::min),
            most: ends.into_iter().fold(estimate, f64::max),
            certainty: Certainty::of_test(is_significant && agrees),
        }
    }

    pub fn verdict(&self, threshold: f64) -> Verdict {
        let is_a_change = match self.certainty {
            Certainty::Real => exceeds(self.estimate.abs(), threshold.min(SMALLEST)),
            Certainty::NoiseUnknown => exceeds(self.estimate.abs(), threshold),
            Certainty::MayBeNoise => false,
        };
        if is_a_change {
            if self.estimate > 0.0 {
                Verdict::Worse
            } else {
                Verdict::Better
            }
        } else if exceeds(self.most, threshold) || exceeds(-self.least, threshold) {
            Verdict::CannotTell
        } else {
            Verdict::Same
        }
    }

    pub fn standing(&self, threshold: f64) -> Standing {
        if !exceeds(self.most, threshold) {
            Standing::Within
        } else if exceeds(self.estimate, threshold) && self.certainty != Certainty::MayBeNoise {
            Standing::Past
        } else {
            Standing::Unsettled
        }
    }
}

/// 190 against 200 is a loss of 5%, and not a hair more.
fn exceeds(loss: f64, threshold: f64) -> bool {
    loss > threshold + 1e-12
}

/// The fewest at which the same shift and noise would settle the standing.
fn more_repeats(change: &Change, test: Test, false_alarms: f64) -> Option<usize> {
    let estimate = change.loss(test.scale.relative(test.shift.size));
    let settles = |more: &usize| {
        let longer = test.with_more(*more);
        let findings = Findings::of_test(
            estimate,
            longer,
            change.direction.sign(),
            longer.shift.p() <= false_alarms,
        );
        findings.standing(change.threshold) != Standing::Unsettled
    };
    // What some repeats settle, more settle too.
    let counts = (1..=MOST_MORE_REPEATS).collect_vec();
    settles(&MOST_MORE_REPEATS).then(|| counts.partition_point(|more| !settles(more)) + 1)
}
