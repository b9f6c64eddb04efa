//! A profile's rows: nvprof's table for every profiler, then copies, launches, counters and ranges.

use itertools::Itertools;

use crate::{
    model::{Activity, Counter, Group, Launch, unit},
    present::{
        Action, Control, Field, Medium, Tone, Widget,
        cell::{Cell, Value},
        control::Choice,
        format::Scale,
        listing::{Heading, Listing},
        sheet::{Section, Sheet},
    },
    query::profile::{ProfileAnswer, Row, has_launch, is_a_copy},
    report::{Look, Setting},
};

#[derive(Clone, Copy)]
pub enum Part {
    Main,
    Copies,
    Launches,
    Counters,
    Other(Group),
}

type Rows<'a> = Listing<'a, Row<'a>>;

/// Whatever the search finds, so that no tab goes away under the user's hands.
pub fn sections(answer: &ProfileAnswer<'_>) -> Vec<Section<Part>> {
    let has = |belongs: fn(&Activity) -> bool| answer.profile.activities.iter().any(belongs);
    let mut sections = Vec::new();
    if !answer.main_groups.is_empty() {
        sections.push(Section::new(Part::Main, "kernels", "Kernels and calls"));
    }
    if has(|row| !row.counters.is_empty()) {
        sections.push(Section::new(Part::Counters, "counters", "Counters"));
    }
    if has(is_a_copy) {
        sections.push(Section::new(Part::Copies, "copies", "Copies"));
    }
    if has(has_launch) {
        sections.push(Section::new(Part::Launches, "launches", "Launches").detail());
    }
    for &group in answer.others.keys() {
        sections.push(Section::new(Part::Other(group), group.key(), group.label()));
    }
    sections
}

pub fn write(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>, part: Part) {
    sheet.controls("search", controls(sheet, answer, part));
    match part {
        Part::Main => main_table(sheet, answer),
        Part::Copies => copies(sheet, answer),
        Part::Launches => launches(sheet, answer),
        Part::Counters => counters(sheet, answer),
        Part::Other(group) => other(sheet, group, &answer.others[&group]),
    }
}

fn controls(sheet: &Sheet<'_>, answer: &ProfileAnswer<'_>, part: Part) -> Vec<Control> {
    let view = sheet.view;
    let search = Widget::Search {
        text: view.search.clone(),
        hint: "a name or a category".into(),
        completions: Vec::new(),
    };
    let mut controls = vec![Control::with_action(
        "search",
        "Find",
        search,
        Action::Type(Field::Search),
    )];
    if matches!(part, Part::Main) && answer.main_groups.len() > 1 {
        let show =
            |label: &str, group: Option<Group>| Choice::new(label, Look::Group(group)).chosen_if(group == view.group);
        let mut choices = vec![show("GPU and API", None)];
        choices.extend(answer.main_groups.iter().map(|group| show(group.label(), Some(*group))));
        controls.push(Control::select("group", "Show", choices));
    }
    if matches!(part, Part::Main) {
        let widget = Widget::Toggle {
            is_on: view.merge_templates,
        };
        controls.push(Control::new(
            "merge",
            "Group template instances",
            widget,
            Setting::MergeTemplates(!view.merge_templates),
        ));
    }
    if matches!(part, Part::Main | Part::Copies) && answer.gpu_count > 1 {
        controls.push(Control::new(
            "each-gpu",
            "A row for each GPU",
            Widget::Toggle { is_on: view.each_gpu },
            Setting::EachGpu(!view.each_gpu),
        ));
    }
    controls
}

fn add_name(listing: &mut Rows<'_>) {
    listing.column(Heading::text("Name"), |row| Cell::of(Value::Code(row.activity.name)));
}

fn add_time_and_calls(listing: &mut Rows<'_>) {
    listing.column(Heading::fixed("Time", unit::MS), |row| {
        Cell::nanoseconds(row.activity.total)
    });
    listing.column(Heading::number("Calls"), |row| Cell::number(row.activity.calls as f64));
}

fn per_call(label: &str) -> Heading {
    Heading::scaled(label, unit::MS, "call")
}

fn add_mean(listing: &mut Rows<'_>) {
    listing.column(per_call("Avg"), |row| {
        Cell::number(row.activity.mean().map(|mean| mean / 1e6))
    });
}

fn add_size(listing: &mut Rows<'_>) {
    listing.column(Heading::scaled("Size", unit::BYTES, "size"), |row| {
        Cell::number(row.activity.bytes.map(|bytes| bytes as f64))
    });
}

fn add_gpu(listing: &mut Rows<'_>) {
    listing.column(Heading::number("GPU"), |row| {
        Cell::number(row.activity.gpu.map(f64::from))
    });
}

fn add_type(listing: &mut Rows<'_>) {
    listing.column(Heading::text("Type"), |row| {
        Cell::text(if row.activity.group == Group::Gpu { "GPU" } else { "API" }).toned(Tone::Muted)
    });
}

/// A terminal gets nvprof's own order, in which the long name comes last.
fn main_table(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>) {
    let is_split = sheet.view.each_gpu && answer.gpu_count > 1;
    let title = if answer.gpu_count > 1 && !is_split {
        "Where the time went, over all GPUs"
    } else {
        "Where the time went"
    };
    let is_brief = sheet.screen.medium == Medium::Brief;
    let mut listing = Listing::with_totals("profile", title, &answer.main, &answer.totals);
    if is_brief {
        add_type(&mut listing)
    } else {
        add_name(&mut listing)
    }
    listing.column(Heading::fixed("Share", unit::PERCENT), share);
    add_time_and_calls(&mut listing);
    add_mean(&mut listing);
    listing.column(per_call("Min"), |row| Cell::nanoseconds(row.activity.min));
    listing.column(per_call("Max"), |row| Cell::nanoseconds(row.activity.max));
    if is_split {
        add_gpu(&mut listing);
    }
    if is_brief {
        add_name(&mut listing)
    } else {
        add_type(&mut listing)
    }
    sheet.table(&listing);
}

fn share(row: &Row<'_>) -> Cell {
    row.share
        .map(|share| Cell::figure(format!("{:.2}", 100.0 * share), share))
        .unwrap_or_default()
}

fn copies(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>) {
    let mut listing = Listing::new("copies", "Copies", &answer.copies);
    add_name(&mut listing);
    add_time_and_calls(&mut listing);
    add_size(&mut listing);
    listing.column(Heading::scaled("Bandwidth", unit::BYTES_PER_SECOND, "rate"), |row| {
        Cell::number(row.activity.bandwidth())
    });
    if sheet.view.each_gpu && answer.gpu_count > 1 {
        add_gpu(&mut listing);
    }
    sheet.table(&listing);
}

fn launches(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>) {
    let of_launch = |row: &Row<'_>, cell: fn(Launch) -> Cell| row.activity.launch.map(cell).unwrap_or_default();
    let mut listing = Listing::new(
        "launches",
        "Kernel launches, with the shape of the longest",
        &answer.launches,
    );
    add_name(&mut listing);
    add_mean(&mut listing);
    listing.column(per_call("Deviation"), |row| Cell::nanoseconds(row.activity.std));
    listing.column(Heading::number("Grid"), move |row| {
        of_launch(row, |launch| shape(launch.grid))
    });
    listing.column(Heading::number("Block"), move |row| {
        of_launch(row, |launch| shape(launch.block))
    });
    listing.column(Heading::number("Registers"), move |row| {
        of_launch(row, |launch| Cell::number(launch.registers.map(f64::from)))
    });
    let shared = Heading::scaled("Shared memory", unit::BYTES, "size");
    listing.column(shared, move |row| {
        of_launch(row, |launch| Cell::number(launch.shared_bytes.map(f64::from)))
    });
    listing.column(Heading::scaled("Launch delay", unit::MS, "delay"), |row| {
        Cell::nanoseconds(row.activity.delay)
    });
    if answer.gpu_count > 1 {
        add_gpu(&mut listing);
    }
    sheet.table(&listing);
}

fn shape([x, y, z]: [u32; 3]) -> Cell {
    Cell::figure(format!("{x}×{y}×{z}"), f64::from(x) * f64::from(y) * f64::from(z))
}

fn counters(sheet: &mut Sheet<'_>, answer: &ProfileAnswer<'_>) {
    let kernels = answer.counted.iter().map(|row| &*row.activity);
    let rows = kernels
        .flat_map(|kernel| kernel.counters.iter().map(move |counter| (kernel, counter)))
        .collect_vec();
    let scale = |counter: &Counter| Scale::fitting(counter.unit.as_str(), counter.value);
    let mut listing = Listing::new("counters", "Counters, averaged over each kernel's launches", &rows);
    listing.column(Heading::text("Kernel"), |(kernel, _)| {
        Cell::of(Value::Code(kernel.name))
    });
    listing.column(Heading::text("Counter"), |(_, counter)| Cell::text(counter.name));
    listing.column(Heading::number("Mean"), move |(_, counter)| {
        Cell::number(scale(counter).apply(counter.value))
    });
    listing.column(Heading::text("Unit"), move |(_, counter)| {
        Cell::text(scale(counter).unit).toned(Tone::Muted)
    });
    if answer.gpu_count > 1 {
        listing.column(Heading::number("GPU"), |(kernel, _)| {
            Cell::number(kernel.gpu.map(f64::from))
        });
    }
    sheet.table(&listing);
}

fn other(sheet: &mut Sheet<'_>, group: Group, rows: &[Row<'_>]) {
    let launched = |label: &str| Heading::scaled(label, unit::MS, "launched");
    let mut listing = Listing::new(group.key(), group.label(), rows);
    add_name(&mut listing);
    if rows.iter().any(|row| row.activity.attributed.is_some()) {
        listing.column(launched("GPU time launched"), |row| {
            Cell::nanoseconds(row.activity.attributed.map(|time| time.total))
        });
    }
    if rows
        .iter()
        .any(|row| row.activity.attributed.is_some_and(|time| time.own > 0))
    {
        listing.column(launched("Of that, directly"), |row| {
            Cell::nanoseconds(row.activity.attributed.map(|time| time.own))
        });
    }
    add_time_and_calls(&mut listing);
    add_mean(&mut listing);
    if rows.iter().any(|row| row.activity.bytes.is_some()) {
        add_size(&mut listing);
    }
    if !rows.iter().map(|row| row.activity.gpu).all_equal() {
        add_gpu(&mut listing);
    }
    sheet.table(&listing);
}
