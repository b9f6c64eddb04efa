//! The picture of a profile: its longest kernels, coloured by the kind of work.

use crate::{
    model::{Category, kernel_name, unit},
    present::{
        chart::{Axis, AxisKind, Chart, Form, Point, Series, Stroke, Style},
        format,
    },
    query::{
        distribution::Xy,
        profile::{CategoryShare, ProfileAnswer, Row},
    },
};

pub fn category_label(category: Category) -> &'static str {
    if category == Category::Other {
        "Other kernels"
    } else {
        category.label()
    }
}

/// A category has one colour in every chart.
pub fn category_style(category: Category) -> Style {
    if category == Category::Other {
        Style::GREY
    } else {
        Style::colour(category as usize)
    }
}

/// `None` where the profile has no time on a GPU.
pub fn top_chart(answer: &ProfileAnswer<'_>) -> Option<Chart> {
    answer.gpu_time?;
    let series = |&CategoryShare { category, share }: &CategoryShare| {
        let own = answer
            .top
            .iter()
            .enumerate()
            .filter(|(_, row)| row.activity.category == category);
        Series {
            key: category as u32,
            name: format!("{} {}", category_label(category), format::percent(share)).into(),
            style: category_style(category),
            stroke: Stroke::Bar,
            points: own.map(|(at, row)| bar(row, at)).collect(),
        }
    };
    let title = if answer.gpu_count > 1 {
        "Top kernels and copies, over all GPUs"
    } else {
        "Top kernels and copies"
    };
    let y = Axis::new("GPU time", unit::MS, AxisKind::FromZero);
    Some(Chart {
        form: Form::Bars,
        ..Chart::plot(
            "top",
            title,
            Axis::default(),
            y,
            answer.categories.iter().map(series).collect(),
        )
    })
}

fn bar(Row { activity, share }: &Row<'_>, at: usize) -> Point {
    let time = activity.total.unwrap_or(0);
    Point {
        at: Xy {
            x: at as f64,
            y: time as f64 / 1e6,
        },
        name: activity.name,
        label: kernel_name::short(&activity.name).into(),
        caption: format!(
            "{}, {}",
            format::nanoseconds(time),
            format::percent(share.unwrap_or(0.0))
        )
        .into(),
        ..Point::default()
    }
}
