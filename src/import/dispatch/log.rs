//! Scans a terminal capture or a page for the output that may stand anywhere in it.
//!
//! Most lines are of no interest, and are passed over. A line with a mark starts its form's [`Scanner`], or goes to the
//! one that has started, and a scanner that is inside a result gets every line. What no scanner claims may be a command
//! or a heading, which the [`Preamble`] keeps for the next result. If no result is found, the text is tried as JSON and
//! as a table.

use itertools::Itertools;

use super::{
    documents::{self, Documents},
    marks::{MARKS, Sign},
    objects::MAX_UNCLAIMED,
    table,
};
use crate::{
    import::{
        format::{Line, Reader, Scanner},
        parts::preamble::{Preamble, may_be_title, tell_blocks_apart},
        refusal::{MAX_ELEMENT, Reading, Refusal},
    },
    model::{Input, Kind, Level, Map, Notice, Outcome, Run},
    source::{
        json_stream::{Supply, starts_document},
        terminal,
    },
};

/// More labels than this are a program's own numbering, not ranks.
const MAX_WRITERS: usize = 4096;

pub struct Log {
    input: Input,
    /// The scanners of each rank or container, the latest to find its mark first.
    writers: Map<String, Vec<Started>>,
    /// How many of them need every line.
    listening: usize,
    preamble: Preamble,
    lines: u32,
    /// Without any, carriage returns are what ends its lines.
    has_line_feeds: bool,
    /// The text so far, while it may yet be a table or JSON.
    kept: Option<String>,
    /// A profiler said that the program did not end well.
    crash: Option<Notice>,
    /// What to say of output that was recognised, and is not read.
    unread: Option<&'static str>,
}

struct Started {
    /// Its form's place among all forms.
    form: usize,
    scanner: Box<dyn Scanner>,
    first_line: u32,
    /// The last line that it was given, and the last that it claimed.
    seen: u32,
    claimed: Option<u32>,
    /// The line in which the file ends inside one of its rows.
    cut_at: Option<u32>,
}

impl Started {
    /// `listening` counts the scanners that need every line.
    fn offer(&mut self, line: &Line<'_>, preamble: &mut Preamble, listening: &mut usize) -> bool {
        let follows_a_row = self.claimed == Some(line.number - 1) && self.scanner.is_listening();
        let is_last_row = line.is_unfinished
            && follows_a_row
            && line
                .text
                .trim_start()
                .starts_with(|c: char| c == '"' || c.is_ascii_digit());
        let ends_inside_quotes = is_last_row && line.text.matches('"').count() % 2 == 1;
        *listening -= usize::from(self.scanner.is_listening());
        let is_claimed = !ends_inside_quotes && self.scanner.line(line, preamble);
        *listening += usize::from(self.scanner.is_listening());
        self.seen = line.number;
        if is_claimed {
            self.claimed = Some(line.number);
        } else if is_last_row {
            self.cut_at = Some(line.number);
        }
        is_claimed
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

impl Log {
    pub fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            writers: Map::default(),
            listening: 0,
            preamble: Preamble::default(),
            lines: 0,
            has_line_feeds: false,
            kept: Some(String::new()),
            crash: None,
            unread: None,
        }
    }

    fn room(&self) -> usize {
        if self.input.picked || self.input.is_named_as_data() {
            MAX_ELEMENT
        } else {
            MAX_UNCLAIMED
        }
    }

    fn keep(&mut self, text: &str) {
        let has_output = self.writers.values().flatten().any(|started| started.claimed.is_some());
        let room = if has_output { MAX_UNCLAIMED } else { self.room() };
        self.kept.take_if(|kept| kept.len() + text.len() > room);
        if let Some(kept) = &mut self.kept {
            kept.push_str(text);
        }
    }

    /// Text before a lone carriage return is a progress bar, which is looked at only if it has a mark.
    fn scan_lines(&mut self, text: &str, supply: Supply) {
        let bytes = text.as_bytes();
        let unfinished_end = (!text.is_empty() && !text.ends_with(['\n', '\r'])).then_some(text.len());
        // Where the next mark starts. It is looked for only once a line is not needed anyway.
        let mut next_mark = None;
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain(unfinished_end) {
            let line = &text[start..end];
            let follows_return = start > 0 && bytes[start - 1] == b'\r';
            self.lines = self.lines.saturating_add(u32::from(!follows_return));
            let mut has_mark = || {
                next_mark.take_if(|mark| *mark < start);
                *next_mark.get_or_insert_with(|| MARKS.first_in(&text[start..]).map_or(usize::MAX, |at| start + at))
                    < end
            };
            let is_half_a_break = follows_return && line.is_empty();
            let is_unfinished = end == text.len();
            let is_needed =
                || is_unfinished || self.is_awaited(line) || self.preamble.is_listening() || may_be_title(line);
            let is_progress = || self.has_line_feeds && is_overwritten(&text[end..], supply);
            if !is_half_a_break && (is_needed() && !is_progress() || has_mark()) {
                self.scan(line, is_unfinished);
            }
            self.has_line_feeds |= bytes.get(end) == Some(&b'\n');
            start = end + 1;
        }
    }

    /// Whether some scanner that is inside a result may want the line.
    fn is_awaited(&self, raw: &str) -> bool {
        /// Asking more would cost more than scanning the line.
        const MOST_ASKED: usize = 8;
        let may_want = |started: &Started| started.scanner.is_listening() && started.scanner.may_be_row(raw);
        self.listening > 0 && (self.writers.len() > MOST_ASKED || self.writers.values().flatten().any(may_want))
    }

    fn scan(&mut self, raw: &str, is_unfinished: bool) {
        let whole = terminal::clean(raw);
        let terminal::Unprefixed { writer, text } = terminal::split_prefix(&whole);
        let line = Line {
            text,
            whole: &whole,
            number: self.lines.max(1),
            is_unfinished,
        };
        if !self.offer_to_listeners(writer, &line) {
            self.follow_marks(writer, &line);
        }
    }

    fn offer_to_listeners(&mut self, writer: &str, line: &Line<'_>) -> bool {
        for started in self.writers.get_mut(writer).into_iter().flatten() {
            started.seen = 0;
            if started.scanner.is_listening() && started.offer(line, &mut self.preamble, &mut self.listening) {
                return true;
            }
        }
        false
    }

    fn follow_marks(&mut self, writer: &str, line: &Line<'_>) {
        let mut is_command = false;
        let ended = [line.whole.trim_end(), "\n"].concat();
        for sign in MARKS.signs_in(&ended) {
            match sign {
                Sign::Output(form, printed) if self.writers.len() < MAX_WRITERS => {
                    let scanners = self.writers.entry(writer.into()).or_default();
                    let at = scanners
                        .iter()
                        .position(|started| started.form == form)
                        .unwrap_or_else(|| {
                            let scanner = (printed.start)(&self.input);
                            self.listening += usize::from(scanner.is_listening());
                            scanners.push(Started {
                                form,
                                scanner,
                                first_line: line.number,
                                seen: 0,
                                claimed: None,
                                cut_at: None,
                            });
                            scanners.len() - 1
                        });
                    let started = &mut scanners[at];
                    if started.seen != line.number && started.offer(line, &mut self.preamble, &mut self.listening) {
                        // A scanner that still waits for more of an earlier result must not get the new one's lines first.
                        scanners[..=at].rotate_right(1);
                        return;
                    }
                }
                Sign::Command => is_command = true,
                Sign::Unread(advice) => self.unread = Some(advice),
                Sign::Crash => {
                    let text =
                        "The profiled program crashed or ended with an error, so it may have done less than its work.";
                    self.crash = Some(Notice::new(Level::Partial, text).at(line.number));
                }
                Sign::Output(..) | Sign::Disguise => {}
            }
        }
        if is_command || self.preamble.is_listening() {
            self.preamble.note_command(line.text);
        } else {
            self.preamble.note_heading(line.whole);
        }
    }

    /// The text as JSON or as a table, where no tool's output was found in it.
    fn read_as_data(&self) -> Reading {
        let Some(text) = &self.kept else {
            let too_large = Refusal::too_large("As a table it", self.room());
            return Err(Refusal::Unrelated(format!("It holds no tool's output. {too_large}")));
        };
        let Some(start) = start_of_json(text) else {
            return table::read(text, &self.input);
        };
        documents::read_all(text, start, &self.input)
            .or_else(|refusal| table::read(text, &self.input).map_err(|_| refusal))
    }

    fn complete(&self, mut runs: Vec<Run>) -> Vec<Run> {
        if let Some(crash) = &self.crash {
            // The message names no process, so none of them can be trusted.
            for run in &mut runs {
                run.notify(crash.clone());
            }
        }
        tell_blocks_apart(&mut runs);
        // A script may print a result's JSON too, which has more digits.
        if let Some(text) = self
            .kept
            .as_ref()
            .filter(|text| runs.iter().any(Run::was_printed) && start_of_json(text).is_some())
        {
            runs.extend(Documents::known_runs(text, &self.input));
        }
        runs
    }
}

/// Whether a line is written over, given the text from its end on.
fn is_overwritten(from_its_end: &str, supply: Supply) -> bool {
    match from_its_end.trim_start_matches('\r').as_bytes().first() {
        Some(next) => *next != b'\n',
        None => supply == Supply::MoreToCome,
    }
}

fn start_of_json(text: &str) -> Option<usize> {
    let mut line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    line_starts.find(|start| starts_document(&text.as_bytes()[*start..]) && !text[*start..].starts_with("[]"))
}

impl Reader for Log {
    fn read(&mut self, text: &str, supply: Supply) -> Result<usize, Refusal> {
        let whole_lines = match supply {
            Supply::Ended => text,
            Supply::MoreToCome => {
                // A carriage return at the very end may be half of a line break.
                let last_break = memchr::memrchr2(b'\n', b'\r', text.trim_end_matches('\r').as_bytes());
                &text[..last_break.map_or(0, |end| end + 1)]
            }
        };
        self.keep(whole_lines);
        self.scan_lines(whole_lines, supply);
        Ok(whole_lines.len())
    }

    fn finish(mut self: Box<Self>) -> Reading {
        let mut runs = Vec::new();
        let mut suspicion = None;
        let mut refusal = self.unread.map(|advice| Refusal::Unrelated(advice.into()));
        let writers = std::mem::take(&mut self.writers).into_values();
        for started in writers.flat_map(|scanners| {
            scanners
                .into_iter()
                .sorted_unstable_by_key(|started| started.first_line)
        }) {
            match started.finish() {
                Ok(found) => runs.extend(found),
                Err(weak @ Refusal::Garbled(_)) => suspicion = Some(weak),
                Err(firm) => refusal = Some(firm),
            }
        }
        let reading = match refusal {
            _ if !runs.is_empty() => Ok(Outcome::Read(self.complete(runs))),
            Some(refusal) => Err(refusal),
            None => self.read_as_data().map_err(|own| match own {
                Refusal::Broken(_) | Refusal::Repeat(_) => own,
                _ => suspicion.unwrap_or(own),
            }),
        };
        if self.input.extension() == "md" && !self.input.picked {
            as_quotation(reading)
        } else {
            reading
        }
    }
}

/// A page in a folder often quotes other people's results, or those of the files beside it.
fn as_quotation(reading: Reading) -> Reading {
    match reading {
        Ok(Outcome::Read(runs)) => Ok(Outcome::Unclaimed(runs)),
        _ => Err(Refusal::Unrelated("Not a result file.".into())),
    }
}
