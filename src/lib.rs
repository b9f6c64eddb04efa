//! Turns GPU profiles and inference benchmark results into metric records, tables, charts and a share link.
//!
//! Data moves down this list, and a module uses only those above it. `ARCHITECTURE.md` has the invariants.

pub mod model;

pub mod stats;

pub mod source;

pub mod import;

#[cfg(feature = "show")]
pub mod experiment;

#[cfg(feature = "show")]
pub mod analysis;

#[cfg(feature = "show")]
pub mod report;

#[cfg(feature = "show")]
pub mod query;

#[cfg(feature = "show")]
pub mod present;

#[cfg(feature = "show")]
pub mod draw;

#[cfg(feature = "show")]
pub mod export;

#[cfg(feature = "show")]
pub mod engine;

#[cfg(feature = "browser")]
pub mod web;

#[cfg(feature = "cli")]
pub mod cli;
