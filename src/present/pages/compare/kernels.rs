//! The kernels that explain a change in GPU time.

use itertools::Itertools;

use crate::{
    analysis::{
        contains,
        kernel_diff::{self, Row},
    },
    experiment::pairing::Pair,
    model::{Group, Run, kernel_name, unit},
    present::{
        Block, Control, Tone, Widget,
        chart::{Bar, Bars, RED},
        format,
        pages::sheet::{Drawing, Sheet},
        table::{Cell, Column, Source, Value},
    },
};

const MOST_BARS: usize = 10;

enum Field {
    Name,
    Cause,
    /// A figure of each row, which adds up to the total.
    Sum(fn(&Row) -> f64),
    Share,
}

pub fn write(sheet: &mut Sheet<'_>, pair: &Pair<'_>, number: usize) {
    if !pair.runs.both().flatten().all(|run| has_timed_kernels(run)) {
        return;
    }
    let all = kernel_diff::diff(&pair.runs);
    let title = "Largest changes in GPU time".into();
    sheet.charts(|| {
        vec![Drawing::Bars(Bars {
            title,
            bars: all.iter().take(MOST_BARS).map(bar).collect(),
            note: String::new(),
        })]
    });
    let field = Widget::Search(sheet.view.search.clone(), "a kernel".into());
    let find = Control::view(&format!("search-{number}"), "Find", field, |view, text| {
        view.search = text.into()
    });
    sheet.push(Block::Controls(vec![find]));
    table(sheet, &format!("kernels-{number}"), &all);
}

fn has_timed_kernels(run: &Run) -> bool {
    run.profile
        .as_ref()
        .is_some_and(|profile| profile.group(Group::Gpu).any(|row| row.total.is_some()))
}

fn bar(row: &Row) -> Bar {
    let is_slower = row.change() > 0.0;
    let sign = if is_slower { "+" } else { "" };
    Bar {
        label: kernel_name::short(&row.name),
        value: row.change(),
        text: format!("{sign}{}, {}", format::quantity(row.change(), unit::MS), row.cause()),
        colour: if is_slower { RED } else { 0 },
    }
}

fn fields() -> Vec<(Column, Field)> {
    let time = |label: &str| Column::fixed(label, unit::MS);
    vec![
        (Column::text("Name"), Field::Name),
        (time("Change"), Field::Sum(Row::change)),
        (Column::fixed("Share of change", "%"), Field::Share),
        (Column::text("Cause"), Field::Cause),
        (time("From call count"), Field::Sum(Row::by_calls)),
        (
            time("From time per call"),
            Field::Sum(|row| row.change() - row.by_calls()),
        ),
        (time("Baseline"), Field::Sum(|row| row.time.baseline)),
        (time("Candidate"), Field::Sum(|row| row.time.candidate)),
        (Column::number("Calls before", ""), Field::Sum(|row| row.calls.baseline)),
        (Column::number("Calls after", ""), Field::Sum(|row| row.calls.candidate)),
    ]
}

fn table(sheet: &mut Sheet<'_>, id: &str, all: &[Row]) {
    let search = sheet.view.search.trim().to_lowercase();
    let rows = all.iter().filter(|row| contains(&row.name, &search)).collect_vec();
    let whole: f64 = all.iter().map(Row::change).sum();
    // Adding zero turns −0 into 0.
    let share = |change: f64| Cell::number(Some(100.0 * change / whole + 0.0).filter(|share| share.is_finite()));
    let (columns, fields): (Vec<Column>, Vec<Field>) = fields().into_iter().unzip();
    let cell = |row: usize, column: usize| match fields[column] {
        Field::Name => Cell::of(Value::Code(rows[row].name)),
        Field::Cause => Cell::text(rows[row].cause()).toned(tone(rows[row].change())),
        Field::Sum(figure) => Cell::number(figure(rows[row])),
        Field::Share => share(rows[row].change()),
    };
    let total = |field: &Field| match field {
        Field::Name => Cell::text("Total"),
        Field::Cause => Cell::default(),
        Field::Sum(figure) => Cell::number(all.iter().map(figure).sum::<f64>()),
        Field::Share => share(whole),
    };
    sheet.table(Source {
        totals: vec![fields.iter().map(total).collect()],
        ..Source::new(id, "GPU time, kernel by kernel", columns, rows.len(), &cell)
    });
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
