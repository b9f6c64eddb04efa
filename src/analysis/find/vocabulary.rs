//! The names and values that some runs answer to.

use itertools::Itertools;

use crate::{
    analysis::{Tags, unit_of},
    experiment::{Experiment, keys},
    model::{
        Metric, Run, Stat, Status, Sym, Tag, key, metric, unit,
        words::{is_listed, snake_case},
    },
};

/// What people call metrics, with spaces between the names.
const NICKNAMES: [(Metric, &str); 5] = [
    (metric::TIME_TO_FIRST_TOKEN, "ttft"),
    (metric::INTER_TOKEN_LATENCY, "tpot itl"),
    (metric::REQUEST_LATENCY, "latency e2e e2el"),
    (metric::OUTPUT_TOKEN_THROUGHPUT, "throughput tput tps"),
    (metric::REQUEST_THROUGHPUT, "throughput rps"),
];

pub struct Vocabulary<'a> {
    pub runs: &'a [&'a Run],
    pub tags: &'a Tags,
    pub experiment: &'a Experiment,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Dimension(Sym),
    Metric(Tag),
}

impl Subject {
    /// Its exact spelling.
    pub fn key(self) -> Sym {
        match self {
            Self::Dimension(key) => key,
            Self::Metric(tag) => tag.into(),
        }
    }
}

impl Vocabulary<'_> {
    pub fn keys(&self) -> impl Iterator<Item = Sym> {
        self.experiment.keys().chain([key::STATUS.into()]).unique()
    }

    /// By key, tag, label or nickname, in any letter case. The runs' own names come before ours.
    pub fn subject(&self, name: &str) -> Option<Subject> {
        let wanted = snake_case(name);
        if wanted.is_empty() {
            return None;
        }
        let own_key = || {
            self.keys()
                .find(|key| *key == name)
                .or_else(|| self.keys().find(|key| snake_case(key) == wanted))
        };
        let own_tag = || {
            self.tags
                .keys()
                .copied()
                .find(|tag| snake_case(&tag.to_string()) == wanted)
        };
        let by_other_spelling = || {
            let known = keys::find(&wanted)?;
            self.keys().find(|key| keys::is(key, known.name))
        };
        own_key()
            .map(Subject::Dimension)
            .or_else(|| {
                own_tag()
                    .or_else(|| self.by_metric_and_statistic(&wanted))
                    .map(Subject::Metric)
            })
            .or_else(|| by_other_spelling().map(Subject::Dimension))
            .or_else(|| self.by_last_step(&wanted))
    }

    /// `kv_quant` for `config.kv_quant`, unless another name ends so too.
    fn by_last_step(&self, wanted: &str) -> Option<Subject> {
        let metrics = self.tags.keys().copied().map(Subject::Metric);
        let all = self.keys().map(Subject::Dimension).chain(metrics);
        all.filter(|subject| snake_case(keys::last_step(&subject.key())) == wanted)
            .exactly_one()
            .ok()
    }

    /// `ttft_p99` or `p99_ttft`. With no statistic it is the mean, or else the median, or else the one that there is.
    fn by_metric_and_statistic(&self, wanted: &str) -> Option<Tag> {
        let mut tags = self.tags.keys().copied().filter(|tag| tag.gpu.is_none()).collect_vec();
        let is_spelt = |tag: &Tag| {
            let spellings = statistic_spellings(tag.stat);
            let is_beside = |name: &String| {
                spellings
                    .iter()
                    .any(|stat| wanted == format!("{name}_{stat}") || wanted == format!("{stat}_{name}"))
            };
            names_of(*tag).iter().any(is_beside)
        };
        if let Some(tag) = tags.iter().copied().find(is_spelt) {
            return Some(tag);
        }
        tags.retain(|tag| names_of(*tag).iter().any(|name| name == wanted));
        let metric = tags.first()?.metric;
        tags.retain(|tag| tag.metric == metric);
        tags.into_iter()
            .min_by_key(|tag| (tag.stat != Stat::Avg, tag.stat != Stat::P50))
    }

    pub fn unit(&self, subject: Subject) -> Sym {
        match subject {
            Subject::Dimension(key) => self.experiment.unit(key),
            Subject::Metric(tag) => unit_of(self.tags, tag),
        }
    }

    pub fn values(&self, key: Sym) -> Vec<Sym> {
        if key == key::STATUS {
            return Status::ALL.iter().map(|status| status.key().into()).collect();
        }
        self.runs.iter().filter_map(|run| run.get(key)).unique().collect()
    }
}

/// In snake case: its metric's own name, its label and its nicknames.
pub fn names_of(tag: Tag) -> Vec<String> {
    let mut names = vec![snake_case(&tag.metric)];
    if let Some(known) = tag.known() {
        names.push(snake_case(known.label));
        names.push(snake_case(unit::split_heading(known.label).0));
    }
    for (_, nicknames) in NICKNAMES.iter().filter(|(metric, _)| tag.metric == *metric) {
        names.extend(nicknames.split(' ').map(String::from));
    }
    names
}

fn statistic_spellings(stat: Stat) -> Vec<String> {
    let own = snake_case(&stat.to_string());
    let others = ["avg mean average", "p50 median"]
        .into_iter()
        .find(|list| is_listed(list, &own));
    others.map_or(vec![own], |list| list.split(' ').map(String::from).collect())
}
