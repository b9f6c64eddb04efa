//! `compare`, and its gate.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    link::address,
    tags,
    written::{self, print_json},
};
use crate::{
    analysis::{
        compare::{Comparison, Thresholds},
        gate::{self, Gate, Outcome},
    },
    cli::{
        arguments::{Compare, Style, privacy},
        load::{Loaded, Loader, is_link},
        outcome::{Error, Exit},
        terminal::{print, say},
    },
    draw::markdown,
    export::json,
    model::{Direction, Sym, Tag},
    present::format,
    query::{Answer, Memory, compare::Contest},
    report::{Contender, Document, Edit, Setting, share::Wishes},
};

const MOST_DOUBTS: usize = 20;
const ONE_SIDE_IS_EMPTY: &str = "There is nothing to compare: one side has no run.";

/// One candidate against the baseline.
struct Judged<'a> {
    name: &'a str,
    comparison: &'a Comparison<'a>,
    /// `None` unless the user gave a threshold.
    gate: Option<Gate>,
}

pub fn run(options: &Compare) -> Result<Exit, Error> {
    let Loaded {
        mut document,
        exit: loading,
    } = load(options)?;
    set_criteria(&mut document, options)?;
    let mut memory = Memory::default();
    let Answer::Compare(answer) = memory.answer(&document) else {
        return Err(Error::said(ONE_SIDE_IS_EMPTY));
    };
    let has_gate = !options.fail_over.is_empty();
    let judged = |contest| Judged::of(contest, has_gate);
    let all = answer.contests.iter().map(judged).collect_vec();
    let exit = all.iter().map(Judged::exit).fold(loading, Exit::max);
    for judged in &all {
        judged.say_doubts(all.len() > 1);
    }
    if options.format == Style::Json {
        print_json(&as_json(&all))?;
    } else {
        let verdict = has_gate.then(|| gate_sentence(exit, &all, &document.view().thresholds));
        let verdict = verdict.map(|text| {
            if options.format == Style::Markdown {
                markdown::escaped(&text)
            } else {
                text
            }
        });
        let view = written::view(&document, options.format, privacy(options.sharing.private), &mut memory);
        let parts = [verdict, Some(view), link_line(&document, options)];
        print(&(parts.iter().flatten().map(|part| part.trim_end()).join("\n\n") + "\n"))?;
    }
    Ok(exit)
}

fn named_tags(options: &Compare) -> Vec<Tag> {
    let lists = [&options.metric, &options.maximize, &options.minimize];
    lists.into_iter().flatten().copied().unique().collect()
}

fn load(options: &Compare) -> Result<Loaded, Error> {
    let mut loader = Loader::new(&options.settings);
    loader.metrics = named_tags(options);
    let paths = std::iter::once(&options.baseline).chain(&options.candidates);
    let names = std::iter::once("baseline".into()).chain(candidate_names(&options.candidates));
    let mut exit = Exit::Done;
    let mut contenders = Vec::new();
    for (path, name) in paths.zip(names) {
        let loaded = loader.load_part(std::slice::from_ref(path))?;
        if loaded.document.runs().is_empty() {
            return Err(Error::said(ONE_SIDE_IS_EMPTY));
        }
        exit = exit.max(loaded.exit);
        contenders.push(Contender {
            name,
            document: loaded.document,
        });
    }
    let document = Document::comparing(contenders);
    loader.check_corrections(&document)?;
    Ok(Loaded { document, exit })
}

/// Several candidates go by the last steps of their paths, as many as it takes to tell them apart.
fn candidate_names(paths: &[PathBuf]) -> Vec<Sym> {
    const MOST_STEPS: usize = 3;
    if paths.len() == 1 {
        return vec!["candidate".into()];
    }
    let ending = |path: &PathBuf, steps: usize| {
        let names = path
            .iter()
            .map(|step| step.to_string_lossy())
            .filter(|step| step != "/");
        Sym::from(names.tail(steps).join("/"))
    };
    let mut endings = (1..=MOST_STEPS).map(|steps| paths.iter().map(|path| ending(path, steps)).collect_vec());
    let are_distinct = |names: &Vec<Sym>| names.iter().all_unique() && !names.contains(&"baseline".into());
    let by_path = endings
        .find(are_distinct)
        .filter(|_| !paths.iter().any(|path| is_link(path)));
    by_path.unwrap_or_else(|| {
        (1..=paths.len())
            .map(|number| format!("candidate {number}").into())
            .collect()
    })
}

fn set_criteria(document: &mut Document, options: &Compare) -> Result<(), Error> {
    let mut thresholds = Thresholds::default();
    for threshold in &options.fail_over {
        thresholds.set(*threshold);
    }
    let mut named = named_tags(options);
    document.apply(Setting::Judged(named.clone()))?;
    named.extend(thresholds.own.keys().filter(|tag| !tag.is_whole_metric()));
    document.apply(Setting::Thresholds(thresholds))?;
    for (tags, direction) in [
        (&options.maximize, Direction::Higher),
        (&options.minimize, Direction::Lower),
    ] {
        for tag in tags {
            document.apply(Edit::SetDirection {
                metric: tag.metric,
                direction,
            })?;
        }
    }
    tags::check(&document.runs().iter().collect_vec(), &named)
}

impl<'a> Judged<'a> {
    fn of(Contest { names, comparison, .. }: &'a Contest<'a>, has_gate: bool) -> Self {
        Self {
            name: &names.candidate,
            comparison,
            gate: has_gate.then(|| gate::judge(comparison)),
        }
    }

    fn exit(&self) -> Exit {
        match self.gate.as_ref().map(Gate::outcome) {
            Some(Outcome::Failed) => Exit::Rejected,
            Some(Outcome::Undecided) => Exit::Trouble,
            _ if self.comparison.pairs.is_empty() => Exit::Trouble,
            _ => Exit::Done,
        }
    }

    fn say_doubts(&self, is_one_of_several: bool) {
        let label = if is_one_of_several {
            format!("not judged in {}", format::printable(self.name))
        } else {
            "not judged".into()
        };
        let doubts = self.gate.iter().flat_map(|gate| &gate.doubts).collect_vec();
        for doubt in doubts.iter().take(MOST_DOUBTS) {
            say(&label, &doubt.to_string());
        }
        if doubts.len() > MOST_DOUBTS {
            say(
                &label,
                &format!("{} more. --format json lists them all.", doubts.len() - MOST_DOUBTS),
            );
        }
    }
}

fn gate_sentence(exit: Exit, all: &[Judged<'_>], thresholds: &Thresholds) -> String {
    let threshold = match thresholds.general {
        Some(general) if thresholds.own.is_empty() => format::threshold(general),
        _ => format!("allowed ({thresholds})"),
    };
    let regressions: usize = all
        .iter()
        .flat_map(|judged| &judged.gate)
        .map(|gate| gate.regressions.len())
        .sum();
    let more_repeats = all.iter().filter_map(|judged| judged.comparison.more_repeats()).max();
    let advice = more_repeats.map(|more| {
        format!(
            " About {} a side would settle the noise.",
            format::count(more, "more repeat")
        )
    });
    match exit {
        Exit::Done => format!("Gate passed: nothing is worse by more than {threshold}."),
        Exit::Rejected => format!(
            "Gate failed: {} worsened by more than {threshold}.",
            format::count(regressions, "figure")
        ),
        Exit::Trouble => format!(
            "Gate undecided: it is not shown that nothing is worse by more than {threshold}.{}",
            advice.unwrap_or_default()
        ),
    }
}

fn as_json(all: &[Judged<'_>]) -> Value {
    let of_one = |judged: &Judged<'_>| json::comparison(judged.comparison, judged.gate.as_ref());
    if let [only] = all {
        return of_one(only);
    }
    let mut candidates = Vec::new();
    for judged in all {
        let mut candidate = of_one(judged);
        candidate["name"] = json!(judged.name);
        candidates.push(candidate);
    }
    json!({ "candidates": candidates })
}

fn link_line(document: &Document, options: &Compare) -> Option<String> {
    options.sharing.base.as_ref()?;
    let url = address(document, &options.sharing, Wishes::default())
        .inspect_err(|error| say("note", &error.to_string()))
        .ok()?;
    Some(if options.format == Style::Markdown {
        format!("[Open this comparison](<{url}>)")
    } else {
        url
    })
}
