//! Runs and views as files for other programs and other people.

pub mod data;
pub mod html;
pub mod json;
pub mod markdown;
