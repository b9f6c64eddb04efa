//! The one reader of formats that are only named fields.

use super::{
    key_path::{around_statistic, ends_with_ignoring_case, is_named_by},
    settings::Place,
};
use crate::{
    model::{Family, Grade, Input, Kind, Run, Stat, Tag, unit::scaled},
    source::json::{Json, Lookup},
};

/// Factors to milliseconds, and for what needs none.
pub const SECONDS: f64 = 1e3;
pub const MICROSECONDS: f64 = 1e-3;
pub const NANOSECONDS: f64 = 1e-6;
pub const AS_IS: f64 = 1.0;

pub struct Mapping {
    pub tool: &'static str,
    pub kind: Kind,
    /// The path of an array of runs, if the object is not itself one.
    pub each: Option<&'static str>,
    /// A dimension, and the paths that may hold it.
    pub dimensions: &'static [(&'static str, &'static str)],
    /// A path, a tag and a factor. A `{}` in the path's last key stands for any statistic; the tag is then a metric.
    pub records: &'static [(&'static str, &'static str, f64)],
    /// Where the rest of the tool's settings stand.
    pub settings: &'static [Place],
    /// Whatever a table cannot say.
    pub then: fn(&Json<'_>, &Input, &mut Run),
}

impl Mapping {
    pub fn read(&self, object: &Json<'_>, input: &Input) -> Vec<Run> {
        let objects = self
            .each
            .map_or(std::slice::from_ref(object), |path| object.items_at(path));
        objects.iter().map(|object| self.run(object, input)).collect()
    }

    pub fn run(&self, object: &Json<'_>, input: &Input) -> Run {
        let mut run = Run::fragment(self.kind, self.tool, Family::Alone, Grade::Summary);
        run.set("tool", self.tool);
        set_dimensions(&mut run, object, self.dimensions);
        for &(path, tag, factor) in self.records {
            match around_statistic(path) {
                Some((start, end)) => measure_statistics(&mut run, object, Statistics { start, end }, tag, factor),
                None => measure_one(&mut run, object, path, tag, factor),
            }
        }
        (self.then)(object, input, &mut run);
        let mapped = self.paths();
        for place in self.settings {
            place.keep(object, &mapped, &mut run);
        }
        run
    }

    fn paths(&self) -> Vec<&'static str> {
        let dimensions = self.dimensions.iter().map(|(_, paths)| *paths);
        dimensions
            .chain(self.records.iter().map(|(paths, ..)| *paths))
            .collect()
    }

    /// Keeps the top-level text that the table does not mention: often all that tells two series apart.
    pub fn keep_other_text(&self, object: &Json<'_>, run: &mut Run, ignored: &[&str]) {
        let mapped = self.paths().into_iter().flat_map(|paths| paths.split('|'));
        let known: Vec<&str> = mapped.chain(ignored.iter().copied()).collect();
        for (key, value) in object.members() {
            // In a CSV file, numbers are text too.
            if let Json::Str(text) = value
                && value.number().is_none()
                && !known.iter().any(|step| is_named_by(step, key))
            {
                run.set_if_missing(&key.to_lowercase(), text);
            }
        }
    }
}

fn measure_one(run: &mut Run, object: &Json<'_>, paths: &str, tag: &str, factor: f64) {
    if let Some((path, value)) = paths.split('|').find_map(|path| Some((path, object.number_at(path)?))) {
        run.measure(Tag::parse(tag), scaled(value, factor), &path.replace('>', "."));
    }
}

/// A path before and after its `{}`.
struct Statistics {
    start: &'static str,
    end: &'static str,
}

fn measure_statistics(run: &mut Run, object: &Json<'_>, path: Statistics, metric: &str, factor: f64) {
    let (parent, prefix) = path.start.rsplit_once('>').unwrap_or(("", path.start));
    let members = if parent.is_empty() {
        object.members()
    } else {
        object.members_at(parent)
    };
    for (key, value) in members.iter().filter(|(key, _)| ends_with_ignoring_case(key, path.end)) {
        let lower = key[..key.len() - path.end.len()].to_ascii_lowercase();
        if let Some(stat) = lower.strip_prefix(prefix).and_then(Stat::parse)
            && let Some(value) = value.number()
        {
            let origin = if parent.is_empty() {
                key.to_string()
            } else {
                format!("{}.{key}", parent.replace('>', "."))
            };
            run.measure(Tag::new(metric, stat), scaled(value, factor), &origin);
        }
    }
}

pub fn set_dimensions(run: &mut Run, object: &Json<'_>, dimensions: &[(&str, &str)]) {
    for &(key, paths) in dimensions {
        match object.text_at(paths).as_deref() {
            // How tools write a setting that was left unset.
            None | Some("None" | "N/A") => {}
            Some("-1") if key.ends_with("_length") => {}
            Some(value) => run.set_setting(key, value),
        }
    }
}
