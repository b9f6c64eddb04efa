//! The Compare view: did it get better?

mod charts;
mod controls;
mod kernels;
mod tables;
mod words;

use itertools::Itertools;

use super::{filters, latencies};
use crate::{
    analysis::compare::Compared,
    model::Level,
    present::{Block, Control, control::Choice, describe, sheet::Sheet},
    query::compare::{CompareAnswer, Contest, PairDetail},
    report::Look,
};

/// Those around the chosen one. A browser is slow to lay out more.
const MOST_PAIRS_OFFERED: usize = 100;

pub fn write(sheet: &mut Sheet<'_>, answer: &CompareAnswer<'_>) {
    let overview = answer.overview;
    filters::write_kinds(sheet, overview);
    sheet.push(Block::Answer(words::answer(answer, sheet.document.runs().len())));
    sheet.text(describe::experiment(&overview.shape));
    filters::write(sheet, overview);
    sheet.controls("sides", controls::all(sheet, answer));
    sheet.notices(Level::Note, words::bystanders(answer));
    let are_several = answer.contests.len() > 1;
    if are_several {
        sheet.charts(charts::of_candidates(&answer.contests).into_iter().collect());
        tables::candidates(sheet, &answer.contests);
    }
    for (number, contest) in answer.contests.iter().enumerate() {
        if are_several && sheet.is_live() && !sheet.fold(&format!("contest-{number}"), &words::of_one(contest)) {
            continue;
        }
        if are_several && !sheet.is_live() {
            sheet.push(Block::Answer(words::of_one(contest)));
        }
        write_contest(sheet, contest, number);
    }
}

/// `number` keeps the ids of its tables and charts apart from those of the other candidates.
fn write_contest(sheet: &mut Sheet<'_>, contest: &Contest<'_>, number: usize) {
    sheet.push(Block::Notices(words::caveats(contest, sheet.document.experiment())));
    let Some(detail) = &contest.detail else { return };
    if contest.tally.all > 0 {
        let mut pictures = vec![charts::of_changes(contest, number)];
        pictures.extend(
            detail
                .kernels
                .as_ref()
                .filter(|_| contest.comparison.pairs.len() == 1)
                .map(|changes| kernels::chart(changes, number)),
        );
        sheet.charts(pictures);
        tables::summaries(sheet, contest, number);
        let headlines = contest.comparison.headlines().collect_vec();
        tables::changes(sheet, &format!("changes-{number}"), "Headline metrics", &headlines);
    }
    write_pair(sheet, contest, detail, number);
}

fn write_pair(sheet: &mut Sheet<'_>, contest: &Contest<'_>, detail: &PairDetail, number: usize) {
    let pairs = &contest.comparison.pairs;
    let chosen = &pairs[detail.position];
    if pairs.len() > 1 {
        let choice = |(at, compared): (usize, &Compared<'_>)| {
            Choice::new(&compared.pair.name, Look::Pair(at)).chosen_if(at == detail.position)
        };
        let first = detail.position.saturating_sub(MOST_PAIRS_OFFERED / 2);
        let choices = pairs
            .iter()
            .enumerate()
            .skip(first)
            .take(MOST_PAIRS_OFFERED)
            .map(choice)
            .collect();
        sheet.controls(
            "pair",
            vec![Control::select(&format!("pair-{number}"), "Look closer at", choices)],
        );
        if !sheet.is_live() && (detail.kernels.is_some() || sheet.has_charts()) {
            sheet.push(Block::Heading(format!("A closer look at {}", chosen.pair.name)));
        }
        sheet.charts(
            detail
                .kernels
                .iter()
                .map(|changes| kernels::chart(changes, number))
                .collect(),
        );
    }
    let names = contest.names.both().map(String::as_str).collect_vec();
    sheet.charts(
        detail
            .overlays
            .iter()
            .map(|overlay| latencies::chart(&format!("spread-{number}"), overlay, &names))
            .collect(),
    );
    if let Some(changes) = &detail.kernels {
        kernels::write(sheet, changes, number);
    }
    // Without headlines, this table is all that there is, so it shows every pair.
    let has_headlines = contest.tally.all > 0;
    let mut others = Vec::new();
    for Compared { pair, changes } in if has_headlines {
        std::slice::from_ref(chosen)
    } else {
        pairs
    } {
        others.extend(
            changes
                .iter()
                .filter(|change| !change.headline)
                .map(|change| (pair, change)),
        );
    }
    let id = format!("others-{number}");
    if !others.is_empty() && (!has_headlines || sheet.fold(&id, &format!("Other metrics ({})", others.len()))) {
        tables::changes(sheet, &format!("{id}-table"), "Other metrics", &others);
    }
}
