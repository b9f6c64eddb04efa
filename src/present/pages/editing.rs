//! Changing runs and columns: names, dimensions, roles, directions, removal.

use super::{Sheet, key_options, runs::Tags, tag_options};
use crate::{
    model::{Direction, Role, Run, RunId, Set, Sym, Tag, privacy},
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
        sheet.push(Block::Controls(column_controls(sheet.report, tags)));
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

fn column_controls(report: &Report, tags: &Tags) -> Vec<Control> {
    let menu = |id: &str, label: &str, options: Vec<(String, String)>, change: fn(&mut Report, &str, Sym)| {
        let widget = Control::menu(id, label, options.into_iter(), |_, _| ()).widget;
        Control::new(id, label, widget, move |report, choice| {
            choice
                .split_once(' ')
                .inspect(|(what, key)| change(report, what, (*key).into()));
            Ok(())
        })
    };
    let keys: Vec<Sym> = report.keys().all().take(200).collect();
    let roles = keys.iter().flat_map(|key| {
        Role::ALL
            .iter()
            .filter(|role| **role != report.keys().role(*key))
            .map(move |role| (format!("{} {key}", role.key()), format!("{key}: {}", role.key())))
    });
    let own: Set<Sym> = tags
        .keys()
        .filter(|tag| tag.known().is_none())
        .map(|tag| tag.metric)
        .take(200)
        .collect();
    let directions = own.iter().flat_map(|metric| {
        Direction::ALL.iter().map(move |way| {
            (
                format!("{} {metric}", way.key()),
                format!("{metric}: {}", way.label().to_lowercase()),
            )
        })
    });
    let numeric: Vec<Sym> = keys
        .iter()
        .copied()
        .filter(|key| {
            report
                .runs()
                .iter()
                .find_map(|run| run.get(*key))
                .is_some_and(|value| value.parse::<f64>().is_ok())
        })
        .collect();
    let to_metric = key_options(&numeric).map(|(key, label)| (format!("- {key}"), format!("{label}: to a metric")));
    let is_stored = |tag: &Tag| {
        report
            .runs()
            .iter()
            .find_map(|run| run.record(*tag).filter(|_| run.profile.is_none()))
            .is_some_and(|record| !record.derived)
    };
    let to_dimension = tag_options(tags.keys().copied().filter(is_stored))
        .map(|(key, label)| (format!("- {key}"), format!("{label}: to a dimension")));
    vec![
        menu(
            "convert",
            "Turn a column",
            to_metric.chain(to_dimension).collect(),
            |report, _, key| report.convert(key),
        ),
        menu(
            "direction",
            "Set a direction",
            directions.collect(),
            |report, way, metric| {
                report
                    .directions
                    .extend(Direction::from_key(way).map(|way| (metric, way)))
            },
        ),
        menu("role", "Change a role", roles.collect(), |report, role, key| {
            report.roles.extend(Role::from_key(role).map(|role| (key, role)));
            report.edit(|_| ());
        }),
    ]
}
