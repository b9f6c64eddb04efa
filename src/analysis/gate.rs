//! A comparison as a pass or a failure for CI. It passes only where it has shown that nothing is worse than its
//! threshold, and never because something was missing.

use std::fmt;

use itertools::Itertools;

use super::compare::{Change, Compared, Comparison, Standing, Verdict};
use crate::{
    experiment::Obstacle,
    model::{Level, Map, Status, Sym, Tag, keyed_enum},
};

keyed_enum!(
    /// Ordered so that the greatest of several applies.
    Outcome {
        Passed = "passed", "Gate passed";
        #[default]
        Undecided = "undecided", "Gate undecided";
        Failed = "failed", "Gate failed";
    }
);

pub struct Gate {
    pub regressions: Vec<Regression>,
    pub doubts: Vec<Doubt>,
}

pub struct Regression {
    /// The pair's name, or "all pairs".
    pub pair: String,
    pub tag: Tag,
    pub change: f64,
    pub threshold: f64,
}

/// Why the gate cannot pass, though it has found no regression there.
pub struct Doubt {
    /// The name of a run or a pair. It may be empty.
    pub about: String,
    pub cause: Cause,
}

#[derive(PartialEq)]
pub enum Cause {
    NoPair,
    NoPartner,
    Broken(Status),
    FileCutOff,
    NoMetric,
    Missing(Tag),
    NotInBaseline(Tag),
    NoDirection(Tag),
    OtherUnit(Tag),
    Obstacle(Obstacle),
    Noise { tag: Tag, more_repeats: Option<usize> },
}

impl Gate {
    pub fn outcome(&self) -> Outcome {
        match (self.regressions.is_empty(), self.doubts.is_empty()) {
            (false, _) => Outcome::Failed,
            (true, false) => Outcome::Undecided,
            (true, true) => Outcome::Passed,
        }
    }

    fn doubt(&mut self, about: &str, cause: Cause) {
        let about = about.into();
        self.doubts.push(Doubt { about, cause });
    }

    fn weigh_runs(&mut self, comparison: &Comparison<'_>) {
        for run in &comparison.left_out.unpaired.baseline {
            self.doubt(&run.name, Cause::NoPartner);
        }
        for run in &comparison.left_out.newly_broken {
            self.doubt(&run.name, Cause::Broken(run.status));
        }
        let paired = comparison
            .pairs
            .iter()
            .flat_map(|compared| compared.pair.runs.both().flatten());
        let cuts = paired
            .flat_map(|run| &run.notices)
            .filter(|notice| notice.level == Level::Cut);
        for file in cuts.map(|notice| notice.file).unique().collect::<Vec<Sym>>() {
            self.doubt(&file, Cause::FileCutOff);
        }
    }

    fn weigh_pair(&mut self, Compared { pair, changes }: &Compared<'_>) {
        // A figure that this baseline never had cannot have got worse.
        let deciding = changes
            .iter()
            .filter(|change| change.headline && change.values.baseline.is_some())
            .collect_vec();
        // Where the user has named tags, a file of other figures beside the results is no concern of the gate.
        if !changes.iter().any(|change| change.headline) {
            self.doubt(&pair.name, Cause::NoMetric);
        }
        for obstacle in &pair.obstacles {
            if deciding.iter().any(|change| obstacle.affects(change.tag)) {
                self.doubt(&pair.name, Cause::Obstacle(obstacle.clone()));
            }
        }
        for change in deciding {
            if !pair.obstacles.iter().any(|obstacle| obstacle.affects(change.tag)) {
                self.weigh_change(&pair.name, change);
            }
        }
    }

    fn weigh_change(&mut self, pair: &str, change: &Change) {
        let Change {
            tag,
            more_repeats,
            threshold,
            ..
        } = *change;
        match (change.verdict, change.standing) {
            (Verdict::Missing, _) => self.doubt(pair, Cause::Missing(tag)),
            (Verdict::Neutral, _) => self.doubt(pair, Cause::NoDirection(tag)),
            (Verdict::NotComparable, _) => self.doubt(pair, Cause::OtherUnit(tag)),
            (_, Standing::Unsettled) => self.doubt(pair, Cause::Noise { tag, more_repeats }),
            (_, Standing::Within) => {}
            (_, Standing::Past) => self.regressions.push(Regression {
                pair: pair.into(),
                tag,
                change: change.relative().unwrap_or_default(),
                threshold,
            }),
        }
    }

    /// A tag that the user named must have been judged somewhere.
    fn weigh_tags(&mut self, comparison: &Comparison<'_>) {
        let mut is_in_baseline: Map<Tag, bool> = Map::default();
        for (_, change) in comparison.headlines() {
            *is_in_baseline.entry(change.tag).or_default() |= change.values.baseline.is_some();
        }
        for (tag, _) in is_in_baseline.into_iter().filter(|(_, is_there)| !is_there) {
            self.doubt("", Cause::NotInBaseline(tag));
        }
    }

    /// A loss that no pair shows by itself, and all show together.
    fn weigh_summaries(&mut self, comparison: &Comparison<'_>) {
        for summary in comparison
            .summaries
            .iter()
            .filter(|summary| summary.standing == Standing::Past)
        {
            if self.regressions.iter().all(|regression| regression.tag != summary.tag) {
                self.regressions.push(Regression {
                    pair: "all pairs".into(),
                    tag: summary.tag,
                    change: summary.change,
                    threshold: summary.threshold,
                });
            }
        }
    }
}

pub fn judge(comparison: &Comparison<'_>) -> Gate {
    let mut gate = Gate {
        regressions: Vec::new(),
        doubts: Vec::new(),
    };
    gate.weigh_runs(comparison);
    for compared in &comparison.pairs {
        gate.weigh_pair(compared);
    }
    gate.weigh_tags(comparison);
    gate.weigh_summaries(comparison);
    if comparison.pairs.is_empty() && gate.doubts.is_empty() {
        gate.doubt("", Cause::NoPair);
    }
    gate
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.about.is_empty() {
            write!(f, "{}: ", self.about)?;
        }
        match &self.cause {
            Cause::NoPair => f.write_str("the baseline has no valid run."),
            Cause::NoPartner => f.write_str("this baseline run has no valid partner."),
            Cause::Broken(status) => write!(f, "this candidate run did not run validly ({}).", status.key()),
            Cause::FileCutOff => f.write_str("a file is damaged, and has lost runs."),
            Cause::NoMetric => f.write_str("there is no metric to judge by. Name one with --maximize or --minimize."),
            Cause::Missing(tag) => write!(f, "{tag} is missing from the candidate, or from some of its repeats."),
            Cause::NotInBaseline(tag) => write!(f, "no baseline run has {tag}."),
            Cause::NoDirection(tag) => write!(f, "{tag} has no direction. Name it with --maximize or --minimize."),
            Cause::OtherUnit(tag) => write!(f, "{tag} has another unit on each side."),
            Cause::Obstacle(obstacle) => write!(f, "not comparable, as {obstacle}."),
            Cause::Noise { tag, more_repeats } => {
                write!(f, "{tag} may be worse than its threshold")?;
                match more_repeats {
                    Some(1) => f.write_str("; about 1 more repeat a side would settle it."),
                    Some(more) => write!(f, "; about {more} more repeats a side would settle it."),
                    None => f.write_str("."),
                }
            }
        }
    }
}
