//! Where a run lies on an axis for a tag or a dimension.

use crate::{
    experiment::Experiment,
    model::{Run, Set, Sym, Tag, date},
    query::Overview,
    report::{Extent, Spacing},
};

pub struct Placing {
    pub key: Sym,
    pub unit: Sym,
    pub scale: Scale,
    pub is_log: bool,
}

pub enum Scale {
    Metric(Tag),
    /// A dimension's numbers, at their true distances.
    Numbers,
    /// As Julian days.
    Dates,
    /// A dimension's levels, at even steps from 0.
    Steps(Set<Option<Sym>>),
}

impl Placing {
    pub fn new(key: Sym, spacing: Spacing, overview: &Overview<'_>) -> Self {
        let tag = Tag::parse(&key);
        let is_log = spacing == Spacing::Log;
        if let Some(found) = overview.tags.get(&tag) {
            return Self {
                key,
                unit: found.unit,
                scale: Scale::Metric(tag),
                is_log: is_log || spacing == Spacing::Usual && spans_decades(tag, overview),
            };
        }
        let levels = levels(key, overview);
        let scale = match numbers(&levels) {
            _ if are_dates(&levels) => Scale::Dates,
            Some(numbers)
                if numbers.iter().all(|number| number.is_finite())
                    && (spacing != Spacing::Usual || !are_multiples(&numbers)) =>
            {
                Scale::Numbers
            }
            _ => return Self::in_steps(key, overview),
        };
        Self {
            key,
            unit: overview.selection.experiment.unit(key),
            is_log: is_log && matches!(scale, Scale::Numbers),
            scale,
        }
    }

    pub fn in_steps(key: Sym, overview: &Overview<'_>) -> Self {
        let scale = Scale::Steps(levels(key, overview).into_iter().collect());
        Self {
            key,
            unit: Sym::default(),
            scale,
            is_log: false,
        }
    }

    pub fn tag(&self) -> Option<Tag> {
        match self.scale {
            Scale::Metric(tag) => Some(tag),
            _ => None,
        }
    }

    pub fn of(&self, run: &Run, experiment: &Experiment) -> Option<f64> {
        match &self.scale {
            Scale::Metric(tag) => run.value(*tag),
            Scale::Numbers => experiment.level(run, self.key)?.parse().ok(),
            Scale::Dates => date::julian_day(&run.get(self.key)?),
            Scale::Steps(levels) => levels
                .get_index_of(&experiment.level(run, self.key))
                .map(|step| step as f64),
        }
    }
}

/// Of the runs that count, in order.
pub fn levels(key: Sym, overview: &Overview<'_>) -> Vec<Option<Sym>> {
    let factor = overview.shape.design.factors.iter().find(|factor| factor.key == key);
    match factor {
        Some(factor) => factor.levels.clone(),
        None => overview.selection.experiment.levels(&overview.counted, key),
    }
}

/// `None` unless every level is one. A request rate may be infinite.
pub fn numbers(levels: &[Option<Sym>]) -> Option<Vec<f64>> {
    levels.iter().map(|level| level.as_ref()?.parse().ok()).collect()
}

/// A bare number is no date here, though it could count the seconds since 1970.
pub fn are_dates(levels: &[Option<Sym>]) -> bool {
    let is_a_date = |level: &Sym| date::milliseconds(level).is_some();
    levels.iter().any(Option::is_some) && levels.iter().flatten().all(is_a_date)
}

/// Such as 1, 4, 16, 64, which would huddle at the left if they were drawn to scale.
fn are_multiples(numbers: &[f64]) -> bool {
    numbers.array_windows().all(|[lower, higher]| *higher >= lower * 1.5)
}

/// Latency under overload is so far from the rest that a linear axis would show nothing else.
fn spans_decades(tag: Tag, overview: &Overview<'_>) -> bool {
    const LEAST_RATIO: f64 = 30.0;
    let values = Extent::of(overview.counted.iter().filter_map(|run| run.value(tag)));
    values.is_some_and(|Extent { low, high }| low > 0.0 && high > low * LEAST_RATIO)
}
