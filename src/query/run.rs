//! The Run view: what did this run do?

use itertools::Itertools;

use super::{distribution::Overlay, profile::ProfileAnswer};
use crate::{
    analysis::{
        derive,
        headline::{self, LATENCIES},
        sweep,
    },
    model::{Histogram, Metric, Record, Requests, Run, Set, Stat, Tag, metric},
    report::Document,
    stats,
};

const MOST_FIGURES: usize = 8;
const MOST_OFFERED: usize = 200;

pub struct RunAnswer<'a> {
    pub run: &'a Run,
    /// The runs around it, and itself, to turn to.
    pub neighbours: &'a [Run],
    pub figures: Vec<&'a Record>,
    /// The latency that its first figure was reached at.
    pub cost: Option<&'a Record>,
    pub profile: Option<ProfileAnswer<'a>>,
    pub records: RecordGrid<'a>,
    pub gpu_records: RecordGrid<'a>,
    pub percentiles: Vec<Overlay>,
    pub requests: Option<RequestsAnswer<'a>>,
    /// The GPUs that have readings, and those of them that count.
    pub gpus: Vec<u16>,
    pub busy_gpus: Vec<u16>,
}

/// A row for each metric, and a column for each statistic.
pub struct RecordGrid<'a> {
    pub stats: Vec<Stat>,
    pub rows: Vec<RecordRow<'a>>,
}

pub struct RecordRow<'a> {
    pub first: &'a Record,
    pub cells: Vec<Option<&'a Record>>,
}

pub struct RequestsAnswer<'a> {
    pub requests: &'a Requests,
    pub histograms: Vec<(Metric, Histogram)>,
    pub cumulative: Vec<Overlay>,
    /// How many met every limit. `None` without limits, or where the run did not measure what one is on.
    pub good: Option<usize>,
}

impl<'a> RunAnswer<'a> {
    pub fn of(document: &'a Document, run: &'a Run) -> Self {
        let (by_gpu, own): (Vec<&Record>, Vec<&Record>) =
            run.records.iter().partition(|record| record.tag.gpu.is_some());
        let latencies = LATENCIES.into_iter().chain([metric::BATCH_LATENCY]);
        Self {
            run,
            neighbours: neighbours(document.runs(), run),
            figures: figures(document, run),
            cost: sweep::default_cost(&[run]).and_then(|tag| run.record(tag)),
            profile: run
                .profile
                .as_deref()
                .map(|profile| ProfileAnswer::of(profile, document.view())),
            records: RecordGrid::of(run, own),
            gpu_records: RecordGrid::of(run, by_gpu),
            percentiles: latencies
                .filter_map(|metric| Overlay::of_percentiles(metric, &[&[run]]))
                .collect(),
            requests: run
                .detail
                .requests
                .as_deref()
                .map(|requests| RequestsAnswer::of(document, requests)),
            gpus: derive::gpus(run),
            busy_gpus: derive::busy_gpus(run),
        }
    }
}

fn neighbours<'a>(all: &'a [Run], run: &Run) -> &'a [Run] {
    let position = all.iter().position(|other| other.id == run.id).unwrap_or(0);
    let end = all.len().min(position.saturating_sub(MOST_OFFERED / 2) + MOST_OFFERED);
    &all[end.saturating_sub(MOST_OFFERED)..end]
}

fn figures<'a>(document: &Document, run: &'a Run) -> Vec<&'a Record> {
    let mut tags = headline::of_run(run, document.directions());
    tags.extend(headline::PROFILE_TOTALS.map(|metric| Tag::new(metric, Stat::Sum)));
    let mut figures = tags
        .into_iter()
        .unique()
        .filter_map(|tag| run.record(tag))
        .collect_vec();
    let is_no_news = |record: &&Record| record.tag == Tag::error_rate() && record.value == 0.0;
    figures.retain(|record| !is_no_news(record));
    // What went wrong is never pushed out by what went well.
    let warnings = figures
        .extract_if(.., |record| record.tag == Tag::error_rate())
        .collect_vec();
    figures.truncate(MOST_FIGURES);
    figures.extend(warnings);
    figures.extend(run.record(Tag::avg(metric::USAGE_OUTPUT_TOKEN_THROUGHPUT)));
    figures
}

impl<'a> RecordGrid<'a> {
    /// A number that names no statistic stands with the means.
    fn of(run: &'a Run, mut records: Vec<&'a Record>) -> Self {
        let stats = records
            .iter()
            .map(|record| record.tag.stat.max(Stat::Avg))
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let mut seen = Set::default();
        records.retain(|record| {
            seen.insert(Tag {
                stat: record.tag.stat.min(Stat::Avg),
                ..record.tag
            })
        });
        records.sort_by_cached_key(|record| record.tag.listing_order());
        let row = |first: &'a Record| {
            let cell = |stat: &Stat| match first.tag.stat {
                Stat::Plain => (*stat == Stat::Avg).then_some(first),
                _ => run.record(Tag {
                    stat: *stat,
                    ..first.tag
                }),
            };
            RecordRow {
                first,
                cells: stats.iter().map(cell).collect(),
            }
        };
        let rows = records.into_iter().map(row).collect();
        Self { stats, rows }
    }
}

impl<'a> RequestsAnswer<'a> {
    fn of(document: &Document, requests: &'a Requests) -> Self {
        let (mut histograms, mut cumulative) = (Vec::new(), Vec::new());
        for metric in LATENCIES {
            let sorted = stats::sorted(requests.column(metric));
            histograms.extend(stats::histogram(&sorted).map(|histogram| (metric, histogram)));
            cumulative.extend(Overlay::of_samples(metric, &[sorted]));
        }
        Self {
            requests,
            histograms,
            cumulative,
            good: derive::good_requests(requests, document.goodput()),
        }
    }
}
