//! Format 1 of what users store. These types are frozen with it, so the model is free to change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Report, View, file::VERSION, stored_profile::StoredProfile};
use crate::{
    analysis::{Directions, Limit},
    model::{
        Detail, Dimension, Family, Grade, Histogram, Kind, Level, MAX_RUNS, Map, Notice, OwnKey, Record, Request,
        Requests, Role, Run, RunId, Set, SetBy, Source, Status, Sym, Tag, Telemetry,
    },
};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct whose fields may all be absent, and are left out at their default.
macro_rules! sparse {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)+ }
    };
}
pub(super) use sparse;

sparse!(
    struct Stored {
        perfdrop: u64,
        title: String,
        note: String,
        view: View,
        roles: Map<Sym, Role>,
        directions: Directions,
        goodput: Vec<Limit>,
        shapes: Vec<Shape>,
        runs: Vec<StoredRun>,
        /// For each run, a value for each tag of its shape. Apart from the text, digits compress better.
        values: Vec<Vec<Number>>,
    }
);

sparse!(
    /// What many runs have in common: which dimensions and records they have. Lists of positions flag some of them.
    #[derive(Eq, Hash)]
    struct Shape {
        kind: Kind,
        dimensions: Vec<Sym>,
        private: Vec<usize>,
        by_folders: Vec<usize>,
        by_user: Vec<usize>,
        tags: Vec<Tag>,
        result: Option<Tag>,
        estimated: Vec<usize>,
        /// Of tags that the catalogue does not know.
        units: Vec<(usize, Sym)>,
        /// For each tag, which of the run's sources holds it, and under which key.
        origins: Vec<(u8, Sym)>,
    }
);

sparse!(
    struct StoredRun {
        id: u32,
        shape: usize,
        name: Option<Sym>,
        status: Status,
        dimensions: Vec<Sym>,
        /// Path, format, family, grade and digest.
        sources: Vec<(Sym, Sym, Family, Grade, String)>,
        /// Level, text, file and line.
        notices: Vec<(Level, String, Sym, Option<u32>)>,
        profile: Option<StoredProfile>,
        requests: Option<StoredRequests>,
        /// Metric, GPU and points.
        telemetry: Vec<(Sym, u16, Points)>,
        /// Key, JSON text and whether it is a metric.
        own_keys: Vec<(Sym, Sym, bool)>,
    }
);

/// A whole number is written without its `.0`.
#[derive(PartialEq, Deserialize)]
pub struct Number(f64);

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole).to_bits() == self.0.to_bits() {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

type Points = Vec<(f64, f64)>;

sparse!(
    struct StoredRequests {
        seconds: f64,
        /// Start, latency, first token, second token, inter-token latency, input tokens and output tokens.
        rows: Vec<[Option<f64>; 7]>,
        failed: Vec<usize>,
        gap_by_position: Vec<f64>,
        /// Start, width and counts.
        gaps: Option<(f64, f64, Vec<u32>)>,
        reasoning: bool,
    }
);

fn positions<T>(items: &[T], flagged: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|at| flagged(&items[*at])).collect()
}

fn flagged(positions: &[usize], at: usize) -> bool {
    positions.binary_search(&at).is_ok()
}

impl From<&Report> for Stored {
    fn from(report: &Report) -> Self {
        let mut shapes = Set::default();
        let (runs, values) = report.runs.iter().map(|run| StoredRun::new(run, &mut shapes)).unzip();
        let Report {
            title,
            note,
            view,
            roles,
            directions,
            goodput,
            ..
        } = report.clone();
        Self {
            perfdrop: VERSION,
            title,
            note,
            view,
            roles,
            directions,
            goodput,
            shapes: shapes.into_iter().collect(),
            runs,
            values,
        }
    }
}

impl Stored {
    pub fn into_report(self) -> Result<Report, &'static str> {
        let Self {
            perfdrop,
            title,
            note,
            view,
            roles,
            directions,
            goodput,
            shapes,
            runs,
            values,
        } = self;
        let ids: Set<u32> = runs.iter().map(|run| run.id).filter(|id| *id < u32::MAX / 2).collect();
        if perfdrop != VERSION || runs.len() > MAX_RUNS || ids.len() < runs.len() || values.len() != runs.len() {
            return Err("its version, or the number or ids of its runs, is wrong");
        }
        let runs: Option<Vec<Run>> = runs
            .into_iter()
            .zip(values)
            .map(|(run, values)| run.into_run(&shapes, values))
            .collect();
        let mut report = Report {
            title,
            note,
            view,
            roles,
            directions,
            goodput,
            runs: Arc::new(runs.ok_or("a run does not fit its shape")?),
            ..Report::default()
        };
        report.edit(|_| ());
        Ok(report)
    }
}

impl StoredRun {
    fn new(run: &Run, shapes: &mut Set<Shape>) -> (Self, Vec<Number>) {
        // Derived records and a profile's totals are worked out again on opening.
        let records: Vec<&Record> = run
            .records
            .iter()
            .filter(|record| !record.derived && run.profile.is_none())
            .collect();
        let has_origins = records.iter().any(|record| !record.key.is_empty());
        let shape = Shape {
            kind: run.kind,
            dimensions: run.dimensions.iter().map(|dimension| dimension.key).collect(),
            private: positions(&run.dimensions, |dimension| dimension.private),
            by_folders: positions(&run.dimensions, |dimension| dimension.set_by == SetBy::Folders),
            by_user: positions(&run.dimensions, |dimension| dimension.set_by == SetBy::User),
            tags: records.iter().map(|record| record.tag).collect(),
            result: run.result,
            estimated: positions(&records, |record| record.estimated),
            units: records
                .iter()
                .enumerate()
                .filter(|(_, record)| !record.unit.is_empty() && record.tag.known().is_none())
                .map(|(at, record)| (at, record.unit))
                .collect(),
            origins: records
                .iter()
                .filter(|_| has_origins)
                .map(|record| (record.source, record.key))
                .collect(),
        };
        let stored = Self {
            id: run.id.0,
            shape: shapes.insert_full(shape).0,
            name: run.named.then_some(run.name),
            status: run.status,
            dimensions: run.dimensions.iter().map(|dimension| dimension.value).collect(),
            sources: run
                .sources
                .iter()
                .map(|source| {
                    (
                        source.path,
                        source.format,
                        source.family,
                        source.grade,
                        format!("{:x}", source.digest),
                    )
                })
                .collect(),
            notices: run
                .notices
                .iter()
                .map(|notice| (notice.level, notice.text.clone(), notice.file, notice.line))
                .collect(),
            profile: run.profile.as_deref().map(Into::into),
            requests: run.detail.requests.as_ref().map(|requests| StoredRequests {
                seconds: requests.seconds,
                rows: requests
                    .rows
                    .iter()
                    .copied()
                    .map(|mut request| request.values_mut().map(|value| *value))
                    .collect(),
                failed: positions(&requests.rows, |request| request.failed),
                gap_by_position: requests.gap_by_position.clone(),
                gaps: requests.gaps.clone().map(|gaps| (gaps.start, gaps.width, gaps.counts)),
                reasoning: requests.reasoning,
            }),
            telemetry: run
                .detail
                .telemetry
                .iter()
                .map(|series| (series.metric, series.gpu, series.points.clone()))
                .collect(),
            own_keys: run
                .own_keys
                .iter()
                .map(|own| (own.key, own.json, own.is_metric))
                .collect(),
        };
        (stored, records.iter().map(|record| Number(record.value)).collect())
    }

    fn into_run(self, shapes: &[Shape], values: Vec<Number>) -> Option<Run> {
        let shape = shapes
            .get(self.shape)
            .filter(|shape| shape.dimensions.len() == self.dimensions.len() && shape.tags.len() == values.len())?;
        let dimension = |(at, (&key, value))| {
            let set_by = [(&shape.by_user, SetBy::User), (&shape.by_folders, SetBy::Folders)]
                .into_iter()
                .find(|(list, _)| flagged(list, at));
            Dimension {
                key,
                value,
                private: flagged(&shape.private, at),
                set_by: set_by.map_or(SetBy::File, |found| found.1),
            }
        };
        let record = |(at, (&tag, Number(value)))| {
            let ((source, key), plain) = (
                shape.origins.get(at).copied().unwrap_or_default(),
                Record::new(tag, value, ""),
            );
            let unit = shape
                .units
                .binary_search_by_key(&at, |unit| unit.0)
                .map_or(plain.unit, |found| shape.units[found].1);
            Record {
                unit,
                estimated: flagged(&shape.estimated, at),
                source,
                key,
                ..plain
            }
        };
        let source = |(path, format, family, grade, digest): (_, _, _, _, String)| {
            Some(Source {
                path,
                format,
                family,
                grade,
                digest: u64::from_str_radix(&digest, 16).ok()?,
            })
        };
        let mut run = Run {
            id: RunId(self.id),
            name: self.name.unwrap_or_default(),
            named: self.name.is_some(),
            kind: shape.kind,
            status: self.status,
            sources: self.sources.into_iter().map(source).collect::<Option<_>>()?,
            dimensions: shape
                .dimensions
                .iter()
                .zip(self.dimensions)
                .enumerate()
                .map(dimension)
                .collect(),
            records: shape.tags.iter().zip(values).enumerate().map(record).collect(),
            result: shape.result,
            profile: None,
            detail: Detail {
                requests: self.requests.map(StoredRequests::into_requests),
                telemetry: self
                    .telemetry
                    .into_iter()
                    .map(|(metric, gpu, points)| Telemetry { metric, gpu, points })
                    .collect(),
            },
            notices: self
                .notices
                .into_iter()
                .map(|(level, text, file, line)| Notice {
                    level,
                    text,
                    file,
                    line,
                })
                .collect(),
            own_keys: self
                .own_keys
                .into_iter()
                .map(|(key, json, is_metric)| OwnKey { key, json, is_metric })
                .collect(),
        };
        if let Some(profile) = self.profile {
            run.set_profile(profile.into_profile()?);
        }
        Some(run)
    }
}

impl StoredRequests {
    fn into_requests(self) -> Requests {
        let request = |(at, values): (usize, [Option<f64>; 7])| {
            let mut request = Request {
                failed: flagged(&self.failed, at),
                ..Request::default()
            };
            request
                .values_mut()
                .into_iter()
                .zip(values)
                .for_each(|(field, value)| *field = value);
            request
        };
        Requests {
            rows: self.rows.into_iter().enumerate().map(request).collect(),
            seconds: self.seconds,
            gap_by_position: self.gap_by_position,
            gaps: self
                .gaps
                .map(|(start, width, counts)| Histogram { start, width, counts }),
            reasoning: self.reasoning,
        }
    }
}
