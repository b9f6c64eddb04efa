//! Which numbers in the user's own table were set, and not measured.
//!
//! Nothing in such a file says so, and whole numbers alone are no evidence: counts of tokens and retries are whole too.
//! A column becomes a dimension by its name or place, by round levels that form a grid, or because the numbering of the
//! repeats starts again at each of its values.

use itertools::Itertools;

use super::{
    columns::to_dimension,
    group::{Group, has_twins},
};
use crate::{
    experiment::{
        Rules,
        keys::{self, Meaning, is_listed},
        names::is_round,
        partition::Partition,
    },
    model::{Map, Record, Run, Set, SetBy, Source, Sym, Tag, unit, words::key_words},
    stats,
};

const FIRST_WORDS: &str = "num max n";
const LAST_WORDS: &str = "len length size threads workers count dim depth layers heads bits";
/// Words that make a setting of what would be a measurement: `power_limit`, `timeout_ms`.
const BOUNDS: &str = "limit cap budget target timeout deadline requested";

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
        let has_unit = group
            .runs
            .iter()
            .find_map(|run| run.record(tag))
            .is_some_and(|record| !record.unit.is_empty());
        let evidence = Evidence::of(&key, has_unit);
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
        let is_bare_and_round = |record: &Record| record.unit.is_empty() && is_round(record.value);
        let mut records = group.runs.iter().filter_map(|run| run.record(tag));
        if keys::is_measurement(&key) || counts_tokens(&key) || !records.all(is_bare_and_round) {
            continue;
        }
        let known = cells.get_or_insert_with(|| group.labelled_cells());
        if is_grid(&group.view(), known, tag) || leads_its_table(&group.view(), known, tag) {
            to_dimension(group, tag, SetBy::File);
            cells = None;
        }
    }
}

/// Where `run` goes 1, 2, 3, 1, 2, 3, a column that is constant in each round was set, whatever it is called.
pub fn promote_marked(group: &mut Group<'_>, rules: &Rules) {
    let tags = open_columns(group, rules);
    if tags.is_empty() {
        return;
    }
    let markers = group.markers();
    let mut cells = group.labelled_cells();
    for tag in tags {
        if !has_twins(&markers, &cells) {
            return;
        }
        let values = group.runs.iter().map(|run| run.value(tag).map(f64::to_bits));
        let rounds = Partition::by(cells.classes.iter().zip(values));
        let has_repeats = |members: &&Vec<usize>| !members.iter().map(|at| &markers[*at]).all_equal();
        let members = rounds.members();
        // A round or two may have lost all but one of their runs.
        if rounds.count > cells.count && members.iter().filter(has_repeats).count() * 4 > members.len() * 3 {
            to_dimension(group, tag, SetBy::File);
            cells = rounds;
        }
    }
}

/// The columns that are no metric of the catalogue, and that the user has not decided on.
fn open_columns(group: &Group<'_>, rules: &Rules) -> Vec<Tag> {
    let is_own = |source: &Source| source.format == Source::OWN_JSON || source.format == Source::OWN_TABLE;
    let mut tags: Set<Tag> = Set::default();
    for run in group.runs.iter().filter(|run| run.sources.first().is_some_and(is_own)) {
        tags.extend(
            run.records
                .iter()
                .filter(|record| !record.derived)
                .map(|record| record.tag),
        );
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
    fn of(key: &str, has_unit: bool) -> Self {
        let words = key_words(keys::last_step(key));
        let meaning = keys::meaning(key);
        if keys::is_under_settings(key) {
            return Self::Sure;
        }
        if keys::is_under_readings(key) && !matches!(meaning, Meaning::Setting | Meaning::Load | Meaning::Marker) {
            return Self::None;
        }
        if words.len() > 1
            && words.iter().any(|word| is_listed(BOUNDS, word))
            && !is_listed("count hits", &words[words.len() - 1])
        {
            return Self::Likely;
        }
        match meaning {
            _ if has_unit => Self::None,
            Meaning::Setting => Self::Sure,
            Meaning::Marker | Meaning::Load | Meaning::Workload | Meaning::Amount => Self::Likely,
            _ if sounds_set(key, &words) => Self::Likely,
            _ => Self::None,
        }
    }

    fn admits(self, levels: &[f64]) -> bool {
        levels.len() > 1 && (self == Self::Sure || look_chosen(levels))
    }
}

fn sounds_set(key: &str, words: &[String]) -> bool {
    let starts_so = words.first().is_some_and(|word| is_listed(FIRST_WORDS, word));
    let ends_so = words.last().is_some_and(|word| is_listed(LAST_WORDS, word));
    keys::may_number_repeats(key) || (starts_so || ends_so) && !keys::is_measurement(key)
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
        if !are_levels(&levels) {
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

/// Whether the first number of each row is round and tells rows apart, while those after it look measured.
fn leads_its_table(runs: &[&Run], cells: &Partition, tag: Tag) -> bool {
    let is_table_row = |run: &&Run| {
        run.sources
            .first()
            .is_some_and(|source| source.format == Source::OWN_TABLE)
    };
    let is_first = |run: &&Run| run.records.first().is_some_and(|first| first.tag == tag);
    let has_readings = runs
        .iter()
        .flat_map(|run| &run.records)
        .any(|record| !is_round(record.value));
    let values = Partition::by(runs.iter().map(|run| run.value(tag).map(f64::to_bits)));
    runs.iter().all(is_table_row)
        && runs.iter().all(is_first)
        && has_readings
        && !cells.determines(&values)
        && are_levels(&levels(runs, tag))
}

/// Small counts that include zero are most often events.
fn are_levels(values: &[f64]) -> bool {
    let may_count_events =
        values.first() == Some(&0.0) && values.iter().all(|value| value.fract() == 0.0 && *value < 10.0);
    values.len() > 1 && !may_count_events && look_chosen(values)
}

/// At least three levels, each about twice the last or more, or in equal steps.
fn is_progression(levels: &[f64]) -> bool {
    let doubles = levels.array_windows().all(|[lower, higher]| *higher >= lower * 2.0);
    let mut steps = levels
        .array_windows()
        .map(|[lower, higher]| unit::round_significant(higher - lower, 6));
    levels.len() >= 3 && (doubles || steps.all_equal())
}
