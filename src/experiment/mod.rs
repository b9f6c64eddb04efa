//! What a set of runs measured. Dimensions, roles, repeats, series and pairs are decided here, and nowhere else.
//!
//! Take `G1_r2_rep1.json` to `G4_r8_rep3.json`. The work has three stages:
//!
//! 1. When files arrive, [`assemble`] makes runs of them, and [`understand`] gives the runs the dimensions that only
//!    the whole set reveals: here `gpus`, and `repeat`. They are stored, so that a recipient sees the sender's.
//! 2. After any edit, [`Experiment`] gives each dimension its role, and [`name_runs`] names the runs.
//! 3. A view asks for the [`Design`] of the runs that it shows: 3 GPU counts × 2 rates, and a [`Point`] of three
//!    repeats for each. Series, rankings and [`pairing`] all start from that.
//!
//! Runs are repeats only where they differ in nothing but provenance. In doubt they stay apart: splitting repeats
//! costs some power, but pooling unlike runs gives wrong answers.

pub mod assemble;
mod design;
mod factors;
mod holes;
pub mod keys;
mod names;
mod naming;
mod obstacles;
pub mod pairing;
mod partition;
mod pattern;
mod point;
mod rates;
mod roles;
mod rules;
mod sides;
mod understand;

pub use design::{Design, Series};
pub use factors::{Factor, Follower};
pub use holes::Holes;
pub use names::is_a_date;
pub use naming::{DEFAULT_LEVEL, name_runs};
pub use obstacles::{Difference, Obstacle};
pub use pattern::{Pattern, PatternError};
pub use point::{Point, median};
pub use roles::Experiment;
pub use rules::{ColumnUse, Rules};
pub use sides::Sides;
pub use understand::{Reach, is_matched_by, understand};
