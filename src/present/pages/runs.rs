//! The Runs view: what was measured, and one row per run.

use itertools::Itertools;

use super::{
    columns::Columns,
    dimensions, editing, filters, groups,
    options::{key_options, tag_options},
    sheet::{Drawing, Sheet},
    trend,
};
use crate::{
    analysis::{self, Tags, guess, sweep, unit_of},
    experiment::Design,
    model::{Role, Run, Status, Sym, Tag},
    present::{
        Block, Control, Tone, Widget,
        chart::{Bar, Bars},
        control::toggle,
        describe, format,
        table::{Cell, Column, Source},
    },
};

const MOST_BARS: usize = 20;

pub fn write(sheet: &mut Sheet<'_>) {
    let report = sheet.report;
    let view = sheet.view;
    filters::write_kinds(sheet);
    let runs = report.shown();
    let design = report.design();
    let tags = analysis::tags(&runs);
    let varying = report.experiment().varying(&runs, Role::ALL);
    let columns = Columns::choose(report, &design, &runs, &tags);
    let metric = view
        .metric
        .filter(|tag| tags.contains_key(tag))
        .or_else(|| sweep::default_gain(&runs, &report.directions))
        .or(columns.metrics.first().copied());
    if runs.is_empty() {
        sheet.push(Block::Answer("No run matches the filters.".into()));
        return filters::write(sheet, Vec::new());
    }
    sheet.push(Block::Answer(describe::experiment(&design, &runs)));
    dimensions::write(sheet, &design, &runs);
    sheet.push(constants(sheet, runs[0], &varying));
    filters::write(sheet, controls(sheet, &varying, &tags, &columns));
    let counted = runs.iter().copied().filter(|run| report.counts(run)).collect_vec();
    match metric.filter(|_| !view.group_by.is_empty() || view.pivot.is_some()) {
        Some(metric) => groups::write(sheet, &counted, metric, unit_of(&tags, metric)),
        None => table(sheet, &runs, &columns, &tags),
    }
    editing::write(sheet, &runs, &tags);
    if let Some(metric) = metric {
        charts(sheet, &design, &counted, metric, &tags);
    }
}

/// What all the runs have in common.
fn constants(sheet: &Sheet<'_>, first: &Run, varying: &[Sym]) -> Block {
    let mut facts = Vec::new();
    for dimension in &first.dimensions {
        if !varying.contains(&dimension.key) && sheet.report.experiment().role(dimension.key) != Role::Provenance {
            facts.push((dimension.key.to_string(), dimension.value.to_string()));
        }
    }
    Block::Facts(facts)
}

fn controls(sheet: &Sheet<'_>, varying: &[Sym], tags: &Tags, columns: &Columns) -> Vec<Control> {
    let view = sheet.view;
    let group_by = Control::menu("group-by", "Group by", key_options(varying), |view, key| {
        toggle(&mut view.group_by, key.into())
    });
    let mut controls = vec![group_by];
    if !view.group_by.is_empty() || view.pivot.is_some() {
        let options = std::iter::once((String::new(), "None".into()))
            .chain(key_options(varying))
            .collect();
        let choice = Widget::Select(options, view.pivot.unwrap_or_default().to_string());
        controls.push(Control::view("pivot", "Pivot across", choice, |view, key| {
            view.pivot = (!key.is_empty()).then(|| key.into())
        }));
    }
    controls.push(column_menu(sheet, tags, columns));
    for &key in &view.group_by {
        controls.push(Control::view(
            &format!("group-{key}"),
            &format!("by {key}"),
            Widget::Chip,
            move |view, _| toggle(&mut view.group_by, key),
        ));
    }
    controls
}

fn column_menu(sheet: &Sheet<'_>, tags: &Tags, columns: &Columns) -> Control {
    let metrics = columns.metrics.iter().copied().map(Sym::from);
    let shown = columns.dimensions.iter().copied().chain(metrics).collect_vec();
    let keys = sheet.report.experiment().keys().collect_vec();
    let mut options = key_options(&keys)
        .chain(tag_options(tags.keys().copied()))
        .collect_vec();
    for (key, label) in &mut options {
        let is_shown = shown.iter().any(|shown| *shown == key.as_str());
        label.insert_str(0, if is_shown { "✓ " } else { "\u{2003} " });
    }
    Control::menu("columns", "Columns", options.into_iter(), move |view, key| {
        view.columns.insert(key.into(), !shown.contains(&key.into()));
    })
}

#[derive(Clone, Copy)]
enum Field {
    Name,
    Status,
    Dimension(Sym),
    Metric(Tag),
}

fn table(sheet: &mut Sheet<'_>, runs: &[&Run], columns: &Columns, tags: &Tags) {
    let mut fields = vec![Field::Name];
    fields.extend(
        runs.iter()
            .any(|run| run.status != Status::Valid)
            .then_some(Field::Status),
    );
    fields.extend(columns.dimensions.iter().copied().map(Field::Dimension));
    fields.extend(columns.metrics.iter().copied().map(Field::Metric));
    let column = |field: &Field| match field {
        Field::Name => Column::text("Run"),
        Field::Status => Column::text("Status"),
        Field::Dimension(key) => Column::text(key),
        Field::Metric(tag) => Column::tag(*tag, unit_of(tags, *tag)),
    };
    let cell = |row: usize, column: usize| {
        let run = runs[row];
        match fields[column] {
            Field::Name => Cell::name(run),
            Field::Status => Cell::text(run.status.label()).toned(if run.status == Status::Valid {
                Tone::Muted
            } else {
                Tone::Bad
            }),
            Field::Dimension(key) => run.get(key).map(Cell::text).unwrap_or_default(),
            Field::Metric(tag) => Cell::record(run, tag),
        }
    };
    let title = format!("{}: {}", sheet.report.kind().label(), format::count(runs.len(), "run"));
    sheet.table(Source {
        ticks: true,
        ..Source::new("runs", &title, fields.iter().map(column).collect(), runs.len(), &cell)
    });
}

fn charts(sheet: &mut Sheet<'_>, design: &Design<'_>, counted: &[&Run], metric: Tag, tags: &Tags) {
    let choice = Widget::Select(tag_options(tags.keys().copied()).collect(), metric.to_string());
    let choose = Control::view("metric", "Metric to chart and group", choice, |view, tag| {
        view.metric = Some(Tag::parse(tag))
    });
    sheet.push(Block::Controls(vec![choose]));
    let unit = unit_of(tags, metric);
    let sign = guess::likely_direction(metric, unit, &sheet.report.directions).sign();
    sheet.charts(|| {
        std::iter::once(bars(design, metric, &unit, sign))
            .chain(trend::plot(design, counted, metric, &unit))
            .collect()
    });
}

/// A bar for each configuration. Of many, the best are shown; `sign` is negative where those are the lowest.
fn bars(design: &Design<'_>, metric: Tag, unit: &str, sign: f64) -> Drawing {
    let mut points = design
        .points
        .iter()
        .filter_map(|point| Some((point, point.median(metric)?)))
        .collect_vec();
    let mut notes = Vec::new();
    if points.len() > MOST_BARS {
        points.sort_unstable_by(|(_, a), (_, b)| (sign * b).total_cmp(&(sign * a)));
        let best = if sign < 0.0 { "lowest" } else { "highest" };
        notes.push(format!(
            "The {MOST_BARS} {best} of {}.",
            format::number(points.len() as f64)
        ));
        points.truncate(MOST_BARS);
    }
    if points.iter().any(|(point, _)| point.runs.len() > 1) {
        notes.push("Medians of the repeats.".into());
    }
    let mut bars = Vec::new();
    for (point, value) in points {
        bars.push(Bar {
            label: point.label().into(),
            value,
            text: format::quantity(value, unit),
            colour: 0,
        });
    }
    Drawing::Bars(Bars {
        title: format::label(metric),
        bars,
        note: notes.join(" "),
    })
}
