//! The runs of one kind, while they are being understood.

use itertools::Itertools;

use crate::{
    experiment::{
        keys::{self, Meaning},
        partition::{Partition, varying_keys},
    },
    model::{Dimension, Map, Run, Set, SetBy, Sym, privacy},
};

/// A value for each run of a group. A lack is a level too, usually the baseline.
pub type Column = Vec<Option<Sym>>;

#[derive(Default)]
pub struct Group<'a> {
    pub runs: Vec<&'a mut Run>,
    /// The keys that have proved to say only which run it is.
    pub provenance: Set<Sym>,
}

impl Group<'_> {
    pub fn view(&self) -> Vec<&Run> {
        self.runs.iter().map(|run| &**run).collect()
    }

    pub fn varying_keys(&self) -> Vec<Sym> {
        varying_keys(&self.view())
    }

    pub fn column(&self, key: Sym) -> Column {
        self.runs.iter().map(|run| run.get(key)).collect()
    }

    /// The distinct values of every key. One pass finds them all, where a column for each key would take many.
    pub fn values(&self) -> Map<Sym, Set<Sym>> {
        let mut values: Map<Sym, Set<Sym>> = Map::default();
        for dimension in self.runs.iter().flat_map(|run| &run.dimensions) {
            values.entry(dimension.key).or_default().insert(dimension.value);
        }
        values
    }

    /// Runs that agree in every setting, workload and load share a cell. Labels and commits do not count.
    pub fn cells(&self) -> Partition {
        self.cells_by(|key| keys::meaning(&key).was_set())
    }

    /// As [`Self::cells`], but labels count too.
    pub fn labelled_cells(&self) -> Partition {
        self.cells_by(|key| keys::meaning(&key).was_set_or_named())
    }

    /// Runs that agree in the chosen keys share a cell.
    pub fn cells_by(&self, is_chosen: impl Fn(Sym) -> bool) -> Partition {
        let mut keys = self.varying_keys();
        keys.retain(|key| !self.provenance.contains(key) && is_chosen(*key));
        Partition::of_runs(&self.view(), &keys, |_, value| value)
    }

    /// Gives the runs a dimension that we worked out, except those that have the key already.
    pub fn fill(&mut self, key: Sym, column: &[Option<Sym>]) {
        let may_be_secret = privacy::may_be_secret(&key);
        for (run, value) in self.runs.iter_mut().zip(column) {
            let Some(value) = *value else { continue };
            if run.get(key).is_none() && !(may_be_secret && privacy::is_secret(&key, &value)) {
                run.dimensions.push(Dimension::new(key, value, SetBy::Names));
            }
        }
    }

    /// What marks each run as a repeat, if anything does.
    pub fn markers(&self) -> Vec<Vec<Sym>> {
        let mut keys = self.varying_keys();
        let is_a_counter = |key: &Sym| keys::may_number_repeats(key) && self.provenance.contains(key);
        keys.retain(|key| keys::meaning(key) == Meaning::Marker || *key == "run" || is_a_counter(key));
        let of_run = |run: &&mut Run| keys.iter().filter_map(|key| run.get(*key)).collect();
        self.runs.iter().map(of_run).collect()
    }
}

/// Whether the column tells apart some runs that share a cell.
pub fn splits(cells: &Partition, column: &[Option<Sym>]) -> bool {
    !cells.determines(&Partition::by(column))
}

/// Whether two runs of one cell have the same marker, as no two repeats do.
pub fn has_twins(markers: &[Vec<Sym>], cells: &Partition) -> bool {
    let mut marked = cells
        .classes
        .iter()
        .zip(markers)
        .filter(|(_, marker)| !marker.is_empty());
    !marked.all_unique()
}
