//! What a link carries and what it leaves behind, for its sender to read first.

use itertools::Itertools;

use super::format::count;
use crate::{
    model::Run,
    report::{
        Report,
        share::{Choices, DIGITS, has_detail},
    },
};

pub fn contents(whole: &Report, shared: &Report, choices: Choices) -> Vec<String> {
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
    let dimensions = whole.runs().iter().flat_map(|run| &run.dimensions);
    let private = dimensions
        .filter(|dimension| dimension.private)
        .map(|dimension| dimension.key)
        .unique()
        .join(", ");
    let lines = [
        Some(format!(
            "{}, to {DIGITS} digits, and this view.",
            amounts(whole)
                .into_iter()
                .zip(amounts(shared))
                .filter_map(amount)
                .join(", ")
        )),
        Some(format!(
            "Dimensions: {}.",
            shared.experiment().keys().take(40).join(", ")
        )),
        (!private.is_empty()).then(|| {
            format!(
                "{}: {private}.",
                if choices.private {
                    "Private, and included"
                } else {
                    "Private, and left out or given an alias"
                }
            )
        }),
        (!choices.detail && whole.runs().iter().any(has_detail)).then(|| "Left out: chart detail.".into()),
    ];
    lines.into_iter().flatten().collect()
}
