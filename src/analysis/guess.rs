//! What the user's own metrics seem to be, by their names.
//!
//! A guess only picks a default that the user sees and can change on the page, or withholds a win. No verdict of better
//! or worse rests on one.

use itertools::Itertools;

use super::{Directions, direction};
use crate::{
    experiment::keys::{self, is_listed},
    model::{Direction, Record, Run, Stat, Sym, Tag, unit, words::key_words},
};

const TIMES: &str = "latency time duration elapsed wall runtime ms us ns sec secs seconds";
const LATENCIES: &str = "latency ttft tpot itl e2e";
const OTHER_COSTS: &str = "memory mem cost price error errors loss perplexity power energy";
const RATES: &str = "throughput tput tps qps rps fps speed speedup goodput bandwidth flops gflops tflops";
const COUNTED: &str = "tok toks token tokens req reqs request requests sample samples images items ops";

pub fn likely_direction(tag: Tag, unit: Sym, chosen: &Directions) -> Direction {
    let is_a_cost = is_a_time(tag, unit) || unit == unit::BYTES || has_word(tag, OTHER_COSTS);
    match direction(tag, chosen) {
        Direction::Neither if is_a_cost && !is_rate(tag) => Direction::Lower,
        Direction::Neither => Direction::Higher,
        stated => stated,
    }
}

/// Scripts write a time of 0 or −1 for what did not run.
pub fn stands_for_no_time(record: &Record) -> bool {
    let is_possible = record.value > 0.0 || record.value == 0.0 && record.tag.known().is_some();
    !is_possible && record.tag.stat != Stat::Std && is_a_time(record.tag, record.unit) && !is_rate(record.tag)
}

pub fn throughput(runs: &[&Run]) -> Option<Tag> {
    likeliest(
        own_results(runs).filter(|tag| is_rate(*tag)),
        &["throughput", "tok toks token tokens"],
    )
}

pub fn latency(runs: &[&Run]) -> Option<Tag> {
    let times = own_results(runs).filter(|tag| is_a_time(*tag, Sym::default()) && !is_rate(*tag));
    likeliest(times, &[LATENCIES, "p99 p95"])
}

/// The first tag that is no extreme, and has a word of as many of the lists as any, the earlier lists first.
fn likeliest(tags: impl Iterator<Item = Tag>, preferred: &[&str]) -> Option<Tag> {
    tags.min_by_key(|tag| {
        let lacks = preferred.iter().map(|list| !has_word(*tag, list)).collect_vec();
        (has_word(*tag, "min max std stddev peak"), lacks)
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

fn is_a_time(tag: Tag, unit: Sym) -> bool {
    unit == unit::MS || has_word(tag, TIMES) || has_word(tag, LATENCIES)
}

/// `throughput`, `tokens_per_second` or `tok_s`, but not `ms_per_token` or `request_latency_s`.
fn is_rate(tag: Tag) -> bool {
    let counts_a_second = |[before, word]: &[String; 2]| {
        is_listed("s sec second", word) && (before == "per" || is_listed(COUNTED, before))
    };
    let is_named_a_time = has_word(tag, LATENCIES) || has_word(tag, "time");
    let is_spelt_as_one = !is_named_a_time && key_words(&tag.metric).array_windows().any(counts_a_second);
    is_spelt_as_one || has_word(tag, RATES)
}

fn has_word(tag: Tag, list: &str) -> bool {
    key_words(&tag.to_string()).iter().any(|word| is_listed(list, word))
}
