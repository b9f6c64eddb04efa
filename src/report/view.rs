//! What the user is looking at, as one value.

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Condition, Limit, compare::Thresholds, rank::Objective},
    model::{Group, Kind, Map, RunId, Set, Sym, Tag, keyed_enum},
};

/// The id of the chart that Runs and Sweep open with.
pub const MAIN_CHART: &str = "chart";

keyed_enum!(Page {
    #[default]
    Runs = "runs", "Runs";
    Run = "run", "Run";
    Compare = "compare", "Compare";
    Sweep = "sweep", "Sweep";
});

/// What the browser's Back button returns to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub page: Page,
    pub run: Option<RunId>,
}

/// One side of a comparison: a run, or the runs with one level of a dimension. An empty level is its lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Run(RunId),
    Set(Sym, Sym),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub page: Page,
    pub layout: Layout,

    // Which runs Runs, Compare and Sweep cover.
    pub kind: Option<Kind>,
    /// As it was typed.
    pub find: String,
    /// Each in the exact spelling of a [`Condition`].
    pub filters: Vec<String>,
    /// Runs that are not valid count too.
    pub all_statuses: bool,

    // Runs.
    /// Columns that the user has added or taken away.
    pub columns: Map<Sym, bool>,
    pub group_by: Vec<Sym>,
    /// The dimension whose values are a pivot's columns.
    pub pivot: Option<Sym>,
    /// What groups and pivots show.
    pub metric: Option<Tag>,
    pub chart: ChartChoice,

    // Run.
    pub run: Option<RunId>,
    /// Text to find in a profile's rows.
    pub search: String,
    pub group: Option<Group>,
    pub merge_templates: bool,
    /// A kernel has a row for each GPU, in place of its total over them.
    pub each_gpu: bool,
    /// The part of a profile's timeline in view, as fractions of it.
    pub timeline: Option<Extent>,

    // Sweep.
    pub limits: Vec<Limit>,
    /// A tag that was picked for a limit, and has no bound yet.
    pub limiting: Option<Tag>,
    pub objectives: Vec<Objective>,

    // Compare.
    /// The baseline, then the candidates.
    pub sides: Vec<Side>,
    /// Tags that decide a comparison, in place of the headline metrics.
    pub judged: Vec<Tag>,
    /// The pair whose details are shown.
    pub pair: usize,
    pub thresholds: Thresholds,
}

/// How an answer is laid out. Nothing here changes a figure, so no query reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// By table.
    pub sorts: Map<Sym, Sort>,
    pub pages: Map<Sym, usize>,
    /// The folds that are open.
    pub open: Vec<Sym>,
    /// Which of a run's tables is in front.
    pub section: Option<Sym>,
    pub ticked: Vec<RunId>,
    /// The dimension whose editor is open.
    pub dimension: Option<Sym>,
    /// By chart. A series is known by a number, since its name may be private.
    pub hidden: Map<Sym, Vec<u32>>,
    pub windows: Map<Sym, Window>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sort {
    pub column: Sym,
    pub descending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

/// The part of a plot that was zoomed into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub x: Extent,
    pub y: Extent,
}

/// The user's wishes for the chart. What is left open follows from the experiment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ChartChoice {
    /// Each a tag or a dimension.
    pub x: Option<Sym>,
    pub y: Option<Sym>,
    pub colour: Option<Sym>,
    pub facet: Facet,
    pub mark: Option<Mark>,
    pub x_spacing: Spacing,
    pub log_y: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Facet {
    /// A panel for each workload.
    #[default]
    Usual,
    None,
    By(Sym),
}

keyed_enum!(Mark {
    #[default]
    Lines = "lines", "Lines";
    Dots = "dots", "Dots";
    Bars = "bars", "Bars";
    Heat = "heat", "Heat map";
});

keyed_enum!(Spacing {
    /// Even steps for levels such as 1, 4, 16, and else to scale.
    #[default]
    Usual = "auto", "Auto";
    Linear = "linear", "Linear";
    Log = "log", "Log";
});

impl Place {
    pub fn of_run(id: RunId) -> Self {
        Self {
            page: Page::Run,
            run: Some(id),
        }
    }
}

impl Extent {
    /// The least that holds all the values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values = values.into_iter();
        let first = values.next()?;
        let widened = |extent: Self, value: f64| Self {
            low: extent.low.min(value),
            high: extent.high.max(value),
        };
        Some(values.fold(
            Self {
                low: first,
                high: first,
            },
            widened,
        ))
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    /// From 0 at its low end to 1 at its high end. `None` where the two are one.
    pub fn place(self, value: f64) -> Option<f64> {
        (self.length() > 0.0).then(|| (value - self.low) / self.length())
    }

    pub fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}

impl ChartChoice {
    pub fn has_series_of(&self, other: &Self) -> bool {
        self.x == other.x && self.colour == other.colour && self.facet == other.facet
    }

    /// Each tag and dimension that was chosen.
    pub fn keys_mut(&mut self) -> impl Iterator<Item = &mut Sym> {
        let facet = match &mut self.facet {
            Facet::By(key) => Some(key),
            Facet::Usual | Facet::None => None,
        };
        [&mut self.x, &mut self.y, &mut self.colour]
            .into_iter()
            .flatten()
            .chain(facet)
    }
}

impl View {
    pub fn place(&self) -> Place {
        Place {
            page: self.page,
            run: self.run,
        }
    }

    /// Whether the two cover the same runs.
    pub fn selects_as(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.find == other.find
            && self.filters == other.filters
            && self.all_statuses == other.all_statuses
    }

    /// Whether the two differ in their layout at most.
    pub fn asks_as(&self, other: &Self) -> bool {
        let question = |view: &Self| Self {
            layout: Layout::default(),
            run: view.run.filter(|_| view.page == Page::Run),
            ..view.clone()
        };
        question(self) == question(other)
    }

    /// For runs that are removed, whose ids may be given to others.
    pub(super) fn forget(&mut self, ids: &Set<RunId>) {
        self.layout.ticked.retain(|id| !ids.contains(id));
        self.sides
            .retain(|side| !matches!(side, Side::Run(id) if ids.contains(id)));
        self.run.take_if(|id| ids.contains(id));
        if let Some(series) = self.layout.hidden.get_mut(&Sym::new(MAIN_CHART)) {
            series.retain(|first| !ids.contains(&RunId(*first)));
        }
    }

    /// Each dimension or tag that it draws, groups or compares by.
    pub(super) fn keys_mut(&mut self) -> impl Iterator<Item = &mut Sym> {
        let compared = self.sides.iter_mut().filter_map(|side| match side {
            Side::Set(key, _) => Some(key),
            Side::Run(_) => None,
        });
        self.chart
            .keys_mut()
            .chain(&mut self.pivot)
            .chain(&mut self.group_by)
            .chain(compared)
    }

    /// Follows a dimension to its new name.
    pub(super) fn rename(&mut self, old: Sym, new: Sym) {
        let rename = |key: &mut Sym| {
            if *key == old {
                *key = new;
            }
        };
        self.keys_mut().for_each(rename);
        self.layout.dimension.iter_mut().for_each(rename);
        self.layout.sorts.values_mut().for_each(|sort| rename(&mut sort.column));
        if let Some(is_shown) = self.columns.shift_remove(&old) {
            self.columns.insert(new, is_shown);
        }
        for limit in self.limits.iter_mut().filter(|limit| Sym::from(limit.tag) == old) {
            limit.tag = new.into();
        }
        for filter in &mut self.filters {
            let mut condition = Condition::parse(filter);
            if condition.key() == Some(old) {
                condition.rename(old, new);
                *filter = condition.to_string();
            }
        }
    }
}
