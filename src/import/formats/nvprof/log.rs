//! Follows nvprof's messages, which say whose tables come next.

use super::process::{Process, Section, Table};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Group, Level, Map, Notice, Run, key, privacy},
};

pub const PRINTED: Printed = Printed {
    marks: &[
        "is profiling process",
        "Profiling application:",
        "Profiling result:",
        "Time(%)",
        "GPU activities:",
        "API calls:",
        "== Metric result:",
        "== Event result:",
    ],
    programs: &[],
    start: |_| Box::<Nvprof>::default(),
};

#[derive(Default)]
struct Nvprof {
    processes: Vec<Process>,
    /// The latest process of each id. Ranks print all their banners before any results.
    by_pid: Map<String, usize>,
    /// The process whose tables are being printed.
    current: usize,
    /// The last line was a warning that may go on.
    warning_open: bool,
}

/// A line such as `==123== text`.
struct Message<'a> {
    /// Empty in `======== text`.
    pid: &'a str,
    text: &'a str,
}

impl<'a> Message<'a> {
    /// Wherever the program's own output has left it in the line.
    fn in_line(line: &'a str) -> Option<Self> {
        line.match_indices("== ").find_map(|(at, closing)| {
            let before_pid = line[..at].trim_end_matches(|c: char| c.is_ascii_digit());
            let pid = &line[before_pid.len()..at];
            let opening = if pid.is_empty() { "======" } else { "==" };
            let text = line[at + closing.len()..].trim().trim_end_matches([',', ';', '"']);
            before_pid.ends_with(opening).then_some(Self { pid, text })
        })
    }

    fn command(&self) -> Option<&'a str> {
        self.text
            .strip_prefix("Profiling application:")
            .or_else(|| Some(self.text.split_once(", command: ")?.1))
    }

    fn section(&self) -> Option<Section> {
        Some(match self.text {
            "Profiling result:" => Section::Main(Group::Gpu),
            "API calls:" => Section::Main(Group::Api),
            "NVTX result:" => Section::Nvtx,
            "Unified Memory profiling result:" | "Event result:" | "Metric result:" => Section::Other,
            text if text.starts_with("CPU profiling result") => Section::Other,
            text if text.ends_with(':') && (text.starts_with("OpenACC") || text.starts_with("OpenMP")) => {
                Section::Main(Group::Directive)
            }
            _ => return None,
        })
    }
}

impl Nvprof {
    /// The latest process of this id.
    fn process(&mut self, pid: &str) -> usize {
        self.by_pid.get(pid).copied().unwrap_or_else(|| self.add_process(pid))
    }

    /// As `process`, but one whose results are still to come. An id comes back when a log holds several runs.
    fn fresh_process(&mut self, pid: &str) -> usize {
        let at = self.process(pid);
        if self.processes[at].has_results {
            self.add_process(pid)
        } else {
            at
        }
    }

    fn add_process(&mut self, pid: &str) -> usize {
        self.by_pid.insert(pid.into(), self.processes.len());
        self.processes.push(Process::new(pid));
        self.processes.len() - 1
    }

    /// Later messages can come without the process's id.
    fn turn_to(&mut self, pid: &str) {
        if !pid.is_empty() || self.processes.is_empty() {
            self.current = self.process(pid);
        }
    }

    fn take_in(&mut self, message: &Message<'_>, line: u32) {
        let Message { pid, text } = *message;
        if let Some(command) = message.command() {
            let at = self.fresh_process(pid);
            self.processes[at].run.set(key::COMMAND, command);
        } else if text.starts_with("Warning:") || text.starts_with("Error:") {
            self.turn_to(pid);
            self.processes[self.current]
                .run
                .notify(Notice::new(Level::Warning, format!("nvprof: {text}")).at(line));
            self.warning_open = !text.ends_with('.');
        } else if let Some(section) = message.section() {
            if section == Section::Main(Group::Gpu) {
                self.current = self.fresh_process(pid);
            } else {
                self.turn_to(pid);
            }
            self.processes[self.current].begin(section);
        } else if let Some(process) = self.processes.get_mut(self.current) {
            process.note_device(text);
        }
    }

    fn continue_warning(&mut self, text: &str) {
        let warning = self
            .processes
            .get_mut(self.current)
            .and_then(|process| process.run.notices.last_mut());
        if let Some(warning) = warning.filter(|_| text.trim_end().ends_with('.')) {
            warning.text = privacy::without_secrets(&format!("{} {}", warning.text, text.trim())).into();
        }
    }

    fn open(&mut self, table: Table, line: &Line<'_>) -> bool {
        if !self
            .processes
            .get(self.current)
            .is_some_and(|process| process.expects(&table))
        {
            if !table.stands_alone() {
                return false;
            }
            // A table pasted without its messages is a process of its own.
            self.current = self.fresh_process("");
            self.processes[self.current].begin(Section::Main(Group::Gpu));
        }
        self.processes[self.current].open(table);
        // A table without a header starts with a row.
        self.processes[self.current].row(line);
        true
    }
}

impl Scanner for Nvprof {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        let follows_open_warning = std::mem::take(&mut self.warning_open);
        if self
            .processes
            .get_mut(self.current)
            .is_some_and(|process| process.row(line))
        {
            return true;
        }
        if let Some(message) = Message::in_line(line.text) {
            self.take_in(&message, line.number);
        } else if let Some(table) = Table::under(line.text) {
            return self.open(table, line);
        } else if follows_open_warning {
            self.continue_warning(line.text);
        }
        false
    }

    fn is_listening(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        if !self.processes.is_empty() && self.processes.iter().all(|process| !process.has_results) {
            return Err(Refusal::Garbled(
                "nvprof started, but its results are not in the file. It may be cut off, or hold only standard output: capture with 2>&1.".into(),
            ));
        }
        Ok(self.processes.into_iter().filter_map(Process::finish).collect())
    }
}
