//! Why a file gives no runs, in words that name the cause and the next step.

use crate::model::{Input, Outcome};

/// The longest JSON value, line or table that is held whole.
pub const MAX_ELEMENT: usize = 256 << 20;

pub type Reading = Result<Outcome, Refusal>;

#[derive(Debug)]
pub enum Refusal {
    /// Not a result. That is an error only if the user picked the file.
    Unrelated(String),
    /// As `Unrelated`, but it is data, with no figure in it.
    NoResult(String),
    /// As `Unrelated`, but it is empty, cut off or of no format at all.
    Garbled(String),
    /// It repeats numbers that other files hold, or describes no run.
    Repeat(&'static str),
    /// A result that cannot be read, which is an error wherever it lies.
    Broken(String),
}

impl Refusal {
    pub fn unknown() -> Self {
        Self::Garbled(
            "No profile or benchmark result was recognised in it. The list of formats shows how to produce each."
                .into(),
        )
    }

    /// For what bears a tool's marks, and is not as the tool writes it.
    pub fn altered(tool: &str) -> Self {
        Self::Unrelated(format!(
            "This looks like output of {tool}, but its header or columns were changed, or it is a report that perfdrop \
             has no reader for. Use the file as {tool} wrote it."
        ))
    }

    pub fn too_large(what: &str, limit: usize) -> String {
        format!(
            "{what} is larger than the limit of {} MiB. Split the file, or leave out its per-request detail.",
            limit >> 20
        )
    }

    pub fn outcome(self, input: &Input) -> Outcome {
        match self {
            Self::Unrelated(why) if !input.picked => Outcome::Skipped(why),
            Self::NoResult(why) if !input.picked => Outcome::NoResult(why),
            Self::Garbled(why) if !input.picked => Outcome::Garbled(why),
            Self::Repeat(why) => Outcome::Skipped(why.into()),
            Self::Unrelated(why) | Self::NoResult(why) | Self::Garbled(why) | Self::Broken(why) => Outcome::Failed(why),
        }
    }
}
