//! Standard output and standard error.

use std::io::{self, Write};

use super::outcome::{Error, unless_closed};
use crate::present::format::printable;

/// A line on standard error. If that is closed, there is nowhere left to say so.
pub fn say(label: &str, text: &str) {
    let separator = if label.is_empty() { "" } else { ": " };
    writeln!(io::stderr(), "{label}{separator}{}", printable(text)).ok();
}

pub fn print(text: &str) -> Result<(), Error> {
    unless_closed(io::stdout().write_all(text.as_bytes()))
}
