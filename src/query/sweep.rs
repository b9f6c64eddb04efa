//! The Sweep view: which configuration wins within the limits?

use itertools::Itertools;

use super::{Overview, chart::Plotted};
use crate::{
    analysis::{
        Limit, Relation, guess,
        rank::{self, Entrant, Objective, PerGpu, Ranking, Setback},
        sweep,
    },
    model::{Direction, Metric, RunId, Set, Sym, Tag, metric},
    report::Document,
};

const MOST_METRICS: usize = 6;
const DERIVED: [Metric; 4] = [
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_GPU,
    metric::OUTPUT_TOKEN_THROUGHPUT_PER_WATT,
    metric::INTERACTIVITY,
    metric::GOODPUT_WITHIN_LIMITS,
];

pub struct SweepAnswer<'a> {
    pub overview: &'a Overview<'a>,
    /// The user's, or else the usual one.
    pub objectives: Vec<Objective>,
    pub limits: &'a [Limit],
    pub ranking: Ranking<'a>,
    pub outcome: Outcome<'a>,
    pub per_gpu: Option<PerGpu>,
    /// Empty unless there are several workloads.
    pub best_of_workloads: Vec<Sym>,
    /// The limits, and an empty field for any that the user is likely to want.
    pub fields: Vec<LimitField>,
    /// Each tag as the objective that its name suggests.
    pub likely_objectives: Vec<Objective>,
    pub columns: Vec<Tag>,
    pub chart: Option<Plotted>,
}

pub enum Outcome<'a> {
    NoValidRun,
    NoObjective,
    Best(Entrant<'a>),
    /// Some pass the limits, and none of them has every objective.
    Unscored,
    /// None passes, and this one misses by the least.
    Closest(Entrant<'a>),
    LimitsUnmeasured,
    /// In each, too many requests or repeats failed.
    AllUnsound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LimitField {
    pub tag: Tag,
    pub unit: Sym,
    pub relation: Relation,
    pub bound: Option<f64>,
}

impl<'a> SweepAnswer<'a> {
    pub fn of(document: &'a Document, overview: &'a Overview<'a>) -> Self {
        let view = document.view();
        let design = &overview.shape.design;
        let likely = |tag: Tag| Objective {
            tag,
            weight: guess::likely_direction(tag, overview.unit(tag), document.directions()).sign(),
        };
        let objectives = if view.objectives.is_empty() {
            overview.gain.map(likely).into_iter().collect()
        } else {
            view.objectives.clone()
        };
        let ranking = rank::rank(design, &objectives, &view.limits);
        let failing: Set<RunId> = ranking.failing.iter().map(|entrant| entrant.run.id).collect();
        let chart = Plotted::of(document, overview, &failing);
        let best_of_workloads = ranking.best_by_workload(&design.workloads());
        Self {
            overview,
            limits: &view.limits,
            outcome: Outcome::of(&ranking, &objectives, &view.limits),
            per_gpu: sweep::throughput(&overview.counted).and_then(|tag| ranking.per_gpu(tag)),
            best_of_workloads: best_of_workloads.iter().map(|best| best.run.name).collect(),
            fields: limit_fields(document, overview),
            likely_objectives: overview.tags.keys().copied().map(likely).collect(),
            columns: columns(overview, &objectives, &view.limits, chart.as_ref()),
            objectives,
            ranking,
            chart,
        }
    }

    pub(super) fn tags_shown(&self) -> Set<Tag> {
        let mut tags: Set<Tag> = self.columns.iter().copied().collect();
        tags.extend(self.objectives.iter().map(|objective| objective.tag));
        tags.extend(self.fields.iter().map(|field| field.tag));
        tags.extend(self.chart.iter().flat_map(Plotted::tags));
        // GPUs are counted by their readings.
        tags.extend(
            self.overview
                .tags
                .keys()
                .filter(|tag| tag.gpu.is_some() && **tag == Tag::avg(metric::GPU_UTILIZATION).on(tag.gpu)),
        );
        tags
    }
}

impl<'a> Outcome<'a> {
    fn of(ranking: &Ranking<'a>, objectives: &[Objective], limits: &[Limit]) -> Self {
        let is_unmeasured = |entrant: &Entrant<'_>| entrant.setback == Some(Setback::LimitUnmeasured);
        if ranking.entrants().next().is_none() {
            Self::NoValidRun
        } else if objectives.is_empty() {
            Self::NoObjective
        } else if let Some(best) = ranking.passing.first() {
            if best.score.is_some() {
                Self::Best(best.clone())
            } else {
                Self::Unscored
            }
        } else if let Some(closest) = ranking.closest(limits) {
            Self::Closest(closest.clone())
        } else if ranking.failing.iter().any(is_unmeasured) {
            Self::LimitsUnmeasured
        } else {
            Self::AllUnsound
        }
    }
}

impl LimitField {
    /// A tag may have a floor and a ceiling.
    pub fn holds(&self, limit: &Limit) -> bool {
        limit.tag == self.tag && limit.relation.is_ceiling() == self.relation.is_ceiling()
    }
}

fn limit_fields(document: &Document, overview: &Overview<'_>) -> Vec<LimitField> {
    let view = document.view();
    let mut fields = Vec::new();
    for &Limit {
        tag, relation, bound, ..
    } in &view.limits
    {
        fields.push(LimitField {
            tag,
            unit: overview.unit(tag),
            relation,
            bound: Some(bound),
        });
    }
    for tag in overview.cost.into_iter().chain(view.limiting) {
        if fields.iter().all(|field| field.tag != tag) {
            let unit = overview.unit(tag);
            let is_a_cost = guess::likely_direction(tag, unit, document.directions()) == Direction::Lower;
            let relation = if is_a_cost { Relation::Below } else { Relation::AtLeast };
            fields.push(LimitField {
                tag,
                unit,
                relation,
                bound: None,
            });
        }
    }
    fields.sort_by_cached_key(|field| field.tag.order());
    fields
}

/// What the user asked about, and then what people usually do.
fn columns(overview: &Overview<'_>, objectives: &[Objective], limits: &[Limit], chart: Option<&Plotted>) -> Vec<Tag> {
    let mut tags = objectives.iter().map(|objective| objective.tag).collect_vec();
    tags.extend(limits.iter().map(|limit| limit.tag));
    let asked = tags.len();
    tags.extend(chart.into_iter().flat_map(Plotted::tags));
    tags.extend(overview.cost);
    tags.extend(DERIVED.map(Tag::avg));
    tags.extend(&overview.headlines);
    let measured = tags.into_iter().unique().filter(|tag| overview.tags.contains_key(tag));
    measured.take(MOST_METRICS.max(asked)).collect()
}
