//! Weighs what names say against what files recorded, and makes dimensions of the rest.
//!
//! The `r8` of a name is only the file's own rate said again, and `r1` may number a repeat. Neither is a new dimension.

use itertools::Itertools;

use super::group::{Column, Group, has_twins};
use crate::{
    experiment::{
        keys::{self, Meaning, is_listed},
        names::{Counter, Field, Reading, is_repeat_counter},
        partition::Partition,
    },
    model::{Map, Role, Run, Set, Sym, Tag, key, metric},
};

/// A field of names, with a value for each run.
pub struct Finding {
    pub key: Sym,
    pub reading: Reading,
    pub column: Column,
}

impl Finding {
    /// `lines` says for each run which of the `count` distinct names is its own.
    pub fn of(field: Field, lines: &[Option<usize>], count: usize) -> Self {
        let mut by_line = vec![None; count];
        for (line, value) in field.values {
            by_line[line] = Some(value);
        }
        Self {
            key: field.key,
            reading: field.reading,
            column: lines.iter().map(|line| by_line[(*line)?]).collect(),
        }
    }

    /// One with a name of its own goes first, so that a bare one that says the same is the one left out. Of bare ones,
    /// that which every name has gets the plain key.
    fn precedence(&self) -> impl Ord + use<> {
        keys::is_neutral(&self.key).then(|| self.column.contains(&None))
    }

    /// A counter or a hash, which is a level or provenance by how it falls among the other dimensions.
    fn is_doubtful(&self) -> bool {
        matches!(self.reading, Reading::Counter(_) | Reading::Hash)
    }
}

pub fn settle(group: &mut Group<'_>, findings: Vec<Finding>) {
    let mut settler = Settler::default();
    let mut doubtful = Vec::new();
    for finding in findings.into_iter().sorted_by_cached_key(Finding::precedence) {
        if finding.reading == Reading::Provenance {
            group.fill(finding.key, &finding.column);
        } else if let Some(mirror) = Mirror::find(group, &finding) {
            mirror.fill(group, &finding);
        } else if finding.is_doubtful() {
            doubtful.push(finding);
        } else {
            settler.add_level(group, &finding);
        }
    }
    // The last counter of a name is the likeliest to number repeats.
    while let Some(finding) = doubtful.pop() {
        let others = doubtful
            .iter()
            .map(|other| Partition::by(&other.column))
            .chain([group.cells()]);
        let cells = Partition::join(group.runs.len(), &others.collect_vec());
        match provenance_key(group, &cells, &finding) {
            Some(key) => group.fill(key.into(), &finding.column),
            None => settler.add_level(group, &finding),
        }
    }
}

/// What a doubtful finding is, unless it is a level.
fn provenance_key(group: &Group<'_>, cells: &Partition, finding: &Finding) -> Option<&'static str> {
    let runs = group.view();
    let Reading::Counter(counter) = finding.reading else {
        // A commit would have been measured at the other levels too.
        let never_recurs = Partition::by(&finding.column).determines(cells);
        return (cells.count > 1 && never_recurs).then_some("id");
    };
    // Where `run1` and `run2` number the repeats, a vaguer counter beside them numbers something else.
    let is_vague = !matches!(counter, Counter::Likely | Counter::Job);
    if is_vague && has_twins(&group.markers(), cells) || !is_repeat_counter(counter, &runs, cells, &finding.column) {
        return None;
    }
    match counter {
        Counter::Job | Counter::Serial => Some("id"),
        _ => (!counts_ranks(&runs, cells, &finding.column)).then_some("repeat"),
    }
}

/// In `np16-job-15`, the counter runs through the 16 processes of one job.
fn counts_ranks(runs: &[&Run], cells: &Partition, counts: &Column) -> bool {
    cells.members().iter().all(|members| {
        let size = members.iter().map(|at| counts[*at]).unique().count().to_string();
        let mut dimensions = runs[members[0]].dimensions.iter();
        dimensions.any(|own| own.value == size.as_str() && is_listed("processes p np n gpus tp nodes", &own.key))
    })
}

/// The `n50` of a run that sent 50 requests.
fn counts_requests(group: &Group<'_>, finding: &Finding) -> bool {
    let sent = |run: &Run| run.value(Tag::avg(metric::REQUEST_COUNT));
    let mut numbers = group.runs.iter().zip(&finding.column);
    finding.key == "n" && numbers.all(|(run, number)| sent(run) == number.and_then(|number| number.parse().ok()))
}

#[derive(Default)]
struct Settler {
    added: Map<Sym, Partition>,
}

impl Settler {
    fn add_level(&mut self, group: &mut Group<'_>, finding: &Finding) {
        let levels = Partition::by(&finding.column);
        // `size_20/size_20.txt` states its level twice.
        let is_restated = |(key, earlier): &(&Sym, &Partition)| {
            **earlier == levels && (**key == finding.key || keys::is_neutral(&finding.key))
        };
        match self.added.iter().find(is_restated) {
            None => {
                let key = self.free_key(group, finding);
                group.fill(key, &finding.column);
                self.added.insert(key, levels);
            }
            // `plain_x` and `x_tuned` each have a word where the other has none.
            Some((key, _)) if keys::is_neutral(key) => {
                let earlier: Set<Sym> = group.column(*key).into_iter().flatten().collect();
                if finding.column.iter().flatten().all(|value| !earlier.contains(value)) {
                    group.fill(*key, &finding.column);
                }
            }
            Some(_) => {}
        }
    }

    fn free_key(&self, group: &Group<'_>, finding: &Finding) -> Sym {
        let is_taken = |key: Sym| {
            let mut holders = group
                .runs
                .iter()
                .zip(&finding.column)
                .filter(|(_, value)| value.is_some());
            self.added.contains_key(&key) || holders.any(|(run, _)| run.get(key).is_some())
        };
        let mut key = if counts_requests(group, finding) {
            "num_prompts".into()
        } else {
            finding.key
        };
        // Words of a name that follow `run` or `time` are levels all the same.
        if finding.reading != Reading::Assigned && keys::meaning(&key).role() == Role::Provenance {
            key = "variant".into();
        }
        if is_taken(key) && !keys::is_neutral(&key) && !self.added.contains_key(&key) {
            key = match finding.reading {
                // The file has a rate, and this is not it.
                Reading::Abbreviated(letter) => letter,
                _ => format!("{key}{}", keys::IN_NAME).into(),
            };
        }
        let numbered = (2..).map(|number| Sym::from(format!("{key}_{number}")));
        std::iter::once(key)
            .chain(numbered)
            .find(|key| !is_taken(*key))
            .unwrap_or(key)
    }
}

/// A dimension that the runs have already, and that a finding only repeats.
struct Mirror {
    key: Sym,
    /// From the finding's spelling of each level to the dimension's.
    spellings: Map<Sym, Sym>,
}

impl Mirror {
    fn find(group: &Group<'_>, finding: &Finding) -> Option<Self> {
        const MOST_TRIED: usize = 64;
        let holders = group
            .runs
            .iter()
            .zip(&finding.column)
            .filter_map(|(run, value)| Some((run, (*value)?)));
        let mut candidates: Set<Sym> = Set::default();
        for (run, value) in holders.take(MOST_TRIED) {
            let alike = run.dimensions.iter().filter(|own| are_alike(&value, &own.value));
            candidates.extend(alike.map(|own| own.key));
        }
        candidates.retain(|key| may_mirror(finding, *key));
        candidates.sort_by_cached_key(|key| *key != finding.key);
        candidates.into_iter().find_map(|key| Self::of(group, finding, key))
    }

    /// The two must match level for level, in every run that has both.
    fn of(group: &Group<'_>, finding: &Finding, key: Sym) -> Option<Self> {
        let mut spellings: Map<Sym, Sym> = Map::default();
        let mut unnamed: Set<Sym> = Set::default();
        for (run, value) in group.runs.iter().zip(&finding.column) {
            match (*value, run.get(key)) {
                (Some(value), Some(own)) if *spellings.entry(value).or_insert(own) != own => return None,
                (None, Some(own)) if !run.path().is_empty() => unnamed.extend([own]),
                _ => {}
            }
        }
        // A name need not say `rank0` for its run to have that rank. But a word that it lacks may be all that differs.
        let is_same_number = key == finding.key && keys::numeric(&key).is_some();
        let lack_is_a_level = !is_same_number && spellings.values().any(|own| unnamed.contains(own));
        let is_one_to_one = spellings.values().all_unique() && !lack_is_a_level;
        let is_chance = spellings.len() == 1 && key != finding.key && unnamed.is_empty();
        let all_alike = spellings.iter().all(|(value, own)| are_alike(value, own));
        (is_one_to_one && all_alike && !is_chance).then_some(Self { key, spellings })
    }

    /// A run that failed has its name, and nothing else.
    fn fill(&self, group: &mut Group<'_>, finding: &Finding) {
        let spelt = |value: Sym| self.spellings.get(&value).copied().unwrap_or(value);
        group.fill(
            self.key,
            &finding.column.iter().map(|value| value.map(spelt)).collect_vec(),
        );
    }
}

fn may_mirror(finding: &Finding, key: Sym) -> bool {
    if key == finding.key {
        return true;
    }
    // `tp2` beside two GPUs is still worth knowing.
    if let Some(known) = keys::numeric(&finding.key) {
        return keys::is(&key, known.name);
    }
    match keys::meaning(&key) {
        Meaning::Marker => matches!(finding.reading, Reading::Counter(_)),
        Meaning::Incidental => key == key::PID,
        Meaning::Label | Meaning::Circumstance | Meaning::Id => false,
        _ => true,
    }
}

/// Equal numbers, or words of which the name holds some: `Qwen_Qwen3-8B` and `Qwen/Qwen3-8B-FP8`.
fn are_alike(in_name: &str, recorded: &str) -> bool {
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    match (in_name.parse::<f64>(), recorded.parse::<f64>()) {
        (Ok(in_name), Ok(recorded)) => in_name == recorded,
        (Err(_), Err(_)) => {
            let (in_name, recorded) = (letters(in_name), letters(recorded));
            in_name == recorded
                || in_name.len() > 1 && recorded.contains(&in_name)
                || recorded.len() > 2 && in_name.contains(&recorded)
        }
        _ => false,
    }
}
