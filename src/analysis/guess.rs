//! What the user's own metrics seem to be, by their names.
//!
//! A guess only picks a default that the user sees and can change: an axis, or which way an objective points. A verdict
//! never rests on one.

use itertools::Itertools;

use super::{Directions, direction};
use crate::{
    experiment::keys::{self, is_listed},
    model::{Direction, Run, Sym, Tag, privacy::key_words, unit},
};

const TIMES: &str = "latency time duration elapsed ms us ns s sec secs seconds";
const LATENCIES: &str = "latency ttft tpot itl e2e";
const OTHER_COSTS: &str = "memory mem cost price error errors loss perplexity power energy";
const RATES: &str = "throughput tput tps qps rps fps speed speedup goodput bandwidth flops gflops tflops";
const COUNTED: &str = "tok toks token tokens req reqs request requests sample samples images items ops";

pub fn likely_direction(tag: Tag, unit: Sym, chosen: &Directions) -> Direction {
    let is_named_a_cost = [TIMES, LATENCIES, OTHER_COSTS].iter().any(|list| has_word(tag, list));
    let is_cost = unit == unit::MS || unit == unit::BYTES || is_named_a_cost && !is_rate(tag);
    match direction(tag, chosen) {
        Direction::Neither if is_cost => Direction::Lower,
        Direction::Neither => Direction::Higher,
        stated => stated,
    }
}

pub fn throughput(runs: &[&Run]) -> Option<Tag> {
    let rates = own_results(runs).filter(|tag| is_rate(*tag));
    rates.min_by_key(|tag| {
        (
            is_an_extreme(*tag),
            !has_word(*tag, "throughput"),
            !has_word(*tag, "tok toks token tokens"),
        )
    })
}

pub fn latency(runs: &[&Run]) -> Option<Tag> {
    let times = own_results(runs).filter(|tag| !is_rate(*tag) && (has_word(*tag, LATENCIES) || has_word(*tag, TIMES)));
    times.min_by_key(|tag| {
        (
            !has_word(*tag, LATENCIES),
            is_an_extreme(*tag),
            !has_word(*tag, "p99 p95"),
        )
    })
}

/// The tags that the catalogue does not know, and that differ between the runs.
pub fn own_results(runs: &[&Run]) -> impl Iterator<Item = Tag> {
    let records = runs.first().into_iter().flat_map(|run| &run.records);
    let own = records
        .map(|record| record.tag)
        .filter(|tag| tag.known().is_none() && !keys::is_under_settings(&tag.metric));
    own.filter(|tag| !runs.iter().filter_map(|run| run.value(*tag)).all_equal())
}

/// `throughput`, `tokens_per_second` or `tok_s`, but not `ms_per_token`.
fn is_rate(tag: Tag) -> bool {
    let words = key_words(&tag.metric);
    let is_a_second = |word: &str| is_listed("s sec second", word);
    let is_count_a_second =
        |[before, word]: &[String; 2]| is_a_second(word) && (before == "per" || is_listed(COUNTED, before));
    let is_a_time = has_word(tag, LATENCIES) || has_word(tag, "time");
    has_word(tag, RATES) || words.array_windows().any(is_count_a_second) && !is_a_time
}

fn is_an_extreme(tag: Tag) -> bool {
    has_word(tag, "min max std stddev peak")
}

fn has_word(tag: Tag, list: &str) -> bool {
    key_words(&tag.to_string()).iter().any(|word| is_listed(list, word))
}
