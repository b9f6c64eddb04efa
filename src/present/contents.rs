//! How much of a report a link carries, for its sender to read first.

use itertools::Itertools;

use super::format::count;
use crate::{
    model::Run,
    report::{
        Report,
        share::{Choices, DIGITS, has_detail},
    },
};

pub fn contents(whole: &Report, shared: &Report, choices: Choices) -> String {
    let amounts = |report: &Report| {
        let sum = |of: fn(&Run) -> usize| report.runs().iter().map(of).sum::<usize>();
        [
            (report.runs().len(), "run"),
            (sum(|run| run.records.len()), "record"),
            (
                sum(|run| run.profile.as_ref().map_or(0, |profile| profile.activities.len())),
                "profile row",
            ),
        ]
    };
    let amount = |((all, noun), (kept, _)): ((usize, &str), (usize, _))| {
        (all > 0).then(|| {
            if kept < all {
                format!("{kept} of {}", count(all, noun))
            } else {
                count(all, noun)
            }
        })
    };
    let amounts = amounts(whole)
        .into_iter()
        .zip(amounts(shared))
        .filter_map(amount)
        .join(", ");
    let lacks_detail = !choices.detail && whole.runs().iter().any(has_detail);
    let left_out = if lacks_detail { " Chart detail is left out." } else { "" };
    format!("It holds {amounts}, to {DIGITS} digits, and this view.{left_out}")
}
