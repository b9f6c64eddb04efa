//! Scans a terminal capture or a page for the output that may stand anywhere in it.
//!
//! Most lines are of no interest, and are passed over. A line with a mark starts its form's scanner (`writers.rs`), or
//! goes to the one that has started, and a scanner that is inside a result gets every line. What no scanner claims may be
//! a command or a heading, which the [`Preamble`] keeps for the next result. If no result is found, the text is tried as
//! JSON and as a table.

use super::{
    documents::{self, Documents},
    marks::{MARKS, MarkSearch, Sign},
    objects::MAX_UNCLAIMED,
    table,
    writers::Writers,
};
use crate::{
    import::{
        format::{Line, Reader},
        parts::preamble::{Preamble, may_be_title, tell_blocks_apart},
        refusal::{MAX_ELEMENT, Reading, Refusal},
    },
    model::{Input, Level, Notice, Outcome, Run},
    source::{
        json_stream::{Supply, starts_document},
        terminal,
    },
};

pub struct Log {
    input: Input,
    writers: Writers,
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

impl Log {
    pub fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            writers: Writers::default(),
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
        let room = if self.writers.have_output() {
            MAX_UNCLAIMED
        } else {
            self.room()
        };
        self.kept.take_if(|kept| kept.len() + text.len() > room);
        if let Some(kept) = &mut self.kept {
            kept.push_str(text);
        }
    }

    fn scan_lines(&mut self, text: &str, supply: Supply) {
        let bytes = text.as_bytes();
        let unfinished_end = (!text.is_empty() && !text.ends_with(['\n', '\r'])).then_some(text.len());
        let mut marks = MarkSearch::new(text);
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain(unfinished_end) {
            let line = &text[start..end];
            let follows_return = start > 0 && bytes[start - 1] == b'\r';
            if !follows_return {
                self.lines = self.lines.saturating_add(1);
            }
            let is_half_a_break = follows_return && line.is_empty();
            if !is_half_a_break && (self.needs(line, &text[end..], supply) || marks.has_one_in(start..end)) {
                self.scan(line, end == text.len());
            }
            self.has_line_feeds |= bytes.get(end) == Some(&b'\n');
            start = end + 1;
        }
    }

    /// Whether a line is to be scanned even without a mark. A progress bar is not.
    fn needs(&self, line: &str, from_its_end: &str, supply: Supply) -> bool {
        let may_be_cut = from_its_end.is_empty();
        let is_wanted = may_be_cut || self.writers.may_want(line) || self.preamble.is_listening() || may_be_title(line);
        is_wanted && !(self.has_line_feeds && is_overwritten(from_its_end, supply))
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
        if !self.writers.offer_to_listeners(writer, &line, &mut self.preamble) {
            self.follow_marks(writer, &line);
        }
    }

    fn follow_marks(&mut self, writer: &str, line: &Line<'_>) {
        let mut is_command = false;
        let ended = [line.whole.trim_end(), "\n"].concat();
        for sign in MARKS.signs_in(&ended) {
            match sign {
                Sign::Output(form, printed) => {
                    self.writers
                        .start(writer, form, line.number, || (printed.start)(&self.input));
                    if self.writers.offer_marked(writer, form, line, &mut self.preamble) {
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
                Sign::Disguise => {}
            }
        }
        if is_command || self.preamble.is_listening() {
            self.preamble.note_command(line.text);
        } else {
            self.preamble.note_heading(line.whole);
        }
    }

    /// The runs that the scanners found; else why one of them found none; else the text as data.
    fn conclude(&mut self) -> Reading {
        let mut runs = Vec::new();
        let mut firm_refusal = self.unread.map(|advice| Refusal::Unrelated(advice.into()));
        let mut suspicion = None;
        for found in std::mem::take(&mut self.writers).finish() {
            match found {
                Ok(more) => runs.extend(more),
                Err(garbled @ Refusal::Garbled(_)) => suspicion = Some(garbled),
                Err(refusal) => firm_refusal = Some(refusal),
            }
        }
        if !runs.is_empty() {
            return Ok(Outcome::Read(self.complete(runs)));
        }
        if let Some(refusal) = firm_refusal {
            return Err(refusal);
        }
        match self.read_as_data() {
            Err(sure @ (Refusal::Broken(_) | Refusal::Repeat(_))) => Err(sure),
            Err(vague) => Err(suspicion.unwrap_or(vague)),
            read => read,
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
        let reading = self.conclude();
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
