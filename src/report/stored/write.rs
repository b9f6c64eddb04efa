//! From the live types to the newest stored format.

use itertools::Itertools;

use super::{
    log::{runs_set_aside, write_log},
    profile::write_profile,
    v1, v2,
    view::write_view,
    word::write_word,
};
use crate::{
    analysis::Condition,
    model::{Dimension, Keyed, Map, Notice, Record, Request, Requests, Run, Set, SetBy, Source, Sym, Tag},
    report::{Assignment, Document},
};

pub fn write_report(document: &Document) -> v2::Report {
    let aside = runs_set_aside(&document.log)
        .chain(document.systems.iter())
        .collect_vec();
    let view = write_view(&document.view);
    let mut stored = v2::Report {
        perfdrop: v2::VERSION,
        title: document.title.clone(),
        note: document.note.clone(),
        view: view.base,
        more_view: view.more,
        roles: write_words(&document.rules.roles),
        renames: document.rules.renames.clone(),
        dropped: document.rules.dropped.iter().copied().collect(),
        columns: write_words(&document.rules.columns),
        patterns: document.rules.patterns.iter().map(ToString::to_string).collect(),
        provenance: document.inferred.iter().copied().collect(),
        directions: write_words(&document.directions),
        goodput: document.goodput.iter().map(ToString::to_string).collect(),
        assignments: document.assignments.iter().map(write_assignment).collect(),
        log: write_log(&document.log),
        aside: aside.len(),
        systems: document.systems.len(),
        ..v2::Report::default()
    };
    let mut shapes: Set<v2::Shape> = Set::default();
    let mut spellings: Map<Tag, Sym> = Map::default();
    for run in document.runs().iter().chain(aside) {
        let records = stored_records(run);
        let (shape, _) = shapes.insert_full(write_shape(run, &records, &mut spellings));
        stored.runs.push(write_run(run, shape));
        stored
            .values
            .push(records.iter().map(|record| v1::Number(record.value)).collect());
    }
    stored.shapes = shapes.into_iter().collect();
    stored
}

fn write_assignment(assignment: &Assignment) -> v2::Assignment {
    let condition = |condition: &Condition| (condition.to_string(), condition.key().is_none());
    v2::Assignment {
        kind: assignment.kind.map(|kind| kind.key().into()),
        conditions: assignment.conditions.iter().map(condition).collect(),
        key: assignment.key,
        value: assignment.value,
    }
}

fn write_words<T: Keyed>(words: &Map<Sym, T>) -> Map<Sym, Sym> {
    words.iter().map(|(key, word)| (*key, word.key().into())).collect()
}

fn positions<T>(items: &[T], is_flagged: impl Fn(&T) -> bool) -> Vec<usize> {
    items.iter().positions(is_flagged).collect()
}

/// Derived records and a profile's totals are worked out again on opening.
fn stored_records(run: &Run) -> Vec<&Record> {
    let totals = run.profile.iter().flat_map(|profile| profile.records()).collect_vec();
    let is_a_total = |record: &Record| totals.iter().any(|total| total.tag == record.tag);
    run.records
        .iter()
        .filter(|record| !record.derived && !is_a_total(record))
        .collect()
}

/// `spellings` saves printing the same few tags for each of many runs.
fn write_shape(run: &Run, records: &[&Record], spellings: &mut Map<Tag, Sym>) -> v2::Shape {
    let dimensions = stored_dimensions(run).collect_vec();
    let set_by = |author: SetBy| positions(&dimensions, |dimension| dimension.set_by == author);
    let units = dimensions.iter().map(|dimension| dimension.unit).enumerate();
    let mut shape = v2::Shape {
        kind: write_word(run.kind),
        dimensions: dimensions.iter().map(|dimension| dimension.key).collect(),
        private: positions(&dimensions, |dimension| dimension.private),
        by_user: set_by(SetBy::User),
        result: run.result.map(Sym::from),
        estimated: positions(records, |record| record.estimated),
        by_names: set_by(SetBy::Names),
        by_settings: set_by(SetBy::Settings),
        dimension_units: units.filter(|(_, unit)| !unit.is_empty()).collect(),
        spare: run.spare.len(),
        ..v2::Shape::default()
    };
    let has_origins = records.iter().any(|record| !record.key.is_empty());
    for (at, record) in records.iter().enumerate() {
        shape
            .tags
            .push(*spellings.entry(record.tag).or_insert_with(|| record.tag.into()));
        if !record.unit.is_empty() && record.tag.known().is_none() {
            shape.units.push((at, record.unit));
        }
        if has_origins {
            shape.origins.push((record.source, record.key));
        }
    }
    shape
}

fn stored_dimensions(run: &Run) -> impl Iterator<Item = &Dimension> {
    run.dimensions.iter().chain(&run.spare)
}

fn write_run(run: &Run, shape: usize) -> v2::Run {
    let telemetry = run.detail.telemetry.iter();
    v2::Run {
        id: run.id.0,
        shape,
        name: run.named.then_some(run.name),
        status: write_word(run.status),
        dimensions: stored_dimensions(run).map(|dimension| dimension.value).collect(),
        sources: run.sources.iter().map(write_source).collect(),
        notices: run.notices.iter().map(write_notice).collect(),
        profile: run.profile.as_deref().map(write_profile),
        median_step: run.profile.as_ref().and_then(|profile| profile.median_step_ns),
        footers: run
            .profile
            .as_ref()
            .and_then(|profile| profile.footers)
            .map(|footers| (footers.cpu, footers.gpu)),
        requests: run.detail.requests.as_deref().map(write_requests),
        telemetry: telemetry
            .map(|series| (series.metric, series.gpu, series.points.clone()))
            .collect(),
        own_keys: run
            .own_keys
            .iter()
            .map(|own| (own.key, own.json, own.is_metric))
            .collect(),
    }
}

fn write_source(source: &Source) -> v1::Source {
    let digest = format!("{:x}", source.digest);
    (
        source.path,
        source.format,
        write_word(source.family),
        write_word(source.grade),
        digest,
    )
}

fn write_notice(notice: &Notice) -> v1::Notice {
    (write_word(notice.level), notice.text.clone(), notice.file, notice.line)
}

fn write_requests(requests: &Requests) -> v1::Requests {
    let row = |mut request: Request| request.values_mut().map(|value| *value);
    v1::Requests {
        seconds: requests.seconds,
        rows: requests.rows.iter().copied().map(row).collect(),
        failed: positions(&requests.rows, |request| request.failed),
        gap_by_position: requests.gap_by_position.clone(),
        gaps: requests.gaps.clone().map(|gaps| (gaps.start, gaps.width, gaps.counts)),
        reasoning: requests.reasoning,
    }
}
