//! From a report to what may leave its owner's machine. This one step comes before any encoding.

use super::{Page, Report, Side};
use crate::{
    analysis::{contains, headline},
    model::{Detail, Map, Record, Role, Run, Set, SetBy, Sym, privacy::without_locations},
    stats::round_significant,
};

/// The precision of a link.
pub const DIGITS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    /// Command lines, hosts, addresses and absolute paths.
    pub private: bool,
    /// Single requests, telemetry and timelines.
    pub detail: bool,
    /// Only the runs that the current view shows.
    pub view_only: bool,
}

impl Choices {
    /// Every run with all its detail, and nothing private.
    pub const WHOLE: Self = Self {
        private: false,
        detail: true,
        view_only: false,
    };
}

pub fn for_file(report: &Report, choices: Choices) -> Report {
    let mut shared = report.clone();
    if choices.view_only {
        keep_view(report, &mut shared);
    }
    if !choices.private {
        redact(&mut shared);
    }
    if !choices.detail && report.runs.iter().any(has_detail) {
        shared.edit(|runs| runs.iter_mut().for_each(drop_detail));
    }
    shared
}

/// Without the files and keys that values came from, and rounded.
pub fn for_link(report: &Report, choices: Choices) -> Report {
    let mut shared = for_file(report, choices);
    shared.view.ticked.clear();
    let names: Vec<Sym> = shared.runs.iter().map(|run| run.name).collect();
    shared.edit(|runs| runs.iter_mut().for_each(lighten));
    // A name that came from a file's name can no longer be worked out.
    shared.edit(|runs| {
        runs.iter_mut()
            .zip(names)
            .filter(|(run, name)| run.name != *name)
            .for_each(|(run, name)| (run.name, run.named) = (name, true))
    });
    shared
}

pub fn has_detail(run: &Run) -> bool {
    run.detail != Detail::default()
        || run
            .profile
            .iter()
            .flat_map(|profile| &profile.gpus)
            .any(|used| !used.timeline.is_empty())
}

fn keep_view(report: &Report, shared: &mut Report) {
    let in_view: Vec<&Run> = match report.view.page {
        Page::Run => report.current().into_iter().collect(),
        Page::Compare => report.sides().iter().flat_map(|side| report.side(side)).collect(),
        Page::Runs | Page::Sweep => report.shown(),
    };
    let ids: Set<_> = in_view.iter().map(|run| run.id).collect();
    let view = &report.view;
    let chosen = view
        .columns
        .keys()
        .chain(&view.x)
        .chain(&view.y)
        .map(|key| crate::model::Tag::parse(key));
    let limited = view
        .limits
        .iter()
        .map(|limit| limit.tag)
        .chain(view.objectives.iter().map(|objective| objective.tag))
        .chain(view.metric);
    let filtered = view
        .filters
        .iter()
        .map(String::as_str)
        .chain(view.find.split_whitespace())
        .filter_map(|term| Some(term.parse::<crate::analysis::Limit>().ok()?.tag));
    let tags: Set<_> = headline::of_runs(&in_view, &report.directions)
        .into_iter()
        .chain(chosen)
        .chain(limited)
        .chain(filtered)
        .collect();
    shared.view.sides = if view.page == Page::Compare {
        report.sides()
    } else {
        Vec::new()
    };
    shared.edit(|runs| {
        runs.retain(|run| ids.contains(&run.id));
        for run in runs {
            run.named = true;
            // A table of runs shows a few of each run's records, and none of its kernels.
            if matches!(view.page, Page::Runs | Page::Sweep) && !tags.is_empty() {
                run.profile = None;
                run.records = run
                    .records
                    .iter()
                    .filter(|record| tags.contains(&record.tag))
                    .map(|record| Record {
                        derived: false,
                        ..*record
                    })
                    .collect();
            }
        }
    });
}

fn drop_detail(run: &mut Run) {
    // Goodput cannot be worked out again without the requests.
    run.records
        .iter_mut()
        .filter(|record| record.tag.metric == "goodput_within_limits")
        .for_each(|record| record.derived = false);
    run.detail = Detail::default();
    run.profile
        .iter_mut()
        .flat_map(|profile| &mut profile.gpus)
        .for_each(|used| used.timeline.clear());
}

fn lighten(run: &mut Run) {
    let round = |value: &mut f64| {
        *value = if value.fract() == 0.0 && value.abs() < 1e15 {
            *value
        } else {
            round_significant(*value, DIGITS)
        }
    };
    (run.sources, run.own_keys) = Default::default();
    // In one order, runs with the same tags share their list of them.
    run.records.sort_by_cached_key(|record| record.tag.listing_order());
    run.notices
        .iter_mut()
        .for_each(|notice| (notice.file, notice.line) = Default::default());
    for record in run.records.iter_mut().filter(|_| run.profile.is_none()) {
        (record.source, record.key) = Default::default();
        round(&mut record.value);
    }
    run.profile
        .iter_mut()
        .flat_map(|profile| &mut profile.activities)
        .flat_map(|activity| &mut activity.counters)
        .for_each(|counter| round(&mut counter.value));
    run.detail
        .telemetry
        .iter_mut()
        .flat_map(|series| &mut series.points)
        .flat_map(|(time, value)| [time, value])
        .for_each(round);
    if let Some(requests) = &mut run.detail.requests {
        requests
            .rows
            .iter_mut()
            .flat_map(|request| request.values_mut())
            .flatten()
            .chain(&mut requests.gap_by_position)
            .for_each(round);
    }
}

/// Removes private values. Where only such a value tells runs apart, an alias does.
fn redact(report: &mut Report) {
    let mut private: Map<Sym, Set<Sym>> = Map::default();
    for dimension in report
        .runs
        .iter()
        .flat_map(|run| &run.dimensions)
        .filter(|dimension| dimension.private)
    {
        private.entry(dimension.key).or_default().insert(dimension.value);
    }
    let all: Vec<&Run> = report.runs.iter().collect();
    let telling = report.keys.varying(&all, &[Role::Configuration, Role::Load]);
    let alias = |key: Sym, value: Sym| {
        Some(Sym::from(format!(
            "{} {}",
            key.replace('_', " "),
            private.get(&key)?.get_index_of(&value)? + 1
        )))
    };
    let view = &mut report.view;
    for side in &mut view.sides {
        if let Side::Set(key, value) = side {
            *value = alias(*key, *value).unwrap_or(*value);
        }
    }
    for filter in &mut view.filters {
        let aliased = filter.split_once('=').and_then(|(key, value)| {
            Some(format!(
                "{key}={}",
                alias(key.trim_end_matches('!').into(), value.into())?
            ))
        });
        *filter = aliased.unwrap_or_else(|| without_locations(filter).into());
    }
    let reveals = |word: &str| {
        private
            .values()
            .flatten()
            .any(|value| contains(value, &word.to_lowercase()))
            && !all
                .iter()
                .flat_map(|run| &run.dimensions)
                .any(|open| !open.private && contains(&open.value, &word.to_lowercase()))
    };
    view.find = view
        .find
        .split_whitespace()
        .filter(|term| !reveals(term.rsplit('=').next().unwrap_or(term)))
        .collect::<Vec<_>>()
        .join(" ");
    view.search = without_locations(&view.search).into();
    view.sorts.retain(|_, (column, _)| {
        without_locations(column) == **column && !private.values().any(|values| values.contains(column))
    });
    let scrub = |text: Sym| {
        if text.contains(['/', '\\']) {
            Sym::new(&without_locations(&text))
        } else {
            text
        }
    };
    let redact_run = |run: &mut Run| {
        let own: Vec<Sym> = run
            .dimensions
            .iter()
            .filter(|dimension| dimension.private && dimension.value.len() > 3)
            .map(|dimension| dimension.value)
            .collect();
        let clean = |text: &str| {
            without_locations(
                &own.iter()
                    .fold(text.to_owned(), |text, value| text.replace(value.as_str(), "…")),
            )
            .into_owned()
        };
        run.own_keys.clear();
        run.notices
            .iter_mut()
            .for_each(|notice| notice.text = clean(&notice.text));
        run.name = if run.named { clean(&run.name).into() } else { run.name };
        run.records
            .iter_mut()
            .for_each(|record| (record.tag.metric, record.key) = (scrub(record.tag.metric), scrub(record.key)));
        run.profile
            .iter_mut()
            .flat_map(|profile| &mut profile.activities)
            .for_each(|activity| activity.name = scrub(activity.name));
        run.dimensions
            .retain(|dimension| !dimension.private || telling.contains(&dimension.key));
        for dimension in &mut run.dimensions {
            if dimension.private {
                (dimension.value, dimension.private, dimension.set_by) = (
                    alias(dimension.key, dimension.value).unwrap_or_default(),
                    false,
                    SetBy::User,
                );
            }
            dimension.key = scrub(dimension.key);
        }
    };
    report.edit(|runs| runs.iter_mut().for_each(redact_run));
}
