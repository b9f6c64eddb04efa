//! What a measurement is.
//!
//! A [`Run`] is one measurement of one configuration. Its [`Dimension`]s say what was run, and its [`Record`]s what was
//! measured, each under a [`Tag`]: a metric and a statistic. The names that perfdrop knows are constants in [`metric`]
//! and [`key`]; people's own files bring others. A run may also hold a [`Profile`], [`Detail`] and [`Notice`]s.
//!
//! A file comes in as an [`Input`], and leaves the importers as an [`Entry`]. On the way, [`privacy`] keeps secrets out.
//!
//! These types derive serde only to travel from a worker to the page. What users store has types of its own.

mod activity;
pub mod catalogue;
mod category;
mod collections;
pub mod date;
mod detail;
pub mod dimension;
mod entry;
mod input;
pub mod kernel_name;
pub mod key;
mod keyed;
pub mod memo;
pub mod metric;
mod notice;
pub mod privacy;
mod profile;
mod record;
mod run;
mod source;
mod sym;
mod tag;
pub mod unit;
pub mod words;

pub use activity::{Activity, Attributed, Counter, Group, Launch};
pub use category::Category;
pub use collections::{Map, Set, add_missing};
pub use detail::{Detail, Histogram, Request, Requests, Telemetry};
pub use dimension::{Dimension, Role, SetBy};
pub use entry::{Entry, MAX_RUNS, Outcome};
pub use input::{Input, compare_paths};
pub use key::Key;
pub use keyed::Keyed;
#[cfg(feature = "show")]
pub(crate) use keyed::keyed_enum;
pub use metric::{Direction, Metric};
pub use notice::{Level, Notice};
pub use profile::{Footers, GpuUse, Profile, STEP_ROW, TIMELINE_BINS, Total, UNPRINTED_ROW};
pub use record::{OwnKey, Record};
pub use run::{Kind, Run, RunId, Status};
pub use source::{Family, Grade, Source};
pub use sym::Sym;
pub use tag::{Stat, Tag};
