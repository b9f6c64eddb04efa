//! The command-line program: arguments, files and a terminal around the same core as the page.

mod arguments;
mod commands;
mod find;
mod load;
mod outcome;
mod output;
mod read;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::outcome::Exit;

pub fn main() -> ExitCode {
    let exit = commands::run(arguments::Arguments::parse().command).unwrap_or_else(|error| {
        terminal::say("error", &error.to_string());
        Exit::Trouble
    });
    exit.into()
}
