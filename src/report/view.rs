//! What the user is looking at, as one value. It is stored as it stands, so a change here is a change of format.

use serde::{Deserialize, Serialize};

use super::stored::{is_default, sparse};
use crate::{
    analysis::{Limit, rank::Objective},
    model::{Group, Kind, Map, RunId, Sym, Tag, keyed_enum},
};

keyed_enum!(Page {
    #[default]
    Runs = "runs", "Runs";
    Run = "run", "Run";
    Compare = "compare", "Compare";
    Sweep = "sweep", "Sweep";
});

/// One side of a comparison: a run, or the runs with one value of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Sym", into = "Sym")]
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

sparse!(
    #[derive(Clone, Debug)]
    struct View {
        page: Page,
        kind: Option<Kind>,
        /// Words to find in runs, and conditions on them.
        find: String,
        filters: Vec<String>,
        /// Invalid, failed, accuracy and audit runs count too.
        all_statuses: bool,
        ticked: Vec<RunId>,
        /// Columns that the user has added or taken away.
        columns: Map<Sym, bool>,
        group_by: Vec<Sym>,
        /// The dimension whose values are a pivot's columns.
        pivot: Option<Sym>,
        metric: Option<Tag>,
        /// By table: the column that it is sorted by and whether descending, and its page.
        sorts: Map<Sym, (Sym, bool)>,
        pages: Map<Sym, usize>,
        /// The sections that are unfolded.
        open: Vec<Sym>,
        run: Option<RunId>,
        /// Text to find in a profile's rows.
        search: String,
        group: Option<Group>,
        merge_templates: bool,
        /// The part of the timeline in view, as fractions of it.
        zoom: Option<(f64, f64)>,
        /// Each a tag or a dimension.
        x: Option<Sym>,
        y: Option<Sym>,
        log_x: bool,
        log_y: bool,
        limits: Vec<Limit>,
        /// A tag that was picked for a limit, and has no bound yet.
        limiting: Option<Tag>,
        objectives: Vec<Objective>,
        /// The baseline, then the candidates.
        sides: Vec<Side>,
        /// Tags that decide a comparison, in place of the headline metrics.
        judged: Vec<Tag>,
        /// The pair whose details are shown.
        pair: usize,
    }
);
