//! Short names, made of just what tells things apart.

use itertools::Itertools;

use super::{
    Experiment,
    factors::{self, Factor},
    keys::{self, Meaning},
    partition::Partition,
};
use crate::model::{Kind, Map, Role, Run, Status, Sym, key, unit};

const LONGEST_PART: usize = 48;
/// What stands for a level that names leave out, which is usually the baseline.
pub const DEFAULT_LEVEL: &str = "default";

impl Experiment {
    /// A level as it reads in a name: a bare number or flag says whose it is.
    pub fn phrase(&self, key: Sym, value: &str) -> String {
        let is_bare = value.parse::<f64>().is_ok() || keys::is_listed("true false on off yes no none auto", value);
        if !is_bare {
            return shortened(value);
        }
        if key == key::GPUS && value.starts_with(|c: char| c.is_ascii_digit()) {
            return format!("{value} GPU{}", if value == "1" { "" } else { "s" });
        }
        format!(
            "{} {}",
            keys::last_step(&key).replace('_', " "),
            self.short_level(key, value)
        )
    }

    pub fn phrase_or_default(&self, key: Sym, level: Option<Sym>) -> String {
        level.map_or(DEFAULT_LEVEL.into(), |level| self.phrase(key, &level))
    }

    /// A level with its unit, and without the many digits of a size in bytes or of a rate that was measured.
    pub fn short_level(&self, key: Sym, value: &str) -> String {
        let unit = if key == key::MESSAGE_SIZE {
            unit::BYTES
        } else {
            self.unit(key).as_str()
        };
        if unit == unit::BYTES
            && let Ok(bytes) = value.parse()
        {
            return exact_size(bytes);
        }
        let Ok(number) = value.parse::<f64>() else {
            return value.into();
        };
        let is_measured = value.len() > 8 && value.contains('.');
        let digits = if is_measured {
            unit::round_significant(number, 4).to_string()
        } else {
            value.into()
        };
        if unit.is_empty() {
            digits
        } else {
            format!("{digits} {unit}")
        }
    }
}

/// In the unit that leaves the shortest whole number, so that two sizes never read alike.
fn exact_size(bytes: u64) -> String {
    const LARGEST_FIRST: [(&str, u64); 6] = [
        ("GiB", 1 << 30),
        ("GB", 1_000_000_000),
        ("MiB", 1 << 20),
        ("MB", 1_000_000),
        ("KiB", 1 << 10),
        ("kB", 1_000),
    ];
    let fitting = LARGEST_FIRST
        .into_iter()
        .find(|(_, size)| bytes > 0 && bytes.is_multiple_of(*size));
    let (unit, size) = fitting.unwrap_or((unit::BYTES, 1));
    format!("{} {unit}", bytes / size)
}

/// Long names tend to differ at their end.
fn shortened(text: &str) -> String {
    let length = text.chars().count();
    if length <= LONGEST_PART {
        return text.into();
    }
    let start: String = text.chars().take(LONGEST_PART / 3).collect();
    let end: String = text.chars().skip(length - LONGEST_PART * 2 / 3).collect();
    format!("{start}…{end}")
}

/// Words each level once, however many runs have it.
struct Phrases<'e> {
    experiment: &'e Experiment,
    worded: Map<(Sym, Sym), Sym>,
}

impl<'e> Phrases<'e> {
    fn new(experiment: &'e Experiment) -> Self {
        Self {
            experiment,
            worded: Map::default(),
        }
    }

    fn of(&mut self, key: Sym, level: Sym) -> &'static str {
        let word = || self.experiment.phrase(key, &level).into();
        self.worded.entry((key, level)).or_insert_with(word).as_str()
    }

    fn of_run(&mut self, run: &Run, keys: &[Sym]) -> impl Iterator<Item = &'static str> {
        keys.iter()
            .filter_map(|key| Some(self.of(*key, self.experiment.level(run, *key)?)))
    }
}

/// A name for each run by its levels.
pub fn by_levels(runs: &[&Run], factors: &[&Factor], experiment: &Experiment) -> Vec<String> {
    let keys_of = |role: Role| {
        factors
            .iter()
            .filter(|factor| factor.role == role)
            .map(|factor| factor.key)
            .collect_vec()
    };
    let loads = keys_of(Role::Load);
    let mut phrases = Phrases::new(experiment);
    let mut names = configuration_parts(runs, &keys_of(Role::Configuration), experiment);
    let has_configurations = names.iter().any(|parts| !parts.is_empty());
    for (parts, run) in names.iter_mut().zip(runs) {
        if parts.is_empty() && has_configurations {
            parts.push(DEFAULT_LEVEL);
        }
        // Every run of a sweep says its load, even one that is alone in its series.
        parts.extend(phrases.of_run(run, &loads));
        if parts.is_empty() && !factors.is_empty() {
            parts.push(DEFAULT_LEVEL);
        }
    }
    names.iter().map(|parts| parts.join(", ")).collect()
}

/// Of many keys, each is named only where it tells apart runs that were alike so far.
fn configuration_parts(runs: &[&Run], keys: &[Sym], experiment: &Experiment) -> Vec<Vec<&'static str>> {
    const MOST_ALWAYS_NAMED: usize = 3;
    if keys.len() <= MOST_ALWAYS_NAMED {
        let mut phrases = Phrases::new(experiment);
        return runs.iter().map(|run| phrases.of_run(run, keys).collect()).collect();
    }
    let mut namer = Namer::new(Partition::join(runs.len(), []), experiment);
    for key in keys {
        namer.split(*key, &runs.iter().map(|run| experiment.level(run, *key)).collect_vec());
    }
    namer.parts
}

/// Builds up names, a key at a time.
struct Namer<'e> {
    phrases: Phrases<'e>,
    /// The items that no part tells apart yet.
    alike: Partition,
    parts: Vec<Vec<&'static str>>,
}

impl<'e> Namer<'e> {
    fn new(alike: Partition, experiment: &'e Experiment) -> Self {
        let parts = vec![Vec::new(); alike.classes.len()];
        Self {
            phrases: Phrases::new(experiment),
            alike,
            parts,
        }
    }

    fn is_done(&self) -> bool {
        self.alike.count == self.parts.len()
    }

    fn split(&mut self, key: Sym, values: &[Option<Sym>]) {
        let mut firsts = vec![None; self.alike.count];
        let mut is_split = vec![false; self.alike.count];
        for (class, value) in self.alike.classes.iter().zip(values) {
            is_split[*class] |= *firsts[*class].get_or_insert(value) != value;
        }
        for (at, value) in values
            .iter()
            .enumerate()
            .filter(|(at, _)| is_split[self.alike.classes[*at]])
        {
            self.parts[at].extend(value.map(|value| self.phrases.of(key, value)));
        }
        self.alike = Partition::by(self.alike.classes.iter().zip(values));
    }
}

/// Runs as sets of repeats, each with its name.
pub struct Layout<'a> {
    pub repeats: Partition,
    /// One run of each set.
    pub firsts: Vec<&'a Run>,
    pub factors: Vec<Factor>,
    /// Empty where there is only one set.
    pub names: Vec<String>,
}

impl<'a> Layout<'a> {
    pub fn of(runs: &[&'a Run], experiment: &Experiment) -> Self {
        let telling = experiment.telling(runs);
        let repeats = experiment.partition(runs, &telling);
        let firsts = repeats.firsts().into_iter().map(|at| runs[at]).collect_vec();
        let factors = factors::choose(&firsts, &telling, experiment);
        let names = by_levels(&firsts, &factors.iter().collect_vec(), experiment);
        Self {
            repeats,
            firsts,
            factors,
            names,
        }
    }
}

/// Names the runs that the user has not.
pub fn name_runs(runs: &mut [Run], experiment: &Experiment) {
    let mut by_kind: Map<Kind, Vec<usize>> = Map::default();
    for (at, run) in runs.iter().enumerate() {
        by_kind.entry(run.kind).or_default().push(at);
    }
    let mut names = vec![String::new(); runs.len()];
    for positions in by_kind.values() {
        let of_kind = positions.iter().map(|at| &runs[*at]).collect_vec();
        for (at, name) in positions.iter().zip(names_within_kind(&of_kind, experiment)) {
            names[*at] = name;
        }
    }
    for (run, name) in runs.iter_mut().zip(numbered_where_equal(&names)) {
        if !run.named {
            run.name = name;
        }
    }
}

fn names_within_kind(runs: &[&Run], experiment: &Experiment) -> Vec<String> {
    let Layout {
        repeats, names: points, ..
    } = Layout::of(runs, experiment);
    let statuses = runs.iter().map(|run| aside_status(run));
    let mut namer = Namer::new(Partition::by(repeats.classes.iter().zip(statuses)), experiment);
    for key in repeat_keys(runs, experiment) {
        if !namer.is_done() {
            namer.split(key, &runs.iter().map(|run| run.get(key)).collect_vec());
        }
    }
    let mut names = Vec::with_capacity(runs.len());
    for ((run, class), parts) in runs.iter().zip(&repeats.classes).zip(namer.parts) {
        let mut parts = parts.into_iter().map(String::from).collect_vec();
        if !points[*class].is_empty() {
            parts.insert(0, points[*class].clone());
        } else if parts.is_empty() {
            parts.push(own_name(run, experiment));
        }
        parts.extend(
            aside_status(run)
                .filter(|_| runs.len() > 1)
                .map(|status| status.key().into()),
        );
        names.push(parts.join(", "));
    }
    names
}

/// The status of a run that was never meant as a repeat of its neighbours.
fn aside_status(run: &Run) -> Option<Status> {
    Some(run.status).filter(|status| *status != Status::Valid && !status.is_broken())
}

/// What tells repeats apart: a marker if there is one, since that is the shortest.
fn repeat_keys(runs: &[&Run], experiment: &Experiment) -> Vec<Sym> {
    let mut keys = experiment.varying(runs, &[Role::Provenance]);
    keys.retain(|key| !experiment.is_private(*key) && *key != "status");
    let usual = |key: &Sym| {
        ["run", "date", "file"]
            .iter()
            .position(|usual| key == usual)
            .unwrap_or(usize::MAX)
    };
    keys.sort_by_cached_key(|key| (experiment.meaning(*key) != Meaning::Marker).then(|| usual(key)));
    keys
}

/// For a run that has no others to differ from.
pub fn own_name(run: &Run, experiment: &Experiment) -> String {
    let keys = ["model", "benchmark", "scenario", "concurrency", "request_rate"];
    let name = keys
        .iter()
        .filter_map(|key| Some(experiment.phrase(Sym::new(key), &run.dimension(key)?)))
        .join(", ");
    if !name.is_empty() {
        return name;
    }
    run.file_name()
        .or(run.dimension(key::TOOL).map(Sym::as_str))
        .unwrap_or("run")
        .into()
}

fn numbered_where_equal(names: &[String]) -> Vec<Sym> {
    let equal = Partition::by(names);
    let mut totals = vec![0; equal.count];
    for class in &equal.classes {
        totals[*class] += 1;
    }
    let mut seen = vec![0; equal.count];
    let mut numbered = Vec::with_capacity(names.len());
    for (name, class) in names.iter().zip(equal.classes) {
        seen[class] += 1;
        numbered.push(if totals[class] > 1 {
            format!("{name} #{}", seen[class]).into()
        } else {
            Sym::new(name)
        });
    }
    numbered
}
