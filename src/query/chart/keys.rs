//! What tells a chart's series apart: a name, a colour and a shape.

use itertools::Itertools;

use super::{
    encoding::{Encoding, FEW},
    placing,
};
use crate::{
    experiment::{Experiment, Series},
    model::{Run, RunId, Set, Sym},
    query::Overview,
};

pub struct SeriesKey {
    pub name: Sym,
    /// One of its runs. That identifies it under any name.
    pub first: RunId,
    pub colour: usize,
    pub shape: usize,
}

pub struct Keys {
    pub series: Vec<SeriesKey>,
    /// For each of the design's series, the position of its key.
    pub positions: Vec<usize>,
}

/// The dimension whose levels get a colour each, if there is one.
struct Colours<'e> {
    key: Option<Sym>,
    levels: Vec<Option<Sym>>,
    experiment: &'e Experiment,
}

impl Keys {
    /// A key for each series.
    pub fn apart(all: &[Series<'_, '_>], encoding: &Encoding, overview: &Overview<'_>) -> Self {
        let colours = Colours::of(encoding, overview);
        let factors = overview.shape.design.factors.iter().map(|factor| factor.key);
        let unshown = factors.filter(|key| !encoding.shows(*key)).collect_vec();
        let mut shapes: Set<Vec<Option<Sym>>> = Set::default();
        let mut keys = Vec::new();
        for (at, series) in all.iter().enumerate() {
            let run = series.points[0].runs[0];
            let colour = colours.of_run(run).unwrap_or(at);
            let own_shape = match encoding.colour {
                Some(_) => shapes.insert_full(run.values_of(&unshown)).0,
                None => 0,
            };
            // Once the colours are used up, they come again with another shape.
            keys.push(SeriesKey {
                name: series.name.as_str().into(),
                first: run.id,
                colour,
                shape: own_shape + colour / FEW,
            });
        }
        Self {
            series: keys,
            positions: (0..all.len()).collect(),
        }
    }

    /// A key for each colour, where the series are too many for one each.
    pub fn by_colour(all: &[Series<'_, '_>], encoding: &Encoding, overview: &Overview<'_>) -> Self {
        let colours = Colours::of(encoding, overview);
        let mut used: Set<usize> = Set::default();
        let mut keys = Self {
            series: Vec::new(),
            positions: Vec::new(),
        };
        for series in all {
            let run = series.points[0].runs[0];
            let colour = colours.of_run(run).unwrap_or(0);
            let (position, is_new) = used.insert_full(colour);
            if is_new {
                keys.series.push(SeriesKey {
                    name: colours.name(run).into(),
                    first: run.id,
                    colour,
                    shape: colour / FEW,
                });
            }
            keys.positions.push(position);
        }
        keys
    }
}

impl<'e> Colours<'e> {
    fn of(encoding: &Encoding, overview: &Overview<'e>) -> Self {
        Self {
            key: encoding.colour,
            levels: encoding
                .colour
                .map(|key| placing::levels(key, overview))
                .unwrap_or_default(),
            experiment: overview.selection.experiment,
        }
    }

    fn of_run(&self, run: &Run) -> Option<usize> {
        let own = self.experiment.level(run, self.key?);
        self.levels.iter().position(|level| *level == own)
    }

    fn name(&self, run: &Run) -> String {
        let phrase = |key: Sym| self.experiment.phrase_or_default(key, self.experiment.level(run, key));
        self.key.map(phrase).unwrap_or_default()
    }
}
