//! The Runs view: what did I measure?

use itertools::Itertools;

use super::{Overview, chart::Plotted, groups::Grouping};
use crate::{
    analysis::headline,
    experiment::keys,
    model::{Dimension, Kind, Metric, Role, RunId, Set, Stat, Sym, Tag, metric},
    report::Document,
};

const MOST_CONFIGURATIONS: usize = 4;
const MOST_METRICS: usize = 6;
const MOST_OWN_METRICS: usize = 16;

pub struct RunsAnswer<'a> {
    pub overview: &'a Overview<'a>,
    /// The settings that all the runs share.
    pub constants: Vec<Dimension>,
    pub columns: Columns,
    /// In place of a row for each run.
    pub grouping: Option<Grouping<'a>>,
    pub chart: Option<Plotted>,
}

pub struct Columns {
    pub dimensions: Vec<Sym>,
    pub metrics: Vec<Tag>,
    /// For a reader who cannot ask for more.
    pub further: Vec<Tag>,
}

impl<'a> RunsAnswer<'a> {
    pub fn of(document: &'a Document, overview: &'a Overview<'a>) -> Self {
        let columns = Columns::of(document, overview);
        let is_constant = |own: &Dimension| {
            !overview.shape.varies(own.key) && document.experiment().role(own.key) != Role::Provenance
        };
        let first = overview.selection.runs.first();
        Self {
            overview,
            constants: first
                .iter()
                .flat_map(|run| &run.dimensions)
                .copied()
                .filter(is_constant)
                .collect(),
            grouping: Grouping::of(document, overview, columns.metrics.first().copied()),
            chart: Plotted::of(document, overview, &Set::<RunId>::default()),
            columns,
        }
    }

    pub(super) fn tags_shown(&self) -> Set<Tag> {
        let mut tags: Set<Tag> = self.columns.metrics.iter().copied().collect();
        tags.extend(self.chart.iter().flat_map(Plotted::tags));
        tags.extend(self.grouping.iter().flat_map(Grouping::tags));
        tags
    }
}

impl Columns {
    /// The factors and a few headline metrics, and then the user's changes.
    fn of(document: &Document, overview: &Overview<'_>) -> Self {
        let chosen = &document.view().columns;
        let is_shown = |key: Sym, is_usual: bool| chosen.get(&key).copied().unwrap_or(is_usual);
        let is_in_a_run = |key: Sym| overview.selection.runs.iter().any(|run| run.get(key).is_some());
        let factors = usual_dimensions(overview);
        let mut usual = usual_metrics(overview);
        let mut further = usual.split_off(usual.len().min(MOST_METRICS));
        further.retain(|tag| !chosen.contains_key(&Sym::from(*tag)));
        let tags = overview.tags.keys().copied();
        Self {
            dimensions: document
                .experiment()
                .keys()
                .filter(|key| is_shown(*key, factors.contains(key)) && is_in_a_run(*key))
                .collect(),
            metrics: tags
                .filter(|tag| is_shown((*tag).into(), usual.contains(tag)))
                .collect(),
            further,
        }
    }
}

/// A part of a name that has no name of its own stands in the run's name already.
fn usual_dimensions(overview: &Overview<'_>) -> Vec<Sym> {
    let keys_of = |role: Role| overview.shape.design.factors_of(role).map(|factor| factor.key);
    let is_telling = |key: &Sym| !keys::is_neutral(key) && !overview.selection.experiment.is_private(*key);
    let configurations = keys_of(Role::Configuration)
        .filter(is_telling)
        .take(MOST_CONFIGURATIONS);
    configurations.chain(keys_of(Role::Load)).collect()
}

/// The most wanted first.
fn usual_metrics(overview: &Overview<'_>) -> Vec<Tag> {
    let Overview { tags, selection, .. } = overview;
    let mut usual = overview.headlines.clone();
    if selection.kind == Kind::Other || usual.is_empty() {
        usual.extend([overview.gain, overview.cost].into_iter().flatten());
        usual.extend(tags.keys().take(MOST_OWN_METRICS));
    }
    if matches!(selection.kind, Kind::Serving | Kind::Triton) {
        let is_common = |tag: &Tag| {
            tags.get(tag)
                .is_some_and(|found| found.runs * 4 >= selection.runs.len())
        };
        let has_a_median = |tag: &Tag| {
            tag.stat == Stat::Avg
                && is_common(&Tag {
                    stat: Stat::P50,
                    ..*tag
                })
        };
        usual.retain(|tag| is_common(tag) && !has_a_median(tag));
    }
    usual.push(Tag::new(metric::INTER_CHUNK_LATENCY, Stat::P50));
    usual.extend(also_shown(selection.kind).iter().copied().map(Tag::avg));
    usual.extend(headline::PROFILE_TOTALS.map(|metric| Tag::new(metric, Stat::Sum)));
    usual
        .into_iter()
        .unique()
        .filter(|tag| tags.contains_key(tag))
        .collect()
}

/// Beside the headline metrics.
fn also_shown(kind: Kind) -> &'static [Metric] {
    match kind {
        Kind::Batch => &[metric::REQUEST_LATENCY, metric::GPU_TIME],
        Kind::Collective => &[metric::BUS_BANDWIDTH, metric::ALGORITHM_BANDWIDTH],
        Kind::Micro => &[
            metric::BATCH_GPU_TIME,
            metric::CPU_TIME,
            metric::ITEM_THROUGHPUT,
            metric::BYTE_THROUGHPUT,
        ],
        _ => &[],
    }
}
