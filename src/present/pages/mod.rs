//! The four views, and what they have in common.

mod columns;
mod compare;
mod dimensions;
mod editing;
mod explanation;
mod filters;
mod groups;
mod profile;
mod profile_tables;
mod requests;
mod run;
mod runs;
mod sweep;
mod timeline;
mod trend;

use super::{
    Block, Control, Screen, Widget,
    chart::{Bars, Chart, Plot, Style},
    control::toggle,
    format,
    table::{Cell, Column, Source},
};
use crate::{
    experiment::assemble::{Fate, Logged},
    model::{Run, Sym, Tag},
    report::{Page, Report, View},
};

pub fn render(report: &Report, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(report, screen);
    match (report.view.page, report.current()) {
        (_, None) => {}
        (Page::Runs, _) => runs::write(&mut sheet),
        (Page::Run, Some(run)) => run::write(&mut sheet, run),
        (Page::Compare, _) => compare::write(&mut sheet),
        (Page::Sweep, _) => sweep::write(&mut sheet),
    }
    sheet.blocks
}

/// What was understood of each kind of run.
pub fn explain(report: &Report, screen: Screen) -> Vec<Block> {
    let mut sheet = Sheet::new(report, screen);
    for kind in report.kinds().into_keys() {
        explanation::write(&mut sheet, kind);
    }
    sheet.blocks
}

/// `16 files read, 2 skipped, 1 notice`.
pub fn import_summary(log: &[Logged]) -> String {
    let [mut read, mut failed, mut skipped, mut noticed] = [0; 4];
    for logged in log {
        match logged.fate {
            Fate::Read { notices, .. } => (read, noticed) = (read + 1, noticed + notices),
            Fate::Failed(_) => failed += 1,
            Fate::Skipped(_) | Fate::Unclaimed(_) => skipped += 1,
        }
    }
    let rest = [
        (failed, format!("{failed} failed")),
        (skipped, format!("{skipped} skipped")),
        (noticed, format::count(noticed, "notice")),
    ];
    rest.into_iter()
        .filter(|part| part.0 > 0)
        .fold(format!("{} read", format::count(read, "file")), |text, part| {
            format!("{text}, {}", part.1)
        })
}

/// A view while it is being written.
struct Sheet<'a> {
    report: &'a Report,
    view: &'a View,
    screen: Screen,
    blocks: Vec<Block>,
}

enum Drawing {
    Plot(Box<Plot>),
    Zoomable(Box<Plot>, Control),
    Bars(Bars),
}

impl From<Plot> for Drawing {
    fn from(plot: Plot) -> Self {
        Self::Plot(Box::new(plot))
    }
}

impl<'a> Sheet<'a> {
    fn new(report: &'a Report, screen: Screen) -> Self {
        Self {
            report,
            view: &report.view,
            screen,
            blocks: Vec::new(),
        }
    }

    fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    fn table(&mut self, source: Source<'_>) {
        self.push(Block::Table(source.lay_out(self.view, self.screen)));
    }

    /// A short table whose cells are all at hand. One with no rows is left out.
    fn rows(&mut self, id: &str, title: &str, columns: Vec<Column>, rows: &[Vec<Cell>]) {
        if !rows.is_empty() {
            self.table(Source::new(id, title, columns, rows.len(), &|row, column| {
                rows[row][column].clone()
            }));
        }
    }

    fn folded(&self, id: &str, title: &str, write: impl FnOnce(&mut Self)) -> Block {
        let key = Sym::new(id);
        let mut inner = Self::new(self.report, self.screen);
        let is_open = self.view.open.contains(&key);
        if is_open {
            write(&mut inner);
        }
        Block::Fold(
            Control::view(id, title, Widget::Toggle(is_open), move |view, _| {
                toggle(&mut view.open, key)
            }),
            inner.blocks,
        )
    }

    fn fold(&mut self, id: &str, title: &str, write: impl FnOnce(&mut Self)) {
        self.push(self.folded(id, title, write));
    }

    /// Charts side by side, as many as fit.
    fn charts(&mut self, drawings: impl FnOnce() -> Vec<Drawing>) {
        const GAP: i32 = 24;
        let drawings = if self.screen.width > 0 { drawings() } else { Vec::new() };
        let room = (self.screen.width as i32).max(280);
        let across = (room / 400).clamp(
            1,
            if drawings.len() == 4 {
                2
            } else {
                drawings.len().max(1) as i32
            },
        );
        let width = (room - GAP * (across - 1)) / across;
        let charts: Vec<Chart> = drawings.into_iter().map(|drawing| self.chart(drawing, width)).collect();
        self.blocks
            .extend((!charts.is_empty()).then_some(Block::Charts(charts)));
    }

    fn chart(&self, drawing: Drawing, width: i32) -> Chart {
        let (plot, zoom) = match drawing {
            Drawing::Plot(plot) => (plot, None),
            Drawing::Zoomable(plot, zoom) => (plot, Some(zoom)),
            Drawing::Bars(chart) => {
                let cell = |row: usize, column: usize| {
                    if column == 0 {
                        Cell::text(chart.bars[row].label.as_str())
                    } else {
                        Cell::written(chart.bars[row].text.clone(), chart.bars[row].value)
                    }
                };
                let data = self.data(
                    &chart.title,
                    vec![Column::text("Name"), Column::number("Value", "")],
                    chart.bars.len(),
                    &cell,
                );
                return Chart {
                    svg: chart.draw(width),
                    data,
                    title: chart.title,
                    note: chart.note,
                    zoom: None,
                };
            }
        };
        let points: Vec<_> = plot
            .series
            .iter()
            .filter(|series| series.style != Style::Dashed)
            .flat_map(|series| series.points.iter().map(move |point| (series, point)))
            .collect();
        let cell = |row: usize, column: usize| match (points[row], column) {
            ((series, point), 0) => Cell::text(format!("{} {}", series.name, point.label).trim()),
            ((_, point), 1) => Cell::written(plot.x.describe(point.x), point.x),
            ((_, point), _) => Cell::written(plot.y.describe(point.y), point.y),
        };
        let data = self.data(
            &plot.title,
            vec![
                Column::text("Series"),
                Column::number(&plot.x.label, ""),
                Column::number(&plot.y.label, ""),
            ],
            points.len(),
            &cell,
        );
        let hidden = Some(plot.hidden())
            .filter(|hidden| *hidden > 0)
            .map(|hidden| format!(" {} cannot be drawn on these axes.", format::count(hidden, "point")));
        Chart {
            svg: plot.draw(width),
            data,
            note: format!("{}{}", plot.note, hidden.unwrap_or_default()),
            title: plot.title,
            zoom,
        }
    }

    fn data(
        &self,
        title: &str,
        columns: Vec<Column>,
        length: usize,
        cell: &dyn Fn(usize, usize) -> Cell,
    ) -> Box<Block> {
        let id = format!("data {title}");
        Box::new(self.folded(&id, "Data", |sheet| {
            sheet.table(Source::new(&id, title, columns, length, cell))
        }))
    }
}

/// Tags as the options of a menu. A GPU's own are too many to list.
fn tag_options(tags: impl Iterator<Item = Tag>) -> impl Iterator<Item = (String, String)> {
    tags.filter(|tag| tag.gpu.is_none())
        .take(400)
        .map(|tag| (tag.to_string(), format::label(tag)))
}

fn key_options(keys: &[Sym]) -> impl Iterator<Item = (String, String)> {
    keys.iter().map(|key| (key.to_string(), key.to_string()))
}

/// Enough runs for a menu: the ticked, the chosen, and the first of the rest.
fn run_options<'a>(runs: &[&'a Run], view: &View, chosen: impl Fn(&Run) -> bool) -> Vec<&'a Run> {
    runs.iter()
        .enumerate()
        .filter(|(at, run)| *at < 200 || view.ticked.contains(&run.id) || chosen(run))
        .map(|(_, run)| *run)
        .collect()
}

/// A run keeps its colour in every chart.
fn colour_of(run: &Run) -> usize {
    run.id.0 as usize % super::chart::GREY
}
