//! Error rates, which are judged as counts: from one failure in 10,000 to two is +100%, and means nothing.

use crate::{
    experiment::Sides,
    model::{Run, Tag, metric},
    stats::significance::binomial_tail,
};

/// Over all the repeats of one side.
#[derive(Clone, Copy, Default)]
pub struct Failures {
    failed: f64,
    sent: f64,
}

impl Failures {
    /// `None` unless every run counts its requests. Some tools give no count of failures where there were none.
    pub fn of(runs: &[&Run]) -> Option<Self> {
        let mut all = Self::default();
        for run in runs {
            let succeeded = run.value(Tag::avg(metric::REQUEST_COUNT))?;
            let failed = match (
                run.value(Tag::avg(metric::ERROR_REQUEST_COUNT)),
                run.value(Tag::error_rate()),
            ) {
                (Some(failed), _) => failed,
                (None, Some(percent)) => succeeded * percent / (100.0 - percent),
                (None, None) => 0.0,
            };
            all.failed += failed;
            all.sent += failed + succeeded;
        }
        let is_sound = all.sent.is_finite() && all.sent > 0.0 && (0.0..=all.sent).contains(&all.failed);
        is_sound.then_some(all)
    }

    pub fn percent(self) -> f64 {
        100.0 * self.failed / self.sent
    }
}

impl Sides<Failures> {
    /// The chance that the failures fall so unevenly, either way, if both sides fail alike.
    pub fn p(&self) -> f64 {
        let rose = self.candidate.percent() > self.baseline.percent();
        let higher = if rose { self.candidate } else { self.baseline };
        let share = higher.sent / (self.baseline.sent + self.candidate.sent);
        (2.0 * binomial_tail(higher.failed, self.baseline.failed + self.candidate.failed, share)).min(1.0)
    }

    /// The fraction by which the share of requests that succeeded fell.
    pub fn success_lost(&self) -> f64 {
        let succeeded = self.map(|side| 100.0 - side.percent());
        if succeeded.baseline > 0.0 {
            1.0 - succeeded.candidate / succeeded.baseline
        } else {
            0.0
        }
    }

    /// The one-sided 95% bound of that, if it fell at all.
    pub fn most_success_lost(&self) -> f64 {
        const NORMAL_95: f64 = 1.645;
        let lost = self.success_lost();
        let variance: f64 = self.both().map(|side| side.failed / side.sent.powi(2)).sum();
        if lost > 0.0 {
            lost + NORMAL_95 * variance.sqrt()
        } else {
            lost
        }
    }
}
