//! Questions about runs: which pass, which wins, what changed. The answers are numbers, with no wording.

pub mod compare;
mod condition;
pub mod derive;
mod directions;
pub mod find;
pub mod findings;
pub mod gate;
pub mod guess;
pub mod headline;
pub mod kernel_diff;
mod limit;
pub mod rank;
pub mod sweep;
mod tags;

pub use condition::{Condition, contains, meets_all};
pub use directions::{Directions, direction};
pub use limit::{Limit, LimitError, Relation};
pub use tags::{TagUse, Tags, tags, unit_of};
