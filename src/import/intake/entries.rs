//! What the import log and the experiment are told of a file.

use super::budget::Damage;
use crate::{
    import::refusal::{Reading, Refusal},
    model::{Entry, Input, Level, Notice, Outcome, Sym, privacy},
};

/// Signs every fragment with the file that it came from.
pub fn signed(input: &Input, reading: Reading, digest: u64) -> Entry {
    let path = Sym::new(&privacy::without_secrets(&input.path));
    let mut outcome = reading.unwrap_or_else(|refusal| refusal.outcome(input));
    for run in outcome.runs_mut() {
        for source in &mut run.sources {
            source.path = path;
            source.digest = digest;
        }
        for notice in &mut run.notices {
            notice.file = path;
        }
    }
    Entry { path, outcome }
}

pub fn refused(input: &Input, refusal: Refusal) -> Vec<Entry> {
    vec![signed(input, Err(refusal), 0)]
}

/// The answer of the page's small worker to a database or a workbook.
pub fn needs_full_reader(input: &Input) -> Vec<Entry> {
    vec![signed(input, Ok(Outcome::NeedsFullReader), 0)]
}

/// Marks what was read of a damaged file as incomplete, and adds the failure.
pub fn damaged(input: &Input, mut entries: Vec<Entry>, damage: &Damage) -> Vec<Entry> {
    entries.retain(|entry| matches!(entry.outcome, Outcome::Read(_) | Outcome::NeedsFullReader));
    for entry in &mut entries {
        for run in entry.outcome.runs_mut() {
            let notice = Notice::new(Level::Partial, format!("{damage}, so this is only what came before."));
            run.notify(Notice {
                file: entry.path,
                ..notice
            });
        }
    }
    entries.extend(refused(
        input,
        Refusal::Broken(format!("{damage}. Copy or pack the file again.")),
    ));
    entries
}

/// An archive's entries, or the word that it has none.
pub fn or_empty(input: &Input, entries: Vec<Entry>) -> Vec<Entry> {
    if entries.is_empty() {
        return refused(input, Refusal::Unrelated("The archive is empty.".into()));
    }
    entries
}
