//! The limits on what an archive may expand to.

use std::cell::Cell;

use crate::source::tar::DamagedHeader;

pub const MAX_DEPTH: u8 = 4;
pub const MAX_MEMBERS: usize = 1_000_000;
/// Traces shrink some 30 times; a bomb, a thousand times.
const MAX_RATIO: u64 = 400;
const FREE_EXPANSION: u64 = 256 << 20;

/// Why a file could not be read to its end.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("It expands more than {MAX_RATIO} times, which is the limit for archives")]
    Bomb,
    #[error("The archive holds more than {MAX_MEMBERS} files, which is the limit")]
    TooManyFiles,
    #[error("The gzip data is cut off or corrupt")]
    Gzip,
    #[error("The tar archive is cut off")]
    CutTar,
    #[error(transparent)]
    TarHeader(#[from] DamagedHeader),
    #[cfg(feature = "full")]
    #[error("The zip archive is cut off or corrupt")]
    Zip,
    #[cfg(feature = "full")]
    #[error("It could not be unzipped ({0})")]
    ZipMember(#[from] zip::result::ZipError),
}

/// The bytes that a file has supplied, and those that it has expanded to at any depth.
#[derive(Default)]
pub struct Budget {
    supplied: Cell<u64>,
    expanded: Cell<u64>,
}

impl Budget {
    pub fn supply(&self, bytes: u64) {
        self.supplied.update(|total| total + bytes);
    }

    pub fn expand(&self, bytes: u64) {
        self.expanded.update(|total| total + bytes);
    }

    pub fn is_spent(&self) -> bool {
        self.expanded.get() > FREE_EXPANSION + MAX_RATIO * self.supplied.get()
    }
}
