//! Bytes to fragments of runs: one module per format, and the registry that recognises each by its content.

mod container;
mod documents;
mod indexed;
mod intake;
mod key_path;
mod log;
mod mapping;
mod mlperf;
mod profile;
mod registry;
mod results;
mod serving;
mod settings;
mod table;
mod text;
#[cfg(feature = "extras")]
mod zip;

#[cfg(feature = "extras")]
pub use self::zip::read_zip;
pub use indexed::Indexed;
#[cfg(feature = "sqlite")]
pub use indexed::read_database;
pub use intake::{HEAD, Intake, read_bytes};

use crate::model::{Input, Outcome};

/// The longest JSON value, line or table that is held whole.
pub const MAX_ELEMENT: usize = 256 << 20;

/// Why a file gives no runs, in words that name the cause and the next step.
#[derive(Debug)]
enum Refusal {
    /// Not a result. That is an error only if the user picked the file.
    Unrelated(String),
    /// As `Unrelated`, but it is data, with no figure in it.
    NoResult(String),
    /// As `Unrelated`, but it is empty, cut off or of no format at all.
    Garbled(String),
    /// It repeats numbers that other files hold.
    Repeat(&'static str),
    Broken(String),
    #[cfg(not(feature = "extras"))]
    NeedsExtras,
}

type Reading = Result<Outcome, Refusal>;

impl Refusal {
    fn unknown() -> Self {
        Self::Garbled(
            "No profile or benchmark result was recognised in it. The list of formats shows how to produce each."
                .into(),
        )
    }

    fn too_large(what: &str, limit: usize) -> String {
        format!(
            "{what} is larger than the limit of {} MiB. Split the file, or leave out its per-request detail.",
            limit >> 20
        )
    }

    fn outcome(self, input: &Input) -> Outcome {
        match self {
            Self::Unrelated(why) if !input.picked => Outcome::Skipped(why),
            Self::NoResult(why) if !input.picked => Outcome::NoResult(why),
            Self::Garbled(why) if !input.picked => Outcome::Garbled(why),
            #[cfg(not(feature = "extras"))]
            Self::NeedsExtras => Outcome::Needs(crate::model::Tier::Extras),
            Self::Repeat(why) => Outcome::Skipped(why.into()),
            Self::Unrelated(why) | Self::NoResult(why) | Self::Garbled(why) | Self::Broken(why) => Outcome::Failed(why),
        }
    }
}

/// An importer that is pushed a file's text.
trait Reader {
    /// Reads what it can of `text`, and returns how much it is done with. The rest comes again, with more.
    fn read(&mut self, text: &str, last: bool) -> Result<usize, Refusal>;

    fn finish(self: Box<Self>) -> Reading;
}
