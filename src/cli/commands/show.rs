//! `show` and `explain`.

use super::written::{self, print_json};
use crate::{
    cli::{
        arguments::{Inputs, Style},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal,
    },
    export::json,
    present::{self, Block},
};

pub fn show(inputs: &Inputs, each: bool) -> Result<Exit, Error> {
    let Loaded { report, exit } = Loader::new(&inputs.settings).load(&inputs.paths)?;
    let mut blocks = written::overview(report, each);
    // They have been said on standard error.
    blocks.retain(|block| !matches!(block, Block::Notices(_)));
    terminal::print(&terminal::document(&blocks))?;
    Ok(exit)
}

pub fn explain(inputs: &Inputs, style: Style) -> Result<Exit, Error> {
    let Loaded { report, exit } = Loader::new(&inputs.settings).load(&inputs.paths)?;
    match style {
        Style::Json => print_json(&json::explanation(&report))?,
        _ => terminal::print(&written::text(&report, style, false, present::explain))?,
    }
    Ok(exit)
}
