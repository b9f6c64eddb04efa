//! A profile's rows: nvprof's table for every profiler, then copies, launches, counters and ranges.

use std::borrow::Cow;

use itertools::Itertools;

use super::sheet::Sheet;
use crate::{
    analysis::contains,
    model::{Activity, Group, Map, Profile, Sym, kernel_name, unit},
    present::{
        Block, Control, Tone, Widget, format,
        table::{Cell, Column, Source, Value},
    },
};

/// A column, and its cell for a row.
type Field<'a> = (Column, Box<dyn Fn(&Activity) -> Cell + 'a>);

fn field<'a>(column: Column, cell: impl Fn(&Activity) -> Cell + 'a) -> Field<'a> {
    (column, Box::new(cell))
}

fn ms(time: Option<u64>) -> Cell {
    Cell::number(time.map(|time| time as f64 / 1e6))
}

fn time(label: &str, of: fn(&Activity) -> Option<u64>) -> Field<'static> {
    field(Column::number(label, unit::MS), move |row| ms(of(row)))
}

fn total() -> Field<'static> {
    field(Column::fixed("Time", unit::MS), |row| ms(row.total))
}

fn calls() -> Field<'static> {
    field(Column::number("Calls", ""), |row| Cell::number(row.calls as f64))
}

fn mean() -> Field<'static> {
    field(Column::number("Avg", unit::MS), |row| {
        Cell::number(row.mean().map(|mean| mean / 1e6))
    })
}

fn name() -> Field<'static> {
    field(Column::text("Name"), |row| Cell::of(Value::Code(row.name)))
}

pub fn write(sheet: &mut Sheet<'_>, profile: &Profile) {
    let (view, search) = (sheet.view, sheet.view.search.trim().to_lowercase());
    let activities = if view.merge_templates {
        Cow::Owned(merged(&profile.activities))
    } else {
        Cow::Borrowed(&profile.activities)
    };
    let found: Vec<&Activity> = activities
        .iter()
        .filter(|row| {
            contains(&row.name, &search)
                || row.group == Group::Gpu && row.category.label().eq_ignore_ascii_case(&search)
        })
        .collect();
    let rows = |wanted: &dyn Fn(&Activity) -> bool| found.iter().copied().filter(|row| wanted(row)).collect_vec();
    let several_gpus = profile
        .activities
        .iter()
        .filter_map(|row| row.gpu)
        .unique()
        .nth(1)
        .is_some();
    let table = |sheet: &mut Sheet<'_>,
                 id: &str,
                 title: &str,
                 mut fields: Vec<Field<'_>>,
                 rows: &[&Activity],
                 totals: &[Activity]| {
        if several_gpus && rows.iter().any(|row| row.gpu.is_some()) {
            fields.push(field(Column::number("GPU", ""), |row| {
                Cell::number(row.gpu.map(f64::from))
            }));
        }
        let (columns, cells): (Vec<Column>, Vec<_>) = fields.into_iter().unzip();
        let totals = totals
            .iter()
            .map(|row| cells.iter().map(|cell| cell(row)).collect())
            .collect();
        sheet.table(Source {
            totals,
            ..Source::new(id, title, columns, rows.len(), &|row, column| cells[column](rows[row]))
        });
    };
    let groups = [Group::Gpu, Group::Api]
        .into_iter()
        .filter(|group| profile.group(*group).next().is_some())
        .collect_vec();
    let options = std::iter::once((String::new(), "GPU and API".into()))
        .chain(groups.iter().map(|group| (group.key().into(), group.label().into())))
        .collect();
    sheet.push(Block::Controls(vec![
        Control::view(
            "search",
            "Find",
            Widget::Search(view.search.clone(), "a name or a category".into()),
            |view, text| view.search = text.into(),
        ),
        Control::view(
            "group",
            "Show",
            Widget::Select(options, view.group.map_or("", Group::key).into()),
            |view, key| view.group = Group::from_key(key),
        ),
        Control::view(
            "merge",
            "Group template instances",
            Widget::Toggle(view.merge_templates),
            |view, _| view.merge_templates ^= true,
        ),
    ]));
    if !groups.is_empty() {
        let main = rows(&|row| groups.contains(&row.group) && view.group.is_none_or(|group| group == row.group));
        let main = main
            .into_iter()
            .sorted_by_cached_key(|row| (row.group, std::cmp::Reverse(row.total)))
            .collect_vec();
        table(
            sheet,
            "profile",
            "Where the time went",
            main_fields(profile),
            &main,
            &profile.summary_rows(),
        );
    }
    let copies = rows(&|row| row.group == Group::Gpu && !row.category.is_kernel() && row.bytes.is_some());
    let bytes = || {
        field(Column::number("Size", unit::BYTES), |row| {
            Cell::number(row.bytes.map(|bytes| bytes as f64))
        })
    };
    let rate = |row: &Activity| {
        Cell::number(
            row.bytes
                .zip(row.total)
                .map(|(bytes, time)| bytes as f64 / time as f64 * 1e9)
                .filter(|rate| rate.is_finite()),
        )
    };
    if !copies.is_empty() {
        table(
            sheet,
            "copies",
            "Copies",
            vec![
                name(),
                calls(),
                total(),
                bytes(),
                field(Column::number("Bandwidth", unit::BYTES_PER_SECOND), rate),
            ],
            &copies,
            &[],
        );
    }
    // A terminal has no folds.
    let section = |sheet: &mut Sheet<'_>, id: &str, title: &str, write: &dyn Fn(&mut Sheet<'_>)| {
        if sheet.screen.is_text() {
            write(sheet)
        } else {
            sheet.fold(id, title, write)
        }
    };
    let launched =
        rows(&|row| row.launch.is_some() || row.group == Group::Gpu && row.std.is_some() && row.category.is_kernel());
    if !launched.is_empty() {
        let title = "Kernel launches: spread, shape and delay";
        sheet.fold("launches", title, |sheet| {
            table(
                sheet,
                "launches",
                "The shape is the longest launch's",
                launch_fields(),
                &launched,
                &[],
            )
        });
    }
    let counted = rows(&|row| !row.counters.is_empty());
    if !counted.is_empty() {
        counters(sheet, &counted);
    }
    for group in [
        Group::Range,
        Group::Operator,
        Group::UnifiedMemory,
        Group::Directive,
        Group::Os,
    ] {
        let rows = rows(&|row| row.group == group);
        let write = |sheet: &mut Sheet<'_>| {
            let mut fields = vec![name(), calls(), total(), mean()];
            fields.extend(rows.iter().any(|row| row.bytes.is_some()).then(bytes));
            fields.extend(
                rows.iter()
                    .any(|row| row.attributed.is_some())
                    .then(|| time("GPU time launched", |row| Some(row.attributed?.total))),
            );
            fields.extend(
                rows.iter()
                    .any(|row| row.attributed.is_some_and(|time| time.own > 0))
                    .then(|| time("Of that, directly", |row| Some(row.attributed?.own))),
            );
            let rows = rows
                .iter()
                .copied()
                .sorted_by_cached_key(|row| std::cmp::Reverse((row.attributed.map(|time| time.total), row.total)))
                .collect_vec();
            table(sheet, group.key(), group.label(), fields, &rows, &[]);
        };
        match (rows.is_empty(), groups.is_empty()) {
            (true, _) => {}
            (false, true) => write(sheet),
            (false, false) => section(
                sheet,
                group.key(),
                &format!("{} ({})", group.label(), format::number(rows.len() as f64)),
                &write,
            ),
        }
    }
}

/// One row for all instances of a template, and all GPUs.
fn merged(activities: &[Activity]) -> Vec<Activity> {
    let mut rows: Map<(Group, String), Activity> = Map::default();
    for activity in activities {
        let name = if activity.group == Group::Gpu {
            kernel_name::base(&activity.name)
        } else {
            activity.name.to_string()
        };
        rows.entry((activity.group, name))
            .and_modify(|row| row.absorb(activity))
            .or_insert_with_key(|(_, name)| Activity {
                name: Sym::new(name),
                ..activity.clone()
            });
    }
    rows.into_values().collect()
}

fn kind(group: Group) -> Cell {
    Cell::text(if group == Group::Gpu { "GPU" } else { "API" }).toned(Tone::Muted)
}

fn share(part: Option<u64>, whole: Option<u64>) -> Cell {
    let share = part
        .zip(whole.filter(|whole| *whole > 0))
        .map(|(part, whole)| 100.0 * part as f64 / whole as f64);
    share
        .map(|share| Cell::written(format!("{share:.2}"), share))
        .unwrap_or_default()
}

fn main_fields(profile: &Profile) -> Vec<Field<'static>> {
    let wholes = [Group::Gpu, Group::Api].map(|group| profile.total(group, |_| true).and_then(|total| total.time));
    let percent = field(Column::fixed("Share", "%"), move |row| {
        share(row.total, wholes[usize::from(row.group == Group::Api)])
    });
    vec![
        field(Column::text("Type"), |row| kind(row.group)),
        percent,
        total(),
        calls(),
        mean(),
        time("Min", |row| row.min),
        time("Max", |row| row.max),
        name(),
    ]
}

fn launch_fields() -> Vec<Field<'static>> {
    let shape = |label: &str, of: fn(crate::model::Launch) -> [u32; 3]| {
        let written = |sides: [u32; 3]| {
            Cell::written(
                sides.iter().join("×"),
                sides.iter().map(|side| f64::from(*side)).product(),
            )
        };
        field(Column::number(label, ""), move |row| {
            row.launch.map(of).map(written).unwrap_or_default()
        })
    };
    vec![
        name(),
        mean(),
        time("Deviation", |row| row.std),
        shape("Grid", |launch| launch.grid),
        shape("Block", |launch| launch.block),
        field(Column::number("Registers", ""), |row| {
            Cell::number(row.launch.and_then(|launch| launch.registers).map(f64::from))
        }),
        field(Column::number("Shared memory", unit::BYTES), |row| {
            Cell::number(row.launch.and_then(|launch| launch.shared_bytes).map(f64::from))
        }),
        time("Launch delay", |row| row.delay),
    ]
}

fn counters(sheet: &mut Sheet<'_>, kernels: &[&Activity]) {
    let rows = kernels
        .iter()
        .flat_map(|kernel| kernel.counters.iter().map(move |counter| (kernel, counter)))
        .collect_vec();
    let cell = |row: usize, column: usize| match (
        rows[row],
        format::Scale::fitting(&rows[row].1.unit, rows[row].1.value),
        column,
    ) {
        ((kernel, _), _, 0) => Cell::of(Value::Code(kernel.name)),
        ((_, counter), _, 1) => Cell::text(counter.name),
        ((_, counter), scale, 2) => Cell::number(scale.apply(counter.value)),
        (_, scale, _) => Cell::text(scale.unit).toned(Tone::Muted),
    };
    let columns = vec![
        Column::text("Kernel"),
        Column::text("Counter"),
        Column::number("Mean", ""),
        Column::text("Unit"),
    ];
    sheet.table(Source::new(
        "counters",
        "Counters, averaged over each kernel's launches",
        columns,
        rows.len(),
        &cell,
    ));
}
