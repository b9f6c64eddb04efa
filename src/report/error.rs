//! Why a link or a report file does not open.

pub const MAX_UNPACKED: usize = 32 << 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "This link is cut off or altered. Chat and mail programs shorten long links: ask for it again, or for the report as a file."
    )]
    Damaged,
    #[error("This report was made by a newer perfdrop (format {0}). Reload the page, or update the program.")]
    Newer(u64),
    #[error("This link unpacks to more than {} MiB, which is the limit. Ask for the report as a file.", MAX_UNPACKED >> 20)]
    TooLarge,
    #[error("This report is cut off or not valid ({0}). Save it again.")]
    Invalid(String),
}
