//! Which numbers in the user's own table were set, and not measured.
//!
//! Nothing in such a file says so, and whole numbers alone are no evidence: counts of tokens and retries are whole too.
//! A column becomes a dimension by its name or place, or else by round levels that form a grid.

use itertools::Itertools;

use super::group::Group;
use crate::{
    experiment::{
        ColumnUse, Rules,
        keys::{self, Meaning, is_listed},
        names::is_round,
        partition::Partition,
    },
    model::{Dimension, Map, Record, Run, Set, SetBy, Source, Sym, Tag, privacy::key_words},
    stats,
};

const FIRST_WORDS: &str = "num max n";
const LAST_WORDS: &str = "len length size threads workers count dim depth layers heads";

pub fn follow_rules(group: &mut Group<'_>, rules: &Rules) {
    for (key, chosen) in &rules.columns {
        match chosen {
            ColumnUse::Dimension => to_dimension(group, Tag::parse(key), SetBy::User),
            ColumnUse::Metric => to_metric(group, *key),
        }
    }
}

pub fn promote_named(group: &mut Group<'_>, rules: &Rules) {
    let tags = open_columns(group, rules);
    if tags.is_empty() {
        return;
    }
    let dimensions: Set<Sym> = group
        .runs
        .iter()
        .flat_map(|run| &run.dimensions)
        .map(|own| own.key)
        .collect();
    for tag in tags {
        let key = Sym::from(tag);
        // Where other runs have it as a dimension, they have decided.
        let is_decided = dimensions.contains(&key);
        let evidence = Evidence::of(&key);
        if is_decided || evidence != Evidence::None && evidence.admits(&levels(&group.view(), tag)) {
            to_dimension(group, tag, SetBy::File);
        }
    }
}

/// From left to right, as people put what they set before what they measured.
pub fn promote_grids(group: &mut Group<'_>, rules: &Rules) {
    let mut cells = None;
    for tag in open_columns(group, rules) {
        let key = tag.to_string();
        let is_round_throughout = || group.runs.iter().filter_map(|run| run.value(tag)).all(is_round);
        if keys::is_measurement(&key) || counts_tokens(&key) || !is_round_throughout() {
            continue;
        }
        let known = cells.get_or_insert_with(|| group.cells_by(|key| keys::meaning(&key) <= Meaning::Label));
        if is_grid(&group.view(), known, tag) {
            to_dimension(group, tag, SetBy::File);
            cells = None;
        }
    }
}

/// The columns that have no unit, are no metric of the catalogue, and that the user has not decided on.
fn open_columns(group: &Group<'_>, rules: &Rules) -> Vec<Tag> {
    let is_own = |source: &Source| source.format == Source::OWN_JSON || source.format == Source::OWN_TABLE;
    let mut tags: Set<Tag> = Set::default();
    for run in group.runs.iter().filter(|run| run.sources.first().is_some_and(is_own)) {
        let bare = run
            .records
            .iter()
            .filter(|record| record.unit.is_empty() && !record.derived);
        tags.extend(bare.map(|record| record.tag));
    }
    tags.retain(|tag| tag.known().is_none() && !rules.columns.contains_key(&Sym::from(*tag)));
    tags.into_iter().collect()
}

/// What a column's name says for its being a setting.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    None,
    /// Such as `num_blocks`, which could have been counted.
    Likely,
    /// Such as `threads`, or anything under `config`.
    Sure,
}

impl Evidence {
    fn of(key: &str) -> Self {
        let words = key_words(keys::last_step(key));
        let starts_as_setting = words.first().is_some_and(|word| is_listed(FIRST_WORDS, word));
        let ends_as_setting = words.last().is_some_and(|word| is_listed(LAST_WORDS, word));
        match keys::meaning(key) {
            _ if keys::is_under_settings(key) => Self::Sure,
            Meaning::Workload | Meaning::Amount if keys::is_under_readings(key) => Self::None,
            Meaning::Marker | Meaning::Load | Meaning::Workload | Meaning::Amount => Self::Likely,
            Meaning::Setting => Self::Sure,
            _ if keys::is_measurement(key) => Self::None,
            _ if starts_as_setting || ends_as_setting => Self::Likely,
            _ => Self::None,
        }
    }

    fn admits(self, levels: &[f64]) -> bool {
        levels.len() > 1 && (self == Self::Sure || look_chosen(levels))
    }
}

fn counts_tokens(key: &str) -> bool {
    key_words(key).iter().any(|word| is_listed("token tokens", word))
}

/// The distinct values, in order.
fn levels(runs: &[&Run], tag: Tag) -> Vec<f64> {
    let mut levels = stats::sorted(runs.iter().filter_map(|run| run.value(tag)).collect());
    levels.dedup();
    levels
}

/// Round and well apart, or counting up from the start. Counts that were measured huddle together.
fn look_chosen(levels: &[f64]) -> bool {
    const LEAST_STEP: f64 = 1.2;
    let wide_steps = levels
        .array_windows()
        .filter(|[lower, higher]| *higher >= lower * LEAST_STEP)
        .count();
    let counts_up = levels[0] <= 1.0 && levels.array_windows().all(|[lower, higher]| higher - lower == 1.0);
    counts_up || levels.iter().all(|level| is_round(*level)) && wide_steps * 2 >= levels.len() - 1
}

/// Whether runs that are otherwise alike take the same levels under several others, or step through a progression.
fn is_grid(runs: &[&Run], cells: &Partition, tag: Tag) -> bool {
    let mut sweeps: Map<Vec<u64>, usize> = Map::default();
    for members in cells.members().into_iter().filter(|members| members.len() > 1) {
        let levels = levels(&members.iter().map(|at| runs[*at]).collect_vec(), tag);
        // Small counts that include zero are most often events.
        let may_count_events = levels.first() == Some(&0.0)
            && levels.last() < Some(&10.0)
            && levels.iter().all(|level| level.fract() == 0.0);
        if levels.len() < 2 || may_count_events || !look_chosen(&levels) {
            continue;
        }
        let seen = sweeps
            .entry(levels.iter().map(|level| level.to_bits()).collect())
            .or_default();
        *seen += 1;
        if *seen > 1 || is_progression(&levels) {
            return true;
        }
    }
    false
}

/// At least three levels, each about twice the last or more, or in equal steps.
fn is_progression(levels: &[f64]) -> bool {
    let doubles = levels.array_windows().all(|[lower, higher]| *higher >= lower * 2.0);
    let steps = levels
        .array_windows()
        .map(|[lower, higher]| stats::round_significant(higher - lower, 6));
    levels.len() >= 3 && (doubles || steps.into_iter().all_equal())
}

fn to_dimension(group: &mut Group<'_>, tag: Tag, set_by: SetBy) {
    let key = Sym::from(tag);
    let is_only_record = |run: &&mut Run| matches!(run.records[..], [only] if only.tag == tag);
    // A table measures something, so our guess never takes its last column.
    let holders = group
        .runs
        .iter()
        .filter(|run| run.status == Default::default() && run.record(tag).is_some());
    if set_by != SetBy::User && holders.into_iter().all(is_only_record) {
        return;
    }
    for run in group.runs.iter_mut().filter(|run| run.profile.is_none()) {
        if let Some(at) = run
            .records
            .iter()
            .position(|record| record.tag == tag && !record.derived)
        {
            let value = run.records.remove(at).value;
            run.put(Dimension::new(key, value.to_string().into(), set_by));
        }
    }
}

fn to_metric(group: &mut Group<'_>, key: Sym) {
    for run in &mut group.runs {
        let number = run.get(key).and_then(|text| text.parse::<f64>().ok());
        if let Some(value) = number.filter(|number| number.is_finite()) {
            run.unset(&key);
            run.add(Record::new(Tag::parse(&key), value, &key));
        }
    }
}
