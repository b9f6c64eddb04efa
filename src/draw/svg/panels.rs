//! Gives each panel of a chart its place, and has it drawn there.

use super::{
    bars,
    canvas::{Align, Font},
    geometry::{At, Rect, fitted},
    heat,
    palette::{FAINT, INK},
    picture::Picture,
    plan::Plan,
    plot,
};
use crate::{
    present::chart::{Chart, Form, Panel},
    report::Extent,
};

const GAP: i32 = 24;
const NARROWEST_CHART: i32 = 380;
const NARROWEST_PANEL: i32 = 290;
const NARROWEST_BARS: i32 = 400;
const WIDEST_BARS: i32 = 960;
const TITLE: i32 = 22;
/// A panel whose values are all this much smaller than another's gets its own scale.
const DWARFED: f64 = 10.0;

/// The width of each of some charts that stand side by side.
pub fn share_width(width: i32, charts: usize) -> i32 {
    let width = width.max(NARROWEST_PANEL - GAP);
    let across = across(width, NARROWEST_CHART, charts);
    (width - GAP * (across - 1)) / across
}

/// As many as fit, in rows that are about equally full.
fn across(width: i32, narrowest: i32, count: usize) -> i32 {
    let fitting = ((width + GAP) / (narrowest + GAP)).max(1) as usize;
    let rows = count.div_ceil(fitting).max(1);
    count.div_ceil(rows).max(1) as i32
}

pub fn draw(chart: &Chart, width: i32) -> Picture {
    let is_one_list = chart.form == Form::Bars && chart.panels.len() == 1;
    let width = if is_one_list { width.min(WIDEST_BARS) } else { width };
    let mut picture = Picture {
        width,
        ..Picture::default()
    };
    draw_into(
        &mut picture,
        chart,
        Rect {
            left: 0,
            top: 0,
            right: width,
            bottom: 0,
        },
    );
    picture
}

/// Plots share the height of the area where it has enough. The picture's height is then the bottom of the last panel.
pub fn draw_into(picture: &mut Picture, chart: &Chart, area: Rect) {
    let narrowest = if chart.form == Form::Plot {
        NARROWEST_PANEL
    } else {
        NARROWEST_BARS
    };
    let across = across(area.width(), narrowest, chart.panels.len());
    let width = (area.width() - GAP * (across - 1)) / across;
    let rows = chart.panels.chunks(across as usize);
    let usual_height = if chart.panels.len() > 1 {
        250
    } else {
        (width * 2 / 5).clamp(230, 350)
    };
    let height = if area.height() > 0 {
        (area.height() / rows.len().max(1) as i32).max(200)
    } else {
        usual_height
    };
    let shared_y = shared_y(chart);
    picture.height = area.top;
    for row in rows {
        let top = picture.height;
        for (panel, column) in row.iter().zip(0..) {
            let left = area.left + column * (width + GAP);
            let own = Rect {
                left,
                top,
                right: left + width,
                bottom: top + height,
            };
            let plan = Plan {
                chart,
                panel,
                area: write_title(picture, panel, own),
                y: shared_y.or_else(|| y_extent(chart, panel)),
            };
            let bottom = match chart.form {
                Form::Plot => plot::draw(picture, &plan),
                Form::Bars => bars::draw(picture, &plan),
                Form::Heat => heat::draw(picture, &plan),
            };
            picture.height = picture.height.max(bottom);
        }
    }
    if chart.series().all(|series| chart.drawable(series).next().is_none()) {
        picture.height = picture.height.max(area.top + 2 * TITLE);
        let middle = Rect {
            bottom: picture.height,
            ..area
        }
        .centre();
        picture
            .canvas
            .group("", |pen| pen.label("No data", middle, Align::Centre, FAINT));
    }
}

/// Returns what is left of the area.
fn write_title(picture: &mut Picture, panel: &Panel, area: Rect) -> Rect {
    if panel.title.is_empty() {
        return area;
    }
    let title = fitted(&panel.title, area.width() * 9 / 10);
    picture.canvas.group("", |pen| {
        pen.text(
            &title,
            At::new(area.left, area.top + TITLE / 2 + 2),
            Align::Left,
            INK,
            Font::Bold,
        )
    });
    Rect {
        top: area.top + TITLE,
        ..area
    }
}

fn y_extent(chart: &Chart, panel: &Panel) -> Option<Extent> {
    let points = panel.series.iter().flat_map(|series| chart.drawable(series));
    let ends = points.flat_map(|point| {
        [
            Some(point.at.y),
            point.spread.map(|spread| spread.low),
            point.spread.map(|spread| spread.high),
        ]
    });
    Extent::of(ends.flatten().filter(|value| chart.y.can_show(*value)))
}

/// One scale for all panels lets the eye compare them, unless it would flatten some.
fn shared_y(chart: &Chart) -> Option<Extent> {
    let extents: Vec<Extent> = chart.panels.iter().filter_map(|panel| y_extent(chart, panel)).collect();
    let sizes = Extent::of(extents.iter().map(|extent| extent.high.abs().max(extent.low.abs())))?;
    Extent::of(extents.iter().flat_map(|extent| extent.ends())).filter(|_| sizes.high <= DWARFED * sizes.low)
}
