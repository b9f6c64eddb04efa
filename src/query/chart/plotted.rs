//! Each configuration at each load, in its place on the chart.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    encoding::{Encoding, FEW, MOST_LINES},
    keys::{Keys, SeriesKey},
    panel::{Line, Panel, Spot},
    placing::Placing,
};
use crate::{
    analysis::{direction, guess, sweep},
    experiment::{Experiment, Point},
    model::{Direction, Map, Run, RunId, Set, Sym, Tag, dimension},
    query::{Overview, distribution::Xy},
    report::{Document, Extent, Mark, Spacing},
};

const MOST_PANELS: usize = 12;
/// In all panels together, and in one of many.
const MOST_BARS: usize = 36;
const FEWEST_BARS: usize = 8;

pub struct Plotted {
    pub encoding: Encoding,
    pub x: Placing,
    pub y: Placing,
    pub series: Vec<SeriesKey>,
    pub panels: Vec<Panel>,
    /// How many configurations there were, if too many for a series each. A series is then a colour.
    pub crowd: Option<usize>,
    pub panels_left_out: usize,
    /// Of too many bars, only the best are kept.
    pub bars_left_out: usize,
    /// Which way is likely better on y.
    pub better: Direction,
    /// How many runs lack x or y.
    pub undrawn: usize,
    pub has_repeats: bool,
}

impl Plotted {
    /// `failing` has the first run of each point that cannot win. `None` where the runs measured nothing.
    pub fn of(document: &Document, overview: &Overview<'_>, failing: &Set<RunId>) -> Option<Self> {
        let encoding = Encoding::of(document, overview).filter(|_| !overview.counted.is_empty())?;
        let choice = document.view().chart;
        let x = match encoding.mark {
            Mark::Bars | Mark::Heat => Placing::in_steps(encoding.x, overview),
            Mark::Lines | Mark::Dots => Placing::new(encoding.x, choice.x_spacing, overview),
        };
        let is_log = choice.log_y && matches!(encoding.mark, Mark::Lines | Mark::Dots);
        let y = Placing::new(
            encoding.y,
            if is_log { Spacing::Log } else { Spacing::Linear },
            overview,
        );
        let mut plotted = Self {
            better: y.tag().map_or(Direction::Neither, |tag| {
                guess::likely_direction(tag, y.unit, document.directions())
            }),
            encoding,
            x,
            y,
            series: Vec::new(),
            panels: Vec::new(),
            crowd: None,
            panels_left_out: 0,
            bars_left_out: 0,
            undrawn: 0,
            has_repeats: false,
        };
        plotted.place_all(overview, failing);
        plotted.trim();
        plotted.find_fronts(document);
        Some(plotted)
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag> {
        [self.y.tag(), self.x.tag()].into_iter().flatten()
    }

    /// Too many bars for a colour each are named in full, and listed from the best on.
    pub fn is_a_ranking(&self) -> bool {
        self.encoding.mark == Mark::Bars && self.crowd.is_some()
    }

    fn place_all(&mut self, overview: &Overview<'_>, failing: &Set<RunId>) {
        let experiment = overview.selection.experiment;
        let mut along = [&self.encoding.along[..], &self.encoding.facets].concat();
        along.retain(|key| Some(*key) != self.encoding.colour);
        let all = overview.shape.design.series(&along);
        // Bars have colours to tell them apart, but no shapes.
        let most = if self.encoding.mark == Mark::Bars {
            FEW
        } else {
            MOST_LINES
        };
        self.crowd = Some(all.len()).filter(|count| *count > most);
        let Keys { series, positions } = match self.crowd {
            Some(_) => Keys::by_colour(&all, &self.encoding, overview),
            None => Keys::apart(&all, &self.encoding, overview),
        };
        self.series = series;
        let mut panels: Map<Vec<Option<Sym>>, Map<usize, Vec<Spot>>> = Map::default();
        for (series, position) in all.iter().zip(positions) {
            for point in &series.points {
                let levels = self
                    .encoding
                    .facets
                    .iter()
                    .map(|key| experiment.level(point.runs[0], *key))
                    .collect();
                let mut spots = self.spots(point, experiment, failing.contains(&point.runs[0].id));
                if self.is_a_ranking() {
                    spots
                        .iter_mut()
                        .for_each(|spot| spot.configuration = series.name.as_str().into());
                }
                if !spots.is_empty() {
                    panels
                        .entry(levels)
                        .or_default()
                        .entry(position)
                        .or_default()
                        .extend(spots);
                }
            }
        }
        panels.sort_unstable_by(|a, _, b, _| dimension::compare_rows(a, b));
        for (levels, lines) in panels {
            let lines = lines
                .into_iter()
                .map(|(series, spots)| self.line(series, spots))
                .collect();
            self.panels.push(Panel {
                name: self.panel_name(&levels, experiment),
                lines,
                front: Vec::new(),
            });
        }
    }

    /// One for the point, unless x tells its repeats apart, as their dates do.
    fn spots(&mut self, point: &Point<'_>, experiment: &Experiment, is_failing: bool) -> Vec<Spot> {
        let place = |run: &Run| {
            Some(Xy {
                x: self.x.of(run, experiment)?,
                y: self.y.of(run, experiment)?,
            })
        };
        let mut placed = point
            .runs
            .iter()
            .filter_map(|run| Some((*run, place(run)?)))
            .collect_vec();
        self.undrawn += point.runs.len() - placed.len();
        let is_measured = self.x.tag().is_some();
        if !is_measured {
            placed.sort_unstable_by(|(a, here), (b, there)| here.x.total_cmp(&there.x).then(a.id.0.cmp(&b.id.0)));
        }
        let mut spots = Vec::new();
        for together in placed.chunk_by(|(_, a), (_, b)| is_measured || a.x == b.x) {
            let (run, at) = together[0];
            let load = self.encoding.swept.iter().find_map(|key| run.get(*key));
            let mut spot = Spot {
                at,
                spread: Extent { low: at.y, high: at.y },
                repeats: Vec::new(),
                run: run.id,
                name: run.name,
                load,
                is_failing,
                configuration: Sym::default(),
                rank: 0,
            };
            if together.len() > 1 {
                spot.pool(together.iter().map(|(_, at)| *at).collect(), &point.name);
                self.has_repeats = true;
            }
            spots.push(spot);
        }
        spots
    }

    /// Against a metric, a line keeps the order of its loads, and may turn back.
    fn line(&self, series: usize, mut spots: Vec<Spot>) -> Line {
        if self.x.tag().is_none() {
            spots.sort_unstable_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.run.0.cmp(&b.run.0)));
        }
        Line { series, spots }
    }

    fn panel_name(&self, levels: &[Option<Sym>], experiment: &Experiment) -> String {
        self.encoding
            .facets
            .iter()
            .zip(levels)
            .map(|(key, level)| experiment.phrase_or_default(*key, *level))
            .join(", ")
    }

    fn trim(&mut self) {
        if self.panels.len() > MOST_PANELS {
            let sizes = self.panels.iter().map(|panel| panel.spots().count()).collect_vec();
            let mut by_size = (0..sizes.len()).collect_vec();
            by_size.sort_by_cached_key(|at| Reverse(sizes[*at]));
            let largest = &by_size[..MOST_PANELS];
            let panels = std::mem::take(&mut self.panels).into_iter().enumerate();
            self.panels = panels
                .filter(|(at, _)| largest.contains(at))
                .map(|(_, panel)| panel)
                .collect();
            self.panels_left_out = sizes.len() - MOST_PANELS;
        }
        if self.encoding.mark == Mark::Bars {
            let room = (MOST_BARS / self.panels.len().max(1)).max(FEWEST_BARS);
            for panel in &mut self.panels {
                self.bars_left_out += panel.keep_best(room, self.better);
            }
        }
    }

    fn find_fronts(&mut self, document: &Document) {
        let sign = |placing: &Placing| {
            Some(direction(placing.tag()?, document.directions()).sign()).filter(|sign| *sign != 0.0)
        };
        let Some(signs) = sign(&self.x).zip(sign(&self.y)) else {
            return;
        };
        for panel in &mut self.panels {
            let front = sweep::pareto(panel.spots().map(|spot| (spot.at.x, spot.at.y)).collect(), signs);
            for [(x, y), (next_x, next_y)] in front.array_windows().copied() {
                panel
                    .front
                    .extend([Xy { x, y }, Xy { x: next_x, y }, Xy { x: next_x, y: next_y }]);
            }
        }
    }
}
