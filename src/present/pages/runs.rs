//! The Runs view: one row per run.

use itertools::Itertools;

use super::{Drawing, Sheet, colour_of, editing, filters, groups, key_options, tag_options};
use crate::{
    analysis::{self, headline, sweep},
    model::{Map, Role, Run, Stat, Status, Sym, Tag},
    present::{
        Block, Control, Tone, Widget,
        chart::{Axis, Bar, Bars, Plot, Series, Style},
        control::toggle,
        format,
        table::{Cell, Column, Source},
    },
};

const MOST_BARS: usize = 20;

pub type Tags = Map<Tag, (Sym, usize)>;

pub fn write(sheet: &mut Sheet<'_>) {
    let (report, view) = (sheet.report, sheet.view);
    let runs = report.shown();
    let (tags, varying) = (analysis::tags(&runs), report.keys().varying(&runs, Role::ALL));
    let (dimensions, metrics) = columns(sheet, &runs, &varying, &tags);
    let metric = view
        .metric
        .filter(|tag| tags.contains_key(tag))
        .or(metrics.first().copied());
    filters::write(sheet, controls(sheet, &varying, &tags, &dimensions, &metrics));
    let Some(first) = runs.first() else {
        return sheet.push(Block::Answer("No run matches the filters.".into()));
    };
    let constant = first
        .dimensions
        .iter()
        .filter(|dimension| !varying.contains(&dimension.key) && report.keys().role(dimension.key) != Role::Provenance);
    sheet.push(Block::Facts(
        constant
            .map(|dimension| (dimension.key.to_string(), dimension.value.to_string()))
            .collect(),
    ));
    let counted: Vec<&Run> = runs.iter().copied().filter(|run| report.counts(run)).collect();
    match metric.filter(|_| !view.group_by.is_empty() || view.pivot.is_some()) {
        Some(metric) => groups::write(sheet, &counted, metric, tags[&metric].0),
        None => table(sheet, &runs, &dimensions, &metrics, &tags),
    }
    editing::write(sheet, &runs, &tags);
    let Some(metric) = metric else { return };
    let choice = Widget::Select(tag_options(tags.keys().copied()).collect(), metric.to_string());
    sheet.push(Block::Controls(vec![Control::view(
        "metric",
        "Metric to chart and group",
        choice,
        |view, tag| view.metric = Some(Tag::parse(tag)),
    )]));
    let (unit, sign) = (tags[&metric].0, analysis::direction(metric, &report.directions).sign());
    sheet.charts(|| {
        [
            Some(bars(&counted, metric, &unit, sign)),
            trend(&counted, report.keys(), metric, &unit),
        ]
        .into_iter()
        .flatten()
        .collect()
    });
}

/// The dimensions that differ and the headline metrics, where enough runs have them, and then the user's changes.
fn columns(sheet: &Sheet<'_>, runs: &[&Run], varying: &[Sym], tags: &Tags) -> (Vec<Sym>, Vec<Tag>) {
    let (keys, chosen) = (sheet.report.keys(), &sheet.view.columns);
    let is_common = |key: &Sym, share: usize| {
        runs.iter()
            .filter(|run| run.dimensions.iter().any(|own| own.key == *key && !own.private))
            .count()
            * share
            >= runs.len()
    };
    let configurations = varying.iter().copied().filter(|key| {
        keys.role(*key) == Role::Configuration
            && !key.starts_with("folder")
            && *key != "token_source"
            && is_common(key, 2)
    });
    let loads = keys.loads(runs).into_iter().filter(|key| is_common(key, 4));
    let room = if tags.keys().any(|tag| tag.known().is_some()) {
        3 + usize::from(sheet.report.kind() == crate::model::Kind::Mlperf) * 3
    } else {
        12
    };
    let usual: Vec<Sym> = configurations.take(room).chain(loads).collect();
    let dimensions = keys
        .all()
        .filter(|key| chosen.get(key).copied().unwrap_or(usual.contains(key)))
        .collect();
    let mut leading = headline::of_runs(runs, &sheet.report.directions);
    let (is_serving, has_percentile) = (
        leading.contains(&Tag::avg("request_error_rate")) || leading.len() > 6,
        |metric: Sym| tags.contains_key(&Tag::new(&metric, Stat::P50)),
    );
    leading.retain(|tag| {
        !is_serving
            || tags[tag].1 * 4 >= runs.len()
                && (tag.stat != Stat::Avg
                    || !headline::LATENCIES.contains(&tag.metric.as_str())
                    || !has_percentile(tag.metric))
    });
    leading.extend([
        Tag::new("inter_chunk_latency", Stat::P50),
        Tag::new("api_time", Stat::Sum),
        Tag::new("gpu_calls", Stat::Sum),
    ]);
    let plain = tags
        .keys()
        .filter(|_| sheet.report.kind() == crate::model::Kind::Other || leading.len() == 3)
        .take(16);
    let usual: Vec<Tag> = plain.chain(&leading).copied().collect();
    (
        dimensions,
        tags.keys()
            .copied()
            .filter(|tag| {
                if chosen.is_empty() {
                    None
                } else {
                    chosen.get(&Sym::from(*tag)).copied()
                }
                .unwrap_or(usual.contains(tag))
            })
            .collect(),
    )
}

fn controls(sheet: &Sheet<'_>, varying: &[Sym], tags: &Tags, dimensions: &[Sym], metrics: &[Tag]) -> Vec<Control> {
    let view = sheet.view;
    let mut controls = vec![Control::menu(
        "group-by",
        "Group by",
        key_options(varying),
        |view, key| toggle(&mut view.group_by, key.into()),
    )];
    if !view.group_by.is_empty() || view.pivot.is_some() {
        let options = std::iter::once((String::new(), "None".into()))
            .chain(key_options(varying))
            .collect();
        let choice = Widget::Select(options, view.pivot.unwrap_or_default().to_string());
        controls.push(Control::view("pivot", "Pivot across", choice, |view, key| {
            view.pivot = (!key.is_empty()).then(|| key.into())
        }));
    }
    let shown: Vec<String> = dimensions
        .iter()
        .map(ToString::to_string)
        .chain(metrics.iter().map(ToString::to_string))
        .collect();
    let all: Vec<Sym> = sheet.report.keys().all().collect();
    let options = key_options(&all)
        .chain(tag_options(tags.keys().copied()))
        .map(|(key, label)| {
            let mark = if shown.contains(&key) { "✓" } else { "\u{2003}" };
            (key, format!("{mark} {label}"))
        });
    controls.push(Control::menu(
        "columns",
        "Columns",
        options.collect_vec().into_iter(),
        move |view, key| {
            view.columns
                .extend([(key.into(), !shown.iter().any(|shown| shown == key))])
        },
    ));
    let chip = |&key: &Sym| {
        Control::view(
            &format!("group-{key}"),
            &format!("by {key}"),
            Widget::Chip,
            move |view, _| toggle(&mut view.group_by, key),
        )
    };
    controls.extend(view.group_by.iter().map(chip));
    controls
}

pub fn status(run: &Run) -> Cell {
    match run.status {
        Status::Valid if run.is_partial() => Cell::text("Incomplete").toned(Tone::Bad),
        Status::Valid => Cell::text("Valid").toned(Tone::Muted),
        other => Cell::text(other.label()).toned(Tone::Bad),
    }
}

fn table(sheet: &mut Sheet<'_>, runs: &[&Run], dimensions: &[Sym], metrics: &[Tag], tags: &Tags) {
    let marked = usize::from(runs.iter().any(|run| run.status != Status::Valid || run.is_partial()));
    let heads = ["Run", "Status"][..=marked]
        .iter()
        .copied()
        .chain(dimensions.iter().map(|key| key.as_str()))
        .map(Column::text);
    let columns = heads
        .chain(metrics.iter().map(|tag| Column::tag(*tag, tags[tag].0)))
        .collect();
    let cell = |row: usize, column: usize| match (runs[row], column.checked_sub(1 + marked)) {
        (run, None) => {
            if column == 0 {
                Cell::name(run)
            } else {
                status(run)
            }
        }
        (run, Some(at)) if at < dimensions.len() => run.get(dimensions[at]).map(Cell::text).unwrap_or_default(),
        (run, Some(at)) => Cell::record(run, metrics[at - dimensions.len()]),
    };
    let title = format!("{}: {}", sheet.report.kind().label(), format::count(runs.len(), "run"));
    sheet.table(Source {
        ticks: true,
        ..Source::new("runs", &title, columns, runs.len(), &cell)
    });
}

fn bars(runs: &[&Run], metric: Tag, unit: &str, sign: f64) -> Drawing {
    let mut values: Vec<(f64, &Run)> = runs.iter().filter_map(|run| Some((run.value(metric)?, *run))).collect();
    let note = if values.len() > MOST_BARS {
        format!(
            "The {MOST_BARS} {} of {}.",
            if sign < 0.0 { "lowest" } else { "highest" },
            format::count(values.len(), "run")
        )
    } else {
        String::new()
    };
    if values.len() > MOST_BARS {
        values.sort_by(|a, b| {
            if sign < 0.0 {
                a.0.total_cmp(&b.0)
            } else {
                b.0.total_cmp(&a.0)
            }
        });
    }
    let bar = |(value, run): &(f64, &Run)| Bar {
        label: run.name.to_string(),
        value: *value,
        text: format::quantity(*value, unit),
        colour: if values.len() > 7 { 0 } else { colour_of(run) },
    };
    Drawing::Bars(Bars {
        title: format::label(metric),
        bars: values.iter().take(MOST_BARS).map(bar).collect(),
        note,
    })
}

fn trend(runs: &[&Run], keys: &crate::join::Keys, metric: Tag, unit: &str) -> Option<Drawing> {
    const MOST_LINES: usize = 9;
    let date_keys = ["date", "timestamp"].map(Sym::new);
    let point = |run: &Run| {
        Some((
            day(&date_keys.iter().find_map(|key| run.get(*key))?)?,
            run.value(metric)?,
        ))
    };
    let dated: Vec<&Run> = runs.iter().copied().filter(|run| point(run).is_some()).collect();
    // A sweep's runs have times too, but no history.
    if dated
        .iter()
        .filter_map(|run| point(run))
        .map(|point| point.0 as i64)
        .all_equal()
    {
        return None;
    }
    let points = |runs: &[&Run]| {
        runs.iter()
            .filter_map(|run| point(run))
            .sorted_by(|a, b| a.0.total_cmp(&b.0))
    };
    let all = sweep::series(&dated, keys);
    let lines = all
        .iter()
        .flat_map(|series| {
            series
                .points
                .iter()
                .map(|(load, runs)| (format!("{} {load}", series.name), runs))
        })
        .collect_vec();
    let series = match lines.len() {
        ..=MOST_LINES => lines
            .iter()
            .enumerate()
            .map(|(at, (name, runs))| Series::new(name.trim(), at, Style::Marked, points(runs)))
            .collect(),
        _ => vec![Series::new("", 0, Style::Dots, points(&dated))],
    };
    let x = Axis {
        dates: true,
        ..Axis::new("Date", "").tight()
    };
    Some(
        Plot {
            title: "Trend".into(),
            x,
            y: Axis::new(&format::label(metric), unit),
            series,
            ..Plot::default()
        }
        .into(),
    )
}

/// The Julian day of a date that starts with its year, however it is punctuated, or of seconds since 1970.
fn day(text: &str) -> Option<f64> {
    if let Some(seconds) = text.parse::<f64>().ok().filter(|seconds| (1e9..4e9).contains(seconds)) {
        return Some(seconds / 86_400.0 + 2_440_588.0);
    }
    let digits: String = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .map(|part| format!("{part:0>2}"))
        .collect();
    let part = |at: usize| digits.get(at..at + 2)?.parse::<u8>().ok();
    let year = digits
        .get(..4)?
        .parse()
        .ok()
        .filter(|year| (1990..2200).contains(year) && text.starts_with(&digits[..4]))?;
    let date = time::Date::from_calendar_date(year, part(4)?.try_into().ok()?, part(6)?).ok()?;
    let minutes = f64::from(part(8).unwrap_or(0)) * 60.0 + f64::from(part(10).unwrap_or(0));
    Some(f64::from(date.to_julian_day()) + minutes / 1440.0)
}
