//! What a sweep is shown and ranked by unless the user says otherwise, and the best trade-offs in it.

use super::{Directions, guess, headline};
use crate::model::{Metric, Run, Stat, Tag, metric};

/// A tag that most of the runs have; failing that, one that any has.
fn first_present(runs: &[&Run], tags: &[Tag]) -> Option<Tag> {
    let count = |tag: &Tag| runs.iter().filter(|run| run.record(*tag).is_some()).count();
    tags.iter()
        .find(|tag| count(tag) * 2 > runs.len())
        .or_else(|| tags.iter().find(|tag| count(tag) > 0))
        .copied()
}

pub fn throughput(runs: &[&Run]) -> Option<Tag> {
    let rates = [
        metric::OUTPUT_TOKEN_THROUGHPUT,
        metric::REQUEST_THROUGHPUT,
        metric::TOTAL_TOKEN_THROUGHPUT,
    ];
    first_present(runs, &rates.map(Tag::avg))
}

/// What is plotted and ranked by: a throughput, a headline metric, or else what the user's own names suggest.
pub fn default_gain(runs: &[&Run], directions: &Directions) -> Option<Tag> {
    let headline = || headline::of_runs(runs, directions).first().copied();
    throughput(runs)
        .or_else(headline)
        .or_else(|| guess::throughput(runs))
        .or_else(|| guess::latency(runs))
}

pub fn default_cost(runs: &[&Run]) -> Option<Tag> {
    let metrics = [
        metric::TIME_TO_FIRST_TOKEN,
        metric::REQUEST_LATENCY,
        metric::INTER_TOKEN_LATENCY,
    ];
    let with_statistics = |metric: Metric| [Stat::P99, Stat::P50, Stat::Avg].map(|stat| Tag::new(metric, stat));
    let tags: Vec<Tag> = metrics.into_iter().flat_map(with_statistics).collect();
    first_present(runs, &tags).or_else(|| guess::latency(runs))
}

/// The points that no other beats on both axes, in order. Each sign is 1 where higher is better, and −1 where lower is.
pub fn pareto(mut points: Vec<(f64, f64)>, signs: (f64, f64)) -> Vec<(f64, f64)> {
    points.sort_unstable_by(|a, b| {
        (signs.0 * b.0)
            .total_cmp(&(signs.0 * a.0))
            .then((signs.1 * b.1).total_cmp(&(signs.1 * a.1)))
    });
    let mut best = f64::NEG_INFINITY;
    points.retain(|point| {
        let gains = signs.1 * point.1 > best;
        best = best.max(signs.1 * point.1);
        gains
    });
    points
}
