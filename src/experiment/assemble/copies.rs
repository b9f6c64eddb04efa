//! Summaries that repeat, digit for digit, the runs of the files around them. Counted twice, a run would pass for two
//! repeats with no noise.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::model::{Entry, Family, Map, Outcome, Run};

/// Fewer figures than this can agree by chance.
const LEAST_RECORDS: usize = 3;

/// A file in which a run stands.
#[derive(Clone, Copy)]
struct Holder {
    path: &'static str,
    runs: usize,
}

impl Holder {
    fn of(entry: &Entry) -> Self {
        Self {
            path: entry.path.as_str(),
            runs: entry.outcome.runs().len(),
        }
    }

    fn is_named_summary(self) -> bool {
        self.path
            .rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with("summary."))
    }

    fn collects(self) -> bool {
        self.runs > 1 || self.is_named_summary()
    }

    /// Two tables with a row in common may be two builds, so a table repeats only a run's own file or a summary below.
    fn repeats(self, other: Self) -> bool {
        let folder = &self.path[..self.path.rfind('/').map_or(0, |at| at + 1)];
        let is_nearer_the_run = !other.collects() || self.is_named_summary() && other.runs < self.runs;
        other.path.starts_with(folder) && is_nearer_the_run || self.is_other_form_of(other)
    }

    /// `results.json` after `results.csv`.
    fn is_other_form_of(self, other: Self) -> bool {
        let stem = |holder: Self| holder.path.rsplit_once('.').map(|(stem, _)| stem);
        stem(self).is_some() && stem(self) == stem(other) && other.path < self.path
    }
}

pub fn leave_out(entries: &mut [Entry]) {
    if entries.len() < 2 || !entries.iter().any(|entry| Holder::of(entry).collects()) {
        return;
    }
    let mut holders: Map<u64, Vec<Holder>> = Map::default();
    for entry in entries.iter() {
        for print in entry.outcome.runs().iter().filter_map(fingerprint) {
            note_holder(holders.entry(print).or_default(), Holder::of(entry));
        }
    }
    for entry in entries {
        let holder = Holder::of(entry);
        let (Outcome::Read(runs) | Outcome::Unclaimed(runs)) = &mut entry.outcome else {
            continue;
        };
        if !holder.collects() {
            continue;
        }
        let is_copy = |print: u64| holders[&print].iter().any(|other| holder.repeats(*other));
        runs.retain(|run| !fingerprint(run).is_some_and(is_copy));
        if runs.is_empty() {
            entry.outcome = Outcome::Skipped("It repeats runs that other files hold.".into());
        }
    }
}

/// A run has a few holders. The limit keeps many equal files from costing the square of their number.
fn note_holder(holders: &mut Vec<Holder>, holder: Holder) {
    const MOST: usize = 16;
    if holders.len() < MOST && holders.last().is_none_or(|last| last.path != holder.path) {
        holders.push(holder);
    }
}

/// The same for runs with the same figures, in whatever order.
fn fingerprint(run: &Run) -> Option<u64> {
    let mut sum = 0_u64;
    for record in &run.records {
        let mut hasher = DefaultHasher::new();
        (record.tag, record.value.to_bits()).hash(&mut hasher);
        sum = sum.wrapping_add(hasher.finish());
    }
    // The files of one run that `partner` joins agree too, and are no copies.
    let stands_alone = run.sources.iter().all(|source| source.family == Family::Alone);
    (stands_alone && run.records.len() >= LEAST_RECORDS).then_some(sum)
}
