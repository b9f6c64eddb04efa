//! Runs in groups, and as a pivot.

use itertools::Itertools;

use super::options::offered_tags;
use crate::{
    model::{Kind, Level, Sym},
    present::{
        Control, Widget,
        cell::Cell,
        control::Choice,
        describe, format,
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::{
        Overview,
        groups::{GroupRow, Grouping, Measure, Pooled},
    },
    report::Setting,
};

const MOST_NAMED: usize = 4;

pub fn controls(sheet: &Sheet<'_>, overview: &Overview<'_>, grouping: Option<&Grouping<'_>>) -> Vec<Control> {
    let view = sheet.view;
    let keys = overview.shape.parts.iter().map(|part| part.key).collect_vec();
    let with = |key: &Sym| Choice::new(key.as_str(), Setting::GroupBy([&view.group_by[..], &[*key]].concat()));
    let unused = keys
        .iter()
        .filter(|key| !view.group_by.contains(key))
        .map(with)
        .collect_vec();
    let mut controls = Vec::new();
    controls.extend((!unused.is_empty()).then(|| Control::select("group-by", "Group by", unused)));
    for &key in &view.group_by {
        let others = view.group_by.iter().copied().filter(|other| *other != key).collect();
        controls.push(Control::new(
            &format!("group-{key}"),
            &format!("by {key}"),
            Widget::Chip,
            Setting::GroupBy(others),
        ));
    }
    if let Some(grouping) = grouping {
        let across = |key: Option<Sym>| {
            Choice::new(key.map_or("None", Sym::as_str), Setting::Pivot(key)).chosen_if(key == view.pivot)
        };
        let choices = [None].into_iter().chain(keys.iter().copied().map(Some)).map(across);
        controls.push(Control::select("pivot", "Pivot across", choices.collect()));
        controls.push(measure_select(overview, grouping.measure));
    }
    controls
}

fn measure_select(overview: &Overview<'_>, chosen: Measure) -> Control {
    let mut choices = Vec::new();
    if overview.selection.kind == Kind::Mlperf {
        choices
            .push(Choice::new("Each run's result", Setting::GroupMetric(None)).chosen_if(chosen == Measure::OwnResult));
    }
    for tag in offered_tags(&overview.tags) {
        choices.push(
            Choice::new(format::label(tag), Setting::GroupMetric(Some(tag))).chosen_if(chosen == Measure::Tag(tag)),
        );
    }
    Control::select("metric", "Metric", choices)
}

pub fn write(sheet: &mut Sheet<'_>, overview: &Overview<'_>, grouping: &Grouping<'_>) {
    let what = match grouping.measure {
        Measure::Tag(tag) => format::inline(&format::label(tag)),
        Measure::OwnResult => "result".into(),
    };
    let (id, title) = match grouping.across {
        Some(across) => {
            let is_shaded = grouping
                .rows
                .iter()
                .flat_map(|row| &row.cells)
                .flatten()
                .any(|cell| cell.shade.is_some());
            let shading = match grouping.kept_apart[..] {
                _ if !is_shaded => "",
                [] => "; stronger shade is better",
                _ => "; stronger shade is better, within a workload",
            };
            ("pivot", format!("Median {what} by {across}{shading}"))
        }
        None => (
            "groups",
            format!("{}, over the runs of each group", format::capitalised(&what)),
        ),
    };
    let experiment = overview.selection.experiment;
    let level = |key: Sym, level: Option<Sym>| level.map(|level| experiment.short_level(key, &level));
    let mut listing = Listing::new(id, &title, &grouping.rows);
    for (at, &key) in grouping.keys.iter().enumerate() {
        listing.column(Heading::text(&key), move |row| {
            level(key, row.levels[at]).map(Cell::text).unwrap_or_default()
        });
    }
    let figures = Figures {
        overview,
        measure: grouping.measure,
    };
    match grouping.across {
        Some(across) => {
            for (at, column) in grouping.columns.iter().enumerate() {
                let label = column.map_or("(none)".into(), |level| experiment.phrase(across, &level));
                listing.column(figures.heading(&label), move |row| figures.shaded(row.cells[at]));
            }
        }
        None => figures.add_summary(&mut listing),
    }
    sheet.table(&listing);
    sheet.notices(Level::Note, caveats(grouping, &what));
}

/// Writes what was pooled: in the table's one unit, or each figure with its own.
#[derive(Clone, Copy)]
struct Figures<'o> {
    overview: &'o Overview<'o>,
    measure: Measure,
}

impl<'o> Figures<'o> {
    fn heading(self, label: &str) -> Heading {
        match self.measure {
            Measure::Tag(tag) => Heading::scaled(label, &self.overview.unit(tag), "figure"),
            Measure::OwnResult => Heading::number(label),
        }
    }

    fn cell(self, pooled: Option<Pooled>, value: fn(Pooled) -> f64) -> Cell {
        let Some(pooled) = pooled else { return Cell::default() };
        let cell = match self.measure {
            Measure::Tag(_) => Cell::number(value(pooled)),
            Measure::OwnResult => Cell::figure(
                format::quantity(value(pooled), &self.overview.unit(pooled.tag)),
                value(pooled),
            ),
        };
        Cell {
            source: format::label(pooled.tag).into(),
            remark: format!("of {}", format::count(pooled.runs, "run")).into(),
            ..cell
        }
    }

    fn shaded(self, pooled: Option<Pooled>) -> Cell {
        Cell {
            shade: pooled.and_then(|pooled| pooled.shade),
            ..self.cell(pooled, |pooled| pooled.median)
        }
    }

    fn add_summary(self, listing: &mut Listing<'o, GroupRow>) {
        let only = |row: &GroupRow| row.cells.first().copied().flatten();
        listing.column(self.heading("Median"), move |row| {
            self.cell(only(row), |pooled| pooled.median)
        });
        listing.column(self.heading("Lowest"), move |row| {
            self.cell(only(row), |pooled| pooled.range.low)
        });
        listing.column(self.heading("Highest"), move |row| {
            self.cell(only(row), |pooled| pooled.range.high)
        });
        listing.column(Heading::number("Runs"), move |row| {
            Cell::count(only(row).map_or(0, |pooled| pooled.runs))
        });
    }
}

fn caveats(grouping: &Grouping<'_>, what: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if !grouping.kept_apart.is_empty() {
        let keys = grouping.kept_apart.iter().map(ToString::to_string).collect_vec();
        notes.push(format!(
            "Also grouped by {}, since a median over unlike workloads means nothing.",
            format::listed(&keys)
        ));
    }
    if !grouping.lacking.is_empty() {
        let (count, names) = (
            format::count(grouping.lacking.len(), "run"),
            describe::names(&grouping.lacking, MOST_NAMED),
        );
        notes.push(format!("Left out for having no such {what}, {count}: {names}."));
    }
    if grouping.columns_left_out > 0 {
        notes.push(format!(
            "{} left out. Filter to see them.",
            format::count(grouping.columns_left_out, "more column")
        ));
    }
    notes
}
