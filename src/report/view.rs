//! What the user is looking at, as one value.

use crate::{
    analysis::{Limit, compare::Thresholds, rank::Objective},
    model::{Group, Kind, Map, RunId, Sym, Tag, keyed_enum},
};

keyed_enum!(Page {
    #[default]
    Runs = "runs", "Runs";
    Run = "run", "Run";
    Compare = "compare", "Compare";
    Sweep = "sweep", "Sweep";
});

/// One side of a comparison: a run, or the runs with one level of a dimension. An empty level is its lack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Run(RunId),
    Set(Sym, Sym),
}

/// A run's id, or a key and a value with a tab between them.
impl From<Side> for Sym {
    fn from(side: Side) -> Self {
        match side {
            Side::Run(id) => id.0.to_string().into(),
            Side::Set(key, value) => format!("{key}\t{value}").into(),
        }
    }
}

impl From<Sym> for Side {
    fn from(text: Sym) -> Self {
        let run = || Self::Run(RunId(text.parse().unwrap_or(u32::MAX)));
        text.split_once('\t')
            .map_or_else(run, |(key, value)| Self::Set(key.into(), value.into()))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub page: Page,
    pub kind: Option<Kind>,
    /// Words to find in runs, and conditions on them.
    pub find: String,
    pub filters: Vec<String>,
    /// Runs that are not valid count too.
    pub all_statuses: bool,
    pub ticked: Vec<RunId>,
    /// Columns that the user has added or taken away.
    pub columns: Map<Sym, bool>,
    pub group_by: Vec<Sym>,
    /// The dimension whose values are a pivot's columns.
    pub pivot: Option<Sym>,
    pub metric: Option<Tag>,
    /// By table: the column that it is sorted by and whether descending, and its page.
    pub sorts: Map<Sym, (Sym, bool)>,
    pub pages: Map<Sym, usize>,
    /// The sections that are unfolded.
    pub open: Vec<Sym>,
    pub run: Option<RunId>,
    /// Text to find in a profile's rows.
    pub search: String,
    pub group: Option<Group>,
    pub merge_templates: bool,
    /// The part of the timeline in view, as fractions of it.
    pub zoom: Option<(f64, f64)>,
    /// Each a tag or a dimension.
    pub x: Option<Sym>,
    pub y: Option<Sym>,
    pub log_x: bool,
    pub log_y: bool,
    pub limits: Vec<Limit>,
    /// A tag that was picked for a limit, and has no bound yet.
    pub limiting: Option<Tag>,
    pub objectives: Vec<Objective>,
    /// The baseline, then the candidates.
    pub sides: Vec<Side>,
    /// Tags that decide a comparison, in place of the headline metrics.
    pub judged: Vec<Tag>,
    /// The pair whose details are shown.
    pub pair: usize,
    pub thresholds: Thresholds,
    /// The dimension whose chip is open.
    pub dimension: Option<Sym>,
}

impl View {
    /// The filters, and the words to find.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.filters
            .iter()
            .map(String::as_str)
            .chain(self.find.split_whitespace())
    }

    /// Follows a dimension to its new name.
    pub(super) fn rename(&mut self, old: Sym, new: Sym) {
        let chosen = [&mut self.pivot, &mut self.x, &mut self.y, &mut self.dimension]
            .into_iter()
            .flatten();
        let sorted = self.sorts.values_mut().map(|(column, _)| column);
        let compared = self.sides.iter_mut().filter_map(|side| match side {
            Side::Set(key, _) => Some(key),
            Side::Run(_) => None,
        });
        for key in chosen
            .chain(sorted)
            .chain(compared)
            .chain(&mut self.group_by)
            .filter(|key| **key == old)
        {
            *key = new;
        }
        if let Some(is_shown) = self.columns.shift_remove(&old) {
            self.columns.insert(new, is_shown);
        }
        for limit in self.limits.iter_mut().filter(|limit| Sym::from(limit.tag) == old) {
            limit.tag = new.into();
        }
        let renamed = |term: &str| match term.strip_prefix(old.as_str()) {
            Some(rest) if rest.starts_with(['=', '!', '<', '>']) => format!("{new}{rest}"),
            _ => term.into(),
        };
        self.filters = self.filters.iter().map(|term| renamed(term)).collect();
        self.find = self.find.split(' ').map(renamed).collect::<Vec<_>>().join(" ");
    }
}
