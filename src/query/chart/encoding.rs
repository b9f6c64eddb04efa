//! What goes where: the user's choices, and for the rest what the experiment suggests.
//!
//! The load goes on x, each configuration gets a line, and each workload a panel.

use itertools::Itertools;

use super::placing::{self, are_dates, numbers};
use crate::{
    analysis::guess,
    experiment::{Factor, keys},
    model::{Role, Sym, Tag, date, key},
    query::{Overview, shape::Play},
    report::{ChartChoice, Document, Facet, Mark},
};

/// More cannot be told apart by colour and shape together.
pub const MOST_LINES: usize = 40;
/// As many as there are colours.
pub const FEW: usize = 10;
const SHAPES: usize = 4;
const MOST_USUAL_PANELS: usize = 12;
const MOST_HEAT_COLUMNS: usize = 16;

pub struct Encoding {
    /// A tag or a dimension. It is empty where nothing varies.
    pub x: Sym,
    pub y: Sym,
    pub mark: Mark,
    /// The dimension whose levels get a colour each. Without one, each series does.
    pub colour: Option<Sym>,
    pub facets: Vec<Sym>,
    /// The dimensions that one series runs along.
    pub along: Vec<Sym>,
    /// The loads, which are on x unless the user says otherwise.
    pub swept: Vec<Sym>,
    /// The dimension that dates the runs, if they are of several days.
    pub dated_by: Option<Sym>,
}

impl Encoding {
    /// `None` where the runs measured nothing.
    pub fn of(document: &Document, overview: &Overview<'_>) -> Option<Self> {
        let choice = valid_choices(document, overview);
        let design = &overview.shape.design;
        let swept = design.swept();
        let dated_by = dated_by(overview);
        let y = choice.y.or_else(|| usual_y(document, overview).map(Sym::from))?;
        let workloads = workload_factors(overview);
        let x = choice
            .x
            .or(swept.first().copied())
            .or_else(|| usual_x(overview, &choice, &workloads))
            .or(dated_by)
            .unwrap_or_default();
        let is_a_metric = overview.tags.contains_key(&Tag::parse(&x));
        let along = if is_a_metric || swept.contains(&x) {
            swept.clone()
        } else {
            vec![x]
        };
        let mut encoding = Self {
            x,
            y,
            mark: Mark::Lines,
            colour: choice.colour.filter(|key| *key != x),
            facets: Vec::new(),
            along,
            swept,
            dated_by,
        };
        match choice.facet {
            Facet::By(key) if key != x => encoding.facets = vec![key],
            Facet::None => {}
            Facet::By(_) | Facet::Usual => encoding.set_usual_facets(overview, &workloads),
        }
        encoding.mark = match choice.mark {
            Some(Mark::Bars | Mark::Heat) | None if is_a_metric && encoding.along.is_empty() => Mark::Dots,
            Some(Mark::Bars | Mark::Heat) | None if is_a_metric => Mark::Lines,
            Some(mark) => mark,
            None => encoding.usual_mark(overview),
        };
        encoding.colour = encoding.colour.or_else(|| encoding.usual_colour(overview));
        Some(encoding)
    }

    /// Whether a place or a colour shows the key already.
    pub(super) fn shows(&self, key: Sym) -> bool {
        self.along.contains(&key) || self.facets.contains(&key) || self.colour == Some(key)
    }

    /// The factors that tell the series of one panel apart.
    fn across<'o>(&self, overview: &'o Overview<'_>) -> Vec<&'o Factor> {
        let factors = overview.shape.design.factors.iter();
        factors
            .filter(|factor| !self.along.contains(&factor.key) && !self.facets.contains(&factor.key))
            .collect()
    }

    fn series_count(&self, overview: &Overview<'_>) -> usize {
        overview
            .shape
            .design
            .count_series(&[&self.along[..], &self.facets].concat())
    }

    /// A panel for each workload. Where that leaves too many lines, a setting with few levels parts them further.
    fn set_usual_facets(&mut self, overview: &Overview<'_>, workloads: &[&Factor]) {
        let is_free = |key: Sym| !self.along.contains(&key) && self.colour != Some(key);
        let workloads = workloads.iter().filter(|factor| is_free(factor.key)).collect_vec();
        let panels = workloads
            .iter()
            .map(|factor| factor.levels.len())
            .fold(1, usize::saturating_mul);
        self.facets = workloads.iter().map(|factor| factor.key).collect();
        if self.series_count(overview) > FEW {
            let across = self.across(overview);
            let fitting = across.iter().filter(|factor| {
                self.colour != Some(factor.key) && panels.saturating_mul(factor.levels.len()) <= MOST_USUAL_PANELS / 2
            });
            let parting = fitting
                .min_by_key(|factor| factor.levels.len())
                .filter(|_| across.len() > 1);
            self.facets.extend(parting.map(|factor| factor.key));
        }
    }

    fn usual_mark(&self, overview: &Overview<'_>) -> Mark {
        let levels = placing::levels(self.x, overview);
        let is_a_range = numbers(&levels).is_some() && levels.len() > 2;
        if self.swept.contains(&self.x) || is_a_range || are_dates(&levels) {
            return Mark::Lines;
        }
        let series = self.series_count(overview);
        let is_a_full_grid = overview.shape.design.is_a_grid() && levels.len() <= MOST_HEAT_COLUMNS;
        let is_crowded = (3..=MOST_LINES).contains(&series) && series * levels.len() > MOST_LINES / 2;
        if is_a_full_grid && is_crowded {
            Mark::Heat
        } else {
            Mark::Bars
        }
    }

    /// Of two factors, one takes the colour and the other the shape, so that like lines look alike.
    fn usual_colour(&self, overview: &Overview<'_>) -> Option<Sym> {
        let across = self.across(overview);
        let few_levels = across.iter().filter(|factor| factor.levels.len() <= FEW);
        let widest = few_levels.rev().max_by_key(|factor| factor.levels.len())?;
        let series = self.series_count(overview);
        // Colours are told apart more easily than shapes, so there are never fewer of them.
        let colours = widest.levels.len();
        let has_shapes = matches!(self.mark, Mark::Lines | Mark::Dots)
            && across.len() > 1
            && series <= colours * colours.min(SHAPES);
        (has_shapes || series > MOST_LINES).then_some(widest.key)
    }
}

/// Without what the runs in view do not have.
fn valid_choices(document: &Document, overview: &Overview<'_>) -> ChartChoice {
    let choice = document.view().chart;
    let exists = |key: &Sym| {
        overview.tags.contains_key(&Tag::parse(key)) || overview.counted.iter().any(|run| run.get(*key).is_some())
    };
    let tells_apart = |key: &Sym| overview.shape.telling().any(|part| part.key == *key);
    ChartChoice {
        x: choice.x.filter(exists),
        y: choice.y.filter(exists),
        colour: choice.colour.filter(tells_apart),
        facet: match choice.facet {
            Facet::By(key) if !tells_apart(&key) => Facet::Usual,
            facet => facet,
        },
        ..choice
    }
}

fn usual_y(document: &Document, overview: &Overview<'_>) -> Option<Tag> {
    let grouped = document.view().metric.filter(|tag| overview.tags.contains_key(tag));
    grouped
        .or(overview.gain)
        .or_else(|| guess::own_results(&overview.counted).next())
        .or_else(|| overview.tags.keys().next().copied())
}

/// With no load: a setting that is a range of numbers, or the model, or else that with the most levels. Workloads come last.
fn usual_x(overview: &Overview<'_>, choice: &ChartChoice, workloads: &[&Factor]) -> Option<Sym> {
    let is_free = |factor: &&Factor| choice.colour != Some(factor.key) && choice.facet != Facet::By(factor.key);
    // What is compared for each model is then side by side.
    let is_a_model = |factor: &Factor| keys::is(&factor.key, &key::MODEL) && factor.levels.len() <= MOST_HEAT_COLUMNS;
    let merit = |factor: &&Factor| {
        let is_a_range = factor.levels.len() > 2 && numbers(&factor.levels).is_some();
        let is_a_setting = workloads.iter().all(|workload| workload.key != factor.key);
        (is_a_range, is_a_setting, is_a_model(factor), factor.levels.len())
    };
    let factors = overview.shape.design.factors.iter().filter(is_free);
    factors.rev().max_by_key(merit).map(|factor| factor.key)
}

/// The factors that are workloads, or that a workload follows.
fn workload_factors<'o>(overview: &'o Overview<'_>) -> Vec<&'o Factor> {
    let design = &overview.shape.design;
    let workloads = design.workloads();
    let is_led_by = |key: Sym| {
        let mut followers = overview.shape.parts.iter().filter(|part| workloads.contains(&part.key));
        followers.any(|part| part.play == Play::Follows(Some(key)))
    };
    let configurations = design.factors_of(Role::Configuration);
    configurations
        .filter(|factor| workloads.contains(&factor.key) || keys::is_neutral(&factor.key) && is_led_by(factor.key))
        .collect()
}

/// A sweep's runs have times too, but no history.
fn dated_by(overview: &Overview<'_>) -> Option<Sym> {
    // One sweep may well last past midnight.
    let fewest_days = if overview.shape.design.factors.is_empty() { 2 } else { 3 };
    let spans_days = |key: &Sym| {
        let days = overview
            .counted
            .iter()
            .filter_map(|run| date::julian_day(&run.get(*key)?));
        overview.shape.varies(*key) && days.map(|day| day as i64).unique().nth(fewest_days - 1).is_some()
    };
    ["date", "timestamp"].into_iter().map(Sym::new).find(spans_days)
}
