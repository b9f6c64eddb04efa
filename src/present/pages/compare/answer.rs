//! A comparison in words: the verdict, and what the reader should know before trusting it.

use itertools::Itertools;

use super::contest::Contest;
use crate::{
    analysis::compare::{Change, Comparison, Summary, Verdict},
    experiment::{Difference, Experiment, Obstacle, Sides, pairing::Pair},
    model::{Level, Notice, Run, SetBy},
    present::format,
    report::Side,
};

const MOST_NAMED: usize = 8;

pub fn of_one(Contest { names, comparison, .. }: &Contest<'_>) -> String {
    let evidence = match comparison.verdict() {
        verdict if verdict.is_a_change() => example(comparison, verdict),
        Verdict::CannotTell => comparison
            .more_repeats()
            .map(|more| format!("About {} a side would settle it.", format::count(more, "more repeat"))),
        _ => None,
    };
    [Some(verdict(comparison, names)), evidence]
        .into_iter()
        .flatten()
        .join(" ")
}

pub fn of_several(contests: &[Contest<'_>]) -> String {
    let by_verdict = contests
        .iter()
        .into_group_map_by(|contest| outcome(&contest.comparison));
    let mut parts = Vec::new();
    for outcome in contests.iter().map(|contest| outcome(&contest.comparison)).unique() {
        let names = by_verdict[outcome]
            .iter()
            .map(|contest| contest.names.candidate.clone())
            .collect_vec();
        parts.push(format!(
            "{} {} {outcome}",
            format::listed(&names),
            if names.len() == 1 { "is" } else { "are" }
        ));
    }
    format!("Against {}: {}.", contests[0].names.baseline, parts.join("; "))
}

/// As in "fp8 is better".
pub fn outcome(comparison: &Comparison<'_>) -> &'static str {
    match comparison.verdict() {
        Verdict::Worse if comparison.count(Verdict::Better) > 0 => "partly better and partly worse",
        Verdict::Worse => "worse",
        Verdict::Better => "better",
        Verdict::Same => "the same",
        Verdict::CannotTell => "within the noise",
        Verdict::NotComparable | Verdict::Neutral | Verdict::Missing => "not comparable",
    }
}

fn verdict(comparison: &Comparison<'_>, Sides { baseline, candidate }: &Sides<String>) -> String {
    let judged = comparison
        .headlines()
        .filter(|(_, change)| change.verdict.is_judged())
        .count();
    let of_all = format!("of {}", format::count(judged, "headline figure"));
    let worse = comparison.count(Verdict::Worse);
    let better = comparison.count(Verdict::Better);
    match comparison.verdict() {
        _ if comparison.pairs.is_empty() => format!("No valid run of {candidate} has a partner in {baseline}."),
        Verdict::Worse if worse == 0 => format!("{candidate} is worse than {baseline} over all pairs together."),
        Verdict::Worse if better == 0 => format!("{candidate} is worse than {baseline} in {worse} {of_all}."),
        Verdict::Worse => format!("{candidate} is worse than {baseline} in {worse} and better in {better} {of_all}."),
        Verdict::Better if better == 0 => format!("{candidate} is better than {baseline} over all pairs together."),
        Verdict::Better => format!("{candidate} is better than {baseline} in {better} {of_all}."),
        Verdict::CannotTell => format!("Cannot tell {candidate} from {baseline}: noise could hide a change."),
        Verdict::Same if judged < comparison.headlines().count() => {
            format!(
                "{candidate} is the same as {baseline} in the {} that can be judged.",
                format::count(judged, "headline figure")
            )
        }
        Verdict::Same => format!("{candidate} is the same as {baseline} in every headline figure."),
        Verdict::NotComparable => format!("{candidate} is not comparable with {baseline}."),
        Verdict::Neutral | Verdict::Missing => {
            format!("No verdict: {candidate} and {baseline} share no metric that has a direction.")
        }
    }
}

/// The first metric with the verdict, since that is the one that people pick by: over all pairs, or where it moved most.
fn example(comparison: &Comparison<'_>, verdict: Verdict) -> Option<String> {
    let in_pairs = comparison
        .headlines()
        .filter(|(_, change)| change.verdict == verdict)
        .collect_vec();
    let overall = comparison
        .summaries
        .iter()
        .filter(|summary| summary.pairs > 1 && summary.verdict == verdict)
        .collect_vec();
    let tags = in_pairs
        .iter()
        .map(|(_, change)| change.tag)
        .chain(overall.iter().map(|summary| summary.tag));
    let lead = tags.min_by_key(|tag| tag.listing_order())?;
    if let Some(summary) = overall.into_iter().find(|summary| summary.tag == lead) {
        return Some(over_all_pairs(summary));
    }
    let size = |change: &Change| change.relative().unwrap_or_default().abs();
    let of_lead = in_pairs.into_iter().filter(|(_, change)| change.tag == lead);
    of_lead
        .max_by(|(_, a), (_, b)| size(a).total_cmp(&size(b)))
        .map(|(pair, change)| in_one_pair(pair, change))
}

fn over_all_pairs(summary: &Summary) -> String {
    format!(
        "{} {} over {}.",
        format::label(summary.tag),
        format::change(summary.change),
        format::count(summary.pairs, "pair")
    )
}

fn in_one_pair(pair: &Pair<'_>, change: &Change) -> String {
    let figure = format!(
        "{} {}",
        format::label(change.tag),
        format::change(change.relative().unwrap_or_default())
    );
    if pair.name.is_empty() {
        format!("{figure}.")
    } else {
        format!("{figure} at {}.", pair.name)
    }
}

pub fn caveats(contest: &Contest<'_>, experiment: &Experiment) -> Vec<Notice> {
    let Contest { names, comparison, .. } = contest;
    let left_out = &comparison.left_out;
    let obstacles = comparison
        .pairs
        .iter()
        .flat_map(|compared| &compared.pair.obstacles)
        .map(Obstacle::to_string);
    let mut warnings = obstacles
        .unique()
        .take(MOST_NAMED)
        .map(|why| format!("No verdict for the metrics affected, because {why}."))
        .collect_vec();
    for (name, runs) in names.both().zip(left_out.broken.both()) {
        warnings
            .extend(named(runs).map(|runs| format!("Left out of {name} as failed, invalid or incomplete: {runs}.")));
    }
    for (name, runs) in names.both().zip(left_out.unpaired.both()) {
        warnings.extend(named(runs).map(|runs| format!("No partner for these runs of {name}: {runs}.")));
    }
    let mut notes = Vec::new();
    for key in left_out.unshared.iter().take(MOST_NAMED) {
        notes.push(format!(
            "The sides share no value of {key}. If it only names runs, make it provenance (--role {key}=provenance)."
        ));
    }
    notes.extend(other_differences(contest, experiment));
    if comparison.lacks_repeats() {
        notes.push("With one run a side the noise is unknown, so the estimate alone decides.".into());
    }
    let warnings = warnings.into_iter().map(|text| Notice::new(Level::Warning, text));
    warnings
        .chain(notes.into_iter().map(|text| Notice::new(Level::Note, text)))
        .collect()
}

fn named(runs: &[&Run]) -> Option<String> {
    (!runs.is_empty()).then(|| format::first_few(runs.iter().map(|run| run.name), runs.len(), MOST_NAMED))
}

/// What else the files record as different, any of which may be the cause of a change.
fn other_differences(contest: &Contest<'_>, experiment: &Experiment) -> Option<String> {
    let is_news = |difference: &&Difference| {
        let is_the_contrast = matches!(contest.sides.candidate, Side::Set(key, _) if key == difference.key);
        let is_recorded = matches!(experiment.set_by(difference.key), SetBy::File | SetBy::Settings);
        is_recorded
            && !is_the_contrast
            && !experiment.is_private(difference.key)
            && difference.levels.complete().is_some()
    };
    let all = contest
        .comparison
        .pairs
        .iter()
        .flat_map(|compared| &compared.pair.differences);
    let differences = all.filter(is_news).unique_by(|difference| difference.key).collect_vec();
    let phrase = |difference: &&Difference| {
        let levels = difference
            .levels
            .map(|level| format::clipped(&level.unwrap_or_default(), 40));
        format!("{} ({} → {})", difference.key, levels.baseline, levels.candidate)
    };
    let listed = format::first_few(differences.iter().map(phrase), differences.len(), MOST_NAMED);
    (!differences.is_empty()).then(|| format!("The sides differ in {listed}."))
}
