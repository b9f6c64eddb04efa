//! A change in GPU time, kernel by kernel. The rows add up to the change in the total.

use itertools::Itertools;

use crate::{
    experiment::Sides,
    model::{Group, Map, Run, Sym, kernel_name},
};

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub name: Sym,
    /// As means over each side's repeats.
    pub calls: Sides<f64>,
    /// In milliseconds.
    pub time: Sides<f64>,
}

impl Row {
    pub fn change(&self) -> f64 {
        self.time.candidate - self.time.baseline
    }

    /// The part of the change that the number of calls explains. The rest is the time per call.
    pub fn by_calls(&self) -> f64 {
        if self.is_matched() {
            (self.calls.candidate - self.calls.baseline) * self.time.baseline / self.calls.baseline
        } else {
            self.change()
        }
    }

    pub fn cause(&self) -> &'static str {
        let (by_calls, per_call) = (self.by_calls(), self.change() - self.by_calls());
        match (by_calls.abs() > per_call.abs(), by_calls > 0.0, per_call > 0.0) {
            _ if self.calls.baseline == 0.0 => "new",
            _ if self.calls.candidate == 0.0 => "removed",
            _ if by_calls == 0.0 && per_call == 0.0 => "same",
            (true, true, _) => "called more often",
            (true, false, _) => "called less often",
            (false, _, true) => "slower per call",
            (false, _, false) => "faster per call",
        }
    }

    fn is_matched(&self) -> bool {
        self.calls.both().all(|calls| *calls > 0.0)
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Sides<f64>, b: Sides<f64>| Sides {
            baseline: a.baseline + b.baseline,
            candidate: a.candidate + b.candidate,
        };
        let name = if uncut(&self.name).is_some() {
            other.name
        } else {
            self.name
        };
        Self {
            name,
            calls: sum(self.calls, other.calls),
            time: sum(self.time, other.time),
        }
    }
}

/// What is left of a name that a profiler cut off.
fn uncut(name: &str) -> Option<&str> {
    name.strip_suffix('…').or_else(|| name.strip_suffix("..."))
}

/// Largest change first. Names that find no equal are matched by ever looser keys.
pub fn diff(sides: &Sides<Vec<&Run>>) -> Vec<Row> {
    let uses = sides.map(|runs| mean_use(runs));
    let names = uses.both().flat_map(Map::keys).unique();
    let row = |name: &Sym| {
        let used = uses.map(|uses| uses.get(name).copied().unwrap_or_default());
        Row {
            name: *name,
            calls: used.map(|used| used.calls),
            time: used.map(|used| used.time),
        }
    };
    let (mut rows, mut alone): (Vec<Row>, Vec<Row>) = names.map(row).partition(Row::is_matched);
    let instance = |name: &str| kernel_name::instance(uncut(name).unwrap_or(name));
    alone = regroup(alone, &mut rows, instance);
    let stems: Vec<String> = alone
        .iter()
        .filter(|row| uncut(&row.name).is_some())
        .map(|row| instance(&row.name))
        .collect();
    if !stems.is_empty() {
        // A cut can fall inside a word that `instance` would have rewritten, so a stem's last word is not compared.
        let stems: Vec<&str> = stems
            .iter()
            .map(|stem| stem.rfind([',', '<']).map_or(stem.as_str(), |end| &stem[..=end]))
            .sorted_unstable()
            .collect();
        let stem = |name: String| {
            stems[..stems.partition_point(|stem| **stem <= *name)]
                .last()
                .filter(|stem| name.starts_with(**stem))
                .map_or(name.clone(), |stem| (*stem).into())
        };
        alone = regroup(alone, &mut rows, |name| stem(instance(name)));
    }
    alone = regroup(alone, &mut rows, |name| kernel_name::base(uncut(name).unwrap_or(name)));
    rows.extend(alone);
    rows.sort_by(|a, b| b.change().abs().total_cmp(&a.change().abs()));
    rows
}

#[derive(Clone, Copy, Default)]
struct Use {
    calls: f64,
    time: f64,
}

fn mean_use(repeats: &[&Run]) -> Map<Sym, Use> {
    let mut uses: Map<Sym, Use> = Map::default();
    let profiles = repeats.iter().filter_map(|run| run.profile.as_ref());
    for activity in profiles.flat_map(|profile| profile.group(Group::Gpu)) {
        let used = uses.entry(activity.name).or_default();
        used.calls += activity.calls as f64 / repeats.len() as f64;
        used.time += activity.total.unwrap_or(0) as f64 / 1e6 / repeats.len() as f64;
    }
    uses
}

/// Moves to `matched` the rows that meet the other side under a key, and returns the rest.
fn regroup(alone: Vec<Row>, matched: &mut Vec<Row>, key: impl Fn(&str) -> String) -> Vec<Row> {
    let (mut groups, mut rest): (Map<String, Vec<Row>>, _) = (Map::default(), Vec::new());
    alone
        .into_iter()
        .for_each(|row| groups.entry(key(&row.name)).or_default().push(row));
    for rows in groups.into_values() {
        match rows.iter().copied().reduce(Row::plus).filter(Row::is_matched) {
            Some(sum) => matched.push(sum),
            None => rest.extend(rows),
        }
    }
    rest
}
