//! The command-line program: arguments, files and a terminal around the same core as the page.

mod arguments;
mod commands;
mod find;
mod load;
mod terminal;

use std::{io, process::ExitCode};

use clap::Parser;

/// How a command ended. The greatest of several applies.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Exit {
    Done,
    /// Bad usage, an unreadable file, or a gate that could not judge.
    Trouble,
    /// A regression, or no run within the limits.
    Rejected,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{0}")]
    Said(String),
    #[error("Could not write the output: {0}")]
    Output(#[from] io::Error),
}

pub fn main() -> ExitCode {
    let exit = commands::run(arguments::Arguments::parse().command).unwrap_or_else(|error| match error {
        Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Exit::Done,
        error => {
            terminal::say("error", &error.to_string());
            Exit::Trouble
        }
    });
    ExitCode::from(match exit {
        Exit::Done => 0,
        Exit::Rejected => 1,
        Exit::Trouble => 2,
    })
}
