//! Format 2, which is the one that perfdrop writes, and the upgrade to it from format 1.

use serde::{Deserialize, Serialize};

use super::v1::{self, is_default, sparse};
use crate::model::{Map, Sym};

pub const VERSION: u64 = 2;

sparse!(
    struct Report {
        /// The version. It comes first, so that a reader knows the file by its start.
        perfdrop: u64,
        title: String,
        note: String,
        view: v1::View,
        more_view: MoreView,
        roles: Map<Sym, Sym>,
        /// From the key that the files give to the user's.
        renames: Map<Sym, Sym>,
        dropped: Vec<Sym>,
        /// Whether a column of numbers is a `metric` or a `dimension`.
        columns: Map<Sym, Sym>,
        patterns: Vec<String>,
        /// The keys that the runs showed to be provenance.
        provenance: Vec<Sym>,
        /// The names of the runs' files are yet to be read for dimensions. Only an upgrade sets it.
        unexamined: bool,
        directions: Map<Sym, Sym>,
        goodput: Vec<String>,
        assignments: Vec<Assignment>,
        /// The import log, drop by drop. It is only in the browser's saved work.
        log: Vec<Vec<Logged>>,
        /// How many of the runs, at the end, are set aside: those of unclaimed files, and then `systems` descriptions.
        aside: usize,
        systems: usize,
        shapes: Vec<Shape>,
        runs: Vec<Run>,
        /// For each run, a value for each tag of its shape.
        values: Vec<Vec<v1::Number>>,
    }
);

/// A report's `view` and `more_view`.
pub struct View {
    pub base: v1::View,
    pub more: MoreView,
}

sparse!(
    /// What format 1's view has no place for.
    struct MoreView {
        /// As fractions: for every metric, and by tag.
        threshold: Option<f64>,
        thresholds: Map<Sym, f64>,
        dimension: Option<Sym>,
        section: Option<Sym>,
        each_gpu: bool,
        colour: Option<Sym>,
        /// An empty one asks for a single panel.
        facet: Option<Sym>,
        mark: Option<Sym>,
        linear_x: bool,
        /// By chart: the series that are hidden, and the lowest and highest x and y in view.
        hidden: Map<Sym, Vec<u32>>,
        windows: Map<Sym, [f64; 4]>,
    }
);

sparse!(
    struct Assignment {
        kind: Option<Sym>,
        /// Each in its exact spelling, and whether it is plain text to find.
        conditions: Vec<(String, bool)>,
        key: Sym,
        value: Sym,
    }
);

sparse!(
    /// What became of one file.
    struct Logged {
        path: Sym,
        /// `read`, `skipped`, `unclaimed` or `failed`.
        fate: Sym,
        /// Its format, or the reason.
        text: String,
        /// How many runs it gave. An unclaimed file's are set aside.
        runs: usize,
        notices: usize,
    }
);

sparse!(
    /// What many runs have in common: which dimensions and records they have. Sorted lists of positions flag some.
    #[derive(Eq, Hash)]
    struct Shape {
        kind: Sym,
        dimensions: Vec<Sym>,
        private: Vec<usize>,
        by_user: Vec<usize>,
        tags: Vec<Sym>,
        result: Option<Sym>,
        estimated: Vec<usize>,
        /// Of tags that the catalogue does not know.
        units: Vec<(usize, Sym)>,
        /// For each tag, which of the run's sources holds it, and under which key.
        origins: Vec<(u8, Sym)>,
        by_names: Vec<usize>,
        by_settings: Vec<usize>,
        /// Of the dimensions that have one, by position.
        dimension_units: Vec<(usize, Sym)>,
        /// How many of the dimensions, at the end, are put aside.
        spare: usize,
    }
);

sparse!(
    struct Run {
        id: u32,
        shape: usize,
        name: Option<Sym>,
        status: Sym,
        dimensions: Vec<Sym>,
        sources: Vec<v1::Source>,
        notices: Vec<v1::Notice>,
        profile: Option<v1::Profile>,
        /// Of the profile, in nanoseconds.
        median_step: Option<u64>,
        /// Under a printed profile: its time on the CPU and on the GPU, in nanoseconds.
        footers: Option<(u64, Option<u64>)>,
        requests: Option<v1::Requests>,
        telemetry: Vec<v1::Telemetry>,
        own_keys: Vec<v1::OwnKey>,
    }
);

pub fn upgrade(old: v1::Report) -> Report {
    Report {
        perfdrop: VERSION,
        title: old.title,
        note: old.note,
        view: upgrade_view(old.view),
        roles: old.roles,
        directions: old.directions,
        goodput: old.goodput,
        runs: old.runs.into_iter().map(upgrade_run).collect(),
        shapes: old.shapes.into_iter().map(upgrade_shape).collect(),
        values: old.values,
        unexamined: true,
        ..Report::default()
    }
}

pub fn upgrade_view(mut view: v1::View) -> v1::View {
    // In format 1, `gpu=` found the runs that have no `gpu`.
    let quoted = |word: &str| {
        if word.len() > 1 && word.ends_with('=') {
            format!("{word}\"\"")
        } else {
            word.into()
        }
    };
    view.find = view.find.split(' ').map(quoted).collect::<Vec<String>>().join(" ");
    view
}

/// What format 1 took from folders becomes part of the record, since the stored view and roles may name it.
fn upgrade_shape(old: v1::Shape) -> Shape {
    Shape {
        kind: old.kind,
        dimensions: old.dimensions,
        private: old.private,
        by_user: old.by_user,
        tags: old.tags,
        result: old.result,
        estimated: old.estimated,
        units: old.units,
        origins: old.origins,
        ..Shape::default()
    }
}

fn upgrade_run(old: v1::Run) -> Run {
    // Format 1 called a cut-off run valid, and said the rest in a notice.
    let is_incomplete = old.status.is_empty() && old.notices.iter().any(|(level, ..)| *level == "partial");
    Run {
        id: old.id,
        shape: old.shape,
        name: old.name,
        status: if is_incomplete { "incomplete".into() } else { old.status },
        dimensions: old.dimensions,
        sources: old.sources,
        notices: old.notices,
        profile: old.profile,
        median_step: None,
        footers: None,
        requests: old.requests,
        telemetry: old.telemetry,
        own_keys: old.own_keys,
    }
}
