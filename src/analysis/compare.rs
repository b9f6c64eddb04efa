//! What changed from a baseline to a candidate, and whether noise explains it.

use super::{
    Directions, direction, headline,
    pairing::{self, Obstacle},
};
use crate::{
    join::Keys,
    model::{Direction, Map, Run, Sym, Tag, keyed_enum},
    stats::{
        self,
        significance::{FALSE_ALARMS, holm, welch},
    },
};

pub const REPEATS_FOR_A_TEST: usize = 3;

keyed_enum!(Verdict {
    Worse = "worse", "▼ worse";
    Better = "better", "▲ better";
    Same = "same", "same";
    CannotTell = "cannot_tell", "cannot tell";
    /// Neither direction is better.
    #[default]
    Neutral = "neutral", "";
    NotComparable = "not_comparable", "not comparable";
    Missing = "missing", "missing";
});

pub struct Comparison<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub unpaired: [Vec<&'a Run>; 2],
    /// Each side's failed and invalid runs, which no pair holds.
    pub broken: [Vec<&'a Run>; 2],
}

pub struct Pair<'a> {
    pub name: String,
    pub sides: [Vec<&'a Run>; 2],
    pub obstacles: Vec<Obstacle>,
    /// Headline metrics first.
    pub changes: Vec<Change>,
}

pub struct Change {
    pub tag: Tag,
    pub unit: Sym,
    pub headline: bool,
    pub direction: Direction,
    /// Each side's median over its repeats.
    pub values: [Option<f64>; 2],
    /// The 95% confidence interval of the relative change.
    pub interval: Option<(f64, f64)>,
    /// Adjusted for the other tests of the comparison; `None` where there are too few repeats to know the noise.
    pub p: Option<f64>,
    pub verdict: Verdict,
    /// The baseline's highest repeat over its lowest.
    pub spread: f64,
}

impl Change {
    /// As a fraction of the baseline. From zero, any change is infinite.
    pub fn relative(&self) -> Option<f64> {
        self.values[0]
            .zip(self.values[1])
            .map(|(a, b)| if a == b { 0.0 } else { (b - a) / a.abs() })
    }

    fn new(tag: Tag, unit: Sym, headline: bool, pair: &Pair<'_>, directions: &Directions) -> Self {
        let samples = pair
            .sides
            .each_ref()
            .map(|side| side.iter().filter_map(|run| run.value(tag)).collect::<Vec<f64>>());
        // A median would hide the one repeat in which requests failed.
        let is_errors = tag.metric == "request_error_rate";
        let values = samples.clone().map(|side| {
            if is_errors && !side.is_empty() {
                Some(stats::mean(&side))
            } else {
                stats::median(side)
            }
        });
        let spread =
            samples[0].iter().copied().fold(0.0, f64::max) / samples[0].iter().copied().fold(f64::MAX, f64::min);
        let units_differ = pair
            .sides
            .iter()
            .flatten()
            .filter_map(|run| run.record(tag))
            .any(|record| record.unit != unit);
        let mut change = Self {
            tag,
            unit,
            headline,
            direction: direction(tag, directions),
            values,
            interval: None,
            p: None,
            verdict: Verdict::Missing,
            spread,
        };
        let Some(relative) = change.relative() else {
            return change;
        };
        change.verdict = match relative * change.direction.sign() {
            _ if change.direction == Direction::Neither => Verdict::Neutral,
            _ if units_differ || pair.obstacles.iter().any(|obstacle| obstacle.affects(tag)) => Verdict::NotComparable,
            gain if gain > 0.0 => Verdict::Better,
            gain if gain < 0.0 => Verdict::Worse,
            _ => Verdict::Same,
        };
        let is_first_failure = is_errors && values[0] == Some(0.0);
        if change.verdict <= Verdict::Same
            && !is_first_failure
            && samples.iter().all(|side| side.len() >= REPEATS_FOR_A_TEST)
        {
            let positive = samples.iter().flatten().all(|value| *value > 0.0);
            let [a, b] = samples.map(|side| {
                side.into_iter()
                    .map(|value| if positive { value.ln() } else { value })
                    .collect::<Vec<f64>>()
            });
            let test = welch(&a, &b);
            (change.p, change.interval) = (
                Some(test.p),
                positive.then(|| (test.interval.0.exp_m1(), test.interval.1.exp_m1())),
            );
        }
        change
    }
}

/// `named` are the tags that decide, in place of the headline metrics.
pub fn compare<'a>(sides: [&[&'a Run]; 2], keys: &Keys, directions: &Directions, named: &[Tag]) -> Comparison<'a> {
    let pairing = pairing::pair(sides, keys);
    let pair = |(name, sides): (String, [Vec<&'a Run>; 2])| {
        let all = sides.concat();
        let mut tags = super::tags(&all);
        let leading = if named.is_empty() {
            headline::of_runs(&all, directions)
        } else {
            named.to_vec()
        };
        let mut pair = Pair {
            name,
            obstacles: pairing::obstacles(&sides),
            sides,
            changes: Vec::new(),
        };
        let leading: Vec<_> = leading
            .into_iter()
            .map(|tag| (tag, tags.shift_remove(&tag).unwrap_or_default().0, true))
            .collect();
        let ordered = leading
            .into_iter()
            .chain(tags.into_iter().map(|(tag, (unit, _))| (tag, unit, false)));
        pair.changes = ordered
            .map(|(tag, unit, headline)| Change::new(tag, unit, headline, &pair, directions))
            .collect();
        pair
    };
    let mut pairs: Vec<Pair<'a>> = pairing.pairs.into_iter().map(pair).collect();
    // The other metrics are only tested once a headline has moved, or their number alone would raise alarms.
    let moved = correct(&mut pairs, true, true);
    correct(&mut pairs, false, moved);
    Comparison {
        pairs,
        unpaired: pairing.unpaired,
        broken: Default::default(),
    }
}

/// Applies Holm's correction to one family of tests, and says whether any change stood.
fn correct(pairs: &mut [Pair<'_>], headline: bool, allowed: bool) -> bool {
    let mut tested: Vec<&mut Change> = pairs
        .iter_mut()
        .flat_map(|pair| &mut pair.changes)
        .filter(|change| change.headline == headline && change.p.is_some())
        .collect();
    let adjusted = holm(&tested.iter().filter_map(|change| change.p).collect::<Vec<_>>());
    for (change, p) in tested.iter_mut().zip(adjusted) {
        change.p = Some(p);
        if change.verdict != Verdict::Same && (p > FALSE_ALARMS || !allowed) {
            change.verdict = Verdict::CannotTell;
        }
    }
    tested.iter().any(|change| change.verdict < Verdict::Same)
}

impl<'a> Comparison<'a> {
    pub fn headlines(&self) -> impl Iterator<Item = (&Pair<'a>, &Change)> {
        self.pairs.iter().flat_map(|pair| {
            pair.changes
                .iter()
                .filter(|change| change.headline)
                .map(move |change| (pair, change))
        })
    }

    /// For each headline metric, the geometric mean of its change over the comparable pairs, and their number.
    pub fn means(&self) -> Vec<(&Change, f64, usize)> {
        let mut logs: Map<Tag, (&Change, Vec<f64>)> = Map::default();
        for (_, change) in self
            .headlines()
            .filter(|(_, change)| change.verdict <= Verdict::CannotTell)
        {
            let log = change.values[0]
                .zip(change.values[1])
                .map(|(a, b)| (b / a).ln())
                .filter(|log| log.is_finite());
            logs.entry(change.tag).or_insert((change, Vec::new())).1.extend(log);
        }
        logs.into_values()
            .filter(|(_, logs)| !logs.is_empty())
            .map(|(change, logs)| (change, stats::mean(&logs).exp_m1(), logs.len()))
            .collect()
    }
}
