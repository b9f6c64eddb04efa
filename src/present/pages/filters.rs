//! The controls that choose which runs a view covers.

use itertools::Itertools;

use super::sheet::Sheet;
use crate::{
    model::{Kind, Run, Status},
    present::{Block, Control, Widget, control::toggle, format},
    report::{Report, View},
};

const MOST_KEYS: usize = 40;
const MOST_VALUES: usize = 40;

/// Tabs for the kinds of run, if there are several.
pub fn write_kinds(sheet: &mut Sheet<'_>) {
    let kinds = sheet.report.kinds();
    let shown = sheet.report.kind();
    if kinds.len() > 1 {
        sheet.push(Block::Controls(
            kinds
                .iter()
                .map(|(kind, runs)| kind_tab(*kind, *runs, *kind == shown))
                .collect(),
        ));
    }
}

fn kind_tab(kind: Kind, runs: usize, is_shown: bool) -> Control {
    let label = format!("{} ({})", kind.label(), format::number(runs as f64));
    Control::view(
        &format!("kind-{}", kind.key()),
        &label,
        Widget::Tab(is_shown),
        move |view, _| {
            *view = View {
                page: view.page,
                kind: Some(kind),
                ..View::default()
            }
        },
    )
}

/// `extra` are the view's own controls, which share the row.
pub fn write(sheet: &mut Sheet<'_>, extra: Vec<Control>) {
    let view = sheet.view;
    let kind = sheet.report.kind();
    let runs = sheet.report.runs().iter().filter(|run| run.kind == kind).collect_vec();
    let find = Widget::Search(view.find.clone(), "text, or concurrency>8".into());
    let mut controls = vec![Control::view("find", "Find", find, |view, text| {
        view.find = text.into()
    })];
    let options = filter_options(sheet.report, &runs);
    if !options.is_empty() {
        controls.push(Control::menu("filter", "Filter", options.into_iter(), |view, term| {
            toggle(&mut view.filters, term.into())
        }));
    }
    controls.extend(extra);
    let not_valid = runs.iter().filter(|run| run.status != Status::Valid).count();
    if not_valid > 0 {
        let label = format!(
            "Also chart and rank runs that are not valid ({})",
            format::number(not_valid as f64)
        );
        let switch = Widget::Toggle(view.all_statuses);
        controls.push(Control::view("all-statuses", &label, switch, |view, _| {
            view.all_statuses = !view.all_statuses
        }));
    }
    for (at, term) in view.filters.iter().cloned().enumerate() {
        controls.push(Control::view(
            &format!("filter-{at}"),
            &term.clone(),
            Widget::Chip,
            move |view, _| toggle(&mut view.filters, term.clone()),
        ));
    }
    sheet.push(Block::Controls(controls));
}

fn filter_options(report: &Report, runs: &[&Run]) -> Vec<(String, String)> {
    let mut options = Vec::new();
    for key in report.experiment().telling(runs).into_iter().take(MOST_KEYS) {
        let mut values = runs
            .iter()
            .filter_map(|run| run.get(key))
            .unique()
            .take(MOST_VALUES + 1)
            .collect_vec();
        if values.len() <= MOST_VALUES {
            values.sort_unstable_by(|a, b| crate::model::dimension::compare(a, b));
            options.extend(values.iter().map(|value| {
                (
                    format!("{key}={value}"),
                    format::clipped(&format!("{key} = {value}"), 60),
                )
            }));
        }
    }
    options
}
