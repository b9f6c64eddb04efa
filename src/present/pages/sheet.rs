//! A view while it is being written: its blocks, and how tables and charts become them.

use itertools::Itertools;

use crate::{
    model::{Run, Sym},
    present::{
        Block, Control, Screen, Widget,
        chart::{Bars, Chart, GREY, Plot, Style},
        control::toggle,
        format,
        table::{Cell, Column, Source},
    },
    report::{Report, View},
};

pub struct Sheet<'a> {
    pub report: &'a Report,
    pub view: &'a View,
    pub screen: Screen,
    pub blocks: Vec<Block>,
}

pub enum Drawing {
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
    pub fn new(report: &'a Report, screen: Screen) -> Self {
        Self {
            report,
            view: &report.view,
            screen,
            blocks: Vec::new(),
        }
    }

    pub fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn table(&mut self, source: Source<'_>) {
        self.push(Block::Table(source.lay_out(self.view, self.screen)));
    }

    /// A short table whose cells are all at hand. One with no rows is left out.
    pub fn rows(&mut self, id: &str, title: &str, columns: Vec<Column>, rows: &[Vec<Cell>]) {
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

    pub fn fold(&mut self, id: &str, title: &str, write: impl FnOnce(&mut Self)) {
        self.push(self.folded(id, title, write));
    }

    /// Charts side by side, as many as fit.
    pub fn charts(&mut self, drawings: impl FnOnce() -> Vec<Drawing>) {
        const GAP: i32 = 24;
        const NARROWEST: i32 = 400;
        let drawings = if self.screen.is_text() { Vec::new() } else { drawings() };
        let most_across = match drawings.len() {
            0 => return,
            4 => 2,
            count => count as i32,
        };
        let room = (self.screen.width as i32).max(280);
        let across = (room / NARROWEST).clamp(1, most_across);
        let width = (room - GAP * (across - 1)) / across;
        let charts = drawings.into_iter().map(|drawing| match drawing {
            Drawing::Plot(plot) => self.plot(*plot, None, width),
            Drawing::Zoomable(plot, zoom) => self.plot(*plot, Some(zoom), width),
            Drawing::Bars(bars) => self.bars(bars, width),
        });
        self.push(Block::Charts(charts.collect()));
    }

    fn bars(&self, chart: Bars, width: i32) -> Chart {
        let cell = |row: usize, column: usize| {
            let bar = &chart.bars[row];
            if column == 0 {
                Cell::text(bar.label.as_str())
            } else {
                Cell::written(bar.text.clone(), bar.value)
            }
        };
        let columns = vec![Column::text("Name"), Column::number("Value", "")];
        Chart {
            svg: chart.draw(width),
            data: self.data(&chart.title, columns, chart.bars.len(), &cell),
            title: chart.title,
            note: chart.note,
            zoom: None,
        }
    }

    fn plot(&self, plot: Plot, zoom: Option<Control>, width: i32) -> Chart {
        let measured = plot.series.iter().filter(|series| series.style != Style::Dashed);
        let points = measured
            .flat_map(|series| series.points.iter().map(move |point| (series, point)))
            .collect_vec();
        let cell = |row: usize, column: usize| {
            let (series, point) = points[row];
            match column {
                0 => Cell::text(format!("{} {}", series.name, point.label).trim()),
                1 => Cell::written(plot.x.describe(point.x), point.x),
                _ => Cell::written(plot.y.describe(point.y), point.y),
            }
        };
        let columns = vec![
            Column::text("Series"),
            Column::number(&plot.x.label, ""),
            Column::number(&plot.y.label, ""),
        ];
        let note = match plot.hidden() {
            0 => plot.note.clone(),
            hidden => format!(
                "{} {} cannot be drawn on these axes.",
                plot.note,
                format::count(hidden, "point")
            ),
        };
        Chart {
            svg: plot.draw(width),
            data: self.data(&plot.title, columns, points.len(), &cell),
            title: plot.title,
            note,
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

/// A run keeps its colour in every chart.
pub fn colour_of(run: &Run) -> usize {
    run.id.0 as usize % GREY
}
