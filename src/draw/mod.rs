//! Blocks to SVG, HTML, Markdown, CSV and terminal text. Nothing here decides what is said, only how it looks.
//!
//! The page shows the same HTML and SVG that an export holds. Users' text reaches markup only through
//! `format::escaped`.

pub mod csv;
pub mod html;
mod html_table;
pub mod markdown;
pub mod svg;
#[cfg(feature = "cli")]
pub mod terminal;
