//! From the newest stored format to the live types.

use std::sync::Arc;

use super::{
    log::read_log,
    profile::read_profile,
    v1, v2,
    view::read_view,
    word::{Fault, parse_all, read_word},
};
use crate::{
    analysis::Condition,
    experiment::{Reach, Rules},
    model::{
        Detail, Dimension, Footers, Histogram, Keyed, MAX_RUNS, Map, Notice, OwnKey, Profile, Record, Request,
        Requests, Run, RunId, Set, SetBy, Source, Sym, Tag, Telemetry,
    },
    report::{Assignment, Document},
};

pub fn read_report(stored: v2::Report) -> Result<Document, Fault> {
    let count = stored.runs.len().checked_sub(stored.aside).ok_or(Fault::Runs)?;
    let ids: Set<u32> = stored.runs[..count].iter().map(|run| run.id).collect();
    let leaves_room_for_more = ids.iter().all(|id| *id < u32::MAX / 2);
    if count > MAX_RUNS || ids.len() != count || stored.values.len() != stored.runs.len() || !leaves_room_for_more {
        return Err(Fault::Runs);
    }
    // Parsed once for a shape, and not for each of its runs.
    let tags: Vec<Vec<Tag>> = stored.shapes.iter().map(|shape| read_tags(&shape.tags)).collect();
    let rules = read_rules(&stored)?;
    let mut runs = Vec::with_capacity(count);
    for (run, values) in stored.runs.into_iter().zip(stored.values) {
        let shape = stored.shapes.get(run.shape).ok_or(Fault::Shape)?;
        let records = read_records(shape, &tags[run.shape], values)?;
        runs.push(read_run(run, shape, records)?);
    }
    let mut aside = runs.split_off(count);
    let systems = aside.split_off(aside.len().checked_sub(stored.systems).ok_or(Fault::Runs)?);
    let mut document = Document {
        title: stored.title,
        note: stored.note,
        view: read_view(v2::View {
            base: stored.view,
            more: stored.more_view,
        })?,
        rules,
        inferred: stored.provenance.into_iter().collect(),
        directions: read_words(&stored.directions)?,
        goodput: parse_all(&stored.goodput)?,
        assignments: stored
            .assignments
            .iter()
            .map(read_assignment)
            .collect::<Result<_, _>>()?,
        log: read_log(stored.log, aside)?,
        systems: Arc::new(systems),
        runs: Arc::new(runs),
        ..Document::default()
    };
    if stored.unexamined {
        document.reconsider(Reach::Names);
    } else {
        document.refresh();
    }
    Ok(document)
}

fn read_rules(stored: &v2::Report) -> Result<Rules, Fault> {
    Ok(Rules {
        roles: read_words(&stored.roles)?,
        renames: stored.renames.clone(),
        dropped: stored.dropped.iter().copied().collect(),
        columns: read_words(&stored.columns)?,
        patterns: parse_all(&stored.patterns)?,
    })
}

fn read_assignment(stored: &v2::Assignment) -> Result<Assignment, Fault> {
    let condition = |(text, is_plain): &(String, bool)| {
        if *is_plain {
            Condition::Text(text.clone())
        } else {
            Condition::parse(text)
        }
    };
    Ok(Assignment {
        kind: stored.kind.map(read_word).transpose()?,
        conditions: stored.conditions.iter().map(condition).collect(),
        key: stored.key,
        value: stored.value,
    })
}

fn read_words<T: Keyed>(words: &Map<Sym, Sym>) -> Result<Map<Sym, T>, Fault> {
    words.iter().map(|(key, word)| Ok((*key, read_word(*word)?))).collect()
}

fn read_tags(tags: &[Sym]) -> Vec<Tag> {
    tags.iter().copied().map(Tag::from).collect()
}

fn is_flagged(positions: &[usize], at: usize) -> bool {
    positions.binary_search(&at).is_ok()
}

fn read_run(stored: v2::Run, shape: &v2::Shape, records: Vec<Record>) -> Result<Run, Fault> {
    let mut dimensions = read_dimensions(shape, &stored.dimensions)?;
    let spare = dimensions.split_off(dimensions.len().checked_sub(shape.spare).ok_or(Fault::Shape)?);
    let mut run = Run {
        id: RunId(stored.id),
        name: stored.name.unwrap_or_default(),
        named: stored.name.is_some(),
        kind: read_word(shape.kind)?,
        status: read_word(stored.status)?,
        sources: stored.sources.into_iter().map(read_source).collect::<Result<_, _>>()?,
        dimensions,
        spare,
        records,
        result: shape.result.map(Tag::from),
        detail: Detail {
            requests: stored.requests.map(read_requests).map(Arc::new),
            telemetry: stored.telemetry.into_iter().map(read_telemetry).collect(),
        },
        notices: stored.notices.into_iter().map(read_notice).collect::<Result<_, _>>()?,
        own_keys: stored.own_keys.into_iter().map(read_own_key).collect(),
        ..Run::default()
    };
    if let Some(profile) = stored.profile {
        run.set_profile(Profile {
            median_step_ns: stored.median_step,
            footers: stored.footers.map(|(cpu, gpu)| Footers { cpu, gpu }),
            ..read_profile(profile)?
        });
    }
    Ok(run)
}

fn read_dimensions(shape: &v2::Shape, values: &[Sym]) -> Result<Vec<Dimension>, Fault> {
    if shape.dimensions.len() != values.len() {
        return Err(Fault::Shape);
    }
    let mut dimensions = Vec::with_capacity(values.len());
    for (at, (&key, &value)) in shape.dimensions.iter().zip(values).enumerate() {
        let set_by = if is_flagged(&shape.by_user, at) {
            SetBy::User
        } else if is_flagged(&shape.by_names, at) {
            SetBy::Names
        } else if is_flagged(&shape.by_settings, at) {
            SetBy::Settings
        } else {
            SetBy::File
        };
        let private = is_flagged(&shape.private, at);
        dimensions.push(Dimension {
            key,
            value,
            unit: Sym::default(),
            private,
            set_by,
        });
    }
    for &(at, unit) in &shape.dimension_units {
        dimensions.get_mut(at).ok_or(Fault::Shape)?.unit = unit;
    }
    Ok(dimensions)
}

fn read_records(shape: &v2::Shape, tags: &[Tag], values: Vec<v1::Number>) -> Result<Vec<Record>, Fault> {
    if tags.len() != values.len() {
        return Err(Fault::Shape);
    }
    let mut records = Vec::with_capacity(values.len());
    for (at, (&tag, v1::Number(value))) in tags.iter().zip(values).enumerate() {
        let mut record = Record::new(tag, value, "");
        record.estimated = is_flagged(&shape.estimated, at);
        (record.source, record.key) = shape.origins.get(at).copied().unwrap_or_default();
        records.push(record);
    }
    for &(at, unit) in &shape.units {
        records.get_mut(at).ok_or(Fault::Shape)?.unit = unit;
    }
    Ok(records)
}

fn read_source((path, format, family, grade, digest): v1::Source) -> Result<Source, Fault> {
    Ok(Source {
        path,
        format,
        family: read_word(family)?,
        grade: read_word(grade)?,
        digest: u64::from_str_radix(&digest, 16).map_err(|_| Fault::Word(digest))?,
    })
}

fn read_notice((level, text, file, line): v1::Notice) -> Result<Notice, Fault> {
    let level = read_word(level)?;
    Ok(Notice {
        level,
        text,
        file,
        line,
    })
}

fn read_telemetry((metric, gpu, points): v1::Telemetry) -> Telemetry {
    Telemetry { metric, gpu, points }
}

fn read_own_key((key, json, is_metric): v1::OwnKey) -> OwnKey {
    OwnKey { key, json, is_metric }
}

fn read_requests(stored: v1::Requests) -> Requests {
    let mut rows = Vec::with_capacity(stored.rows.len());
    for (at, values) in stored.rows.into_iter().enumerate() {
        let mut request = Request {
            failed: is_flagged(&stored.failed, at),
            ..Request::default()
        };
        for (field, value) in request.values_mut().into_iter().zip(values) {
            *field = value;
        }
        rows.push(request);
    }
    Requests {
        rows,
        seconds: stored.seconds,
        gap_by_position: stored.gap_by_position,
        gaps: stored
            .gaps
            .map(|(start, width, counts)| Histogram { start, width, counts }),
        reasoning: stored.reasoning,
    }
}
