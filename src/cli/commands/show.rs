//! `show` and `explain`.

use super::written::{self, Depth, print_json};
use crate::{
    cli::{
        arguments::{Inputs, Style},
        load::{Loaded, Loader},
        outcome::{Error, Exit},
        terminal::print,
    },
    draw::terminal,
    export::json,
    present::{self, Block},
    report::share::Privacy,
};

pub fn show(inputs: &Inputs, each: bool) -> Result<Exit, Error> {
    let Loaded { document, exit } = Loader::new(&inputs.settings).load(&inputs.paths)?;
    let mut blocks = written::overview(&document, if each { Depth::Each } else { Depth::Few })?;
    // They have been said on standard error.
    blocks.retain(|block| !matches!(block, Block::Notices(_)));
    print(&terminal::document(&blocks))?;
    Ok(exit)
}

pub fn explain(inputs: &Inputs, style: Style) -> Result<Exit, Error> {
    let Loaded { document, exit } = Loader::new(&inputs.settings).load(&inputs.paths)?;
    match style {
        Style::Json => print_json(&json::explanation(&document))?,
        Style::Text | Style::Markdown => print(&written::text(&document, style, Privacy::Kept, present::explain))?,
    }
    Ok(exit)
}
