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
        view: View,
        roles: Map<Sym, Sym>,
        directions: Map<Sym, Sym>,
        goodput: Vec<String>,
        shapes: Vec<v1::Shape>,
        runs: Vec<Run>,
        /// For each run, a value for each tag of its shape.
        values: Vec<Vec<v1::Number>>,
    }
);

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    #[serde(flatten)]
    pub base: v1::View,
}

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
        shapes: old.shapes,
        values: old.values,
    }
}

pub fn upgrade_view(base: v1::View) -> View {
    View { base }
}

fn upgrade_run(old: v1::Run) -> Run {
    Run {
        id: old.id,
        shape: old.shape,
        name: old.name,
        status: old.status,
        dimensions: old.dimensions,
        sources: old.sources,
        notices: old.notices,
        profile: old.profile,
        requests: old.requests,
        telemetry: old.telemetry,
        own_keys: old.own_keys,
    }
}
