//! Runs in the groups that the user asked for, and as a pivot.

use itertools::Itertools;

use super::Overview;
use crate::{
    analysis::direction,
    experiment::keys::Meaning,
    model::{Kind, Map, Run, Set, Sym, Tag, dimension},
    report::{Document, Extent},
    stats,
};

const MOST_ACROSS: usize = 40;

pub struct Grouping<'a> {
    pub measure: Measure,
    /// The user's keys, and then the workloads among them.
    pub keys: Vec<Sym>,
    /// The workloads that were added to the keys, since a median over unlike ones means nothing.
    pub kept_apart: Vec<Sym>,
    pub across: Option<Sym>,
    /// The levels of `across`. Without a pivot there is one column.
    pub columns: Vec<Option<Sym>>,
    pub columns_left_out: usize,
    pub rows: Vec<GroupRow>,
    /// The runs that did not measure it.
    pub lacking: Vec<&'a Run>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Tag(Tag),
    /// Whatever each run is judged by. MLPerf's benchmarks and scenarios each have their own.
    OwnResult,
}

pub struct GroupRow {
    pub levels: Vec<Option<Sym>>,
    pub cells: Vec<Option<Pooled>>,
}

#[derive(Clone, Copy)]
pub struct Pooled {
    pub tag: Tag,
    pub runs: usize,
    pub median: f64,
    pub range: Extent,
    /// From 0 for the worst of its column to 1 for the best.
    pub shade: Option<f64>,
}

impl Measure {
    fn tag_of(self, run: &Run) -> Option<Tag> {
        let tag = match self {
            Self::Tag(tag) => tag,
            Self::OwnResult => run.result?,
        };
        run.record(tag).map(|_| tag)
    }
}

impl<'a> Grouping<'a> {
    /// `None` unless the user groups or pivots.
    pub fn of(document: &Document, overview: &Overview<'a>, first_column: Option<Tag>) -> Option<Self> {
        let view = document.view();
        if view.group_by.is_empty() && view.pivot.is_none() {
            return None;
        }
        let measure = match view.metric.filter(|tag| overview.tags.contains_key(tag)) {
            Some(tag) => Measure::Tag(tag),
            None if overview.selection.kind == Kind::Mlperf => Measure::OwnResult,
            None => Measure::Tag(overview.gain.or(first_column)?),
        };
        let (runs, lacking): (Vec<&Run>, Vec<&Run>) =
            overview.counted.iter().partition(|run| measure.tag_of(run).is_some());
        let kept_apart = mixed_workloads(
            overview,
            &runs,
            view.group_by.iter().copied().chain(view.pivot).collect(),
        );
        let pivot = view.pivot.as_slice();
        let mut columns = groups(&runs, pivot)
            .into_keys()
            .map(|levels| levels.first().copied().flatten())
            .collect_vec();
        let columns_left_out = columns.drain(columns.len().min(MOST_ACROSS)..).count();
        let mut grouping = Self {
            keys: [&view.group_by[..], &kept_apart].concat(),
            across: view.pivot,
            rows: Vec::new(),
            measure,
            kept_apart,
            columns,
            columns_left_out,
            lacking,
        };
        for (levels, members) in groups(&runs, &grouping.keys) {
            let cells = grouping.cells(&members);
            grouping.rows.push(GroupRow { levels, cells });
        }
        grouping.shade(document);
        Some(grouping)
    }

    pub(super) fn tags(&self) -> Set<Tag> {
        self.rows
            .iter()
            .flat_map(|row| &row.cells)
            .flatten()
            .map(|cell| cell.tag)
            .collect()
    }

    fn cells(&mut self, runs: &[&'a Run]) -> Vec<Option<Pooled>> {
        let mut by_column = groups(runs, self.across.as_slice());
        let mut cells = Vec::new();
        for column in self.columns.clone() {
            let levels = self.across.map(|_| column).into_iter().collect_vec();
            cells.push(by_column.swap_remove(&levels).and_then(|runs| self.pool(runs)));
        }
        cells
    }

    /// A run that is judged by another metric than its neighbours is left out, and listed.
    fn pool(&mut self, mut runs: Vec<&'a Run>) -> Option<Pooled> {
        let measure = self.measure;
        let tag = measure.tag_of(runs.first()?)?;
        self.lacking
            .extend(runs.extract_if(.., |run| measure.tag_of(run) != Some(tag)));
        let values = runs.iter().filter_map(|run| run.value(tag)).collect_vec();
        Some(Pooled {
            tag,
            runs: values.len(),
            range: Extent::of(values.iter().copied())?,
            median: stats::median(values)?,
            shade: None,
        })
    }

    /// Columns and the workloads in them are unlike, so each is shaded within its own range.
    fn shade(&mut self, document: &Document) {
        let first_workload = self.keys.len() - self.kept_apart.len();
        let mut peers: Map<_, Vec<&mut Pooled>> = Map::default();
        for GroupRow { levels, cells } in &mut self.rows {
            for (column, cell) in cells.iter_mut().enumerate() {
                if let Some(cell) = cell {
                    peers
                        .entry((column, cell.tag, &levels[first_workload..]))
                        .or_default()
                        .push(cell);
                }
            }
        }
        for cells in peers.into_values() {
            let sign = direction(cells[0].tag, document.directions()).sign();
            let range = Extent::of(cells.iter().map(|cell| cell.median * sign));
            for cell in cells {
                cell.shade = range.and_then(|range| range.place(cell.median * sign));
            }
        }
    }
}

/// The workloads that vary within a cell.
fn mixed_workloads(overview: &Overview<'_>, runs: &[&Run], mut keys: Vec<Sym>) -> Vec<Sym> {
    let given = keys.len();
    for part in overview.shape.telling() {
        if overview.selection.experiment.meaning(part.key) == Meaning::Workload {
            let is_mixed = |cell: &Vec<&Run>| !cell.iter().map(|run| run.get(part.key)).all_equal();
            if groups(runs, &keys).values().any(is_mixed) {
                keys.push(part.key);
            }
        }
    }
    keys.split_off(given)
}

/// Runs with equal values of some keys, in the order of those.
fn groups<'a>(runs: &[&'a Run], keys: &[Sym]) -> Map<Vec<Option<Sym>>, Vec<&'a Run>> {
    let mut groups: Map<Vec<Option<Sym>>, Vec<&Run>> = Map::default();
    for run in runs {
        groups.entry(run.values_of(keys)).or_default().push(run);
    }
    groups.sort_unstable_by(|a, _, b, _| dimension::compare_rows(a, b));
    groups
}
