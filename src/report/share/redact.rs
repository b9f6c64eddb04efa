//! Removes private values. Where only such a value tells runs apart, an alias does.

use std::sync::Arc;

use itertools::Itertools;

use super::spare::is_needed_to_compare;
use crate::{
    analysis::contains,
    experiment::Pattern,
    model::{
        Dimension, Map, Run, Set, SetBy, Sym,
        privacy::{host_in_trace_name, is_private, without_locations, without_secrets},
    },
    report::{Report, Side, View},
};

pub fn redact(report: &mut Report) {
    Arc::make_mut(&mut report.runs).iter_mut().for_each(hide_located_names);
    let private = Private::in_runs(report.runs());
    let telling = report.experiment.telling(&report.runs.iter().collect_vec());
    redact_view(&mut report.view, &private, &report.runs);
    report.rules.patterns.retain(|pattern| !private.is_spelt_in(pattern));
    report.edit(|runs| {
        let mut hosts = Set::default();
        for run in runs {
            redact_paths(run, &mut hosts);
            redact_texts(run);
            redact_dimensions(run, &private, &telling);
        }
    });
}

/// What was worked out from the name of a host is as private as the host.
fn hide_located_names(run: &mut Run) {
    let hosts = hosts(run);
    for dimension in run.dimensions.iter_mut().filter(|own| own.set_by == SetBy::Names) {
        let is_a_word = dimension.value.contains(char::is_alphabetic);
        dimension.private |= is_a_word && hosts.iter().any(|host| host.contains(dimension.value.as_str()));
    }
}

/// The hosts and users that the run's path spells.
fn hosts(run: &Run) -> Vec<&'static str> {
    let path = run.path();
    let recorded = private_dimensions(run)
        .map(|own| own.value)
        .filter(|value| is_telltale(*value));
    let mut hosts = recorded
        .map(Sym::as_str)
        .filter(|value| path.contains(value))
        .collect_vec();
    for name in path.split('/') {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        hosts.extend([name, stem].into_iter().find(|text| is_private("", text)));
        hosts.extend(host_in_trace_name(name));
    }
    hosts
}

/// The private values of each key.
struct Private(Map<Sym, Set<Sym>>);

impl Private {
    fn in_runs(runs: &[Run]) -> Self {
        let mut values: Map<Sym, Set<Sym>> = Map::default();
        for dimension in runs.iter().flat_map(private_dimensions) {
            values.entry(dimension.key).or_default().insert(dimension.value);
        }
        Self(values)
    }

    /// Such as `command 2`.
    fn alias(&self, key: Sym, value: Sym) -> Option<Sym> {
        let number = self.0.get(&key)?.get_index_of(&value)? + 1;
        Some(format!("{} {number}", key.replace('_', " ")).into())
    }

    fn values(&self) -> impl Iterator<Item = &Sym> {
        self.0.values().flatten()
    }

    fn is_spelt_in(&self, pattern: &Pattern) -> bool {
        let text = pattern.to_string();
        without_locations(&text) != text
            || self
                .values()
                .any(|value| is_telltale(*value) && text.contains(value.as_str()))
    }
}

/// With those that the user has dropped, which paths may still spell.
fn private_dimensions(run: &Run) -> impl Iterator<Item = &Dimension> {
    run.dimensions
        .iter()
        .chain(&run.spare)
        .filter(|dimension| dimension.private)
}

/// A shorter value turns up in other text by chance.
fn is_telltale(value: Sym) -> bool {
    value.len() > 3
}

fn redact_view(view: &mut View, private: &Private, runs: &[Run]) {
    for side in &mut view.sides {
        if let Side::Set(key, value) = side {
            *value = private.alias(*key, *value).unwrap_or(*value);
        }
    }
    for filter in &mut view.filters {
        *filter = aliased_filter(filter, private).unwrap_or_else(|| without_locations(filter).into());
    }
    view.find = view
        .find
        .split_whitespace()
        .filter(|term| !finds_only_private(term, private, runs))
        .join(" ");
    view.search = without_locations(&view.search).into();
    view.sorts
        .retain(|_, (column, _)| without_locations(column) == **column && !private.values().contains(column));
}

fn aliased_filter(filter: &str, private: &Private) -> Option<String> {
    let (key, value) = filter.split_once('=')?;
    let alias = private.alias(key.trim_end_matches('!').into(), value.into())?;
    Some(format!("{key}={alias}"))
}

fn finds_only_private(term: &str, private: &Private, runs: &[Run]) -> bool {
    let word = term.rsplit('=').next().unwrap_or(term).to_lowercase();
    let mut open = runs
        .iter()
        .flat_map(|run| &run.dimensions)
        .filter(|dimension| !dimension.private);
    private.values().any(|value| contains(value, &word)) && !open.any(|dimension| contains(&dimension.value, &word))
}

/// A file may be named for its host. The stand-in keeps the paths of two hosts apart.
fn redact_paths(run: &mut Run, hosts: &mut Set<&'static str>) {
    let guessed = private_dimensions(run)
        .filter(|own| own.set_by == SetBy::Names)
        .map(|own| own.value.as_str());
    let spelt = self::hosts(run).into_iter().chain(guessed).collect_vec();
    let stand_ins = spelt
        .into_iter()
        .map(|host| (host, format!("host{}", hosts.insert_full(host).0 + 1)))
        .collect_vec();
    let redacted = |path: Sym| -> Sym {
        let text = stand_ins
            .iter()
            .fold(path.to_string(), |text, (host, stand_in)| text.replace(host, stand_in));
        let clean = |name: &str| without_locations(&without_secrets(name)).into_owned();
        text.split('/').map(clean).join("/").into()
    };
    for source in &mut run.sources {
        source.path = redacted(source.path);
    }
    for notice in &mut run.notices {
        notice.file = redacted(notice.file);
    }
    for file in run
        .dimensions
        .iter_mut()
        .filter(|own| own.key == "file" && !own.private)
    {
        file.value = redacted(file.value);
    }
}

fn redact_texts(run: &mut Run) {
    let own = private_dimensions(run)
        .map(|own| own.value)
        .filter(|value| is_telltale(*value))
        .collect_vec();
    let redacted = |text: &str| {
        let text = own
            .iter()
            .fold(text.to_owned(), |text, value| text.replace(value.as_str(), "…"));
        without_locations(&text).into_owned()
    };
    run.own_keys.clear();
    for notice in &mut run.notices {
        notice.text = redacted(&notice.text);
    }
    if run.named {
        run.name = redacted(&run.name).into();
    }
    for record in &mut run.records {
        record.tag.metric = without_paths(record.tag.metric);
        record.key = without_paths(record.key);
    }
    for activity in run.profile.iter_mut().flat_map(|profile| &mut profile.activities) {
        activity.name = without_paths(activity.name);
    }
}

fn redact_dimensions(run: &mut Run, private: &Private, telling: &[Sym]) {
    run.spare.retain(is_needed_to_compare);
    run.dimensions
        .retain(|dimension| !dimension.private || telling.contains(&dimension.key));
    for dimension in &mut run.dimensions {
        if dimension.private {
            dimension.value = private.alias(dimension.key, dimension.value).unwrap_or_default();
            dimension.private = false;
            dimension.set_by = SetBy::User;
        }
        dimension.key = without_paths(dimension.key);
    }
}

fn without_paths(text: Sym) -> Sym {
    if text.contains(['/', '\\']) {
        Sym::new(&without_locations(&text))
    } else {
        text
    }
}
