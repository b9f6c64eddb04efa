//! Other benchmarks' results, and people's own JSON and tables.

pub mod engines;
pub mod harnesses;
mod outcome;
pub mod own_keys;
pub mod plain;
pub mod plain_table;
