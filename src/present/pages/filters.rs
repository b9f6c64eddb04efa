//! The controls that choose which runs a view covers.

use super::Sheet;
use crate::{
    analysis::group,
    model::{Role, Run, Status},
    present::{Block, Control, Widget, control::toggle, format},
    report::View,
};

const MOST_VALUES: usize = 40;

/// `extra` are the view's own controls, which share the row.
pub fn write(sheet: &mut Sheet<'_>, extra: Vec<Control>) {
    let (report, view, kinds, kind) = (sheet.report, sheet.view, sheet.report.kinds(), sheet.report.kind());
    if kinds.len() > 1 {
        let tab = |(&each, count): (&_, &usize)| {
            let label = format!(
                "{} ({})",
                crate::model::Kind::label(each),
                format::number(*count as f64)
            );
            Control::view(
                &format!("kind-{}", each.key()),
                &label,
                Widget::Tab(each == kind),
                move |view, _| {
                    *view = View {
                        page: view.page,
                        kind: Some(each),
                        ..View::default()
                    }
                },
            )
        };
        sheet.push(Block::Controls(kinds.iter().map(tab).collect()));
    }
    let runs: Vec<&Run> = report.runs().iter().filter(|run| run.kind == kind).collect();
    let mut options = Vec::new();
    for key in report
        .keys()
        .varying(&runs, &[Role::Configuration, Role::Load])
        .into_iter()
        .take(MOST_VALUES)
    {
        let distinct: crate::model::Map<_, &Run> = runs.iter().filter_map(|run| Some((run.get(key)?, *run))).collect();
        let listed: Vec<&Run> = distinct
            .values()
            .copied()
            .filter(|_| distinct.len() <= MOST_VALUES)
            .collect();
        options.extend(
            group(&listed, &[key])
                .iter()
                .filter_map(|(values, _)| values[0])
                .map(|value| {
                    (
                        format!("{key}={value}"),
                        format::clipped(&format!("{key} = {value}"), 60),
                    )
                }),
        );
    }
    let find = Widget::Search(view.find.clone(), "text, or concurrency>8".into());
    let mut controls = vec![Control::view("find", "Find", find, |view, text| {
        view.find = text.into()
    })];
    if !options.is_empty() {
        controls.push(Control::menu("filter", "Filter", options.into_iter(), |view, term| {
            toggle(&mut view.filters, term.into())
        }));
    }
    controls.extend(extra);
    let others = runs.iter().filter(|run| run.status != Status::Valid).count();
    if others > 0 {
        let label = format!(
            "Also chart and rank runs that are not valid ({})",
            format::number(others as f64)
        );
        controls.push(Control::view(
            "all-statuses",
            &label,
            Widget::Toggle(view.all_statuses),
            |view, _| view.all_statuses ^= true,
        ));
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
