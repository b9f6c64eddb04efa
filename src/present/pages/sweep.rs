//! The Sweep view: which configuration wins within the limits.

use itertools::Itertools;

use super::{Sheet, filters, runs::Tags, sweep_chart, tag_options};
use crate::{
    analysis::{
        self, Limit, headline,
        rank::{self, Objective, Ranking},
        sweep,
    },
    model::{Run, Tag},
    present::{
        Block, Control, Tone, Widget,
        format::{self, Scale},
        table::{Cell, Column, Source},
    },
    report::View,
};

pub fn write(sheet: &mut Sheet<'_>) {
    let (report, view) = (sheet.report, sheet.view);
    let runs = report.counted();
    let (tags, objectives) = (
        analysis::tags(&runs),
        sweep::objectives(&view.objectives, &runs, &report.directions),
    );
    let ranking = rank::rank(&runs, &objectives, &view.limits);
    sheet.push(Block::Answer(answer(&ranking, &objectives, &view.limits, &tags)));
    let axes = sweep_chart::axes(sheet, &runs, &tags);
    filters::write(
        sheet,
        axes.map(|axes| sweep_chart::controls(sheet, &runs, &tags, axes))
            .unwrap_or_default(),
    );
    if runs.is_empty() {
        return;
    }
    let limits = limit_controls(view, &tags, sweep::default_cost(&runs));
    sheet.push(Block::Controls(
        [limits, objective_controls(sheet, &objectives, &tags)].concat(),
    ));
    sheet.charts(|| {
        axes.map(|axes| sweep_chart::plot(report, &runs, &tags, axes).into())
            .into_iter()
            .collect()
    });
    let chosen = objectives
        .iter()
        .map(|objective| objective.tag)
        .chain(view.limits.iter().map(|limit| limit.tag))
        .chain(axes.iter().flatten().map(|key| Tag::parse(key)));
    let derived = [
        "output_token_throughput_per_gpu",
        "output_token_throughput_per_watt",
        "interactivity",
        "goodput_within_limits",
    ]
    .map(Tag::avg);
    let shown = chosen
        .chain(derived)
        .chain(headline::of_runs(&runs, &report.directions))
        .unique()
        .filter(|tag| tags.contains_key(tag))
        .take(8)
        .collect_vec();
    table(sheet, &ranking, &shown, &tags);
}

fn unit(tags: &Tags, tag: Tag) -> &'static str {
    tags.get(&tag).map_or("", |found| found.0.as_str())
}

pub fn bound(limit: &Limit, tags: &Tags) -> String {
    let scale = Scale::fitting(unit(tags, limit.tag), limit.bound);
    let sign = [[">", "≥"], ["<", "≤"]][usize::from(limit.below)][usize::from(limit.or_equal)];
    format!("{sign} {}", scale.with_unit(&format::brief(scale.apply(limit.bound))))
}

fn answer(ranking: &Ranking<'_>, objectives: &[Objective], limits: &[Limit], tags: &Tags) -> String {
    let value = |tag: Tag, value: f64| {
        format!(
            "{} {}",
            format::inline(&format::label(tag)),
            format::quantity(value, unit(tags, tag))
        )
    };
    let limited = |run: &Run| {
        limits
            .iter()
            .filter_map(|limit| Some(value(limit.tag, limit.value(run)?)))
            .unique()
            .join(" and ")
    };
    match (ranking.passing.first(), ranking.closest) {
        _ if ranking.passing.is_empty() && ranking.failing.is_empty() => "There is no valid run to rank.".into(),
        _ if objectives.is_empty() => "Choose a metric to maximise or minimise.".into(),
        (Some(best), _) if rank::score(best, objectives).is_none() => {
            "No run within the limits has every objective.".into()
        }
        (Some(best), _) => {
            let gains = objectives
                .iter()
                .filter_map(|objective| Some(value(objective.tag, best.value(objective.tag)?)))
                .join(" and ");
            if limits.is_empty() {
                format!("Best: {}, with {gains}.", best.name)
            } else {
                format!("Best within limits: {}, with {gains} at {}.", best.name, limited(best))
            }
        }
        (None, Some(closest)) => {
            format!(
                "No run passes the limits. The closest is {}, with {}.",
                closest.name,
                limited(closest)
            )
        }
        (None, None) => "No run passes the limits: none has every limited metric.".into(),
    }
}

fn limit_controls(view: &View, tags: &Tags, usual: Option<Tag>) -> Vec<Control> {
    // The usual latency, and any metric that was picked from the menu, wait with an empty field.
    let waiting = usual
        .into_iter()
        .chain(view.limiting)
        .filter(|tag| view.limits.iter().all(|limit| limit.tag != *tag))
        .unique();
    let waiting = waiting.map(|tag| {
        (
            Limit {
                tag,
                below: tag.direction().sign() <= 0.0,
                or_equal: false,
                bound: 0.0,
            },
            String::new(),
        )
    });
    let set = view.limits.iter().map(|limit| {
        (
            *limit,
            format!("{} {}", limit.bound, unit(tags, limit.tag)).trim_end().into(),
        )
    });
    let field = |(limit, text): (Limit, String)| {
        let label = format!(
            "{} {}",
            format::label(limit.tag),
            if limit.below { "under" } else { "over" }
        );
        let hint = format!(
            "no limit {}",
            Scale {
                unit: unit(tags, limit.tag),
                size: 1.0
            }
            .titled("")
        )
        .trim_end()
        .replace("  ", " ");
        Control::new(
            &format!("limit-{}-{}", limit.tag, limit.below),
            &label,
            Widget::Text(text, hint),
            move |report, text| {
                let bound = (!text.trim().is_empty())
                    .then(|| Limit::bound(limit.tag, text))
                    .transpose()?;
                report
                    .view
                    .limits
                    .retain(|old| (old.tag, old.below) != (limit.tag, limit.below));
                report.view.limits.extend(bound.map(|bound| Limit { bound, ..limit }));
                Ok(())
            },
        )
    };
    let add = Control::menu(
        "add-limit",
        "Add a limit on",
        tag_options(tags.keys().copied()),
        |view, tag| view.limiting = Some(Tag::parse(tag)),
    );
    set.chain(waiting)
        .sorted_by_cached_key(|(limit, _)| limit.tag.order())
        .map(field)
        .chain([add])
        .collect()
}

fn objective_controls(sheet: &Sheet<'_>, objectives: &[Objective], tags: &Tags) -> Vec<Control> {
    let field = |&objective: &Objective| {
        let (all, label) = (
            objectives.to_vec(),
            format!(
                "{} {}: weight",
                if objective.weight < 0.0 { "Minimise" } else { "Maximise" },
                format::inline(&format::label(objective.tag))
            ),
        );
        Control::new(
            &format!("weight-{}", objective.tag),
            &label,
            Widget::Text(objective.weight.abs().to_string(), "0 removes it".into()),
            move |report, text| {
                let typed = if text.trim().is_empty() {
                    Some(0.0)
                } else {
                    text.trim().parse::<f64>().ok().filter(|weight| weight.abs() < 1e6)
                };
                let weight = typed
                    .ok_or("A weight is a number, such as 1 or 0.5. A negative one turns the direction round.")?
                    * objective.weight.signum();
                report.view.objectives = all
                    .iter()
                    .map(|old| {
                        if old.tag == objective.tag {
                            Objective { weight, ..*old }
                        } else {
                            *old
                        }
                    })
                    .filter(|kept| kept.weight != 0.0)
                    .collect();
                Ok(())
            },
        )
    };
    let (all, directions) = (objectives.to_vec(), sheet.report.directions.clone());
    let add = Control::menu(
        "add-objective",
        "Add an objective",
        tag_options(tags.keys().copied()),
        move |view, tag| {
            let tag = Tag::parse(tag);
            let weight = if analysis::direction(tag, &directions).sign() < 0.0 {
                -1.0
            } else {
                1.0
            };
            view.objectives = all
                .iter()
                .copied()
                .filter(|old| old.tag != tag)
                .chain([Objective { tag, weight }])
                .collect();
        },
    );
    objectives.iter().map(field).chain([add]).collect()
}

fn table(sheet: &mut Sheet<'_>, ranking: &Ranking<'_>, shown: &[Tag], tags: &Tags) {
    let (runs, limits) = ([&ranking.passing[..], &ranking.failing].concat(), &sheet.view.limits);
    let first_tag = if limits.is_empty() { 2 } else { 3 };
    let cell = |row: usize, column: usize| match (runs[row], column, row < ranking.passing.len()) {
        (_, 0, passes) => Cell::number(passes.then_some(row as f64 + 1.0)),
        (run, 1, _) => Cell::name(run),
        (run, _, _) if column >= first_tag => {
            let tag = shown[column - first_tag];
            Cell::record(run, tag).toned(if limits.iter().any(|limit| limit.tag == tag && !limit.passes(run)) {
                Tone::Bad
            } else {
                Tone::Plain
            })
        }
        (_, _, true) => Cell::text("passes").toned(Tone::Good),
        (run, ..) => Cell::text(if limits.iter().any(|limit| limit.value(run).is_none()) {
            "not measured"
        } else {
            "fails"
        })
        .toned(Tone::Bad),
    };
    let heads = [Column::number("Rank", ""), Column::text("Run"), Column::text("Limits")]
        .into_iter()
        .take(first_tag);
    let columns = heads
        .chain(shown.iter().map(|tag| Column::tag(*tag, tags[tag].0)))
        .collect();
    sheet.table(Source::new("ranking", "Ranking", columns, runs.len(), &cell));
}
