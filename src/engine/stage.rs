//! The blocks that the page is showing. Only those that differ from the last time are drawn and sent again.

use super::protocol::{Figure, Part, Placed};
use crate::{
    draw::{
        html,
        svg::{self, At, Picture},
    },
    model::Map,
    present::{Block, Control, chart::Chart},
    report::Look,
};

#[derive(Default)]
pub struct Stage {
    width: i32,
    shown: Map<String, Shown>,
}

struct Shown {
    block: Block,
    /// One for each of its charts.
    pictures: Vec<Picture>,
}

impl Stage {
    pub fn resize(&mut self, width: i32) {
        self.width = width;
        self.shown.retain(|_, shown| shown.pictures.is_empty());
    }

    pub fn show(&mut self, blocks: Vec<Block>) -> Vec<Placed> {
        let mut before = std::mem::take(&mut self.shown);
        let mut parts = Vec::new();
        for block in blocks {
            let key = self.free_key(&block);
            let (shown, part) = match before.swap_remove(&key).filter(|shown| shown.block == block) {
                Some(same) => (same, None),
                None => {
                    let drawn = self.draw(block);
                    let part = drawn.part();
                    (drawn, Some(part))
                }
            };
            self.shown.insert(key.clone(), shown);
            parts.push(Placed { key, part });
        }
        parts
    }

    pub fn control(&self, id: &str) -> Option<&Control> {
        self.shown
            .values()
            .flat_map(|shown| shown.block.controls())
            .find(|control| control.face.id == id)
    }

    /// The zoom that a drag across a chart asks for.
    pub fn zoom(&self, id: &str, from: At, to: At) -> Option<Look> {
        let mut charts = self
            .shown
            .values()
            .flat_map(|shown| shown.block.charts().iter().zip(&shown.pictures));
        let (chart, picture) = charts.find(|(chart, _)| chart.id == id)?;
        Some(chart.zoom_to(Some(picture.window(from, to)?)))
    }

    /// It says what the block is, so that a part keeps its place on the page while others come and go.
    fn free_key(&self, block: &Block) -> String {
        let name = match block {
            Block::Controls(purpose, _) => format!("controls {purpose}"),
            Block::Table(table) => format!("table {}", table.id),
            Block::Charts(_) => "charts".into(),
            Block::Answer(_) => "answer".into(),
            _ => "text".into(),
        };
        (0..)
            .map(|number| format!("{name} {number}"))
            .find(|key| !self.shown.contains_key(key))
            .unwrap_or(name)
    }

    fn draw(&self, block: Block) -> Shown {
        let width = svg::share_width(self.width, block.charts().len());
        Shown {
            pictures: block.charts().iter().map(|chart| svg::draw(chart, width)).collect(),
            block,
        }
    }
}

impl Shown {
    fn part(&self) -> Part {
        match &self.block {
            Block::Controls(purpose, controls) => Part::Controls {
                purpose: (*purpose).into(),
                faces: controls.iter().map(|control| control.face.clone()).collect(),
            },
            Block::Table(table) => Part::Table {
                id: table.id.to_string(),
                title: table.title.clone(),
                rows: html::table(table),
                pager: html::pager(table),
            },
            Block::Charts(charts) => Part::Figures(charts.iter().zip(&self.pictures).map(figure).collect()),
            other => Part::Markup(html::block(other)),
        }
    }
}

fn figure((chart, picture): (&Chart, &Picture)) -> Figure {
    Figure {
        id: chart.id.to_string(),
        title: chart.title.clone(),
        note: chart.note.clone(),
        tools: chart.tools.iter().map(|control| control.face.clone()).collect(),
        legend: html::legend(chart),
        svg: picture.svg(&chart.title),
        hits: picture.hits.clone(),
        zoomable: picture.zoomable(),
    }
}
