//! The Compare view: did it get better?

use itertools::Itertools;

use super::{Drawing, Sheet, compare_detail, run_options};
use crate::{
    analysis::{
        compare::{Change, Comparison, Pair, REPEATS_FOR_A_TEST, Verdict},
        group,
    },
    model::{Level, Map, Notice, Role, Run, Sym},
    present::{
        Block, Control, Tone, Widget,
        chart::{Bar, Bars, GREY, RED},
        format::{self, Scale},
        table::{Cell, Column, Source},
    },
    report::{Report, Side},
};

const MOST_BARS: usize = 30;

pub fn write(sheet: &mut Sheet<'_>) {
    let (report, sides) = (sheet.report, sheet.report.sides());
    if sides.len() < 2 {
        return sheet.push(Block::Answer(
            "A comparison needs two valid runs. Add the other build's files.".into(),
        ));
    }
    sheet.push(Block::Controls(controls(sheet, &sides)));
    for (at, side) in sides[1..].iter().enumerate() {
        let comparison = report.compare([&sides[0], side]);
        let names = [name(report, &sides[0]), name(report, side)];
        sheet.push(Block::Answer(answer(&comparison, &names)));
        sheet.push(Block::Notices(caveats(&comparison, &names)));
        if comparison.pairs.is_empty() {
            continue;
        }
        changes(
            sheet,
            &format!("changes-{at}"),
            "Headline metrics",
            &comparison.headlines().collect_vec(),
            comparison.pairs.len() > 1,
        );
        means(sheet, &comparison, at);
        sheet.charts(|| vec![bars(&comparison, &names)]);
        compare_detail::write(sheet, &comparison, &names, at);
    }
}

fn name(report: &Report, side: &Side) -> String {
    match side {
        Side::Run(id) => report.run(*id).map(|run| run.name.to_string()).unwrap_or_default(),
        Side::Set(key, value) => crate::model::dimension::phrase(key, value),
    }
}

fn controls(sheet: &Sheet<'_>, sides: &[Side]) -> Vec<Control> {
    let (report, runs) = (sheet.report, sheet.report.shown());
    let sets = report
        .keys()
        .varying(&runs, &[Role::Configuration, Role::Load])
        .into_iter()
        .take(12)
        .flat_map(|key| {
            let firsts: Map<_, &Run> = runs.iter().map(|run| (run.get(key), *run)).collect();
            let firsts = firsts.into_values().take(30).collect_vec();
            group(&firsts, &[key])
                .into_iter()
                .filter_map(move |(values, _)| Some(Side::Set(key, values[0]?)))
        });
    let singles = run_options(&runs, sheet.view, |_| false)
        .into_iter()
        .map(|run| Side::Run(run.id));
    let value = |side: &Side| Sym::from(*side).to_string();
    let label = |side: &Side| {
        if let Side::Set(key, value) = side {
            format!("All with {key} = {value}")
        } else {
            name(report, side)
        }
    };
    let options = sets
        .chain(singles)
        .chain(sides.iter().copied())
        .map(|side| (value(&side), format::clipped(&label(&side), 80)))
        .unique()
        .collect_vec();
    let picker = |at: usize| {
        let (all, chosen) = (sides.to_vec(), sides.get(at).map(value).unwrap_or_default());
        let none = (at >= 2).then(|| (String::new(), "None".into()));
        let title = ["Baseline", "Candidate", "Another candidate"][at.min(2)];
        Control::view(
            &format!("side-{at}"),
            title,
            Widget::Select(none.into_iter().chain(options.clone()).collect(), chosen),
            move |view, value| {
                let side = (!value.is_empty()).then(|| Side::from(Sym::new(value)));
                view.sides = all
                    .iter()
                    .take(at)
                    .copied()
                    .chain(side)
                    .chain(all.iter().skip(at + 1).copied())
                    .collect();
            },
        )
    };
    let swapped = [&[sides[1], sides[0]], &sides[2..]].concat();
    let swap = Control::view("swap", "Swap", Widget::Button, move |view, _| {
        view.sides.clone_from(&swapped)
    });
    (0..=sides.len()).map(picker).chain([swap]).collect()
}

fn answer(comparison: &Comparison<'_>, [baseline, candidate]: &[String; 2]) -> String {
    let count = |verdict: Verdict| {
        comparison
            .headlines()
            .filter(|(_, change)| change.verdict == verdict)
            .count()
    };
    let (worse, better, unclear) = (
        count(Verdict::Worse),
        count(Verdict::Better),
        count(Verdict::CannotTell),
    );
    let judged = worse + better + unclear + count(Verdict::Same);
    let moved = || {
        comparison
            .headlines()
            .filter(|(_, change)| change.verdict < Verdict::Same)
    };
    // The first metric is the one that people pick by.
    let lead = moved().map(|(_, change)| change.tag).min_by_key(|tag| tag.order());
    let largest = moved().filter(|(_, change)| Some(change.tag) == lead).max_by(|a, b| {
        a.1.relative()
            .map(f64::abs)
            .partial_cmp(&b.1.relative().map(f64::abs))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let example = largest.map(|(pair, change)| {
        let place = if pair.name.is_empty() {
            String::new()
        } else {
            format!(" at {}", pair.name)
        };
        format!(
            "{} {}{place}.",
            format::label(change.tag),
            format::change(change.relative().unwrap_or(0.0))
        )
    });
    let of = format!("of {}", format::count(judged, "headline figure"));
    let verdict = match (worse, better) {
        _ if comparison.pairs.is_empty() => format!("No valid run of {candidate} has a partner in {baseline}."),
        _ if judged == 0 && count(Verdict::NotComparable) > 0 => {
            format!("{candidate} is not comparable with {baseline}.")
        }
        _ if judged == 0 => format!("No verdict: {candidate} and {baseline} share no metric that has a direction."),
        (0, 0) if unclear > 0 => {
            format!("Cannot tell {candidate} from {baseline}: the differences are within the noise.")
        }
        (0, 0) => format!("{candidate} is the same as {baseline} in every headline figure."),
        (_, 0) => format!("{candidate} is worse than {baseline} in {worse} {of}."),
        (0, _) => format!("{candidate} is better than {baseline} in {better} {of}."),
        _ => format!("{candidate} is worse than {baseline} in {worse} and better in {better} {of}."),
    };
    [Some(verdict), example].into_iter().flatten().join(" ")
}

fn caveats(comparison: &Comparison<'_>, names: &[String; 2]) -> Vec<Notice> {
    let untested = comparison
        .pairs
        .iter()
        .any(|pair| pair.sides.iter().any(|side| side.len() < REPEATS_FOR_A_TEST));
    let noise = untested.then(|| {
        Notice::new(
            Level::Note,
            "Noise is unknown: that takes three or more repeats a side.",
        )
    });
    let broken = comparison.broken.iter().zip(names).filter(|(runs, _)| !runs.is_empty());
    let broken = broken.map(|(runs, name)| {
        Notice::new(
            Level::Warning,
            format!(
                "Left out of {name} as failed or invalid: {}.",
                format::count(runs.len(), "run")
            ),
        )
    });
    let reasons = comparison
        .pairs
        .iter()
        .flat_map(|pair| &pair.obstacles)
        .map(|obstacle| &obstacle.reason)
        .unique()
        .take(10);
    let unpaired = comparison
        .unpaired
        .iter()
        .zip(names)
        .filter(|(runs, _)| !runs.is_empty())
        .map(|(runs, name)| {
            let more = if runs.len() > 12 {
                format!("; and {} more", runs.len() - 12)
            } else {
                String::new()
            };
            Notice::new(
                Level::Warning,
                format!(
                    "No partner for these runs of {name}: {}{more}.",
                    runs.iter().take(12).map(|run| run.name).join("; ")
                ),
            )
        });
    reasons
        .map(|reason| {
            Notice::new(
                Level::Warning,
                format!("No verdict for the metrics affected, because {reason}."),
            )
        })
        .chain(broken)
        .chain(unpaired)
        .chain(noise)
        .collect()
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Worse => Tone::Bad,
        Verdict::Better => Tone::Good,
        _ => Tone::Muted,
    }
}

pub fn changes(sheet: &mut Sheet<'_>, id: &str, title: &str, rows: &[(&Pair<'_>, &Change)], by_pair: bool) {
    let tested = rows.iter().any(|(_, change)| change.p.is_some());
    let repeated = rows
        .iter()
        .any(|(pair, _)| pair.sides.iter().any(|side| side.len() > 1));
    let heads = [
        Column::text("Pair"),
        Column::text("Metric"),
        Column::number("Baseline", ""),
        Column::number("Candidate", ""),
        Column::number("Change", ""),
        Column::text("Verdict"),
    ];
    let tests = [Column::number("95% interval", ""), Column::number("Adjusted p", "")]
        .into_iter()
        .filter(|_| tested);
    let cell = |row: usize, column: usize| {
        let (pair, change) = rows[row];
        let scale = Scale::fitting(&change.unit, change.values[0].or(change.values[1]).unwrap_or(0.0));
        let estimated = |side: usize| {
            pair.sides[side][0]
                .record(change.tag)
                .is_some_and(|record| record.estimated)
        };
        let cell = match column + usize::from(!by_pair) {
            0 => Some(Cell::text(pair.name.as_str())),
            1 => Some(Cell::text(format::label(change.tag))),
            side @ (2 | 3) => change.values[side - 2].map(|value| Cell {
                estimated: estimated(side - 2),
                ..Cell::written(scale.with_unit(&scale.show(value)), value)
            }),
            4 => change
                .relative()
                .map(|relative| Cell::written(format::change(relative), relative).toned(tone(change.verdict))),
            5 => Some(Cell::text(change.verdict.label()).toned(tone(change.verdict))),
            6 => change
                .interval
                .map(|(low, high)| Cell::written(format!("{} to {}", format::change(low), format::change(high)), low)),
            _ => change
                .p
                .map(|p| Cell::written(if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }, p)),
        };
        cell.unwrap_or_default()
    };
    let title = if repeated {
        format!("{title}, as medians of the repeats")
    } else {
        title.into()
    };
    sheet.table(Source::new(
        id,
        &title,
        heads.into_iter().skip(usize::from(!by_pair)).chain(tests).collect(),
        rows.len(),
        &cell,
    ));
}

fn means(sheet: &mut Sheet<'_>, comparison: &Comparison<'_>, at: usize) {
    let means = comparison.means();
    let cell = |row: usize, column: usize| match (means[row], column) {
        ((change, ..), 0) => Cell::text(format::label(change.tag)),
        ((_, mean, _), 1) => Cell::written(format::change(mean), mean),
        ((change, ..), 2) => Cell::text(change.direction.label()).toned(Tone::Muted),
        ((.., pairs), _) => Cell::number(pairs as f64),
    };
    if comparison.pairs.len() > 1 && !means.is_empty() {
        let columns = vec![
            Column::text("Metric"),
            Column::number("Change", ""),
            Column::text("Direction"),
            Column::number("Pairs", ""),
        ];
        sheet.table(Source::new(
            &format!("means-{at}"),
            "Geometric mean across the pairs",
            columns,
            means.len(),
            &cell,
        ));
    }
}

fn bars(comparison: &Comparison<'_>, names: &[String; 2]) -> Drawing {
    let bar = |(pair, change): (&Pair<'_>, &Change)| {
        let (relative, label) = (
            change.relative().filter(|relative| relative.is_finite())?,
            format::label(change.tag),
        );
        let colour = [(Verdict::Worse, RED), (Verdict::Better, 0)]
            .into_iter()
            .find(|found| found.0 == change.verdict)
            .map_or(GREY + 1, |found| found.1);
        let label = if comparison.pairs.len() > 1 {
            format!("{}: {label}", pair.name)
        } else {
            label
        };
        Some(Bar {
            label,
            value: relative,
            text: format!("{} {}", format::change(relative), change.verdict.label()),
            colour,
        })
    };
    let all = comparison.headlines().count();
    let note = if all > MOST_BARS {
        format!("The first {MOST_BARS} of {all}.")
    } else {
        String::new()
    };
    Drawing::Bars(Bars {
        title: format!("Change from {} to {}", names[0], names[1]),
        bars: comparison.headlines().filter_map(bar).take(MOST_BARS).collect(),
        note,
    })
}
