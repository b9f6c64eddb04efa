//! A view while it is being written. The sheet adds what the layout and the screen decide: sorting and paging, folds
//! and sections, legends and zoom.

use itertools::Itertools;

use super::{
    Block, Control, Medium, Screen, Widget,
    cell::{Cell, Value},
    chart::{Axis, AxisKind, Chart, Form, Key, Panel, Point, Series, Zoom},
    format,
    listing::{Heading, Listing},
};
use crate::{
    model::{Level, Notice, Sym, unit},
    report::{Document, Layout, Look, View},
};

pub struct Sheet<'a> {
    pub document: &'a Document,
    pub view: &'a View,
    pub screen: Screen,
    pub blocks: Vec<Block>,
    /// What a chart must say to be understood by itself, such as the filters in force.
    pub conditions: String,
}

/// One of several parts of a view, of which the page shows one at a time.
pub struct Section<T> {
    part: T,
    id: &'static str,
    title: &'static str,
    /// A brief leaves it out.
    is_a_detail: bool,
}

impl<T> Section<T> {
    pub fn new(part: T, id: &'static str, title: &'static str) -> Self {
        Self {
            part,
            id,
            title,
            is_a_detail: false,
        }
    }

    pub fn detail(self) -> Self {
        Self {
            is_a_detail: true,
            ..self
        }
    }

    pub fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Section<U> {
        Section {
            part: wrap(self.part),
            id: self.id,
            title: self.title,
            is_a_detail: self.is_a_detail,
        }
    }
}

impl<'a> Sheet<'a> {
    pub fn new(document: &'a Document, screen: Screen) -> Self {
        Self {
            document,
            view: document.view(),
            screen,
            blocks: Vec::new(),
            conditions: String::new(),
        }
    }

    pub fn is_live(&self) -> bool {
        self.screen.medium == Medium::Page
    }

    pub fn has_charts(&self) -> bool {
        self.screen.medium != Medium::Brief
    }

    pub fn push(&mut self, block: Block) {
        if !block.is_empty() {
            self.blocks.push(block);
        }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.push(Block::Text(text.into()));
    }

    pub fn notices(&mut self, level: Level, texts: impl IntoIterator<Item = String>) {
        self.push(Block::Notices(
            texts.into_iter().map(|text| Notice::new(level, text)).collect(),
        ));
    }

    pub fn controls(&mut self, purpose: &'static str, controls: Vec<Control>) {
        if self.is_live() {
            self.push(Block::Controls(purpose, controls));
        }
    }

    pub fn table<R>(&mut self, listing: &Listing<'_, R>) {
        self.push(Block::Table(listing.draft.lay_out(&self.view.layout, self.screen)));
    }

    pub fn is_open(&self, fold: &str) -> bool {
        self.view.layout.open.contains(&Sym::new(fold))
    }

    pub fn fold_button(&self, id: &str, title: &str) -> Control {
        Control::new(
            id,
            title,
            Widget::Fold {
                is_open: self.is_open(id),
            },
            Look::Fold(id.into()),
        )
    }

    /// Writes the button of a fold, and returns whether its content is to follow.
    pub fn fold(&mut self, id: &str, title: &str) -> bool {
        self.controls("fold", vec![self.fold_button(id, title)]);
        self.screen.medium == Medium::Document || self.is_open(id)
    }

    /// Writes the tabs of some sections, and returns those that are to follow.
    pub fn sections<T: Copy>(&mut self, sections: &[Section<T>]) -> Vec<T> {
        let Layout {
            section: chosen, open, ..
        } = &self.view.layout;
        let is_chosen = |section: &&Section<T>| chosen.is_some_and(|chosen| chosen == section.id);
        let is_open = |section: &&Section<T>| open.iter().any(|fold| *fold == section.id);
        let Some(front) = sections
            .iter()
            .find(is_chosen)
            .or(sections.iter().find(is_open))
            .or(sections.first())
        else {
            return Vec::new();
        };
        let tab = |section: &Section<T>| {
            let widget = Widget::Tab {
                is_chosen: section.id == front.id,
            };
            Control::new(
                &format!("section-{}", section.id),
                section.title,
                widget,
                Look::Section(section.id.into()),
            )
        };
        self.controls("sections", sections.iter().map(tab).collect());
        let follows = |section: &&Section<T>| match self.screen.medium {
            Medium::Page => section.id == front.id,
            Medium::Document => true,
            Medium::Brief => !section.is_a_detail,
        };
        sections.iter().filter(follows).map(|section| section.part).collect()
    }

    /// Each with its legend and its zoom. The data of any that the user has asked for follow.
    pub fn charts(&mut self, mut charts: Vec<Chart>) {
        if !self.has_charts() {
            return;
        }
        for chart in &mut charts {
            self.add_legend(chart);
            self.add_tools(chart);
            note_undrawable(chart);
            chart.note = format!("{} {}", self.conditions, chart.note).trim().into();
        }
        let tabled = charts
            .iter()
            .filter(|chart| self.is_open(&data_id(chart)))
            .cloned()
            .collect_vec();
        self.push(Block::Charts(charts));
        for chart in &tabled {
            self.data_table(chart);
        }
    }

    fn add_legend(&self, chart: &mut Chart) {
        let named = chart
            .series()
            .filter(|series| series.is_data() && !series.name.is_empty() && chart.form != Form::Heat);
        let entries = named.unique_by(|series| series.key).collect_vec();
        let all = entries.iter().map(|series| series.key).collect_vec();
        let mut hidden = self.view.layout.hidden.get(&chart.id).cloned().unwrap_or_default();
        hidden.retain(|key| all.contains(key));
        let hide = |verb: &str, series: &Series, keys: Vec<u32>| {
            let control = Control::button(
                &format!("{}-{verb}-{}", chart.id, series.key),
                verb,
                Look::Hide {
                    chart: chart.id,
                    series: keys,
                },
            );
            (self.is_live() && all.len() > 1).then_some(control)
        };
        let mut legend = Vec::new();
        for series in entries {
            let is_hidden = hidden.contains(&series.key);
            let mut toggled = hidden.clone();
            if is_hidden {
                toggled.retain(|key| *key != series.key);
            } else {
                toggled.push(series.key);
            }
            let others = all.iter().copied().filter(|key| *key != series.key).collect();
            let (toggle, isolate) = (hide("toggle", series, toggled), hide("only", series, others));
            legend.push(Key {
                series: series.key,
                name: series.name,
                style: series.style,
                stroke: series.stroke,
                is_hidden,
                toggle,
                isolate,
            });
        }
        for panel in &mut chart.panels {
            panel.series.retain(|series| !hidden.contains(&series.key));
        }
        chart.legend = legend;
    }

    fn add_tools(&self, chart: &mut Chart) {
        if let Zoom::Window(window) = &mut chart.zoom {
            *window = self.view.layout.windows.get(&chart.id).copied();
        }
        if !self.is_live() {
            return;
        }
        let is_zoomed = match chart.zoom {
            Zoom::Window(window) => window.is_some(),
            Zoom::Timeline { .. } => self.view.timeline.is_some(),
        };
        if is_zoomed {
            chart.tools.push(Control::button(
                &format!("{}-unzoom", chart.id),
                "Reset zoom",
                chart.zoom_to(None),
            ));
        }
        if chart.legend.iter().any(|key| key.is_hidden) {
            let show_all = Look::Hide {
                chart: chart.id,
                series: Vec::new(),
            };
            chart.tools.push(Control::button(
                &format!("{}-unhide", chart.id),
                "Show all series",
                show_all,
            ));
        }
        chart.tools.push(self.fold_button(&data_id(chart), "Data"));
    }

    fn data_table(&mut self, chart: &Chart) {
        struct Datum<'c> {
            panel: &'c Panel,
            series: &'c Series,
            point: &'c Point,
        }
        let mut data = Vec::new();
        for panel in &chart.panels {
            for series in panel.series.iter().filter(|series| series.is_data()) {
                data.extend(series.points.iter().map(|point| Datum { panel, series, point }));
            }
        }
        let mut listing = Listing::new(&format!("{}-table", data_id(chart)), &chart.title, &data);
        if data.iter().any(|datum| !datum.series.name_of(datum.point).is_empty()) {
            listing.column(Heading::text("Name"), |Datum { series, point, .. }| {
                Cell::of(Value::Name(series.name_of(point)))
            });
        }
        if chart.panels.len() > 1 {
            listing.column(Heading::text("Panel"), |datum| Cell::text(datum.panel.title.as_str()));
        }
        if !chart.x.label.is_empty() {
            listing.column(axis_heading(&chart.x), |datum| axis_cell(&chart.x, datum.point.at.x));
        }
        listing.column(axis_heading(&chart.y), |Datum { point, .. }| {
            // A small change has fewer sure digits than the figures that it is of.
            if chart.y.unit == unit::PERCENT && !point.caption.is_empty() {
                return Cell::figure(format::change(point.at.y / 100.0), point.at.y);
            }
            axis_cell(&chart.y, point.at.y)
        });
        self.table(&listing);
    }
}

fn data_id(chart: &Chart) -> String {
    format!("data-{}", chart.id)
}

fn axis_heading(axis: &Axis) -> Heading {
    Heading::scaled(&axis.label, &axis.unit, &axis.label)
}

fn axis_cell(axis: &Axis, value: f64) -> Cell {
    match axis.kind {
        AxisKind::Steps(_) | AxisKind::Dates => Cell::text(axis.describe(value)),
        AxisKind::FromZero | AxisKind::Tight | AxisKind::Log => Cell::number(value),
    }
}

fn note_undrawable(chart: &mut Chart) {
    let points = chart
        .series()
        .filter(|series| series.is_data())
        .flat_map(|series| &series.points);
    let undrawable = points.filter(|point| !chart.can_show(point)).count();
    if undrawable > 0 {
        let note = format!(
            "{} {} cannot be drawn on these axes.",
            chart.note,
            format::count(undrawable, "point")
        );
        chart.note = note.trim_start().into();
    }
}
