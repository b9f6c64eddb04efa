//! Makes a key of a heading without hiding what is private in it.

use super::{
    locations::{Wording, locate},
    secrets::without_secrets,
};
use crate::model::words::snake_case;

/// A heading in snake case. One that holds a path or an address keeps its punctuation, by which sharing knows it.
pub fn key_of_heading(heading: &str) -> String {
    let heading = without_secrets(heading);
    if locate(&heading, Wording::Identifier).is_empty() {
        snake_case(&heading)
    } else {
        heading.into()
    }
}
