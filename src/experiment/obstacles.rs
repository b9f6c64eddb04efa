//! How the two sides of a pair differ, and which differences make their figures say nothing about the builds.

use std::fmt;

use super::{
    Experiment, Sides,
    keys::{self, Meaning},
    point::median,
};
use crate::model::{Role, Run, SetBy, Status, Sym, Tag, key, metric};

const LENGTH_TOLERANCE: f64 = 0.1;
const COMPLETED_TOLERANCE: f64 = 0.02;

/// A dimension in which the sides of a pair differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub key: Sym,
    pub levels: Sides<Option<Sym>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The load or the workload.
    Asked(Difference),
    /// Tokens were counted in two ways. Other figures still compare.
    TokenSource(Difference),
    Length {
        of: &'static str,
        tokens: Sides<f64>,
    },
    FewerCompleted(Sides<f64>),
    Replay,
    Incomplete,
}

impl Obstacle {
    pub fn affects(&self, tag: Tag) -> bool {
        match self {
            Self::TokenSource(_) => {
                tag.metric.contains("token_throughput")
                    || tag.metric == metric::INTER_TOKEN_LATENCY
                    || tag.metric == metric::INTERACTIVITY
            }
            Self::Asked(_) => true,
            _ => tag != Tag::error_rate(),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sides { baseline, candidate } = self.levels.map(|level| level.map_or("none", Sym::as_str));
        write!(
            f,
            "{} differs: {baseline} against {candidate}",
            self.key.replace('_', " ")
        )
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asked(difference) | Self::TokenSource(difference) => difference.fmt(f),
            Self::Length { of, tokens } => write!(
                f,
                "measured {of} length differs by over 10%: {:.0} against {:.0} tokens",
                tokens.baseline, tokens.candidate
            ),
            Self::FewerCompleted(counts) => write!(
                f,
                "the candidate completed {:.0} requests against {:.0}, and SGLang does not count those that failed",
                counts.candidate, counts.baseline
            ),
            Self::Replay => f.write_str("Nsight Compute times kernels under replay"),
            Self::Incomplete => f.write_str("a run is incomplete"),
        }
    }
}

/// Each side has at least one run, and they are repeats.
pub fn differences(runs: &Sides<Vec<&Run>>, experiment: &Experiment) -> Vec<Difference> {
    let firsts = runs.map(|runs| runs[0]);
    let keys = experiment.telling(&[firsts.baseline, firsts.candidate]);
    let difference = |key: Sym| Difference {
        key,
        levels: firsts.map(|run| experiment.level(run, key)),
    };
    keys.into_iter()
        .map(difference)
        .filter(|it| it.levels.baseline != it.levels.candidate)
        .collect()
}

pub fn find(runs: &Sides<Vec<&Run>>, differences: &[Difference], experiment: &Experiment) -> Vec<Obstacle> {
    let tools = runs.map(|runs| runs[0].dimension(key::TOOL).unwrap_or_default());
    let mut obstacles = Vec::new();
    for difference in differences {
        if changes_what_is_asked(difference, tools, experiment) {
            obstacles.push(Obstacle::Asked(*difference));
        } else if difference.key == key::TOKEN_SOURCE && difference.levels.complete().is_some() {
            obstacles.push(Obstacle::TokenSource(*difference));
        }
    }
    obstacles.extend(["input", "output"].into_iter().filter_map(|of| other_length(runs, of)));
    let sent_as_many = differences
        .iter()
        .all(|difference| experiment.meaning(difference.key) != Meaning::Amount);
    if sent_as_many && tools.both().all(|tool| *tool == "sglang") {
        obstacles.extend(fewer_completed(runs));
    }
    if (tools.baseline == "ncu") != (tools.candidate == "ncu") {
        obstacles.push(Obstacle::Replay);
    }
    if runs.both().flatten().any(|run| run.status == Status::Incomplete) {
        obstacles.push(Obstacle::Incomplete);
    }
    obstacles
}

fn changes_what_is_asked(difference: &Difference, tools: Sides<Sym>, experiment: &Experiment) -> bool {
    let meaning = experiment.meaning(difference.key);
    let is_recorded = experiment.set_by(difference.key) != SetBy::Names;
    if difference.levels.complete().is_none() {
        // One tool leaves a load out only where it has no limit. Another may just not record it.
        let is_one_tool = !tools.baseline.is_empty() && tools.baseline == tools.candidate;
        return is_one_tool && is_recorded && meaning == Meaning::Load;
    }
    match meaning {
        Meaning::Load => experiment.role(difference.key) == Role::Load,
        // `benchmark_old` and `benchmark_new` name builds, but a length or a known data set is a workload anywhere.
        Meaning::Workload => is_recorded || keys::numeric(&difference.key).is_some() || difference.key == key::DATASET,
        _ => false,
    }
}

/// Where both sides asked for a length, that has been compared already.
fn other_length(runs: &Sides<Vec<&Run>>, of: &'static str) -> Option<Obstacle> {
    let is_requested = runs
        .both()
        .all(|runs| runs[0].dimension(format!("{of}_length")).is_some());
    let tokens = medians(runs, Tag::avg(format!("{of}_sequence_length")))?;
    let are_apart = (tokens.candidate - tokens.baseline).abs() > tokens.baseline * LENGTH_TOLERANCE;
    (are_apart && !is_requested).then_some(Obstacle::Length { of, tokens })
}

fn fewer_completed(runs: &Sides<Vec<&Run>>) -> Option<Obstacle> {
    let counts = medians(runs, Tag::avg(metric::REQUEST_COUNT))?;
    (counts.candidate < counts.baseline * (1.0 - COMPLETED_TOLERANCE)).then_some(Obstacle::FewerCompleted(counts))
}

fn medians(runs: &Sides<Vec<&Run>>, tag: Tag) -> Option<Sides<f64>> {
    runs.map(|runs| median(runs, tag)).complete()
}
