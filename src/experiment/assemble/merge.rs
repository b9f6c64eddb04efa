//! Makes one run of two fragments, with the same result in either order.

use std::{cmp::Reverse, mem, sync::Arc};

use itertools::Itertools;

use crate::model::{Grade, Level, Map, Notice, Record, Run, SetBy, Source, Tag, key, metric};

const USAGE_TOLERANCE: f64 = 0.05;

fn rank(source: &Source) -> impl Ord + use<> {
    (source.grade, Reverse(source.format))
}

pub fn merge(run: &mut Run, mut other: Run) {
    if other.sources.first().map(rank) < run.sources.first().map(rank) {
        (other.id, other.name, other.named) = (run.id, run.name, run.named);
        mem::swap(run, &mut other);
    }
    keep_usage(run, &mut other);
    let sources: Vec<Source> = run
        .sources
        .iter()
        .chain(&other.sources)
        .copied()
        .sorted_by_cached_key(rank)
        .collect();
    let renumbered = |part: &Run| {
        let place = |record: &Record| {
            sources
                .iter()
                .position(|source| part.sources.get(usize::from(record.source)) == Some(source))
        };
        part.records
            .iter()
            .filter(|record| !record.derived)
            .map(|record| Record {
                source: place(record).unwrap_or(0) as u8,
                ..*record
            })
            .collect_vec()
    };
    run.records = best_records([renumbered(run), renumbered(&other)].concat(), &sources);
    run.sources = sources;
    for dimension in other.dimensions {
        if dimension.set_by == SetBy::User || run.get(dimension.key).is_none() {
            run.put(dimension);
        }
    }
    sort_dimensions(run);
    run.status = run.status.max(other.status);
    run.result = run.result.or(other.result);
    run.detail.requests = run.detail.requests.take().or(other.detail.requests);
    run.detail.telemetry.extend(other.detail.telemetry);
    run.own_keys.extend(other.own_keys);
    other.notices.into_iter().for_each(|notice| run.notify(notice));
    run.notices.sort_by_cached_key(|notice| notice.file);
    // A profile with single launches has all that its summary has, to the nanosecond.
    let mut profiles = run
        .profile
        .take()
        .into_iter()
        .chain(other.profile)
        .map(Arc::unwrap_or_clone)
        .sorted_by_cached_key(|profile| profile.gpus.is_empty());
    if let Some(mut profile) = profiles.next() {
        profiles.for_each(|other| profile.complete_with(other));
        run.records.clear();
        run.set_profile(profile);
    }
}

/// Puts dimensions in an order that does not depend on which files a run had.
pub fn sort_dimensions(run: &mut Run) {
    run.dimensions
        .sort_by_cached_key(|dimension| (crate::model::dimension::position(&dimension.key), dimension.key));
}

/// Each metric comes whole from the best grade of file that has it; within a grade, more digits win.
fn best_records(mut records: Vec<Record>, sources: &[Source]) -> Vec<Record> {
    let grade = |record: &Record| sources[usize::from(record.source)].grade;
    if sources[0].grade == Grade::Summary {
        records.retain(|record| grade(record) != Grade::Rounded);
    }
    let mut best: Map<_, Grade> = Map::default();
    for record in &records {
        best.entry((record.tag.metric, record.tag.gpu))
            .and_modify(|best| *best = grade(record).min(*best))
            .or_insert(grade(record));
    }
    records.retain(|record| best[&(record.tag.metric, record.tag.gpu)] == grade(record));
    records.sort_by_cached_key(|record| {
        (
            record.tag.order(),
            Reverse(format!("{:e}", record.value).len()),
            record.source,
        )
    });
    records.dedup_by_key(|record| record.tag);
    records
}

/// Where the server's token counts disagree with the summary's, both are kept under their own names.
fn keep_usage(summary: &mut Run, raw: &mut Run) {
    let tag = Tag::avg(metric::OUTPUT_TOKEN_THROUGHPUT);
    let is_usage = raw.dimension(key::TOKEN_SOURCE).is_some_and(|source| source == "usage");
    let Some((theirs, usage)) = summary
        .value(tag)
        .zip(raw.value(tag))
        .filter(|(a, b)| is_usage && (b / a - 1.0).abs() > USAGE_TOLERANCE)
    else {
        return;
    };
    raw.records
        .retain(|record| record.tag.metric != metric::TOTAL_TOKEN_THROUGHPUT);
    for record in raw.records.iter_mut().filter(|record| {
        record.tag.metric == metric::OUTPUT_TOKEN_THROUGHPUT || record.tag.metric == metric::OUTPUT_SEQUENCE_LENGTH
    }) {
        record.tag.metric = format!("usage_{}", record.tag.metric).into();
    }
    let cause = match raw.detail.requests.as_ref().is_some_and(|requests| requests.reasoning) {
        true => "the answers hold reasoning, which GenAI-Perf does not count",
        false => "GenAI-Perf counted with another tokenizer than the server's",
    };
    let text = format!(
        "The summary gives {theirs:.1} output tokens/s and the server's usage {usage:.1}, because {cause}. Both are shown."
    );
    summary.notify(Notice {
        file: summary.sources[0].path,
        ..Notice::new(Level::Warning, text)
    });
}
