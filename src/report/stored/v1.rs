//! Format 1, as released. This file never changes: later formats reuse the types that still suit them.
//!
//! A word such as a status or a role is its key in lower case, and is left out at its default. Many values are
//! tuples, because a JSON array is the shortest way to write them into a link.

use serde::{Deserialize, Serialize};

use crate::model::{Map, Sym};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct whose fields may all be absent, and are left out at their default.
macro_rules! sparse {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name { $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)+ }
    };
}
pub(super) use sparse;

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
        shapes: Vec<Shape>,
        runs: Vec<Run>,
        /// For each run, a value for each tag of its shape. Apart from the text, digits compress better.
        values: Vec<Vec<Number>>,
    }
);

sparse!(
    struct View {
        page: Sym,
        kind: Option<Sym>,
        find: String,
        filters: Vec<String>,
        all_statuses: bool,
        ticked: Vec<u32>,
        columns: Map<Sym, bool>,
        group_by: Vec<Sym>,
        pivot: Option<Sym>,
        metric: Option<Sym>,
        /// By table: the column, and whether descending.
        sorts: Map<Sym, (Sym, bool)>,
        pages: Map<Sym, usize>,
        open: Vec<Sym>,
        run: Option<u32>,
        search: String,
        group: Option<Sym>,
        merge_templates: bool,
        zoom: Option<(f64, f64)>,
        x: Option<Sym>,
        y: Option<Sym>,
        log_x: bool,
        log_y: bool,
        /// Such as `request_latency_p99<=500`, in the tag's own unit.
        limits: Vec<String>,
        limiting: Option<Sym>,
        objectives: Vec<Objective>,
        /// Each a run's id, or a key and a value with a tab between them.
        sides: Vec<Sym>,
        judged: Vec<Sym>,
        pair: usize,
    }
);

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub tag: Sym,
    /// Positive to maximise, negative to minimise.
    pub weight: f64,
}

sparse!(
    /// What many runs have in common: which dimensions and records they have. Sorted lists of positions flag some.
    #[derive(Eq, Hash)]
    struct Shape {
        kind: Sym,
        dimensions: Vec<Sym>,
        private: Vec<usize>,
        by_folders: Vec<usize>,
        by_user: Vec<usize>,
        tags: Vec<Sym>,
        result: Option<Sym>,
        estimated: Vec<usize>,
        /// Of tags that the catalogue does not know.
        units: Vec<(usize, Sym)>,
        /// For each tag, which of the run's sources holds it, and under which key.
        origins: Vec<(u8, Sym)>,
    }
);

sparse!(
    struct Run {
        id: u32,
        shape: usize,
        name: Option<Sym>,
        status: Sym,
        dimensions: Vec<Sym>,
        sources: Vec<Source>,
        notices: Vec<Notice>,
        profile: Option<Profile>,
        requests: Option<Requests>,
        telemetry: Vec<Telemetry>,
        own_keys: Vec<OwnKey>,
    }
);

/// Path, format, family, grade, and the digest in hexadecimal.
pub type Source = (Sym, Sym, Sym, Sym, String);
/// Level, text, file and line.
pub type Notice = (Sym, String, Sym, Option<u32>);
/// Metric, GPU, and points of time and value.
pub type Telemetry = (Sym, u16, Vec<(f64, f64)>);
/// Key, JSON text, and whether it is a metric.
pub type OwnKey = (Sym, Sym, bool);

/// A whole number is written without its `.0`.
#[derive(PartialEq, Deserialize)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole).to_bits() == self.0.to_bits() {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

sparse!(
    struct Requests {
        seconds: f64,
        /// Start, latency, first token, second token, inter-token latency, input tokens and output tokens.
        rows: Vec<[Option<f64>; 7]>,
        failed: Vec<usize>,
        gap_by_position: Vec<f64>,
        /// Start, width and counts.
        gaps: Option<(f64, f64, Vec<u32>)>,
        reasoning: bool,
    }
);

sparse!(
    /// Times are in nanoseconds.
    struct Profile {
        rows: Vec<Rows>,
        gpus: Vec<Gpu>,
        short_launches: Option<u64>,
        pageable: u64,
    }
);

sparse!(
    /// Consecutive rows of one group, as columns, which compress better. A column with no value is empty.
    struct Rows {
        group: Sym,
        name: Vec<Sym>,
        gpu: Vec<Option<u16>>,
        calls: Vec<u64>,
        total: Vec<Option<u64>>,
        min: Vec<Option<u64>>,
        max: Vec<Option<u64>>,
        std: Vec<Option<u64>>,
        bytes: Vec<Option<u64>>,
        delay: Vec<Option<u64>>,
        launch: Vec<Option<Launch>>,
        /// Total and own.
        attributed: Vec<Option<(u64, u64)>>,
        /// Name, unit and value.
        counters: Vec<Vec<(Sym, Sym, f64)>>,
    }
);

/// Grid, block, registers and shared bytes.
pub type Launch = ([u32; 3], [u32; 3], Option<u32>, Option<u32>);

sparse!(
    struct Gpu {
        gpu: u16,
        span: u64,
        busy: u64,
        exposed_communication: u64,
        timeline_span: u64,
        /// A category, and its share of each bin.
        timeline: Vec<(Sym, Vec<u16>)>,
    }
);
