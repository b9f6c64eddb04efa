//! The Compare view: did it get better?

mod answer;
mod contest;
mod controls;
mod detail;
mod kernels;
mod tables;

use itertools::Itertools;

use self::contest::Contest;
use super::{
    dimensions,
    sheet::{Drawing, Sheet},
};
use crate::{
    analysis::compare::Verdict,
    present::{
        Block,
        chart::{Bar, Bars, GREY, RED},
        format,
    },
};

const MOST_BARS: usize = 30;

pub fn write(sheet: &mut Sheet<'_>) {
    let report = sheet.report;
    let mut contests = Vec::new();
    for (number, sides) in report.matches().into_iter().enumerate() {
        let names = sides.map(|side| report.side_name(side));
        contests.push(Contest {
            number,
            sides,
            names,
            comparison: report.compare(sides),
        });
    }
    sheet.push(Block::Answer(match &contests[..] {
        [] => "A comparison needs two valid runs. Add the other build's files.".into(),
        [only] => answer::of_one(only),
        several => answer::of_several(several),
    }));
    if contests.is_empty() {
        return;
    }
    dimensions::write_with_sentence(sheet, &report.design(), &report.shown());
    sheet.push(Block::Controls(controls::all(sheet, &contests)));
    if contests.len() > 1 {
        tables::candidates(sheet, &contests);
    }
    for contest in &contests {
        if contests.len() > 1 {
            sheet.push(Block::Answer(answer::of_one(contest)));
        }
        write_contest(sheet, contest);
    }
}

fn write_contest(sheet: &mut Sheet<'_>, contest: &Contest<'_>) {
    sheet.push(Block::Notices(answer::caveats(contest, sheet.report.experiment())));
    let comparison = &contest.comparison;
    if comparison.pairs.is_empty() {
        return;
    }
    if comparison.headlines().next().is_some() {
        sheet.charts(|| vec![bars(contest)]);
        tables::summaries(sheet, contest);
        let id = format!("changes-{}", contest.number);
        tables::changes(sheet, &id, "Headline metrics", &comparison.headlines().collect_vec());
    }
    detail::write(sheet, contest);
}

/// A bar for each headline figure, or for each metric over all pairs where those are too many.
fn bars(Contest { names, comparison, .. }: &Contest<'_>) -> Drawing {
    let title = format!("Change from {} to {}", names.baseline, names.candidate);
    if comparison.headlines().count() > MOST_BARS / 2 && comparison.pairs.len() > 1 && !comparison.summaries.is_empty()
    {
        let summaries = comparison.summaries.iter().take(MOST_BARS);
        let bars = summaries
            .map(|summary| bar(format::label(summary.tag), summary.change, summary.verdict))
            .collect();
        let note = format!(
            "Geometric means over {}.",
            format::count(comparison.pairs.len(), "pair")
        );
        return Drawing::Bars(Bars { title, bars, note });
    }
    let mut bars = Vec::new();
    for (pair, change) in comparison.headlines().take(MOST_BARS) {
        let metric = format::label(change.tag);
        let label = if comparison.pairs.len() > 1 {
            format!("{}: {metric}", pair.name)
        } else {
            metric
        };
        let relative = change.relative().filter(|relative| relative.is_finite());
        bars.extend(relative.map(|relative| bar(label, relative, change.verdict)));
    }
    let all = comparison.headlines().count();
    let note = if all > MOST_BARS {
        format!("The first {MOST_BARS} of {all}.")
    } else {
        String::new()
    };
    Drawing::Bars(Bars { title, bars, note })
}

fn bar(label: String, relative: f64, verdict: Verdict) -> Bar {
    Bar {
        label,
        value: relative,
        text: format!("{} {}", format::change(relative), verdict.label()),
        colour: match verdict {
            Verdict::Worse => RED,
            Verdict::Better => 0,
            _ => GREY + 1,
        },
    }
}
