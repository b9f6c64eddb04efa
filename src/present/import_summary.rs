//! What became of the files, in a few words.

use super::format::count;
use crate::experiment::assemble::{Fate, Logged};

/// `16 files read, 2 skipped, 1 notice`.
pub fn import_summary(log: &[Logged]) -> String {
    let (mut read, mut failed, mut skipped, mut noticed) = (0, 0, 0, 0);
    for logged in log {
        match logged.fate {
            Fate::Read { notices, .. } => {
                read += 1;
                noticed += notices;
            }
            Fate::Failed(_) => failed += 1,
            Fate::Skipped(_) | Fate::Unclaimed(_) => skipped += 1,
        }
    }
    let mut parts = vec![format!("{} read", count(read, "file"))];
    parts.extend((failed > 0).then(|| format!("{failed} failed")));
    parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    parts.extend((noticed > 0).then(|| count(noticed, "notice")));
    parts.join(", ")
}
