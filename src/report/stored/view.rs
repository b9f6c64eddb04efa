//! The view to its stored form, and back.

use super::{
    v1, v2,
    word::{Fault, parse_all, read_word, write_word},
};
use crate::{
    analysis::{compare::Thresholds, rank::Objective},
    model::{RunId, Sym, Tag},
    report::{ChartChoice, Extent, Facet, Layout, Side, Sort, Spacing, View, Window},
};

pub fn write_view(view: &View) -> v2::View {
    let View { layout, chart, .. } = view;
    let base = v1::View {
        page: write_word(view.page),
        kind: view.kind.map(|kind| kind.key().into()),
        find: view.find.clone(),
        filters: view.filters.clone(),
        all_statuses: view.all_statuses,
        ticked: layout.ticked.iter().map(|id| id.0).collect(),
        columns: view.columns.clone(),
        group_by: view.group_by.clone(),
        pivot: view.pivot,
        metric: view.metric.map(Sym::from),
        sorts: layout
            .sorts
            .iter()
            .map(|(table, sort)| (*table, (sort.column, sort.descending)))
            .collect(),
        pages: layout.pages.clone(),
        open: layout.open.clone(),
        run: view.run.map(|id| id.0),
        search: view.search.clone(),
        group: view.group.map(|group| group.key().into()),
        merge_templates: view.merge_templates,
        zoom: view.timeline.map(|extent| (extent.low, extent.high)),
        x: chart.x,
        y: chart.y,
        log_x: chart.x_spacing == Spacing::Log,
        log_y: chart.log_y,
        limits: view.limits.iter().map(ToString::to_string).collect(),
        limiting: view.limiting.map(Sym::from),
        objectives: view.objectives.iter().map(write_objective).collect(),
        sides: view.sides.iter().copied().map(write_side).collect(),
        judged: view.judged.iter().copied().map(Sym::from).collect(),
        pair: view.pair,
    };
    let more = v2::MoreView {
        threshold: view.thresholds.general,
        thresholds: view
            .thresholds
            .own
            .iter()
            .map(|(tag, threshold)| (Sym::from(*tag), *threshold))
            .collect(),
        dimension: layout.dimension,
        section: layout.section,
        each_gpu: view.each_gpu,
        colour: chart.colour,
        facet: match chart.facet {
            Facet::Usual => None,
            Facet::None => Some(Sym::default()),
            Facet::By(key) => Some(key),
        },
        mark: chart.mark.map(|mark| mark.key().into()),
        linear_x: chart.x_spacing == Spacing::Linear,
        hidden: layout.hidden.clone(),
        windows: layout
            .windows
            .iter()
            .map(|(chart, Window { x, y })| (*chart, [x.low, x.high, y.low, y.high]))
            .collect(),
    };
    v2::View { base, more }
}

fn write_objective(objective: &Objective) -> v1::Objective {
    v1::Objective {
        tag: objective.tag.into(),
        weight: objective.weight,
    }
}

fn write_side(side: Side) -> Sym {
    match side {
        Side::Run(id) => id.0.to_string().into(),
        Side::Set(key, value) => format!("{key}\t{value}").into(),
    }
}

pub fn read_view(stored: v2::View) -> Result<View, Fault> {
    let layout = read_layout(&stored);
    let chart = read_chart(&stored)?;
    let v2::View { base, more } = stored;
    let own_thresholds = more
        .thresholds
        .into_iter()
        .map(|(tag, threshold)| (tag.into(), threshold));
    Ok(View {
        page: read_word(base.page)?,
        layout,
        kind: base.kind.map(read_word).transpose()?,
        find: base.find,
        filters: base.filters,
        all_statuses: base.all_statuses,
        columns: base.columns,
        group_by: base.group_by,
        pivot: base.pivot,
        metric: base.metric.map(Tag::from),
        chart,
        run: base.run.map(RunId),
        search: base.search,
        group: base.group.map(read_word).transpose()?,
        merge_templates: base.merge_templates,
        each_gpu: more.each_gpu,
        timeline: base.zoom.map(|(low, high)| Extent { low, high }),
        limits: parse_all(&base.limits)?,
        limiting: base.limiting.map(Tag::from),
        objectives: base.objectives.iter().map(read_objective).collect(),
        sides: base.sides.into_iter().map(read_side).collect(),
        judged: base.judged.into_iter().map(Tag::from).collect(),
        pair: base.pair,
        thresholds: Thresholds {
            general: more.threshold,
            own: own_thresholds.collect(),
        },
    })
}

fn read_layout(v2::View { base, more }: &v2::View) -> Layout {
    let extent = |low: f64, high: f64| Extent { low, high };
    let window = |&[left, right, bottom, top]: &[f64; 4]| Window {
        x: extent(left, right),
        y: extent(bottom, top),
    };
    Layout {
        sorts: base
            .sorts
            .iter()
            .map(|(table, &(column, descending))| (*table, Sort { column, descending }))
            .collect(),
        pages: base.pages.clone(),
        open: base.open.clone(),
        section: more.section,
        ticked: base.ticked.iter().copied().map(RunId).collect(),
        dimension: more.dimension,
        hidden: more.hidden.clone(),
        windows: more
            .windows
            .iter()
            .map(|(chart, ends)| (*chart, window(ends)))
            .collect(),
    }
}

fn read_chart(v2::View { base, more }: &v2::View) -> Result<ChartChoice, Fault> {
    let x_spacing = if base.log_x {
        Spacing::Log
    } else if more.linear_x {
        Spacing::Linear
    } else {
        Spacing::Usual
    };
    Ok(ChartChoice {
        x: base.x,
        y: base.y,
        colour: more.colour,
        facet: match more.facet {
            None => Facet::Usual,
            Some(key) if key.is_empty() => Facet::None,
            Some(key) => Facet::By(key),
        },
        mark: more.mark.map(read_word).transpose()?,
        x_spacing,
        log_y: base.log_y,
    })
}

fn read_objective(stored: &v1::Objective) -> Objective {
    Objective {
        tag: stored.tag.into(),
        weight: stored.weight,
    }
}

fn read_side(text: Sym) -> Side {
    match text.split_once('\t') {
        Some((key, value)) => Side::Set(key.into(), value.into()),
        None => Side::Run(RunId(text.parse().unwrap_or(u32::MAX))),
    }
}
