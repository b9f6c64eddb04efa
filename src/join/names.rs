//! Short names, made of just what tells runs apart.

use itertools::Itertools;

use super::Keys;
use crate::model::{
    Kind, Map, Role, Run, Status, Sym,
    dimension::{LOADS, phrase},
};

const LONGEST_PART: usize = 48;
const PROVENANCE: [&str; 6] = ["run_folder", "file", "repeat", "date", "pid", "id"];

/// For each run, its values of those keys that split the runs it had been among until then.
pub fn distinguish(runs: &[&Run], keys: &[Sym]) -> Vec<Vec<String>> {
    let mut parts = vec![Vec::new(); runs.len()];
    split(runs, vec![(0..runs.len()).collect()], keys, &mut parts);
    parts
}

fn split(runs: &[&Run], mut groups: Vec<Vec<usize>>, keys: &[Sym], parts: &mut [Vec<String>]) -> Vec<Vec<usize>> {
    for &key in keys {
        let mut next = Vec::new();
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            if group.iter().map(|at| runs[*at].get(key)).all_equal() {
                next.push(group);
                continue;
            }
            let mut by_value: Map<Option<Sym>, Vec<usize>> = Map::default();
            group
                .into_iter()
                .for_each(|at| by_value.entry(runs[at].get(key)).or_default().push(at));
            for (value, group) in by_value {
                value
                    .map(|value| part(key, value))
                    .inspect(|part| group.iter().for_each(|at| parts[*at].push(part.clone())));
                next.push(group);
            }
        }
        groups = next;
    }
    groups
}

fn regroup<K: Ord>(groups: Vec<Vec<usize>>, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let parts = |mut group: Vec<usize>| {
        group.sort_by_cached_key(|at| key(*at));
        group.chunk_by(|a, b| key(*a) == key(*b)).map(Vec::from).collect_vec()
    };
    groups.into_iter().flat_map(parts).collect()
}

pub fn assign(runs: &mut [Run], keys: &Keys) {
    let all: Vec<&Run> = runs.iter().collect();
    let private: Vec<Sym> = all
        .iter()
        .flat_map(|run| &run.dimensions)
        .filter(|dimension| dimension.private)
        .map(|dimension| dimension.key)
        .unique()
        .collect();
    let (late, configurations): (Vec<Sym>, Vec<Sym>) = keys
        .varying(&all, &[Role::Configuration])
        .into_iter()
        .partition(|key| private.contains(key));
    let mut parts = vec![Vec::new(); all.len()];
    let mut groups = regroup(vec![(0..all.len()).collect()], |at| all[at].kind);
    // A profile is known by its file, not by the GPU or the command in it.
    if all.iter().all(|run| run.kind == Kind::Profile) {
        groups = split(
            &all,
            groups,
            &["folder", "run_folder", "file"].map(Sym::new),
            &mut parts,
        );
    }
    groups = split(&all, groups, &configurations, &mut parts);
    let loads = keys.loads(&all);
    // Every run of a sweep says its load, even one that is alone in its series.
    for (run, parts) in all.iter().zip(&mut parts) {
        let named = loads
            .iter()
            .filter(|key| LOADS.contains(&key.as_str()) || loads.len() == 1);
        parts.extend(named.filter_map(|key| Some(part(*key, run.get(*key)?))));
    }
    for (run, parts) in all
        .iter()
        .zip(&mut parts)
        .filter(|(run, parts)| run.status != Status::Valid && !parts.is_empty())
    {
        parts.push(run.status.key().into());
    }
    groups = regroup(groups, |at| all[at].status);
    groups = split(&all, groups, &loads, &mut vec![Vec::new(); all.len()]);
    split(
        &all,
        groups,
        &[&PROVENANCE.map(Sym::new)[..], &late].concat(),
        &mut parts,
    );
    let names: Vec<String> = all
        .iter()
        .zip(parts)
        .map(|(run, parts)| {
            if parts.is_empty() {
                own_name(run)
            } else {
                parts.join(", ")
            }
        })
        .collect();
    let mut counts: Map<&str, (usize, usize)> = Map::default();
    names.iter().for_each(|name| counts.entry(name).or_default().0 += 1);
    for (run, name) in runs.iter_mut().zip(&names).filter(|(run, _)| !run.named) {
        let (total, seen) = &mut counts[name.as_str()];
        *seen += 1;
        run.name = if *total > 1 {
            format!("{name} #{seen}").into()
        } else {
            Sym::new(name)
        };
    }
}

fn own_name(run: &Run) -> String {
    let keys = ["model", "benchmark", "scenario", "concurrency", "request_rate"];
    let name = keys
        .iter()
        .filter_map(|key| Some(part(Sym::new(key), run.dimension(key)?)))
        .join(", ");
    let file = run
        .sources
        .first()
        .and_then(|source| source.path.as_str().rsplit('/').next())
        .filter(|file| !file.is_empty());
    if name.is_empty() {
        file.or(run.dimension("tool").map(Sym::as_str)).unwrap_or("run").into()
    } else {
        name
    }
}

fn part(key: Sym, value: Sym) -> String {
    let text = phrase(&key, &value);
    let length = text.chars().count();
    // Long names tend to differ at their end.
    let keep = |from: usize, count: usize| text.chars().skip(from).take(count).collect::<String>();
    if length <= LONGEST_PART {
        text
    } else {
        format!(
            "{}…{}",
            keep(0, LONGEST_PART / 3),
            keep(length - LONGEST_PART * 2 / 3, length)
        )
    }
}
