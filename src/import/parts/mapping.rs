//! The one reader of formats that are only named fields.
//!
//! A [`Mapping`] lists where a tool's JSON has each dimension and each [`Figure`]:
//! `statistics("{}_ttft", TIME_TO_FIRST_TOKEN).times(SECONDS)` reads `mean_ttft`, `p99_ttft` and the rest.

use super::{
    key_path::{around_statistic, ends_with_ignoring_case, is_named_by},
    settings::{Place, Setting, set_all},
};
use crate::{
    import::{format::Tool, refusal::Reading},
    model::{Input, Metric, Outcome, Run, Stat, Tag, unit::scaled},
    source::json::{Json, Lookup},
};

/// Factors to milliseconds.
pub const SECONDS: f64 = 1e3;
pub const MICROSECONDS: f64 = 1e-3;
pub const NANOSECONDS: f64 = 1e-6;

pub struct Mapping {
    pub tool: Tool,
    pub dimensions: &'static [Setting],
    pub figures: &'static [Figure],
    /// Where the rest of the tool's settings stand.
    pub settings: &'static [Place],
    /// Whatever a list cannot say.
    pub then: fn(&Json<'_>, &Input, &mut Run),
}

/// Where a number stands, and the record that it becomes.
#[derive(Clone, Copy)]
pub struct Figure {
    paths: &'static str,
    metric: &'static str,
    /// `None` where a `{}` in the path stands for any statistic.
    stat: Option<Stat>,
    factor: f64,
}

pub const fn figure(paths: &'static str, metric: Metric, stat: Stat) -> Figure {
    Figure {
        paths,
        metric: metric.name,
        stat: Some(stat),
        factor: 1.0,
    }
}

pub const fn average(paths: &'static str, metric: Metric) -> Figure {
    figure(paths, metric, Stat::Avg)
}

/// The path has a `{}` in its last key.
pub const fn statistics(path: &'static str, metric: Metric) -> Figure {
    Figure {
        stat: None,
        ..average(path, metric)
    }
}

/// A number that is no metric of the catalogue.
pub const fn own_figure(paths: &'static str, name: &'static str) -> Figure {
    Figure {
        paths,
        metric: name,
        stat: Some(Stat::Plain),
        factor: 1.0,
    }
}

impl Figure {
    pub const fn times(self, factor: f64) -> Self {
        Self { factor, ..self }
    }

    fn measure(&self, run: &mut Run, object: &Json<'_>) {
        match self.stat {
            Some(stat) => self.measure_one(run, object, stat),
            None => self.measure_statistics(run, object),
        }
    }

    fn measure_one(&self, run: &mut Run, object: &Json<'_>, stat: Stat) {
        for path in self.paths.split('|') {
            if let Some(value) = object.number_at(path) {
                return run.measure(
                    Tag::new(self.metric, stat),
                    scaled(value, self.factor),
                    &path.replace('>', "."),
                );
            }
        }
    }

    fn measure_statistics(&self, run: &mut Run, object: &Json<'_>) {
        let (start, ending) = around_statistic(self.paths).unwrap_or_default();
        let (parent, prefix) = start.rsplit_once('>').unwrap_or(("", start));
        let members = if parent.is_empty() {
            object.members()
        } else {
            object.members_at(parent)
        };
        let section = if parent.is_empty() {
            String::new()
        } else {
            parent.replace('>', ".") + "."
        };
        for (key, value) in members.iter().filter(|(key, _)| ends_with_ignoring_case(key, ending)) {
            let lower = key[..key.len() - ending.len()].to_ascii_lowercase();
            if let Some(stat) = lower.strip_prefix(prefix).and_then(Stat::parse)
                && let Some(value) = value.number()
            {
                run.measure(
                    Tag::new(self.metric, stat),
                    scaled(value, self.factor),
                    &format!("{section}{key}"),
                );
            }
        }
    }
}

pub fn measure_all(run: &mut Run, object: &Json<'_>, figures: &[Figure]) {
    for figure in figures {
        figure.measure(run, object);
    }
}

impl Mapping {
    /// For an object that is one run.
    pub fn read(&self, object: &Json<'_>, input: &Input) -> Reading {
        self.read_each(std::slice::from_ref(object), input)
    }

    pub fn read_each(&self, objects: &[Json<'_>], input: &Input) -> Reading {
        Ok(Outcome::Read(
            objects.iter().map(|object| self.run(object, input)).collect(),
        ))
    }

    pub fn run(&self, object: &Json<'_>, input: &Input) -> Run {
        let mut run = self.tool.run();
        set_all(&mut run, object, self.dimensions);
        measure_all(&mut run, object, self.figures);
        (self.then)(object, input, &mut run);
        let mapped: Vec<&str> = self.paths().collect();
        for place in self.settings {
            place.keep(object, &mapped, &mut run);
        }
        run
    }

    fn paths(&self) -> impl Iterator<Item = &'static str> {
        let dimensions = self.dimensions.iter().map(|setting| setting.paths);
        dimensions.chain(self.figures.iter().map(|figure| figure.paths))
    }

    /// Whether a top-level key is one of the dimensions or figures.
    pub fn reads(&self, key: &str) -> bool {
        self.paths()
            .flat_map(|paths| paths.split('|'))
            .any(|step| is_named_by(step, key))
    }

    /// Keeps the top-level text that the lists do not mention: often all that tells two series apart.
    pub fn keep_other_text(&self, object: &Json<'_>, run: &mut Run, ignored: &[&str]) {
        // In a CSV file, numbers are text too.
        let is_all_text = object
            .members()
            .iter()
            .all(|(_, value)| matches!(value, Json::Str(_) | Json::Null));
        for (key, value) in object.members() {
            let Json::Str(text) = value else { continue };
            let is_a_figure = is_all_text && value.number().is_some();
            let name = key.to_lowercase();
            if !is_a_figure && !self.reads(key) && !ignored.contains(&name.as_str()) && run.dimension(&name).is_none() {
                run.set_setting(name, text);
            }
        }
    }
}
