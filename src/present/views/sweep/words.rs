//! A ranking in words.

use itertools::Itertools;

use crate::{
    analysis::{
        Limit,
        rank::{Entrant, PerGpu, Setback},
    },
    model::{Level, Notice, Run},
    present::format,
    query::sweep::{Outcome, SweepAnswer},
};

const MOST_NAMED: usize = 6;

pub fn answer(answer: &SweepAnswer<'_>) -> String {
    match &answer.outcome {
        Outcome::NoValidRun => "There is no valid run to rank.".into(),
        Outcome::NoObjective => "Choose a metric to maximise or minimise.".into(),
        Outcome::Unscored => "No run within the limits has every objective.".into(),
        Outcome::LimitsUnmeasured => "No run passes the limits: none has every limited metric.".into(),
        Outcome::AllUnsound => "No run wins: in each, too many requests or repeats failed.".into(),
        Outcome::Closest(closest) => format!(
            "No run passes the limits. The closest is {}, with {}.",
            closest.run.name,
            limited(answer, &closest.run)
        ),
        Outcome::Best(best) => {
            let per_gpu = answer.per_gpu.map(|best| per_gpu(answer, best));
            [Some(winner(answer, best)), per_gpu].into_iter().flatten().join(" ")
        }
    }
}

fn winner(answer: &SweepAnswer<'_>, best: &Entrant<'_>) -> String {
    let (name, gains) = (best.run.name, gains(answer, &best.run));
    let basis = if best.repeats > 1 {
        format!(" (median of {})", best.repeats)
    } else {
        String::new()
    };
    let is_another = |limit: &Limit| answer.objectives.iter().all(|objective| objective.tag != limit.tag);
    if answer.limits.is_empty() {
        format!("Best: {name}, with {gains}{basis}.")
    } else if answer.limits.iter().any(is_another) {
        format!(
            "Best within limits: {name}, with {gains} at {}{basis}.",
            limited(answer, &best.run)
        )
    } else {
        format!("Best within limits: {name}, with {gains}{basis}.")
    }
}

fn per_gpu(answer: &SweepAnswer<'_>, PerGpu { name, tag, value }: PerGpu) -> String {
    let figure = format::quantity(value, &answer.overview.unit(tag));
    format!("GPU counts differ: per GPU the best is {name}, with {figure}.")
}

fn gains(answer: &SweepAnswer<'_>, run: &Run) -> String {
    let records = answer
        .objectives
        .iter()
        .filter_map(|objective| run.record(objective.tag));
    format::listed(
        &records
            .map(|record| format::figure(record.tag, record.value, &record.unit))
            .collect_vec(),
    )
}

fn limited(answer: &SweepAnswer<'_>, run: &Run) -> String {
    let limits = answer.limits.iter().unique_by(|limit| limit.tag);
    let figures = limits.filter_map(|limit| {
        Some(format::figure(
            limit.tag,
            limit.value(run)?,
            &answer.overview.unit(limit.tag),
        ))
    });
    format::listed(&figures.collect_vec())
}

pub fn caveats(answer: &SweepAnswer<'_>) -> Vec<Notice> {
    let mut notices = Vec::new();
    let unsound = answer.ranking.failing.iter().filter_map(unsoundness).collect_vec();
    if !unsound.is_empty() {
        let names = format::first_few(&unsound, unsound.len(), MOST_NAMED);
        notices.push(Notice::new(Level::Warning, format!("Cannot win: {names}.")));
    }
    let winners = &answer.best_of_workloads;
    if !winners.is_empty() {
        let names = format::first_few(winners, winners.len(), MOST_NAMED);
        notices.push(Notice::new(
            Level::Note,
            format!("Workloads differ, and a lighter one looks faster. The best of each: {names}."),
        ));
    }
    notices
}

fn unsoundness(entrant: &Entrant<'_>) -> Option<String> {
    let name = entrant.run.name;
    match entrant.setback? {
        Setback::MostlyBroken => Some(format!("{name} (most repeats failed)")),
        Setback::Errors(percent) => Some(format!("{name} ({percent:.0}% of requests failed)")),
        Setback::LimitUnmeasured | Setback::OverLimit => None,
    }
}
