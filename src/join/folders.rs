//! Dimensions from where the runs' files lie, relative to each other.

use itertools::Itertools;

use crate::model::{Dimension, Kind, Map, Run, Set, SetBy, Sym, dimension::LOADS, privacy};

const REPEAT_WORDS: &[&str] = &[
    "run",
    "trial",
    "rep",
    "repeat",
    "repetition",
    "iter",
    "iteration",
    "seed",
    "attempt",
    "try",
];
const MLPERF_STRUCTURE: &[&str] = &["results", "compliance", "performance", "accuracy"];

/// A folder or a file, and how many runs it holds.
#[derive(Default)]
struct Node {
    runs: usize,
    children: usize,
    /// One of its children holds several runs, so its children are configurations.
    has_groups: bool,
}

pub fn derive(runs: &mut [Run]) {
    let path = |run: &Run| {
        run.sources
            .first()
            .map(|source| source.path.as_str())
            .filter(|path| !path.is_empty())
    };
    let mut nodes: Map<&str, Node> = Map::default();
    for (parent, node, _) in runs.iter().filter_map(path).flat_map(steps) {
        let count = &mut nodes.entry(node).or_default().runs;
        *count += 1;
        let count = *count;
        let parent = nodes.entry(parent).or_default();
        parent.children += usize::from(count == 1);
        parent.has_groups |= count > 1;
    }
    // Folders such as `agg-48C` and `disagg-96C` name a build and a load at once.
    let mut families: Map<(&str, String), Set<&str>> = Map::default();
    for (run, path) in runs.iter().filter_map(|run| Some((run, path(run)?))) {
        for (parent, _, name) in steps(path) {
            if let Some(mask) = without_load(name, run) {
                families.entry((parent, mask)).or_default().insert(name);
            }
        }
    }
    let total = runs.iter().filter_map(path).count();
    let files_differ = !runs
        .iter()
        .filter_map(path)
        .map(|path| path.rsplit('/').next())
        .all_equal();
    let mut found: Vec<Vec<(String, String)>> = Vec::with_capacity(runs.len());
    for run in runs.iter() {
        let (mut dimensions, mut levels, mut own) = (Vec::new(), 0, Vec::new());
        for (parent, node, name) in path(run).into_iter().flat_map(steps) {
            let (is_file, is_shared) = (Some(node) == path(run), nodes[node].runs == total);
            let stem = if is_file {
                name.rsplit_once('.').map_or(name, |(stem, _)| stem)
            } else {
                name
            };
            let family = without_load(name, run).filter(|mask| families[&(parent, mask.clone())].len() > 1);
            let says_nothing = || {
                run.dimensions
                    .iter()
                    .any(|known| known.set_by == SetBy::File && known.value.eq_ignore_ascii_case(name))
                    || run.kind == Kind::Mlperf && MLPERF_STRUCTURE.contains(&name)
            };
            if is_file && files_differ {
                dimensions.push(("file".into(), name.into()));
            }
            if stem.contains('=') {
                dimensions.extend(assignments(stem));
            } else if is_shared || says_nothing() {
            } else if is_repeat(stem) {
                dimensions.push(("repeat".into(), stem.into()));
            } else if family
                .as_ref()
                .is_some_and(|mask| families[&(parent, mask.clone())].len() == nodes[parent].children)
            {
                own.extend((!is_file).then_some(name));
            } else if family.is_some()
                || nodes[parent].has_groups && (!is_file || nodes[node].runs > 1 && nodes[parent].children > 1)
            {
                levels += 1;
                dimensions.push((
                    if levels == 1 {
                        "folder".into()
                    } else {
                        format!("folder_{levels}")
                    },
                    family.unwrap_or_else(|| stem.into()),
                ));
            } else {
                own.extend((!is_file).then_some(name));
            }
        }
        dimensions.extend((!own.is_empty()).then(|| ("run_folder".into(), own.join("/"))));
        found.push(dimensions);
    }
    for (run, dimensions) in runs.iter_mut().zip(found).filter(|(run, _)| path(run).is_some()) {
        run.dimensions.retain(|dimension| dimension.set_by != SetBy::Folders);
        for (key, value) in dimensions
            .iter()
            .filter(|(key, value)| !value.is_empty() && !privacy::is_secret(key, value))
        {
            let key = Sym::new(key);
            if run.get(key).is_none() {
                run.dimensions.push(Dimension {
                    key,
                    value: Sym::new(value),
                    private: privacy::is_private(&key, value),
                    set_by: SetBy::Folders,
                });
            }
        }
    }
}

/// The path of each step's parent, its own path and its name.
fn steps(path: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let ends = path.match_indices('/').map(|found| found.0).chain([path.len()]);
    ends.scan(0, move |start: &mut usize, end| {
        let from = std::mem::replace(start, end + 1);
        Some((&path[..from.saturating_sub(1)], &path[..end], &path[from..end]))
    })
}

fn is_repeat(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    word.len() < name.len()
        && REPEAT_WORDS
            .iter()
            .any(|known| word.trim_end_matches(['_', '-', ' ']).eq_ignore_ascii_case(known))
}

/// The name with a `*` for the run's load, if it holds that.
fn without_load(name: &str, run: &Run) -> Option<String> {
    let is_number = |c: char| c.is_ascii_digit();
    LOADS.iter().filter_map(|key| run.dimension(key)).find_map(|load| {
        let (at, _) = name
            .rmatch_indices(load.as_str())
            .find(|(at, _)| !name[..*at].ends_with(is_number) && !name[at + load.len()..].starts_with(is_number))?;
        Some(format!("{}*{}", &name[..at], &name[at + load.len()..]))
    })
}

/// `tp=2`, `tp=2,batch_size=8` or `tp=2_batch_size=8`.
fn assignments(name: &str) -> Vec<(String, String)> {
    let (mut pairs, mut rest) = (Vec::new(), name);
    while let Some((key, after)) = rest.split_once('=') {
        let end = after.find('=').and_then(|next| {
            after[..next]
                .find([',', ';', ' '])
                .or_else(|| after[..next].find(['_', '-']))
        });
        pairs.extend((!key.is_empty()).then(|| (key.to_lowercase(), after[..end.unwrap_or(after.len())].into())));
        rest = end.map_or("", |end| &after[end + 1..]);
    }
    pairs
}
