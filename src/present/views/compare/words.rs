//! A comparison in words: the verdict, and what the reader should know before trusting it.

use itertools::Itertools;

use crate::{
    analysis::compare::Verdict,
    experiment::{Difference, Experiment, Obstacle, Sides},
    model::{Level, Map, Notice, Run, SetBy},
    present::{describe, format},
    query::compare::{CompareAnswer, Contest, Example, ExampleScope, Tally},
    report::Side,
};

const MOST_NAMED: usize = 8;

/// `all_runs` is how many the document has, whatever the filters.
pub fn answer(answer: &CompareAnswer<'_>, all_runs: usize) -> String {
    let overview = answer.overview;
    let is_filtered = overview.selection.passing.len() < all_runs;
    let advice = if is_filtered {
        "Clear a filter, or choose two runs below."
    } else {
        "Add the other build's files."
    };
    match &answer.contests[..] {
        [] if overview.counted.len() < 2 => format!("A comparison needs two valid runs. {advice}"),
        [] => {
            format!("These runs differ only in their load or workload, so there is no other build to compare. {advice}")
        }
        [only] => of_one(only),
        several => of_several(several),
    }
}

pub fn of_one(contest: &Contest<'_>) -> String {
    let evidence = match contest.comparison.more_repeats() {
        Some(more) if contest.verdict == Verdict::CannotTell => Some(format!(
            "About {} a side would settle it.",
            format::count(more, "more repeat")
        )),
        _ => contest.example.as_ref().map(example),
    };
    [Some(verdict(contest)), evidence].into_iter().flatten().join(" ")
}

fn of_several(contests: &[Contest<'_>]) -> String {
    let mut by_outcome: Map<&str, Vec<String>> = Map::default();
    for contest in contests {
        by_outcome
            .entry(outcome(contest))
            .or_default()
            .push(contest.names.candidate.clone());
    }
    let clause = |(outcome, names): (&&str, &Vec<String>)| {
        format!(
            "{} {} {outcome}",
            format::listed(names),
            if names.len() == 1 { "is" } else { "are" }
        )
    };
    format!(
        "Against {}: {}.",
        contests[0].names.baseline,
        by_outcome.iter().map(clause).join("; ")
    )
}

/// As in "fp8 is better".
pub fn outcome(contest: &Contest<'_>) -> &'static str {
    match contest.verdict {
        Verdict::Worse if contest.tally.better > 0 => "partly better and partly worse",
        Verdict::Worse => "worse",
        Verdict::Better => "better",
        Verdict::Same => "the same",
        Verdict::CannotTell => "within the noise",
        Verdict::NotComparable | Verdict::Neutral | Verdict::Missing => "not comparable",
    }
}

fn verdict(contest: &Contest<'_>) -> String {
    let Sides { baseline, candidate } = &contest.names;
    let Tally {
        all,
        judged,
        worse,
        better,
    } = contest.tally;
    let figures = format::count(judged, "headline figure");
    match contest.verdict {
        _ if contest.comparison.pairs.is_empty() => format!("No valid run of {candidate} has a partner in {baseline}."),
        Verdict::Worse if worse == 0 => format!("{candidate} is worse than {baseline} over all pairs together."),
        Verdict::Worse if better == 0 => format!("{candidate} is worse than {baseline} in {worse} of {figures}."),
        Verdict::Worse => {
            format!("{candidate} is worse than {baseline} in {worse} and better in {better} of {figures}.")
        }
        Verdict::Better if better == 0 => format!("{candidate} is better than {baseline} over all pairs together."),
        Verdict::Better => format!("{candidate} is better than {baseline} in {better} of {figures}."),
        Verdict::CannotTell => format!("Cannot tell {candidate} from {baseline}: noise could hide a change."),
        Verdict::Same if judged < all => {
            format!("{candidate} is the same as {baseline} in the {figures} that can be judged.")
        }
        Verdict::Same => format!("{candidate} is the same as {baseline} in every headline figure."),
        Verdict::NotComparable => format!("{candidate} is not comparable with {baseline}."),
        Verdict::Neutral | Verdict::Missing => {
            format!("No verdict: {candidate} and {baseline} share no metric that has a direction.")
        }
    }
}

fn example(Example { tag, change, scope }: &Example) -> String {
    let figure = format!("{} {}", format::label(*tag), format::change(*change));
    match scope {
        ExampleScope::Pairs(pairs) => format!("{figure} over {}.", format::count(*pairs, "pair")),
        ExampleScope::Pair(name) if name.is_empty() => format!("{figure}."),
        ExampleScope::Pair(name) => format!("{figure} at {name}."),
    }
}

pub fn bystanders(answer: &CompareAnswer<'_>) -> Option<String> {
    let names = named(&answer.bystanders).filter(|_| !answer.contests.is_empty())?;
    Some(format!("On neither side, and so left out: {names}."))
}

pub fn caveats(contest: &Contest<'_>, experiment: &Experiment) -> Vec<Notice> {
    let warnings = warnings(contest)
        .into_iter()
        .map(|text| Notice::new(Level::Warning, text));
    warnings
        .chain(
            notes(contest, experiment)
                .into_iter()
                .map(|text| Notice::new(Level::Note, text)),
        )
        .collect()
}

fn warnings(Contest { names, comparison, .. }: &Contest<'_>) -> Vec<String> {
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
    for (name, runs) in names.both().zip(comparison.left_out.broken.both()) {
        warnings
            .extend(named(runs).map(|runs| format!("Left out of {name} as failed, invalid or incomplete: {runs}.")));
    }
    for (name, runs) in names.both().zip(comparison.left_out.unpaired.both()) {
        warnings.extend(named(runs).map(|runs| format!("No partner for these runs of {name}: {runs}.")));
    }
    warnings
}

fn notes(contest: &Contest<'_>, experiment: &Experiment) -> Vec<String> {
    let mut notes = Vec::new();
    for key in contest.comparison.left_out.unshared.iter().take(MOST_NAMED) {
        notes.push(format!(
            "The sides share no value of {key}. If it only names runs, make it provenance (--role {key}=provenance)."
        ));
    }
    notes.extend(other_differences(contest, experiment));
    if contest.comparison.lacks_repeats() {
        notes.push("With one run a side the noise is unknown, so the estimate alone decides.".into());
    }
    notes
}

fn named(runs: &[&Run]) -> Option<String> {
    (!runs.is_empty()).then(|| describe::names(runs, MOST_NAMED))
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
