//! Scans a terminal capture for the formats that may stand anywhere in it.

use super::{
    MAX_ELEMENT, Reader, Reading, Refusal,
    documents::{Documents, MAX_UNCLAIMED},
    registry::{LOGS, NCU_MARKS},
    table,
};
use crate::{
    model::{Input, Level, Map, Notice, Outcome, Run},
    source::{json_stream::starts_document, terminal},
};

/// More labels than this are a program's own numbering, not ranks.
const MAX_WRITERS: usize = 4096;

/// How nvprof, Nsight Compute and Nsight Systems say that the program did not end well.
const CRASHES: &[&str] = &[
    "Application received signal",
    "Application returned non-zero code",
    "The application returned an error code",
    "The target application returned non-zero",
    "The target application terminated with signal",
];

pub trait Scanner {
    /// Returns true for a line that is surely this format's, so that no other need see it.
    fn line(&mut self, line: &str, number: u32) -> bool;

    fn finish(self: Box<Self>) -> Vec<Run>;
}

/// A scanner, and its format's place in the registry.
type Started = (usize, Box<dyn Scanner>);

pub struct Log {
    input: Input,
    /// The scanners of each rank or container.
    writers: Map<String, Vec<Started>>,
    lines: u32,
    /// The text so far, while no scanner has started and it may yet be a table or JSON.
    kept: Option<String>,
    /// A profiler said that the program did not end well.
    crash: Option<Notice>,
}

pub fn has_mark(text: &str) -> bool {
    let mut marks = LOGS.iter().flat_map(|format| format.marks).chain(NCU_MARKS);
    marks.any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
}

impl Log {
    pub fn new(input: &Input) -> Self {
        Self {
            input: input.clone(),
            writers: Map::default(),
            lines: 0,
            kept: Some(String::new()),
            crash: None,
        }
    }

    fn room(&self) -> usize {
        if self.input.picked || self.input.is_named_as_data() {
            MAX_ELEMENT
        } else {
            MAX_UNCLAIMED
        }
    }

    fn scan(&mut self, line: &str) -> Result<(), Refusal> {
        let line = terminal::narrowed(terminal::without_escapes(line));
        let (writer, line) = terminal::split_prefix(&line);
        if self
            .writers
            .get_mut(writer)
            .is_some_and(|scanners| scanners.iter_mut().any(|(_, scanner)| scanner.line(line, self.lines)))
        {
            return Ok(());
        }
        if CRASHES.iter().any(|mark| line.contains(mark)) {
            let text = "The profiled program crashed or ended with an error, so it may have done less than its work.";
            self.crash = Some(Notice::new(Level::Partial, text).at(self.lines));
        }
        #[cfg(not(feature = "extras"))]
        if NCU_MARKS.iter().any(|mark| line.contains(mark)) {
            return Err(Refusal::NeedsExtras);
        }
        for (place, format) in LOGS.iter().enumerate() {
            if self.writers.len() < MAX_WRITERS && format.marks.iter().any(|mark| line.contains(mark)) {
                let scanners = self.writers.entry(writer.into()).or_default();
                if scanners.iter().all(|(started, _)| *started != place) {
                    let mut scanner = (format.start)(&self.input);
                    scanner.line(line, self.lines);
                    scanners.push((place, scanner));
                }
            }
        }
        Ok(())
    }
}

impl Reader for Log {
    fn read(&mut self, text: &str, last: bool) -> Result<usize, Refusal> {
        // A carriage return at the very end may be half of a line break.
        let breaks = || memchr::memrchr2(b'\n', b'\r', text.strip_suffix('\r').unwrap_or(text).as_bytes());
        let text = if last {
            text
        } else {
            &text[..breaks().map_or(0, |end| end + 1)]
        };
        let room = self.room();
        self.kept
            .take_if(|kept| kept.len() + text.len() > room || kept.len() > MAX_UNCLAIMED && !self.writers.is_empty());
        self.kept.iter_mut().for_each(|kept| kept.push_str(text));
        if self.writers.is_empty() && !has_mark(text) {
            self.lines = self
                .lines
                .saturating_add(memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32);
            return Ok(text.len());
        }
        let (bytes, mut start) = (text.as_bytes(), 0);
        for end in
            memchr::memchr2_iter(b'\n', b'\r', bytes).chain((!text.ends_with(['\n', '\r'])).then_some(text.len()))
        {
            let starts_line = start == 0 || bytes[start - 1] == b'\n';
            self.lines = self.lines.saturating_add(starts_line.into());
            if starts_line || end > start {
                self.scan(&text[start..end])?;
            }
            start = end + 1;
        }
        Ok(text.len())
    }

    fn finish(self: Box<Self>) -> Reading {
        let (started, room) = (!self.writers.is_empty(), self.room());
        let mut runs: Vec<Run> = self
            .writers
            .into_values()
            .flatten()
            .flat_map(|(_, scanner)| scanner.finish())
            .collect();
        if let Some(crash) = &self.crash {
            // The message names no process, so none of them can be trusted.
            runs.iter_mut().for_each(|run| run.notify(crash.clone()));
        }
        if !runs.is_empty() {
            return Ok(Outcome::Read(runs));
        }
        let Some(text) = self.kept else {
            return Err(Refusal::Unrelated(format!(
                "It holds no profiler output. {}",
                Refusal::too_large("As a table it", room)
            )));
        };
        let as_table = || table::read(&text, &self.input);
        let reading = if text
            .lines()
            .any(|line| starts_document(line.as_bytes()) && line.starts_with('{') || line == "[")
        {
            Documents::read_all(&text, &self.input).or_else(|refusal| as_table().map_err(|_| refusal))
        } else {
            as_table()
        };
        reading.map_err(|refusal| match refusal {
            Refusal::Unrelated(_) | Refusal::NoResult(_) | Refusal::Garbled(_) if started => {
                Refusal::Garbled("A profiler started, but its results are not in the file. It may be cut off, or hold only standard output: capture with 2>&1.".into())
            }
            other => other,
        })
    }
}
