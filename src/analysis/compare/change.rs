//! One metric of one pair.

use super::{failures::Failures, noise::Test};
use crate::{
    experiment::Sides,
    model::{Direction, Sym, Tag, keyed_enum},
    stats::significance::Interval,
};

keyed_enum!(
    /// Ordered so that the least of several speaks for them all.
    Verdict {
        Worse = "worse", "▼ worse";
        Better = "better", "▲ better";
        CannotTell = "cannot_tell", "cannot tell";
        /// Shown to lie within the threshold.
        Same = "same", "same";
        NotComparable = "not_comparable", "not comparable";
        /// Neither direction is better.
        #[default]
        Neutral = "neutral", "";
        Missing = "missing", "missing";
    }
);

impl Verdict {
    pub fn is_a_change(self) -> bool {
        matches!(self, Self::Worse | Self::Better)
    }

    /// Whether there was evidence to weigh.
    pub fn is_judged(self) -> bool {
        self <= Self::Same
    }
}

/// Where a change stands against its threshold, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Shown to be no worse than the threshold.
    Within,
    Unsettled,
    /// Worse than the threshold, and not by noise.
    Past,
}

#[derive(Clone, Copy)]
pub(super) enum Evidence {
    None,
    /// One run a side, so the noise is unknown.
    Estimate,
    Repeats(Test),
    Counts(Sides<Failures>),
}

pub struct Change {
    pub tag: Tag,
    pub unit: Sym,
    pub headline: bool,
    pub direction: Direction,
    /// A fraction of the baseline.
    pub threshold: f64,
    /// Each side's median over its repeats. An error rate is that of all their requests.
    pub values: Sides<Option<f64>>,
    /// Adjusted for the other tests of the comparison; `None` where the noise is unknown.
    pub p: Option<f64>,
    pub verdict: Verdict,
    pub standing: Standing,
    /// How many more repeats a side would settle it; `None` where it is settled, or no feasible number would.
    pub more_repeats: Option<usize>,
    pub(super) evidence: Evidence,
    /// All the baseline's repeats have the figure, and not all the candidate's.
    pub(super) is_patchy: bool,
}

impl Change {
    pub(super) fn new(tag: Tag, unit: Sym, direction: Direction, threshold: f64) -> Self {
        Self {
            tag,
            unit,
            headline: false,
            direction,
            threshold,
            values: Sides::default(),
            p: None,
            verdict: Verdict::Missing,
            standing: Standing::Unsettled,
            more_repeats: None,
            evidence: Evidence::None,
            is_patchy: false,
        }
    }

    /// As a fraction of the baseline. From zero, any change is infinite.
    pub fn relative(&self) -> Option<f64> {
        let Sides { baseline, candidate } = self.values.complete()?;
        Some(if baseline == candidate {
            0.0
        } else {
            (candidate - baseline) / baseline.abs()
        })
    }

    /// The 95% confidence interval of the relative change.
    pub fn interval(&self) -> Option<Interval> {
        match self.evidence {
            Evidence::Repeats(test) => Some(test.relative_interval(0.05)),
            _ => None,
        }
    }

    /// A relative change, signed so that worse is positive.
    pub fn loss(&self, relative: f64) -> f64 {
        -relative * self.direction.sign()
    }
}
