//! The scanners that a log has started. Each rank or container that writes into it has its own.

use itertools::Itertools;

use crate::{
    import::{
        format::{Line, Scanner},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Kind, Level, Map, Notice, Run},
};

/// More labels than this are a program's own numbering, not ranks.
const MAX_WRITERS: usize = 4096;

#[derive(Default)]
pub struct Writers {
    /// By the writer's label. The scanner that last found its mark comes first.
    scanners: Map<String, Vec<Started>>,
    /// How many of them need every line.
    listening: usize,
}

struct Started {
    /// Its form's place among all forms.
    form: usize,
    scanner: Box<dyn Scanner>,
    first_line: u32,
    /// A line may hold several of its marks, and is given to it once.
    has_seen_line: bool,
    last_claimed: Option<u32>,
    /// The line in which the file ends inside one of its rows.
    cut_at: Option<u32>,
}

impl Writers {
    pub fn have_output(&self) -> bool {
        self.all().any(|started| started.last_claimed.is_some())
    }

    /// Whether some scanner that is inside a result may want a line that still has its prefixes.
    pub fn may_want(&self, raw: &str) -> bool {
        /// Asking more would cost more than scanning the line.
        const MOST_ASKED: usize = 8;
        let may_want = |started: &Started| started.scanner.is_listening() && started.scanner.may_be_row(raw);
        self.listening > 0 && (self.scanners.len() > MOST_ASKED || self.all().any(may_want))
    }

    /// The first step for each line. Returns true if a scanner claimed it.
    pub fn offer_to_listeners(&mut self, writer: &str, line: &Line<'_>, preamble: &mut Preamble) -> bool {
        for started in self.scanners.get_mut(writer).into_iter().flatten() {
            started.has_seen_line = false;
            if started.scanner.is_listening() && started.offer(line, preamble, &mut self.listening) {
                return true;
            }
        }
        false
    }

    /// Starts the writer's scanner for a form, unless it has one.
    pub fn start(&mut self, writer: &str, form: usize, line: u32, start: impl FnOnce() -> Box<dyn Scanner>) {
        let has_room = self.scanners.len() < MAX_WRITERS || writer.is_empty() || self.scanners.contains_key(writer);
        if !has_room {
            return;
        }
        let scanners = self.scanners.entry(writer.into()).or_default();
        if scanners.iter().any(|started| started.form == form) {
            return;
        }
        let scanner = start();
        self.listening += usize::from(scanner.is_listening());
        scanners.push(Started {
            form,
            scanner,
            first_line: line,
            has_seen_line: false,
            last_claimed: None,
            cut_at: None,
        });
    }

    /// Gives a line to the scanner of the form whose mark it holds. Returns true if that claimed it.
    pub fn offer_marked(&mut self, writer: &str, form: usize, line: &Line<'_>, preamble: &mut Preamble) -> bool {
        let Some(scanners) = self.scanners.get_mut(writer) else {
            return false;
        };
        let Some(at) = scanners.iter().position(|started| started.form == form) else {
            return false;
        };
        if scanners[at].has_seen_line || !scanners[at].offer(line, preamble, &mut self.listening) {
            return false;
        }
        // A scanner that still waits for more of an earlier result must not get the new one's lines first.
        let claimant = scanners.remove(at);
        scanners.insert(0, claimant);
        true
    }

    /// What each scanner found, writer by writer, in the order in which they started.
    pub fn finish(self) -> impl Iterator<Item = Result<Vec<Run>, Refusal>> {
        let in_order = |scanners: Vec<Started>| {
            scanners
                .into_iter()
                .sorted_unstable_by_key(|started| started.first_line)
        };
        self.scanners.into_values().flat_map(in_order).map(Started::finish)
    }

    fn all(&self) -> impl Iterator<Item = &Started> {
        self.scanners.values().flatten()
    }
}

impl Started {
    /// Keeps the count of those that are `listening` up to date.
    fn offer(&mut self, line: &Line<'_>, preamble: &mut Preamble, listening: &mut usize) -> bool {
        let may_be_cut = self.is_unfinished_row(line);
        let ends_inside_quotes = may_be_cut && line.text.matches('"').count() % 2 == 1;
        *listening -= usize::from(self.scanner.is_listening());
        let is_claimed = !ends_inside_quotes && self.scanner.line(line, preamble);
        *listening += usize::from(self.scanner.is_listening());
        self.has_seen_line = true;
        if is_claimed {
            self.last_claimed = Some(line.number);
        } else if may_be_cut {
            self.cut_at = Some(line.number);
        }
        is_claimed
    }

    /// Whether the file ends in this line, which follows a row and starts like one.
    fn is_unfinished_row(&self, line: &Line<'_>) -> bool {
        line.is_unfinished
            && self.last_claimed == Some(line.number - 1)
            && self.scanner.is_listening()
            && line
                .text
                .trim_start()
                .starts_with(|c: char| c == '"' || c.is_ascii_digit())
    }

    fn finish(self) -> Result<Vec<Run>, Refusal> {
        let mut runs = self.scanner.finish()?;
        if let (Some(line), Some(run)) = (self.cut_at, runs.last_mut()) {
            let notice = match run.kind {
                Kind::Profile => Notice::new(
                    Level::Partial,
                    "The file ends inside a row: it is cut off, so totals are too low.",
                ),
                _ => Notice::new(Level::Cut, "The last row is cut off, and was left out."),
            };
            run.notify(notice.at(line));
        }
        Ok(runs)
    }
}
