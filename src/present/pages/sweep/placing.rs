//! An axis for a tag or a dimension, and where a run lies on it.

use itertools::Itertools;

use crate::{
    analysis::Tags,
    experiment::{Experiment, short_level},
    model::{Map, Run, Sym, Tag},
    present::{chart::Axis, format},
};

const MOST_STEPS: usize = 1000;

pub struct Placing<'a> {
    pub key: Sym,
    pub axis: Axis,
    scale: Scale,
    experiment: &'a Experiment,
}

enum Scale {
    Metric(Tag),
    /// A dimension's numbers, at their true distances.
    Numbers,
    /// A dimension's levels, at even steps.
    Steps(Map<Sym, f64>),
}

impl<'a> Placing<'a> {
    pub fn new(key: Sym, log: bool, runs: &[&Run], tags: &Tags, experiment: &'a Experiment) -> Self {
        let tag = Tag::parse(&key);
        if let Some(found) = tags.get(&tag) {
            let axis = Axis {
                log,
                ..Axis::new(&format::label(tag), &found.unit)
            };
            return Self {
                key,
                axis,
                scale: Scale::Metric(tag),
                experiment,
            };
        }
        let axis = Axis::new(&key.replace('_', " "), "");
        let levels = experiment.levels(runs, key).into_iter().flatten().collect_vec();
        let numbers: Option<Vec<f64>> = levels
            .iter()
            .map(|level| level.parse().ok().filter(|number| f64::is_finite(*number)))
            .collect();
        if numbers.is_some_and(|numbers| log || !are_multiples(&numbers)) {
            return Self {
                key,
                axis: Axis { log, ..axis },
                scale: Scale::Numbers,
                experiment,
            };
        }
        let steps: Map<Sym, f64> = levels.into_iter().take(MOST_STEPS).zip((0..).map(f64::from)).collect();
        let named = steps
            .iter()
            .map(|(level, step)| (*step, short_level(&key, level)))
            .collect();
        Self {
            key,
            axis: Axis { named, ..axis.tight() },
            scale: Scale::Steps(steps),
            experiment,
        }
    }

    pub fn tag(&self) -> Option<Tag> {
        match self.scale {
            Scale::Metric(tag) => Some(tag),
            _ => None,
        }
    }

    pub fn is_to_scale(&self) -> bool {
        !matches!(self.scale, Scale::Steps(_))
    }

    pub fn of(&self, run: &Run) -> Option<f64> {
        match &self.scale {
            Scale::Metric(tag) => run.value(*tag),
            Scale::Numbers => run.get(self.key)?.parse().ok(),
            Scale::Steps(steps) => steps.get(&self.experiment.level(run, self.key)?).copied(),
        }
    }
}

/// Such as 1, 4, 16, 64, which would huddle at the left if they were drawn to scale.
fn are_multiples(numbers: &[f64]) -> bool {
    numbers.array_windows().all(|[lower, higher]| *higher >= lower * 1.5)
}
