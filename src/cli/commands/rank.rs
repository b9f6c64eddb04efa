//! `rank`.

use itertools::Itertools;

use super::{
    tags,
    written::{self, go, print_json},
};
use crate::{
    analysis::{self, Limit, rank::Objective},
    cli::{
        arguments::{Rank, Style},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal::{print, say},
    },
    export::json,
    model::{Direction, Tag},
    present::format,
    query::{
        Answer, Memory,
        sweep::{Outcome, SweepAnswer},
    },
    report::{Document, Edit, Page, Selection, Setting, share::Privacy},
};

const NO_VALID_RUN: &str = "There is no valid run to rank.";

pub fn run(options: &Rank) -> Result<Exit, Error> {
    let mut loader = Loader::new(&options.inputs.settings);
    loader.metrics = objectives(options).iter().map(|objective| objective.tag).collect();
    let Loaded { mut document, exit } = loader.load(&options.inputs.paths)?;
    set_goal(&mut document, options)?;
    let mut memory = Memory::default();
    let Answer::Sweep(answer) = memory.answer(&document) else {
        return Err(Error::said(NO_VALID_RUN));
    };
    check_objectives(answer, &document)?;
    let ranked = answer.overview.counted.len();
    if ranked < document.runs().len() {
        let all = format::count(document.runs().len(), "run");
        say(
            "note",
            &format!(
                "Ranked {ranked} of {all}: the valid ones among {}.",
                document.kind().label()
            ),
        );
    }
    let exit = match answer.outcome {
        Outcome::Best(_) => exit,
        Outcome::Unscored => Exit::Trouble,
        _ => Exit::Rejected,
    };
    if options.format == Style::Json {
        print_json(&json::ranking(answer))?;
    } else {
        print(&written::view(&document, options.format, Privacy::Kept, &mut memory))?;
    }
    Ok(exit)
}

fn objectives(options: &Rank) -> Vec<Objective> {
    let gains = options.maximize.iter().copied();
    let costs = options.minimize.iter().map(|cost| Objective {
        weight: -cost.weight,
        ..*cost
    });
    gains.chain(costs).collect()
}

/// Turns the view to the kind of run that has what the user named.
fn set_goal(document: &mut Document, options: &Rank) -> Result<(), Error> {
    if document.goodput() != options.goodput {
        document.apply(Edit::Goodput(options.goodput.clone()))?;
    }
    let objectives = objectives(options);
    let aims = objectives.iter().map(|objective| objective.tag);
    let named: Vec<Tag> = aims.chain(options.limit.iter().map(|limit| limit.tag)).collect();
    let fitting = document
        .runs()
        .iter()
        .filter(|run| named.iter().all(|tag| run.record(*tag).is_some()));
    if let Some(kind) = fitting.map(|run| run.kind).min() {
        document.apply(Setting::Kind(kind))?;
    }
    let runs = Selection::of(document).counted();
    tags::check(&runs, &named)?;
    let present = analysis::tags(&runs);
    let in_own_unit = |limit: &Limit| limit.for_unit(analysis::unit_of(&present, limit.tag));
    let limits = options
        .limit
        .iter()
        .map(in_own_unit)
        .try_collect()
        .map_err(Error::said)?;
    document.apply(Setting::Objectives(objectives))?;
    document.apply(Setting::Limits(limits))?;
    Ok(document.apply(go(Page::Sweep))?)
}

fn check_objectives(answer: &SweepAnswer<'_>, document: &Document) -> Result<(), Error> {
    let runs = &answer.overview.counted;
    let is_unmeasured = |objective: &&Objective| runs.iter().all(|run| run.record(objective.tag).is_none());
    if runs.is_empty() {
        return Err(Error::said(NO_VALID_RUN));
    }
    if let Some(missing) = answer.objectives.iter().find(is_unmeasured) {
        return Err(Error::said(format!("No valid run has {}.", missing.tag)));
    }
    let Some(&Objective { tag, weight }) = answer.objectives.first() else {
        return Err(Error::said("Name a tag with --maximize or --minimize."));
    };
    // On the page a guess stands beside the control that changes it. A script would take it for a fact.
    if document.view().objectives.is_empty() && analysis::direction(tag, document.directions()) == Direction::Neither {
        let flag = if weight < 0.0 { "--minimize" } else { "--maximize" };
        return Err(Error::said(format!(
            "Name a tag with --maximize or --minimize, as in {flag} {tag}."
        )));
    }
    Ok(())
}
