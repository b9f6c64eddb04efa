//! What each command does with the report.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
};

use itertools::Itertools;

use super::{
    Error, Exit,
    arguments::{Command, Compare, Export, Format, Rank, Sharing, Style},
    load::load,
    terminal::{self, say},
};
use crate::{
    analysis::{self, gate, rank, sweep},
    export::{data, data::Rows, html, json, markdown},
    model::{Direction, Kind, Run, Tag},
    present::{self, Block, Screen, format},
    report::{
        Page, Report, file, link,
        share::{self, Choices},
    },
};

/// Where `./run` serves the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";
const MOST_PROFILES_IN_FULL: usize = 8;

pub fn run(command: Command) -> Result<Exit, Error> {
    match command {
        Command::Show { inputs, each } => {
            let (report, exit) = load(&inputs.paths, &inputs.settings, false);
            let blocks = overview(report, each)
                .into_iter()
                .filter(|block| !matches!(block, Block::Notices(_)))
                .collect_vec();
            print(&terminal::document(&blocks)).map(|()| exit)
        }
        Command::Link {
            inputs,
            link,
            detail,
            title,
        } => {
            let (mut report, exit) = load(&inputs.paths, &inputs.settings, false);
            if report.runs().is_empty() {
                return Ok(Exit::Trouble);
            }
            if !title.is_empty() {
                report.title = title;
            }
            print(
                &(address(
                    &report,
                    &link,
                    Choices {
                        detail,
                        ..Choices::default()
                    },
                )? + "\n"),
            )
            .map(|()| exit)
        }
        Command::Export(options) => export(&options),
        Command::Rank(options) => rank(&options),
        Command::Compare(options) => compare(&options),
    }
}

fn print(text: &str) -> Result<(), Error> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// The table of each kind of run, then single runs in full where they are few.
fn overview(mut report: Report, each: bool) -> Vec<Block> {
    let (mut blocks, several) = (Vec::new(), report.runs().len() > 1);
    for kind in report.kinds().into_keys().filter(|_| several) {
        (report.view.page, report.view.kind) = (Page::Runs, Some(kind));
        blocks.extend(present::render(&report, Screen::TEXT));
    }
    let few_profiles = report
        .kinds()
        .get(&Kind::Profile)
        .is_some_and(|count| *count <= MOST_PROFILES_IN_FULL);
    for id in report
        .runs()
        .iter()
        .filter(|run| each || !several || few_profiles && run.kind == Kind::Profile)
        .map(|run| run.id)
        .collect_vec()
    {
        (report.view.page, report.view.run) = (Page::Run, Some(id));
        blocks.extend(present::render(&report, Screen::TEXT));
    }
    blocks
}

fn address(report: &Report, link: &Sharing, choices: Choices) -> Result<String, Error> {
    let shared = share::for_link(
        report,
        Choices {
            private: link.private,
            ..choices
        },
    );
    let fragment = link::encode(&shared).ok_or_else(|| {
        Error::Said(
            "This report is too large for a link. Send a file: perfdrop export --format report -o report.json".into(),
        )
    })?;
    if link.base.is_none() {
        say(
            "note",
            "The link leads to the page that ./run serves. For a hosted one, give --base or set PERFDROP_URL.",
        );
    }
    if fragment.len() > link::COMFORTABLE {
        say(
            "note",
            &format!(
                "The link has {} characters, and chat programs cut long ones. A report file has no limit.",
                fragment.len()
            ),
        );
    }
    Ok(format!(
        "{}#{fragment}",
        link.base
            .as_deref()
            .unwrap_or(LOCAL_PAGE)
            .split('#')
            .next()
            .unwrap_or_default()
    ))
}

fn export(options: &Export) -> Result<Exit, Error> {
    if options.source_keys && options.format != Format::Jsonl {
        return Err(Error::Said("--source-keys needs --format jsonl.".into()));
    }
    let output = options.output.as_ref().filter(|path| path.as_os_str() != "-");
    let target = output.and_then(|path| path.canonicalize().ok());
    if target.is_some()
        && options
            .inputs
            .paths
            .iter()
            .any(|path| path.canonicalize().ok() == target)
    {
        return Err(Error::Said(
            "The output would overwrite an input. Choose another name.".into(),
        ));
    }
    let (report, exit) = load(&options.inputs.paths, &options.inputs.settings, options.source_keys);
    if report.runs().is_empty() {
        return Ok(exit);
    }
    if options.table == Rows::Activities && !report.kinds().contains_key(&Kind::Profile) {
        return Err(Error::Said(
            "These runs hold no profile, so there are no activities.".into(),
        ));
    }
    let mut out = BufWriter::with_capacity(
        1 << 16,
        output.map_or_else(
            || Ok(Box::new(io::stdout().lock()) as Box<dyn Write>),
            |path| File::create(path).map(|file| Box::new(file) as _),
        )?,
    );
    let shared = || {
        share::for_file(
            &report,
            Choices {
                private: options.private,
                ..Choices::WHOLE
            },
        )
    };
    match options.format {
        Format::Jsonl if options.source_keys => data::source_keys(&report, &mut out)?
            .iter()
            .for_each(|notice| say("note", notice)),
        Format::Jsonl => data::jsonl(&report, options.table, &mut out)?,
        Format::Csv => data::csv(&report, options.table, &mut out)?,
        Format::Markdown => {
            out.write_all(markdown::document(&overview(shared(), options.table != Rows::Runs)).as_bytes())?
        }
        Format::Html => out.write_all(html::page(&shared(), html::STYLE).as_bytes())?,
        Format::Report => out.write_all(&file::encode(&shared()))?,
    }
    out.flush()?;
    // The process is about to end, which frees a hundred thousand runs sooner than dropping them would.
    std::mem::forget(report);
    Ok(exit)
}

/// A mistyped tag must not pass for a result.
fn check_tags(runs: &[&Run], tags: impl IntoIterator<Item = Tag>) -> Result<(), Error> {
    let known = analysis::tags(runs);
    let is_unknown = |tag: &Tag| {
        !known.contains_key(tag)
            && tag.known().is_none()
            && runs.iter().all(|run| run.dimension(&tag.to_string()).is_none())
    };
    let Some(tag) = tags.into_iter().find(is_unknown) else {
        return Ok(());
    };
    let alike = known
        .keys()
        .filter(|other| other.gpu.is_none() && other.metric.contains(tag.metric.as_str()))
        .take(14)
        .join(", ");
    let advice = if alike.is_empty() {
        "perfdrop export --table records lists their tags.".into()
    } else {
        format!("They have {alike}.")
    };
    Err(Error::Said(format!("No run has {tag}. {advice}")))
}

fn text(report: &Report, style: Style, private: bool) -> String {
    match style {
        Style::Markdown => markdown::document(&present::render(
            &share::for_file(
                report,
                Choices {
                    private,
                    ..Choices::WHOLE
                },
            ),
            Screen {
                rows: 60,
                ..Screen::TEXT
            },
        )),
        _ => terminal::document(&present::render(report, Screen::TEXT)),
    }
}

fn rank(options: &Rank) -> Result<Exit, Error> {
    let (mut report, exit) = load(&options.inputs.paths, &options.inputs.settings, false);
    let objective = |sign: f64| {
        move |&(tag, weight): &(Tag, f64)| rank::Objective {
            tag,
            weight: sign * weight,
        }
    };
    report.view.objectives = options
        .maximize
        .iter()
        .map(objective(1.0))
        .chain(options.minimize.iter().map(objective(-1.0)))
        .collect();
    (report.view.page, report.view.limits, report.goodput) =
        (Page::Sweep, options.limit.clone(), options.goodput.clone());
    let named = report
        .view
        .objectives
        .iter()
        .map(|objective| objective.tag)
        .chain(options.limit.iter().map(|limit| limit.tag))
        .collect_vec();
    report.edit(|_| ());
    report.view.kind = report
        .runs()
        .iter()
        .filter(|run| named.iter().all(|tag| run.record(*tag).is_some()))
        .map(|run| run.kind)
        .min();
    let runs = report.counted();
    let objectives = sweep::objectives(&report.view.objectives, &runs, &report.directions);
    check_tags(&runs, named)?;
    if let Some(missing) = objectives
        .iter()
        .find(|objective| runs.iter().all(|run| run.record(objective.tag).is_none()))
    {
        return Err(Error::Said(format!("No valid run has {}.", missing.tag)));
    }
    if objectives.is_empty() {
        return Err(Error::Said(
            if runs.is_empty() {
                "There is no valid run to rank."
            } else {
                "Name a tag with --maximize or --minimize."
            }
            .into(),
        ));
    }
    if runs.len() < report.runs().len() {
        say(
            "note",
            &format!(
                "Ranked {} of {}: the valid ones among {}.",
                runs.len(),
                format::count(report.runs().len(), "run"),
                report.kind().label()
            ),
        );
    }
    let ranking = rank::rank(&runs, &objectives, &options.limit);
    print(&if options.format == Style::Json {
        format!("{:#}\n", json::ranking(&ranking))
    } else {
        text(&report, options.format, false)
    })?;
    Ok(if ranking.passing.is_empty() {
        Exit::Rejected
    } else {
        exit
    })
}

fn compare(options: &Compare) -> Result<Exit, Error> {
    let [(baseline, first), (candidate, second)] =
        [&options.baseline, &options.candidate].map(|path| load(std::slice::from_ref(path), &options.settings, false));
    if baseline.runs().is_empty() || candidate.runs().is_empty() {
        return Err(Error::Said("There is nothing to compare: one side has no run.".into()));
    }
    let mut report = Report::comparing(baseline, &candidate);
    report.view.judged = [&options.metric, &options.maximize, &options.minimize]
        .into_iter()
        .flatten()
        .copied()
        .unique()
        .collect();
    report.directions.extend(
        options
            .maximize
            .iter()
            .map(|tag| (tag.metric, Direction::Higher))
            .chain(options.minimize.iter().map(|tag| (tag.metric, Direction::Lower))),
    );
    check_tags(&report.runs().iter().collect_vec(), report.view.judged.iter().copied())?;
    let comparison = report.compare([&report.view.sides[0], &report.view.sides[1]]);
    let gate = options.fail_over.map(|threshold| gate::judge(&comparison, threshold));
    let (mut exit, mut verdict) = (
        first.max(second).max(if comparison.pairs.is_empty() {
            Exit::Trouble
        } else {
            Exit::Done
        }),
        String::new(),
    );
    if let Some((gate, threshold)) = gate.as_ref().zip(options.fail_over) {
        let over = format!("worsened by more than {}%", format::brief(threshold * 100.0));
        (exit, verdict) = match (gate.regressions.len(), gate.unjudged.is_empty() && exit == Exit::Done) {
            (0, true) => (
                Exit::Done,
                format!("Gate passed: nothing {over}, beyond what noise explains."),
            ),
            (0, false) => (
                Exit::Trouble,
                "Gate undecided: not every baseline run could be judged.".into(),
            ),
            (count, _) => (
                Exit::Rejected,
                format!("Gate failed: {} {over}.", format::count(count, "figure")),
            ),
        };
        gate.unjudged.iter().for_each(|why| say("not judged", why));
    }
    if options.format == Style::Json {
        return print(&format!("{:#}\n", json::comparison(&comparison, gate.as_ref()))).map(|()| exit);
    }
    let linked = options.link.base.as_ref().and_then(|_| {
        address(&report, &options.link, Choices::default())
            .inspect_err(|error| say("note", &error.to_string()))
            .ok()
    });
    let linked = linked.map(|url| {
        if options.format == Style::Markdown {
            format!("[Open this comparison](<{url}>)")
        } else {
            url
        }
    });
    let parts = [
        verdict,
        text(&report, options.format, options.link.private),
        linked.unwrap_or_default(),
    ];
    print(
        &(parts
            .iter()
            .map(|part| part.trim_end())
            .filter(|part| !part.is_empty())
            .join("\n\n")
            + "\n"),
    )
    .map(|()| exit)
}
