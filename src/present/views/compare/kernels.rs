//! The kernels that explain a change in GPU time.

use crate::{
    model::{kernel_name, unit},
    present::{
        Action, Control, Field, Tone, Widget,
        cell::{Cell, Value},
        chart::{Axis, AxisKind, Chart, Form, Point, Series, Stroke, Style},
        format,
        listing::{Heading, Listing},
        sheet::Sheet,
    },
    query::{
        compare::{KernelChange, KernelChanges},
        distribution::Xy,
    },
};

pub fn chart(changes: &KernelChanges, number: usize) -> Chart {
    let series = changes.largest.iter().zip(0..).map(|(row, at)| bar(row, at)).collect();
    let y = Axis::new("Change", unit::MS, AxisKind::FromZero);
    Chart {
        form: Form::Bars,
        ..Chart::plot(
            &format!("largest-{number}"),
            "Largest changes in GPU time",
            Axis::default(),
            y,
            series,
        )
    }
}

fn bar(row: &KernelChange, at: u32) -> Series {
    let (sign, style) = if row.change > 0.0 {
        ("+", Style::RED)
    } else {
        ("", Style::BLUE)
    };
    let point = Point {
        at: Xy {
            x: at.into(),
            y: row.change,
        },
        name: row.name,
        label: kernel_name::short(&row.name).into(),
        caption: format!("{sign}{}, {}", format::quantity(row.change, unit::MS), row.cause).into(),
        ..Point::default()
    };
    Series {
        key: at,
        style,
        stroke: Stroke::Bar,
        points: vec![point],
        ..Series::default()
    }
}

pub fn write(sheet: &mut Sheet<'_>, changes: &KernelChanges, number: usize) {
    let widget = Widget::Search {
        text: sheet.view.search.clone(),
        hint: "part of its name".into(),
        completions: Vec::new(),
    };
    sheet.controls(
        "search",
        vec![Control::with_action(
            &format!("search-{number}"),
            "Find a kernel",
            widget,
            Action::Type(Field::Search),
        )],
    );
    let time = |label: &str| Heading::fixed(label, unit::MS);
    let totals = std::slice::from_ref(&changes.total);
    let mut listing = Listing::with_totals(
        &format!("kernels-{number}"),
        "GPU time, kernel by kernel",
        &changes.rows,
        totals,
    );
    listing.column(Heading::text("Name"), |row| Cell::of(Value::Code(row.name)));
    listing.column(time("Change"), |row| Cell::number(row.change));
    listing.column(Heading::text("Cause"), |row| {
        Cell::text(row.cause).toned(tone(row.change))
    });
    listing.column(Heading::fixed("Share of change", "%"), |row| Cell::number(row.share));
    listing.column(time("From call count"), |row| Cell::number(row.by_calls));
    listing.column(time("From time per call"), |row| Cell::number(row.per_call));
    listing.column(time("Baseline"), |row| Cell::number(row.time.baseline));
    listing.column(time("Candidate"), |row| Cell::number(row.time.candidate));
    listing.column(Heading::number("Calls before"), |row| Cell::number(row.calls.baseline));
    listing.column(Heading::number("Calls after"), |row| Cell::number(row.calls.candidate));
    sheet.table(&listing);
}

fn tone(change: f64) -> Tone {
    if change < 0.0 {
        Tone::Good
    } else if change > 0.0 {
        Tone::Bad
    } else {
        Tone::Muted
    }
}
