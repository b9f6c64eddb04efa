//! Whether a fragment describes the same run as another file in its folder.

use crate::model::{Family, Grade, Key, Metric, Run, Stat, Tag, key, metric};

/// A folder with more runs than this is a flat pile, in which only the latest are tried.
const MOST_TRIED: usize = 1024;

/// Values that two files of one run share, and two runs do not. Raw data may cover other requests than a summary,
/// so one that agrees is enough.
const WITNESSES: &[(Metric, Stat)] = &[
    (metric::REQUEST_LATENCY, Stat::Max),
    (metric::REQUEST_LATENCY, Stat::Min),
    (metric::REQUEST_LATENCY, Stat::Avg),
    (metric::REQUEST_LATENCY, Stat::P90),
    (metric::REQUEST_LATENCY, Stat::P99),
    (metric::REQUEST_THROUGHPUT, Stat::Avg),
    (metric::OUTPUT_TOKEN_THROUGHPUT, Stat::Avg),
    (metric::SCHEDULED_REQUEST_RATE, Stat::Avg),
    (metric::KERNEL_TIME, Stat::Sum),
    (metric::API_TIME, Stat::Sum),
];

pub fn find<'a>(fragment: &Run, neighbours: impl DoubleEndedIterator<Item = (usize, &'a Run)>) -> Option<usize> {
    let source = fragment.sources.first()?;
    let lacks_format = |run: &Run| {
        run.sources
            .iter()
            .all(|other| other.format != source.format && other.path != source.path)
    };
    let candidates: Vec<(usize, &Run)> = neighbours
        .rev()
        .take(MOST_TRIED)
        .filter(|(_, run)| lacks_format(run))
        .collect();
    let same = |run: &Run, key: Key| run.dimension(key) == fragment.dimension(key);
    let score = |run: &Run| match (source.family, agreeing(fragment, run)) {
        (Family::ModelAnalyzer, _) => [
            key::MODEL,
            key::MODEL_CONFIG,
            key::BATCH_SIZE,
            key::CONCURRENCY,
            key::REQUEST_RATE,
        ]
        .into_iter()
        .all(|key| same(run, key))
        .then_some(1),
        // Two runs of one program can take the same time to four digits.
        (Family::Nvprof, _)
            if !same(run, key::PID) && run.dimension(key::PID).and(fragment.dimension(key::PID)).is_some() =>
        {
            None
        }
        (Family::Nsys | Family::Rocprof, _)
            if !same(run, key::PROFILE)
                && run
                    .dimension(key::PROFILE)
                    .and(fragment.dimension(key::PROFILE))
                    .is_some() =>
        {
            None
        }
        (_, Some(count)) => (count > 0).then_some(count),
        (Family::Nsys | Family::Rocprof, None) => same(run, key::PROFILE).then_some(0),
        (Family::Nvprof, None) => (same(run, key::PID) && run.dimension(key::PID).is_some()).then_some(0),
        (_, None) => (candidates.len() == 1).then_some(0),
    };
    candidates
        .iter()
        .filter_map(|(at, run)| Some((score(run)?, *at)))
        .max_by_key(|found| found.0)
        .map(|found| found.1)
}

/// How many witnesses agree; `None` if the two have none in common.
fn agreeing(a: &Run, b: &Run) -> Option<usize> {
    let two_decimals = [a, b]
        .iter()
        .flat_map(|run| &run.sources)
        .any(|source| source.grade == Grade::Rounded || source.family == Family::Mlperf);
    let is_profile = a.profile.is_some();
    let agree = |(x, y): &(f64, f64)| {
        (x - y).abs() <= x.abs() * if is_profile { 2e-4 } else { 1e-5 } + if two_decimals { 0.0051 } else { 0.0 }
    };
    let tags = WITNESSES.iter().map(|(metric, stat)| Tag::new(*metric, *stat));
    let shared: Vec<(f64, f64)> = tags.filter_map(|tag| a.value(tag).zip(b.value(tag))).collect();
    // A slow rate rounded to two decimals agrees by chance.
    let telling = |pair: &&(f64, f64)| !two_decimals || pair.0 > 5.0 || shared.iter().all(agree);
    (!shared.is_empty()).then(|| shared.iter().filter(telling).filter(|pair| agree(pair)).count())
}
