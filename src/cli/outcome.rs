//! How a command ends.

use std::{io, process::ExitCode};

use crate::report::Refusal;

/// The greatest of several applies.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Exit {
    Done,
    /// Bad usage, an unreadable file, or a gate that cannot tell.
    Trouble,
    /// A regression, or no run within the limits.
    Rejected,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Rejected => 1,
            Exit::Trouble => 2,
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Said(String),
    #[error("Could not write the output: {0}")]
    Output(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Error {
    pub fn said(text: impl ToString) -> Self {
        Self::Said(text.to_string())
    }
}

/// A reader that has seen enough, such as `head`, changes no exit status.
pub fn unless_closed(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
