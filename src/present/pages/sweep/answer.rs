//! A ranking in words.

use itertools::Itertools;

use crate::{
    analysis::{
        Limit, Tags,
        rank::{Entrant, Objective, Ranking, Setback},
        unit_of,
    },
    model::{Level, Notice, Run, Sym, Tag},
    present::format,
};

const MOST_NAMED: usize = 6;

/// What the user wants of a sweep.
pub struct Goal<'g> {
    pub objectives: &'g [Objective],
    pub limits: &'g [Limit],
    pub tags: &'g Tags,
}

impl Goal<'_> {
    pub fn answer(&self, ranking: &Ranking<'_>, throughput: Option<Tag>) -> String {
        if ranking.entrants().next().is_none() {
            return "There is no valid run to rank.".into();
        }
        if self.objectives.is_empty() {
            return "Choose a metric to maximise or minimise.".into();
        }
        match ranking.passing.first() {
            None => self.nothing_passes(ranking),
            Some(best) if best.score.is_none() => "No run within the limits has every objective.".into(),
            Some(best) => {
                let per_gpu = throughput.and_then(|tag| self.per_gpu(ranking, tag));
                [Some(self.winner(best)), per_gpu].into_iter().flatten().join(" ")
            }
        }
    }

    fn winner(&self, best: &Entrant<'_>) -> String {
        let (name, gains) = (best.run.name, self.gains(&best.run));
        let basis = match best.point.runs.len() {
            1 => String::new(),
            repeats => format!(" (median of {repeats})"),
        };
        if self.limits.is_empty() {
            format!("Best: {name}, with {gains}{basis}.")
        } else {
            format!(
                "Best within limits: {name}, with {gains} at {}{basis}.",
                self.limited(&best.run)
            )
        }
    }

    fn per_gpu(&self, ranking: &Ranking<'_>, throughput: Tag) -> Option<String> {
        let best = ranking.per_gpu(throughput)?;
        let figure = format::quantity(best.value, &unit_of(self.tags, throughput));
        Some(format!(
            "GPU counts differ: per GPU the best is {}, with {figure}.",
            best.winner.run.name
        ))
    }

    fn nothing_passes(&self, ranking: &Ranking<'_>) -> String {
        let is_unmeasured = |entrant: &Entrant<'_>| entrant.setback == Some(Setback::LimitUnmeasured);
        if let Some(closest) = ranking.closest(self.limits) {
            format!(
                "No run passes the limits. The closest is {}, with {}.",
                closest.run.name,
                self.limited(&closest.run)
            )
        } else if ranking.failing.iter().any(is_unmeasured) {
            "No run passes the limits: none has every limited metric.".into()
        } else {
            "No run wins: in each, too many requests or repeats failed.".into()
        }
    }

    pub fn caveats(&self, ranking: &Ranking<'_>, workloads: &[Sym]) -> Vec<Notice> {
        let mut notices = Vec::new();
        let unsound = ranking.failing.iter().filter_map(unsoundness).collect_vec();
        if !unsound.is_empty() {
            let names = format::first_few(&unsound, unsound.len(), MOST_NAMED);
            notices.push(Notice::new(Level::Warning, format!("Cannot win: {names}.")));
        }
        let winners = ranking.best_by_workload(workloads);
        if !winners.is_empty() {
            let names = format::first_few(winners.iter().map(|best| best.run.name), winners.len(), MOST_NAMED);
            let text = format!("Workloads differ, and a lighter one looks faster. The best of each: {names}.");
            notices.push(Notice::new(Level::Note, text));
        }
        notices
    }

    fn gains(&self, run: &Run) -> String {
        let figures = self
            .objectives
            .iter()
            .filter_map(|objective| Some(self.figure(objective.tag, run.value(objective.tag)?)));
        format::listed(&figures.collect_vec())
    }

    fn limited(&self, run: &Run) -> String {
        let figures = self
            .limits
            .iter()
            .filter_map(|limit| Some(self.figure(limit.tag, limit.value(run)?)));
        format::listed(&figures.unique().collect_vec())
    }

    fn figure(&self, tag: Tag, value: f64) -> String {
        format!(
            "{} {}",
            format::inline(&format::label(tag)),
            format::quantity(value, &unit_of(self.tags, tag))
        )
    }
}

fn unsoundness(entrant: &Entrant<'_>) -> Option<String> {
    let name = entrant.run.name;
    match entrant.setback? {
        Setback::MostlyBroken => Some(format!("{name} (most repeats failed)")),
        Setback::Errors(percent) => Some(format!("{name} ({percent:.0}% of requests failed)")),
        Setback::LimitUnmeasured | Setback::OverLimit => None,
    }
}
