//! What changed from a baseline to a candidate, and whether noise explains it.
//!
//! [`compare`] takes the pairs that `experiment` found. For each metric of each pair it gathers evidence: repeats,
//! whose noise is pooled over the sweep (`noise.rs`); counts of failed requests (`failures.rs`); or one run a side.
//! `judge.rs` turns evidence into a [`Verdict`] for people and a [`Standing`] for the gate, and `summary.rs` does so
//! over all pairs. `docs/verdicts.md` has the method and its measured error rates.

mod change;
mod failures;
mod judge;
mod noise;
mod samples;
mod summary;
mod thresholds;

pub use change::{Change, Standing, Verdict};
use itertools::Itertools;
pub use summary::Summary;
pub use thresholds::{Threshold, ThresholdError, Thresholds};

use self::{
    change::Evidence,
    failures::Failures,
    noise::{Noise, Test},
    samples::Samples,
};
use super::{Directions, direction, headline, unit_of};
use crate::{
    experiment::{
        Sides,
        pairing::{LeftOut, Pair, Pairing},
    },
    model::{Direction, Run, Sym, Tag},
    stats,
};

/// What a comparison is judged by.
#[derive(Clone, Copy)]
pub struct Criteria<'c> {
    pub directions: &'c Directions,
    /// The tags that decide, in place of the headline metrics.
    pub named: &'c [Tag],
    pub thresholds: &'c Thresholds,
}

pub struct Comparison<'a> {
    pub pairs: Vec<Compared<'a>>,
    /// For each headline metric.
    pub summaries: Vec<Summary>,
    pub left_out: LeftOut<'a>,
}

pub struct Compared<'a> {
    pub pair: Pair<'a>,
    /// Headline metrics first.
    pub changes: Vec<Change>,
}

pub fn compare<'a>(pairing: Pairing<'a>, criteria: Criteria<'_>) -> Comparison<'a> {
    let noise = Noise::of(&pairing.pairs);
    let mut pairs = Vec::new();
    for pair in pairing.pairs {
        let changes = changes(&pair, criteria, &noise);
        pairs.push(Compared { pair, changes });
    }
    judge::judge_all(pairs.iter_mut().flat_map(|compared| &mut compared.changes).collect());
    Comparison {
        summaries: summary::summarise(pairs.iter().flat_map(|compared| &compared.changes)),
        pairs,
        left_out: pairing.left_out,
    }
}

impl<'a> Comparison<'a> {
    pub fn headlines(&self) -> impl Iterator<Item = (&Pair<'a>, &Change)> {
        self.pairs.iter().flat_map(|compared| {
            let headlines = compared.changes.iter().filter(|change| change.headline);
            headlines.map(|change| (&compared.pair, change))
        })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.headlines().filter(|(_, change)| change.verdict == verdict).count()
    }

    /// Worse if anything is, whatever else is better.
    pub fn verdict(&self) -> Verdict {
        let of_pairs = self.headlines().map(|(_, change)| change.verdict);
        let moved = self
            .summaries
            .iter()
            .map(|summary| summary.verdict)
            .filter(|verdict| verdict.is_a_change());
        of_pairs.chain(moved).min().unwrap_or(Verdict::Missing)
    }

    /// Whether some headline figure rests on one run a side.
    pub fn lacks_repeats(&self) -> bool {
        self.headlines()
            .any(|(_, change)| matches!(change.evidence, Evidence::Estimate))
    }

    /// How many more repeats a side would settle all that is unsettled, if it stays as it looks now.
    pub fn more_repeats(&self) -> Option<usize> {
        let open = self
            .headlines()
            .filter(|(_, change)| change.standing == Standing::Unsettled);
        open.filter_map(|(_, change)| change.more_repeats).max()
    }
}

fn changes(pair: &Pair<'_>, criteria: Criteria<'_>, noise: &Noise) -> Vec<Change> {
    let tags = super::tags(&pair.runs.both().flatten().copied().collect_vec());
    let leading = deciding_tags(&pair.runs, criteria);
    let others = tags.keys().filter(|tag| !leading.contains(tag));
    let mut changes = Vec::with_capacity(tags.len());
    for &tag in leading.iter().chain(others) {
        let unit = unit_of(&tags, tag);
        let mut change = Change::new(
            tag,
            unit,
            direction(tag, criteria.directions),
            criteria.thresholds.of(tag),
        );
        change.headline = leading.contains(&tag);
        measure(&mut change, pair, noise);
        changes.push(change);
    }
    changes
}

/// By the baseline, so that a candidate cannot pass by leaving a figure out.
fn deciding_tags(runs: &Sides<Vec<&Run>>, criteria: Criteria<'_>) -> Vec<Tag> {
    let mut usual = headline::of_runs(&runs.baseline, criteria.directions);
    if runs.candidate.iter().any(|run| run.record(Tag::error_rate()).is_some()) {
        usual.push(Tag::error_rate());
    }
    criteria.thresholds.deciding(criteria.named, &usual)
}

/// Gives a change its values, and its evidence or the reason why it has none.
fn measure(change: &mut Change, pair: &Pair<'_>, noise: &Noise) {
    let tag = change.tag;
    let Samples {
        values: samples,
        is_patchy,
    } = Samples::of(&pair.runs, tag);
    let failures = (tag == Tag::error_rate())
        .then(|| pair.runs.map(|runs| Failures::of(runs)).complete())
        .flatten();
    change.values = match failures {
        Some(failures) => failures.map(|side| Some(side.percent())),
        None => samples.map(|sample| stats::median(sample.clone())),
    };
    change.is_patchy = is_patchy && failures.is_none();
    let is_obstructed = pair.obstacles.iter().any(|obstacle| obstacle.affects(tag));
    if change.values.complete().is_none() {
        change.verdict = Verdict::Missing;
    } else if change.direction == Direction::Neither {
        change.verdict = Verdict::Neutral;
    } else if is_obstructed || has_other_unit(pair, tag, change.unit) {
        change.verdict = Verdict::NotComparable;
    } else if let Some(failures) = failures {
        change.evidence = Evidence::Counts(failures);
    } else {
        let test = noise.test(tag, &samples).or_else(|| Test::within_runs(&pair.runs, tag));
        change.evidence = test.map_or(Evidence::Estimate, Evidence::Repeats);
    }
}

fn has_other_unit(pair: &Pair<'_>, tag: Tag, unit: Sym) -> bool {
    let mut records = pair.runs.both().flatten().filter_map(|run| run.record(tag));
    records.any(|record| record.unit != unit)
}
