//! Of the dimensions that vary, the few that were varied.
//!
//! A sweep over two models also differs in tokenizer, block count and command. Those only follow the model, and would
//! turn "2 models" into "2 models × 2 tokenizers × 2 commands", with six holes that are none.

use itertools::Itertools;

use super::{
    Experiment,
    keys::{self, Meaning},
    partition::Partition,
};
use crate::model::{Role, Run, SetBy, Sym};

/// Keys beyond these still keep runs apart, but do not name them.
const MOST_CANDIDATES: usize = 64;

pub struct Factor {
    pub key: Sym,
    pub role: Role,
    /// In order, with a lack first.
    pub levels: Vec<Option<Sym>>,
}

/// A dimension that varies, and says nothing that the factors do not.
pub struct Follower {
    pub key: Sym,
    /// The one factor that tells its value, if one does.
    pub leader: Option<Sym>,
}

struct Candidate {
    key: Sym,
    role: Role,
    meaning: Meaning,
    levels: Partition,
}

/// `runs` are one of each set of repeats, and `telling` are the keys that tell them apart.
pub fn choose(runs: &[&Run], telling: &[Sym], experiment: &Experiment) -> Vec<Factor> {
    let mut candidates = candidates(runs, telling, experiment);
    leave_out(&mut candidates, is_stand_in);
    leave_out(&mut candidates, is_composite);
    let (weak, firm): (Vec<_>, Vec<_>) = candidates
        .into_iter()
        .partition(|candidate| candidate.meaning.is_weak());
    let mut chosen = Chosen::among(runs.len());
    for candidate in firm.into_iter().chain(weak) {
        chosen.consider(candidate);
    }
    leave_out(&mut chosen.factors, is_coarser);
    let kept = experiment
        .keys()
        .filter(|key| chosen.factors.iter().any(|factor| factor.key == *key));
    let factor = |key: Sym| Factor {
        key,
        role: experiment.role(key),
        levels: experiment.levels(runs, key),
    };
    kept.map(factor).collect()
}

pub fn followers(runs: &[&Run], factors: &[Factor], experiment: &Experiment) -> Vec<Follower> {
    let leaders = factors
        .iter()
        .map(|factor| (factor.key, experiment.partition(runs, &[factor.key])))
        .collect_vec();
    let mut keys = experiment.telling(runs);
    keys.retain(|key| factors.iter().all(|factor| factor.key != *key));
    let follower = |key: Sym| {
        let levels = experiment.partition(runs, &[key]);
        let leader = leaders.iter().find(|(_, leading)| leading.determines(&levels));
        Follower {
            key,
            leader: leader.map(|(key, _)| *key),
        }
    };
    keys.into_iter().take(MOST_CANDIDATES).map(follower).collect()
}

/// Of keys that say the same, the least by these reasons, in their order, becomes the factor.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    weakness: Option<Meaning>,
    is_private: bool,
    /// What the user put into the names is what the user varied.
    is_only_recorded: bool,
    is_unknown: bool,
}

impl Drawbacks {
    fn of(key: Sym, experiment: &Experiment) -> Self {
        let meaning = experiment.meaning(key);
        Self {
            weakness: meaning.is_weak().then_some(meaning),
            is_private: experiment.is_private(key),
            is_only_recorded: matches!(experiment.set_by(key), SetBy::File | SetBy::Settings),
            is_unknown: meaning == Meaning::Unknown,
        }
    }
}

/// In order of preference.
fn candidates(runs: &[&Run], telling: &[Sym], experiment: &Experiment) -> Vec<Candidate> {
    let mut keys = telling.to_vec();
    keys.sort_by_cached_key(|key| Drawbacks::of(*key, experiment));
    keys.truncate(MOST_CANDIDATES);
    // A key that every run has names them all, so it goes before any that some lack.
    keys.sort_by_cached_key(|key| {
        runs.iter()
            .any(|run| run.get(*key).is_none() && !run.records.is_empty())
    });
    let candidate = |key: Sym| Candidate {
        key,
        role: experiment.role(key),
        meaning: experiment.meaning(key),
        levels: Partition::by(runs.iter().map(|run| experiment.level(run, key))),
    };
    keys.into_iter()
        .map(candidate)
        .filter(|candidate| candidate.levels.count > 1)
        .collect()
}

/// A part of a name yields to the recorded model that it only abbreviates, and to the workload that it stands for.
fn is_stand_in(part: &Candidate, all: &[Candidate]) -> bool {
    all.iter().any(|recorded| match part.key.strip_suffix(keys::IN_NAME) {
        Some(key) => recorded.key == key && recorded.levels.determines(&part.levels),
        None => keys::is_neutral(&part.key) && recorded.meaning == Meaning::Workload && recorded.levels == part.levels,
    })
}

fn leave_out(candidates: &mut Vec<Candidate>, is_needless: impl Fn(&Candidate, &[Candidate]) -> bool) {
    let needless = candidates.iter().filter(|candidate| is_needless(candidate, candidates));
    let keys = needless.map(|candidate| candidate.key).collect_vec();
    candidates.retain(|candidate| !keys.contains(&candidate.key));
}

/// A model's name that holds its precision says what two plainer dimensions do.
fn is_composite(whole: &Candidate, all: &[Candidate]) -> bool {
    let is_part = |part: &&Candidate| {
        !part.meaning.is_weak() && part.levels.count < whole.levels.count && whole.levels.determines(&part.levels)
    };
    let parts = all.iter().filter(is_part).map(|part| &part.levels);
    let parts = parts.unique_by(|part| &part.classes).collect_vec();
    let combinations = parts.iter().map(|part| part.count).fold(1, usize::saturating_mul);
    let is_a_grid = parts.len() > 1 && whole.levels.count * 2 > combinations;
    let is_a_number = whole.role == Role::Load || keys::numeric(&whole.key).is_some();
    !is_a_number && is_a_grid && Partition::join(whole.levels.classes.len(), parts).count == whole.levels.count
}

/// Where each model has one micro-batch size, the model is the factor.
fn is_coarser(coarse: &Candidate, all: &[Candidate]) -> bool {
    all.iter().any(|fine| {
        let is_peer = fine.key != coarse.key && fine.role == coarse.role && !fine.meaning.is_weak();
        is_peer && !keys::is_neutral(&fine.key) && fine.levels.determines(&coarse.levels)
    })
}

struct Chosen {
    factors: Vec<Candidate>,
    configurations: Partition,
    loads: Partition,
}

impl Chosen {
    fn among(runs: usize) -> Self {
        Self {
            factors: Vec::new(),
            configurations: Partition::join(runs, []),
            loads: Partition::join(runs, []),
        }
    }

    fn consider(&mut self, candidate: Candidate) {
        if self.is_told_already(&candidate) {
            return;
        }
        let own = if candidate.role == Role::Load {
            &mut self.loads
        } else {
            &mut self.configurations
        };
        *own = Partition::by(own.classes.iter().zip(&candidate.levels.classes));
        self.factors.push(candidate);
    }

    /// A configuration never follows a load: its points do not lie on one line.
    fn is_told_already(&self, candidate: &Candidate) -> bool {
        let levels = &candidate.levels;
        let by_all = || Partition::join(levels.classes.len(), [&self.configurations, &self.loads]).determines(levels);
        match (candidate.role, candidate.meaning) {
            (_, Meaning::Amount | Meaning::Circumstance) => by_all(),
            (Role::Load, _) => self.loads.determines(levels),
            _ if self.configurations.determines(levels) => true,
            // A label for each load names a point, and no series.
            (_, meaning) => meaning.is_weak() && levels.determines(&self.loads) && by_all(),
        }
    }
}
