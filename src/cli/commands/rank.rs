//! `rank`.

use itertools::Itertools;

use super::{
    tags,
    written::{self, print_json},
};
use crate::{
    analysis::{
        self, Limit,
        rank::{self, Objective},
        sweep,
    },
    cli::{
        arguments::{Rank, Style},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal::{print, say},
    },
    export::json,
    model::{Direction, Run, Tag},
    present::{self, format},
    report::{Page, Report},
};

pub fn run(options: &Rank) -> Result<Exit, Error> {
    let mut loader = Loader::new(&options.inputs.settings);
    loader.metrics = objectives(options).iter().map(|objective| objective.tag).collect();
    let Loaded { mut report, exit } = loader.load(&options.inputs.paths)?;
    set_goal(&mut report, options)?;
    let runs = report.counted();
    let objectives = sweep::objectives(&report.view.objectives, &runs, &report.directions);
    check_objectives(&objectives, &runs)?;
    if report.view.objectives.is_empty() {
        refuse_guess(objectives[0], &report)?;
    }
    if runs.len() < report.runs().len() {
        let all = format::count(report.runs().len(), "run");
        say(
            "note",
            &format!(
                "Ranked {} of {all}: the valid ones among {}.",
                runs.len(),
                report.kind().label()
            ),
        );
    }
    let design = report.design();
    let ranking = rank::rank(&design, &objectives, &report.view.limits);
    if options.format == Style::Json {
        let per_gpu = sweep::throughput(&runs).and_then(|tag| ranking.per_gpu(tag));
        print_json(&json::ranking(&ranking, per_gpu))?;
    } else {
        print(&written::text(&report, options.format, false, present::render))?;
    }
    Ok(match ranking.passing.first() {
        None => Exit::Rejected,
        Some(best) if best.score.is_none() => Exit::Trouble,
        Some(_) => exit,
    })
}

fn objectives(options: &Rank) -> Vec<Objective> {
    let gains = options.maximize.iter().map(|&(tag, weight)| Objective { tag, weight });
    let costs = options
        .minimize
        .iter()
        .map(|&(tag, weight)| Objective { tag, weight: -weight });
    gains.chain(costs).collect()
}

/// Turns the view to the kind of run that has what the user named.
fn set_goal(report: &mut Report, options: &Rank) -> Result<(), Error> {
    report.view.page = Page::Sweep;
    report.view.objectives = objectives(options);
    if report.goodput != options.goodput {
        report.goodput.clone_from(&options.goodput);
        report.refresh();
    }
    let aims = report.view.objectives.iter().map(|objective| objective.tag);
    let named: Vec<Tag> = aims.chain(options.limit.iter().map(|limit| limit.tag)).collect();
    let fitting = report
        .runs()
        .iter()
        .filter(|run| named.iter().all(|tag| run.record(*tag).is_some()));
    report.view.kind = fitting.map(|run| run.kind).min();
    let runs = report.counted();
    tags::check(&runs, &named)?;
    let present = analysis::tags(&runs);
    let in_own_unit = |limit: &Limit| limit.for_unit(analysis::unit_of(&present, limit.tag));
    report.view.limits = options
        .limit
        .iter()
        .map(in_own_unit)
        .try_collect()
        .map_err(Error::said)?;
    Ok(())
}

fn check_objectives(objectives: &[Objective], runs: &[&Run]) -> Result<(), Error> {
    let is_unmeasured = |objective: &&Objective| runs.iter().all(|run| run.record(objective.tag).is_none());
    if runs.is_empty() {
        Err(Error::said("There is no valid run to rank."))
    } else if objectives.is_empty() {
        Err(Error::said("Name a tag with --maximize or --minimize."))
    } else if let Some(missing) = objectives.iter().find(is_unmeasured) {
        Err(Error::said(format!("No valid run has {}.", missing.tag)))
    } else {
        Ok(())
    }
}

/// On the page a guess stands beside the control that changes it. A script would take it for a fact.
fn refuse_guess(Objective { tag, weight }: Objective, report: &Report) -> Result<(), Error> {
    if analysis::direction(tag, &report.directions) != Direction::Neither {
        return Ok(());
    }
    let flag = if weight < 0.0 { "--minimize" } else { "--maximize" };
    Err(Error::said(format!(
        "Name a tag with --maximize or --minimize, as in {flag} {tag}."
    )))
}
