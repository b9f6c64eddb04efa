//! Changing runs and columns: names, dimensions, directions, removal.

use itertools::Itertools;

use super::{options::tag_options, sheet::Sheet};
use crate::{
    analysis::Tags,
    experiment::ColumnUse,
    model::{Direction, Run, RunId, Set, Sym, Tag, privacy},
    present::{Block, Control, Widget, format},
    report::{Page, Report, Side},
};

pub fn write(sheet: &mut Sheet<'_>, runs: &[&Run], tags: &Tags) {
    let ticked: Vec<RunId> = sheet
        .view
        .ticked
        .iter()
        .copied()
        .filter(|id| runs.iter().any(|run| run.id == *id))
        .collect();
    if !ticked.is_empty() {
        let mut controls = run_controls(&ticked, &format::count(ticked.len(), "ticked run"));
        if ticked.len() > 1 {
            let compare = move |view: &mut crate::report::View, _: &str| {
                (view.page, view.sides) = (Page::Compare, ticked.iter().copied().map(Side::Run).collect())
            };
            controls.insert(
                0,
                Control::view("compare-ticked", "Compare them", Widget::Button, compare),
            );
        }
        controls.push(Control::view("untick", "Untick all", Widget::Button, |view, _| {
            view.ticked.clear()
        }));
        sheet.push(Block::Controls(controls));
    }
    sheet.fold("edit", "Edit runs and columns", |sheet| {
        if sheet.view.ticked.is_empty() {
            sheet.push(Block::Text(
                "These change every run shown. Tick runs to change or rename only those.".into(),
            ));
            sheet.push(Block::Controls(run_controls(
                &runs.iter().map(|run| run.id).collect::<Vec<_>>(),
                &format::count(runs.len(), "run"),
            )));
        }
        sheet.push(Block::Controls(vec![
            conversion_menu(sheet.report, tags),
            direction_menu(tags.keys().copied()),
        ]));
    });
}

pub fn run_controls(ids: &[RunId], which: &str) -> Vec<Control> {
    let chosen: std::sync::Arc<Set<RunId>> = std::sync::Arc::new(ids.iter().copied().collect());
    let (to_set, to_remove) = (chosen.clone(), chosen);
    let set = Control::new(
        "set-dimension",
        &format!("Set a dimension of {which}"),
        Widget::Text(String::new(), "gpus=8".into()),
        move |report, text| {
            let (key, value) = text
                .split_once('=')
                .map(|(key, value)| (key.trim(), value.trim()))
                .filter(|(key, _)| !key.is_empty())
                .ok_or("Write a key and a value, as in gpus=8.")?;
            if privacy::is_secret(key, value) {
                return Err(format!("{key} looks like a secret, and secrets are never kept."));
            }
            report.set_dimension(|run| to_set.contains(&run.id), key, value);
            Ok(())
        },
    );
    let remove = Control::new(
        "remove",
        &format!("Remove {which}"),
        Widget::Button,
        move |report, _| {
            report.edit(|runs| runs.retain(|run| !to_remove.contains(&run.id)));
            report.view.ticked.clear();
            Ok(())
        },
    );
    let rename = |id: RunId| {
        Control::new(
            "rename",
            "Rename",
            Widget::Text(String::new(), "new name".into()),
            move |report, name| {
                report.edit(|runs| {
                    runs.iter_mut()
                        .filter(|run| run.id == id)
                        .for_each(|run| (run.name, run.named) = (name.trim().into(), !name.trim().is_empty()))
                });
                Ok(())
            },
        )
    };
    ids.first()
        .filter(|_| ids.len() == 1)
        .map(|id| rename(*id))
        .into_iter()
        .chain([set, remove])
        .collect()
}

const MOST_OFFERED: usize = 200;

/// A menu whose values are a word, a space and the key that the word applies to.
fn keyed_menu(id: &str, label: &str, options: Vec<(String, String)>, apply: fn(&mut Report, &str, Sym)) -> Control {
    Control::new(id, label, Widget::menu(options.into_iter()), move |report, choice| {
        if let Some((word, key)) = choice.split_once(' ') {
            apply(report, word, key.into());
        }
        Ok(())
    })
}

fn conversion_menu(report: &Report, tags: &Tags) -> Control {
    let first_value = |key: Sym| report.runs().iter().find_map(|run| run.get(key));
    let is_numeric = |key: &Sym| first_value(*key).is_some_and(|value| value.parse::<f64>().is_ok());
    let is_stored = |tag: &Tag| {
        let mut results = report.runs().iter().filter(|run| run.profile.is_none());
        results
            .find_map(|run| run.record(*tag))
            .is_some_and(|record| !record.derived)
    };
    let mut options = Vec::new();
    for key in report.experiment().keys().take(MOST_OFFERED).filter(is_numeric) {
        options.push((
            format!("{} {key}", ColumnUse::Metric.key()),
            format!("{key}: to a metric"),
        ));
    }
    for (tag, label) in tag_options(tags.keys().copied().filter(is_stored)) {
        options.push((
            format!("{} {tag}", ColumnUse::Dimension.key()),
            format!("{label}: to a dimension"),
        ));
    }
    keyed_menu("convert", "Turn a column", options, |report, chosen, key| {
        report.set_column_use(key, ColumnUse::from_key(chosen).unwrap_or_default());
    })
}

pub fn direction_menu(tags: impl Iterator<Item = Tag>) -> Control {
    let own = tags.filter(|tag| tag.known().is_none()).map(|tag| tag.metric);
    let mut options = Vec::new();
    for metric in own.unique().take(MOST_OFFERED) {
        for way in Direction::ALL {
            options.push((
                format!("{} {metric}", way.key()),
                format!("{metric}: {}", way.label().to_lowercase()),
            ));
        }
    }
    keyed_menu("direction", "Set a direction", options, |report, way, metric| {
        report
            .directions
            .insert(metric, Direction::from_key(way).unwrap_or_default());
    })
}
