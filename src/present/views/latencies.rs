//! The chart of how a latency is spread.

use crate::{
    model::{Sym, Tag},
    present::{
        chart::{Axis, AxisKind, Chart, Series, Stroke, Style},
        format,
    },
    query::distribution::{Basis, Overlay},
};

pub fn metric_axis(metric: impl Into<Sym>, kind: AxisKind) -> Axis {
    let tag = Tag::avg(metric);
    Axis::new(&format::metric(tag), tag.known().map_or("", |metric| metric.unit), kind)
}

/// `names` are those of the overlay's sets. A single set needs none.
pub fn chart(id: &str, overlay: &Overlay, names: &[&str]) -> Chart {
    let series = |stroke: Stroke| {
        let curves = overlay.curves.iter().enumerate();
        let name = |at: usize| names.get(at).copied().unwrap_or_default();
        curves
            .map(|(at, curve)| Series::new(at as u32, name(at), Style::colour(at), stroke, curve.iter().copied()))
            .collect()
    };
    let id = format!("{id}-{}", overlay.metric.name);
    let label = overlay.metric.label;
    match &overlay.basis {
        Basis::Requests => {
            let share = Axis::new("Requests at or under", "%", AxisKind::FromZero);
            Chart::plot(
                &id,
                &format!("{label}: cumulative"),
                metric_axis(overlay.metric, AxisKind::Tight),
                share,
                series(Stroke::Line),
            )
        }
        Basis::Percentiles(stats) => {
            let steps = Axis::new(
                "Percentile",
                "",
                AxisKind::Steps(stats.iter().map(ToString::to_string).collect()),
            );
            Chart::plot(
                &id,
                &format!("{label} by percentile"),
                steps,
                metric_axis(overlay.metric, AxisKind::FromZero),
                series(Stroke::Marked),
            )
        }
    }
}
