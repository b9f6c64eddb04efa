//! The Run view: what one run did.

use itertools::Itertools;

use super::{
    editing,
    options::run_options,
    profile, requests,
    sheet::{Drawing, Sheet, colour_of},
};
use crate::{
    analysis::headline,
    model::{Level, Metric, Notice, Record, Run, RunId, Set, Stat, Status, Tag, key, metric, unit},
    present::{
        Block, Control, Figure, Widget,
        chart::{Axis, Plot, Series, Style},
        format::{self, Scale},
        table::{Cell, Column, Source},
    },
};

pub fn write(sheet: &mut Sheet<'_>, run: &Run) {
    let all: Vec<&Run> = sheet.report.runs().iter().collect();
    if all.len() > 1 {
        let options = run_options(&all, sheet.view, |other| other.id == run.id)
            .into_iter()
            .map(|run| (run.id.0.to_string(), run.name.to_string()));
        let choice = Widget::Select(options.collect(), run.id.0.to_string());
        sheet.push(Block::Controls(vec![Control::view(
            "run",
            "Run",
            choice,
            |view, id| (view.run, view.zoom) = (id.parse().ok().map(RunId), None),
        )]));
    }
    sheet.push(Block::Answer(run.name.to_string()));
    let facts = run
        .dimensions
        .iter()
        .filter(|dimension| dimension.key != key::CLI_COMMAND && dimension.key != key::FILE);
    sheet.push(Block::Facts(
        facts
            .map(|dimension| (dimension.key.to_string(), dimension.value.to_string()))
            .collect(),
    ));
    let status = (run.status != Status::Valid).then(|| {
        Notice::new(
            Level::Warning,
            format!(
                "Status: {}. This run is left out of charts, rankings and comparisons of sets.",
                run.status.key()
            ),
        )
    });
    sheet.push(Block::Notices(
        status
            .into_iter()
            .chain(run.notices.iter().map(|notice| Notice {
                file: Default::default(),
                ..notice.clone()
            }))
            .collect(),
    ));
    figures(sheet, run);
    if let Some(profile) = &run.profile {
        profile::write(sheet, profile);
    } else {
        let (own, by_gpu): (Vec<&Record>, Vec<&Record>) =
            run.records.iter().partition(|record| record.tag.gpu.is_none());
        sheet.charts(|| percentiles(run));
        records(sheet, run, "records", "Records", &own);
        requests::write(sheet, run);
        if !by_gpu.is_empty() && sheet.screen.is_text() {
            records(sheet, run, "gpus", "Records of each GPU", &by_gpu);
        } else if !by_gpu.is_empty() {
            sheet.fold("gpus", "Records of each GPU", |sheet| {
                records(sheet, run, "gpus", "Records of each GPU", &by_gpu)
            });
        }
    }
    sheet.fold("origins", "Where each value came from", |sheet| origins(sheet, run));
    sheet.fold("edit-run", "Edit this run", |sheet| {
        sheet.push(Block::Controls(editing::run_controls(&[run.id], "this run")))
    });
}

fn figures(sheet: &mut Sheet<'_>, run: &Run) {
    let mut tags = headline::of_run(run, &sheet.report.directions);
    tags.extend(headline::PROFILE_TOTALS.map(|metric| Tag::new(metric, Stat::Sum)));
    tags.push(Tag::avg(metric::USAGE_OUTPUT_TOKEN_THROUGHPUT));
    let figure = |record: &Record| {
        let scale = Scale::fitting(&record.unit, record.value);
        let value = format!(
            "{}{}",
            if record.estimated { "≈" } else { "" },
            scale.show(record.value)
        );
        let tip = format!(
            "{} {}.",
            record.tag.known().map_or("", |metric| metric.definition),
            record.tag.direction().label()
        );
        Figure {
            label: format::label(record.tag),
            value,
            unit: scale.unit.into(),
            tip,
        }
    };
    sheet.push(Block::Figures(
        tags.into_iter()
            .unique()
            .filter_map(|tag| run.record(tag))
            .take(10)
            .map(figure)
            .collect(),
    ));
}

/// A row per metric and a column per statistic.
fn records(sheet: &mut Sheet<'_>, run: &Run, id: &str, title: &str, records: &[&Record]) {
    let merged = |stat: Stat| if stat == Stat::Plain { Stat::Avg } else { stat };
    let stats: Vec<Stat> = records
        .iter()
        .map(|record| merged(record.tag.stat))
        .sorted_unstable()
        .dedup()
        .collect();
    let mut seen = Set::default();
    let mut rows = records.to_vec();
    rows.retain(|record| {
        seen.insert(Tag {
            stat: record.tag.stat.min(Stat::Avg),
            ..record.tag
        })
    });
    rows.sort_by_cached_key(|record| record.tag.listing_order());
    let cell = |row: usize, column: usize| {
        let (first, scale) = (rows[row], Scale::fitting(&rows[row].unit, rows[row].value));
        let tag = match column {
            0 => {
                return Cell {
                    tip: [
                        first.tag.metric,
                        first.tag.known().map_or("", |metric| metric.definition).into(),
                    ],
                    ..Cell::text(format::metric(first.tag))
                };
            }
            1 => return Cell::text(scale.unit).toned(crate::present::Tone::Muted),
            _ if first.tag.stat == Stat::Plain && stats[column - 2] == Stat::Avg => first.tag,
            _ if first.tag.stat == Stat::Plain => return Cell::default(),
            _ => Tag {
                stat: stats[column - 2],
                ..first.tag
            },
        };
        Cell {
            value: Cell::number(run.value(tag).map(|value| scale.apply(value))).value,
            ..Cell::record(run, tag)
        }
    };
    let columns = ["Metric", "Unit"]
        .map(Column::text)
        .into_iter()
        .chain(stats.iter().map(|stat| Column::number(&stat.to_string(), "")))
        .collect();
    if rows.is_empty() {
        return sheet.push(Block::Text("This run measured nothing.".into()));
    }
    sheet.table(Source::new(id, title, columns, rows.len(), &cell));
}

fn origins(sheet: &mut Sheet<'_>, run: &Run) {
    let files = run
        .sources
        .iter()
        .map(|source| (source.format.to_string(), source.path.to_string()));
    sheet.push(Block::Facts(
        files
            .chain(
                run.dimension(key::CLI_COMMAND)
                    .map(|command| ("command".into(), command.to_string())),
            )
            .collect(),
    ));
    let cell = |row: usize, column: usize| {
        let (record, [file, key]) = (run.records[row], Cell::record(run, run.records[row].tag).tip);
        [
            Cell::text(record.tag),
            Cell::written(record.value.to_string(), record.value),
            Cell::text(record.unit),
            Cell::text(file),
            Cell::text(key),
        ][column]
            .clone()
    };
    let columns = vec![
        Column::text("Tag"),
        Column::number("Value", ""),
        Column::text("Unit"),
        Column::text("File"),
        Column::text("Key"),
    ];
    sheet.table(Source::new(
        "origins",
        "Every record",
        columns,
        run.records.len(),
        &cell,
    ));
}

/// A metric's percentiles, each at its own even step, so that the tail has room.
pub fn percentile_plot(metric: Metric, runs: &[(&str, usize, &Run)]) -> Option<Drawing> {
    let on_axis = |record: &&Record| {
        record.tag.metric == metric
            && record.tag.gpu.is_none()
            && matches!(record.tag.stat, Stat::Min | Stat::Percentile(_) | Stat::Max)
    };
    let stats: Vec<Stat> = runs
        .iter()
        .flat_map(|(_, _, run)| run.records.iter().filter(on_axis))
        .map(|record| record.tag.stat)
        .sorted_unstable()
        .dedup()
        .collect();
    let points = |run: &Run| {
        stats
            .iter()
            .enumerate()
            .filter_map(|(at, stat)| Some((at as f64, run.value(Tag::new(metric, *stat))?)))
            .collect_vec()
    };
    let (label, named) = (
        format::metric(Tag::avg(metric)),
        stats
            .iter()
            .enumerate()
            .map(|(at, stat)| (at as f64, stat.to_string()))
            .collect(),
    );
    let series = runs
        .iter()
        .map(|(name, colour, run)| Series::new(name, *colour, Style::Marked, points(run)))
        .collect();
    let x = Axis {
        named,
        ..Axis::new("Percentile", "").tight()
    };
    (stats.len() >= 2).then(|| {
        Plot {
            title: format!("{label} by percentile"),
            x,
            y: Axis::new(&label, unit::MS),
            series,
            ..Plot::default()
        }
        .into()
    })
}

fn percentiles(run: &Run) -> Vec<Drawing> {
    headline::LATENCIES
        .into_iter()
        .chain([metric::BATCH_LATENCY])
        .filter_map(|metric| percentile_plot(metric, &[("", colour_of(run), run)]))
        .collect()
}
