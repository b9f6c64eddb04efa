//! How the two sides of a pair differ, and which differences make their figures say nothing about the builds.

use std::fmt;

use super::{Experiment, Sides, keys::Meaning};
use crate::{
    model::{Role, Run, SetBy, Status, Sym, Tag},
    stats,
};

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
                    || matches!(tag.metric.as_str(), "inter_token_latency" | "interactivity")
            }
            Self::Asked(_) => true,
            _ => tag.metric != "request_error_rate",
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
    let firsts = runs.map(|runs| runs[0]);
    let tools = firsts.map(|run| run.dimension("tool"));
    let mut obstacles = Vec::new();
    for difference in differences {
        if changes_what_is_asked(difference, tools, experiment) {
            obstacles.push(Obstacle::Asked(*difference));
        } else if difference.key == "token_source" && difference.levels.complete().is_some() {
            obstacles.push(Obstacle::TokenSource(*difference));
        }
    }
    for of in ["input", "output"] {
        let is_requested = firsts
            .both()
            .all(|run| run.dimension(&format!("{of}_length")).is_some());
        let measured = medians(runs, &format!("{of}_sequence_length")).filter(|_| !is_requested);
        let apart =
            measured.filter(|tokens| (tokens.candidate - tokens.baseline).abs() > tokens.baseline * LENGTH_TOLERANCE);
        obstacles.extend(apart.map(|tokens| Obstacle::Length { of, tokens }));
    }
    let is_tool = |name: &str| tools.map(|tool| tool.is_some_and(|tool| tool == name));
    if is_tool("sglang").candidate
        && differences
            .iter()
            .all(|it| experiment.meaning(it.key) != Meaning::Amount)
    {
        let fewer = medians(runs, "request_count")
            .filter(|counts| counts.candidate < counts.baseline * (1.0 - COMPLETED_TOLERANCE));
        obstacles.extend(
            fewer
                .filter(|_| is_tool("sglang").baseline)
                .map(Obstacle::FewerCompleted),
        );
    }
    if is_tool("ncu").baseline != is_tool("ncu").candidate {
        obstacles.push(Obstacle::Replay);
    }
    if runs.both().flatten().any(|run| run.status == Status::Incomplete) {
        obstacles.push(Obstacle::Incomplete);
    }
    obstacles
}

fn changes_what_is_asked(difference: &Difference, tools: Sides<Option<Sym>>, experiment: &Experiment) -> bool {
    let is_recorded = experiment.set_by(difference.key) != SetBy::Names;
    let Some(levels) = difference.levels.complete() else {
        // One tool leaves a load out only where it has no limit. Another may just not record it.
        let is_one_tool = tools.baseline.is_some() && tools.baseline == tools.candidate;
        return is_one_tool && is_recorded && experiment.meaning(difference.key) == Meaning::Load;
    };
    match experiment.meaning(difference.key) {
        Meaning::Load => experiment.role(difference.key) == Role::Load,
        // `benchmark_old` and `benchmark_new` name builds.
        Meaning::Workload => {
            is_recorded
                || levels
                    .both()
                    .all(|level| level.starts_with(|c: char| c.is_ascii_digit()))
                    && difference.key.contains("len")
        }
        _ => false,
    }
}

fn medians(runs: &Sides<Vec<&Run>>, metric: &str) -> Option<Sides<f64>> {
    let tag = Tag::avg(metric);
    runs.map(|runs| stats::median(runs.iter().filter_map(|run| run.value(tag)).collect()))
        .complete()
}
