//! The Compare view: did it get better?

use itertools::Itertools;

use super::{Overview, distribution::Overlay};
use crate::{
    analysis::{
        compare::{self, Change, Comparison, Criteria, Verdict},
        contains,
        headline::LATENCIES,
        kernel_diff::{self, Row},
    },
    experiment::{
        Sides,
        pairing::{self, Pair},
    },
    model::{Group, Kind, Run, RunId, Set, Sym, Tag},
    report::{Document, Side},
};

const MOST_OFFERED_KEYS: usize = 12;
const MOST_OFFERED_RUNS: usize = 50;
const MOST_LARGEST: usize = 10;

pub struct CompareAnswer<'a> {
    pub overview: &'a Overview<'a>,
    /// The baseline, then the candidates.
    pub sides: Vec<Side>,
    pub contests: Vec<Contest<'a>>,
    /// The runs of all sides.
    pub compared: Vec<&'a Run>,
    /// Runs that count, and are on no side.
    pub bystanders: Vec<&'a Run>,
    /// What else could be a side: sets by each level of a dimension, then single runs.
    pub offered: Vec<Side>,
}

/// One candidate against the baseline.
pub struct Contest<'a> {
    pub sides: Sides<Side>,
    pub names: Sides<String>,
    pub comparison: Comparison<'a>,
    pub verdict: Verdict,
    pub tally: Tally,
    pub example: Option<Example>,
    /// `None` where no runs pair.
    pub detail: Option<PairDetail>,
}

/// Of the headline figures of all pairs.
pub struct Tally {
    pub all: usize,
    pub judged: usize,
    pub worse: usize,
    pub better: usize,
}

/// The figure that shows the verdict best.
pub struct Example {
    pub tag: Tag,
    pub change: f64,
    pub scope: ExampleScope,
}

pub enum ExampleScope {
    Pair(String),
    Pairs(usize),
}

/// One pair in depth.
pub struct PairDetail {
    pub position: usize,
    pub overlays: Vec<Overlay>,
    pub kernels: Option<KernelChanges>,
}

pub struct KernelChanges {
    /// Those that the search finds.
    pub rows: Vec<KernelChange>,
    pub largest: Vec<KernelChange>,
    pub total: KernelChange,
}

/// In milliseconds.
#[derive(Clone, Copy, Default)]
pub struct KernelChange {
    pub name: Sym,
    pub cause: &'static str,
    pub change: f64,
    /// Of the whole change, in percent.
    pub share: Option<f64>,
    pub by_calls: f64,
    pub per_call: f64,
    pub time: Sides<f64>,
    pub calls: Sides<f64>,
}

impl<'a> CompareAnswer<'a> {
    pub fn of(document: &'a Document, overview: &'a Overview<'a>) -> Self {
        let sides = document.sides(&overview.selection, &overview.shape.design);
        let members = sides
            .iter()
            .map(|side| document.side(*side, &overview.selection))
            .collect_vec();
        let mut contests = Vec::new();
        for at in 1..sides.len() {
            let pairing = Sides {
                baseline: 0,
                candidate: at,
            };
            contests.push(Contest::of(
                document,
                overview,
                pairing.map(|at| sides[*at]),
                pairing.map(|at| &members[*at][..]),
            ));
        }
        let compared = members.concat();
        let on_a_side: Set<RunId> = compared.iter().map(|run| run.id).collect();
        let bystanders = overview
            .counted
            .iter()
            .copied()
            .filter(|run| !on_a_side.contains(&run.id))
            .collect();
        Self {
            overview,
            offered: offered(overview, &sides),
            sides,
            contests,
            compared,
            bystanders,
        }
    }
}

fn offered(overview: &Overview<'_>, chosen: &[Side]) -> Vec<Side> {
    let mut sides = Vec::new();
    for part in overview.shape.telling().take(MOST_OFFERED_KEYS) {
        sides.extend(
            part.levels
                .iter()
                .map(|level| Side::Set(part.key, level.unwrap_or_default())),
        );
    }
    sides.extend(
        overview
            .selection
            .runs
            .iter()
            .take(MOST_OFFERED_RUNS)
            .map(|run| Side::Run(run.id)),
    );
    sides.extend(chosen);
    sides.into_iter().unique().collect()
}

impl<'a> Contest<'a> {
    fn of(document: &Document, overview: &Overview<'a>, sides: Sides<Side>, runs: Sides<&[&'a Run]>) -> Self {
        let view = document.view();
        // A run that was picked by itself counts whatever its status.
        let counts = |run: &Run| overview.selection.counts(run) || sides.both().contains(&Side::Run(run.id));
        let pairing = pairing::pair(&runs.map(|runs| results_first(runs)), document.experiment(), counts);
        let criteria = Criteria {
            directions: document.directions(),
            named: &view.judged,
            thresholds: &view.thresholds,
        };
        let comparison = compare::compare(pairing, criteria);
        let verdict = comparison.verdict();
        let position = view.pair.min(comparison.pairs.len().saturating_sub(1));
        Self {
            sides,
            names: sides.map(|side| document.side_name(*side)),
            verdict,
            tally: Tally {
                all: comparison.headlines().count(),
                judged: comparison
                    .headlines()
                    .filter(|(_, change)| change.verdict.is_judged())
                    .count(),
                worse: comparison.count(Verdict::Worse),
                better: comparison.count(Verdict::Better),
            },
            example: Example::of(&comparison, verdict).filter(|_| verdict.is_a_change()),
            detail: comparison
                .pairs
                .get(position)
                .map(|compared| PairDetail::of(&compared.pair, position, &view.search)),
            comparison,
        }
    }
}

/// A faster build may draw more power, so telemetry is judged only where there is nothing else.
fn results_first<'a>(runs: &[&'a Run]) -> Vec<&'a Run> {
    let results = runs
        .iter()
        .copied()
        .filter(|run| run.kind != Kind::Telemetry)
        .collect_vec();
    if results.is_empty() { runs.to_vec() } else { results }
}

impl Example {
    /// The first metric with the verdict, since people pick by that one: over all pairs, or where it moved most.
    fn of(comparison: &Comparison<'_>, verdict: Verdict) -> Option<Self> {
        let in_pairs = comparison
            .headlines()
            .filter(|(_, change)| change.verdict == verdict)
            .collect_vec();
        let overall = comparison
            .summaries
            .iter()
            .filter(|summary| summary.pairs > 1 && summary.verdict == verdict)
            .collect_vec();
        let tags = in_pairs
            .iter()
            .map(|(_, change)| change.tag)
            .chain(overall.iter().map(|summary| summary.tag));
        let tag = tags.unique().min_by_key(|tag| tag.listing_order())?;
        if let Some(summary) = overall.into_iter().find(|summary| summary.tag == tag) {
            return Some(Self {
                tag,
                change: summary.change,
                scope: ExampleScope::Pairs(summary.pairs),
            });
        }
        let size = |change: &Change| change.relative().unwrap_or_default().abs();
        let of_tag = in_pairs.into_iter().filter(|(_, change)| change.tag == tag);
        let (pair, change) = of_tag.max_by(|(_, a), (_, b)| size(a).total_cmp(&size(b)))?;
        Some(Self {
            tag,
            change: change.relative()?,
            scope: ExampleScope::Pair(pair.name.clone()),
        })
    }
}

impl PairDetail {
    fn of(pair: &Pair<'_>, position: usize, search: &str) -> Self {
        let sets = pair.runs.both().map(Vec::as_slice).collect_vec();
        let are_profiles = pair.runs.both().flatten().all(|run| has_timed_kernels(run));
        Self {
            position,
            overlays: LATENCIES
                .into_iter()
                .filter_map(|metric| Overlay::of(metric, &sets))
                .collect(),
            kernels: are_profiles.then(|| KernelChanges::of(&kernel_diff::diff(&pair.runs), search)),
        }
    }
}

fn has_timed_kernels(run: &Run) -> bool {
    run.profile
        .as_ref()
        .is_some_and(|profile| profile.group(Group::Gpu).any(|row| row.total.is_some()))
}

impl KernelChanges {
    fn of(all: &[Row], search: &str) -> Self {
        let whole: f64 = all.iter().map(Row::change).sum();
        let change = |row: &Row| KernelChange::of(row, whole);
        let wanted = search.trim().to_lowercase();
        let sum = all.iter().copied().reduce(Row::plus).unwrap_or_default();
        let by_calls: f64 = all.iter().map(Row::by_calls).sum();
        Self {
            rows: all
                .iter()
                .filter(|row| contains(&row.name, &wanted))
                .map(change)
                .collect(),
            largest: all.iter().take(MOST_LARGEST).map(change).collect(),
            total: KernelChange {
                name: "Total".into(),
                cause: "",
                by_calls,
                per_call: whole - by_calls,
                ..change(&sum)
            },
        }
    }
}

impl KernelChange {
    fn of(row: &Row, whole: f64) -> Self {
        Self {
            name: row.name,
            cause: row.cause(),
            change: row.change(),
            // Adding zero turns −0 into 0.
            share: Some(100.0 * row.change() / whole + 0.0).filter(|share| share.is_finite()),
            by_calls: row.by_calls(),
            per_call: row.change() - row.by_calls(),
            time: row.time,
            calls: row.calls,
        }
    }
}
