//! Whether a number that counts up in a name numbers repeats, as in `fp8_1` and `fp8_2`, or levels, as in `case_1`.

use itertools::Itertools;

use super::vocabulary;
use crate::{
    experiment::{keys, partition::Partition},
    model::{Direction, Map, Record, Run, Set, Stat, Sym, Tag},
    stats,
};

/// What the word before a counter says about it.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    /// `r1` or `iter2`, or a folder `1` inside a first run's own.
    Likely,
    /// A bare number, or one after a word such as `result`.
    Bare,
    /// After a word that we do not know, which may be what the number counts.
    Doubtful,
    /// `001`, `002`: it may only put a script's runs in order.
    Serial,
    /// A long number that does not count up.
    Job,
}

impl Counter {
    /// `None` if the word shows the number to be a level.
    pub fn after(word: Option<&str>, is_optional_folder: bool) -> Option<Self> {
        match word {
            _ if is_optional_folder => Some(Self::Likely),
            None => Some(Self::Bare),
            Some(word)
                if keys::is_listed(
                    "r it iter iteration iterations round pass runs trials repeats reps seeds",
                    word,
                ) =>
            {
                Some(Self::Likely)
            }
            Some(word) if vocabulary::is_generic(word) => Some(Self::Bare),
            Some(word) if word.len() <= 2 || vocabulary::is_noun(word) || keys::find(word).is_some() => None,
            Some(_) => Some(Self::Doubtful),
        }
    }

    /// 0 and 1 after an unknown word are a switch, which no results can tell from a counter.
    pub fn given(self, levels: &Set<Sym>, is_padded: bool) -> Option<Self> {
        let is_a_switch = levels.len() == 2 && levels.contains(&Sym::new("0"));
        match self {
            Self::Doubtful if is_a_switch => None,
            Self::Bare if is_padded => Some(Self::Serial),
            _ => Some(self),
        }
    }

    /// How many times the highest of some repeats may be the lowest.
    fn widest_spread(self, recurs: bool, tries: usize) -> f64 {
        match self {
            Self::Likely if recurs => 1.5,
            // A bare 1 and 2 are as often GPUs as repeats.
            Self::Bare if tries == 2 => 1.15,
            Self::Likely | Self::Bare | Self::Serial | Self::Job => 1.25,
            Self::Doubtful => 1.1,
        }
    }
}

/// `cells` holds the runs that agree in all else, and `counts` has each run's value of the counter.
pub fn is_repeat_counter(counter: Counter, runs: &[&Run], cells: &Partition, counts: &[Option<Sym>]) -> bool {
    let mut spreads = Vec::new();
    for members in cells.members() {
        let mut tries: Map<Option<Sym>, Vec<&Run>> = Map::default();
        for at in members {
            tries.entry(counts[at]).or_default().push(runs[at]);
        }
        if tries.len() > 1 {
            spreads.push(spread(tries.values()));
        }
    }
    let recurs = spreads.len() > 1;
    let widest = counter.widest_spread(recurs, counts.iter().unique().count());
    let wide = spreads.iter().filter(|spread| **spread > widest).count();
    let are_mostly_alike = wide * 2 <= spreads.len();
    match counter {
        Counter::Likely | Counter::Job => are_mostly_alike,
        Counter::Bare => recurs && are_mostly_alike,
        Counter::Serial => spreads.is_empty() || recurs && are_mostly_alike,
        Counter::Doubtful => recurs && wide == 0,
    }
}

/// Whether the levels are 0, 1, 2… or 1, 2, 3…
pub fn counts_up(levels: &Set<Sym>) -> bool {
    let numbers: Option<Vec<usize>> = levels.iter().map(|level| level.parse().ok()).collect();
    let range = numbers.and_then(|numbers| numbers.into_iter().minmax().into_option());
    range.is_some_and(|(least, most)| least <= 1 && most - least == levels.len() - 1)
}

/// Numbers from `least` up that nobody would choose, and that lie close together or never recur among the `names`.
pub fn are_job_numbers(levels: &Set<Sym>, names: usize, least: u64) -> bool {
    let numbers: Vec<u64> = levels.iter().map_while(|level| level.parse().ok()).collect();
    let Some((&lowest, &highest)) = numbers
        .iter()
        .minmax()
        .into_option()
        .filter(|_| numbers.len() == levels.len())
    else {
        return false;
    };
    let round = numbers
        .iter()
        .filter(|number| vocabulary::is_round(**number as f64) || number.is_multiple_of(128));
    let are_scattered = highest / 2 < lowest || levels.len() == names;
    lowest >= least && round.count() * 2 < numbers.len() && are_scattered
}

/// The highest try over the lowest, in the middle one of the figures that differ.
fn spread<'a>(tries: impl Iterator<Item = &'a Vec<&'a Run>>) -> f64 {
    let mut by_tag: Map<Tag, Vec<f64>> = Map::default();
    for runs in tries {
        let mut values: Map<Tag, Vec<f64>> = Map::default();
        for record in runs
            .iter()
            .flat_map(|run| &run.records)
            .filter(|record| is_steady(record))
        {
            values.entry(record.tag).or_default().push(record.value);
        }
        for (tag, values) in values {
            by_tag.entry(tag).or_default().extend(stats::median(values));
        }
    }
    let ratio = |values: &Vec<f64>| values.iter().minmax().into_option().map(|(least, most)| most / least);
    let ratios = by_tag.values().filter_map(ratio).filter(|ratio| *ratio > 1.0);
    stats::median(ratios.collect()).unwrap_or(1.0)
}

/// Tails and counts of errors differ between true repeats.
fn is_steady(record: &Record) -> bool {
    let is_central = matches!(record.tag.stat, Stat::Plain | Stat::Avg | Stat::Sum | Stat::P50);
    let is_result = record
        .tag
        .known()
        .is_none_or(|metric| metric.direction != Direction::Neither);
    is_central && is_result && record.value > 0.0 && !record.derived && record.tag.gpu.is_none()
}
