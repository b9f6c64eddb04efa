//! nvprof's printed output, as text or CSV. This file follows its messages; each kind of table has a file of its own.

mod counters;
mod process;
mod summary;
mod unified;

use self::process::{Process, Section};
use crate::{
    import::{log::Scanner, registry::LogFormat},
    model::{Group, Level, Map, Notice, Run},
};

pub const FORMAT: LogFormat = LogFormat {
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

impl Nvprof {
    /// The process that a message is about. An id comes back when a log holds several runs.
    fn process(&mut self, pid: &str, opens: bool) -> usize {
        let known = self
            .by_pid
            .get(pid)
            .copied()
            .filter(|at| !(opens && self.processes[*at].has_results));
        known.unwrap_or_else(|| {
            self.processes.push(Process::new(pid));
            self.by_pid.insert(pid.into(), self.processes.len() - 1);
            self.processes.len() - 1
        })
    }

    fn message(&mut self, pid: &str, text: &str, line: u32) {
        if let Some(command) = text
            .strip_prefix("Profiling application:")
            .or_else(|| Some(text.split_once(", command: ")?.1))
        {
            let at = self.process(pid, true);
            self.processes[at].run.set("command", command);
        } else if text.starts_with("Warning:") || text.starts_with("Error:") {
            let at = if pid.is_empty() && !self.processes.is_empty() {
                self.current
            } else {
                self.process(pid, false)
            };
            self.processes[at]
                .run
                .notify(Notice::new(Level::Warning, format!("nvprof: {text}")).at(line));
            (self.current, self.warning_open) = (at, !text.ends_with('.'));
        } else if let Some(section) = section(text) {
            // Later sections can come without the process's id.
            if text == "Profiling result:" || !pid.is_empty() || self.processes.is_empty() {
                self.current = self.process(pid, text == "Profiling result:");
            }
            self.processes[self.current].begin(section);
        } else if let (Some(process), true) = (self.processes.get_mut(self.current), text.starts_with("Device \"")) {
            process.set_device(text);
        }
    }
}

impl Scanner for Nvprof {
    fn line(&mut self, line: &str, number: u32) -> bool {
        let continues_warning = std::mem::take(&mut self.warning_open);
        if self
            .processes
            .get_mut(self.current)
            .is_some_and(|process| process.row(line, number))
        {
            return true;
        }
        if let Some((pid, text)) = message(line) {
            self.message(pid, text, number);
            return false;
        }
        let Some(table) = process::table_under(line) else {
            let warning = self
                .processes
                .get_mut(self.current)
                .and_then(|process| process.run.notices.last_mut());
            if let Some(warning) = warning.filter(|_| continues_warning && line.trim_end().ends_with('.')) {
                warning.text = format!("{} {}", warning.text, line.trim());
            }
            return false;
        };
        // A table pasted without its messages is a process of its own.
        if !self
            .processes
            .get(self.current)
            .is_some_and(|process| process.expects(&table))
        {
            if !table.stands_alone() {
                return false;
            }
            self.current = self.process("", true);
            self.processes[self.current].begin(Section::Main(Group::Gpu));
        }
        self.processes[self.current].open(table);
        self.processes[self.current].row(line, number);
        true
    }

    fn finish(self: Box<Self>) -> Vec<Run> {
        self.processes.into_iter().filter_map(Process::finish).collect()
    }
}

/// The process id and the text of `==123== text`, wherever the program's own output has left it in the line.
fn message(line: &str) -> Option<(&str, &str)> {
    line.match_indices("== ").find_map(|(at, _)| {
        let before_pid = line[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        let is_prefix = before_pid.ends_with(if before_pid.len() == at { "======" } else { "==" });
        is_prefix.then(|| {
            (
                &line[before_pid.len()..at],
                line[at + 3..].trim().trim_end_matches([',', ';', '"']),
            )
        })
    })
}

fn section(text: &str) -> Option<Section> {
    Some(match text {
        "Profiling result:" => Section::Main(Group::Gpu),
        "API calls:" => Section::Main(Group::Api),
        "NVTX result:" => Section::Nvtx,
        "Unified Memory profiling result:" | "Event result:" | "Metric result:" => Section::Other,
        _ if text.starts_with("CPU profiling result") => Section::Other,
        _ if text.ends_with(':') && (text.starts_with("OpenACC") || text.starts_with("OpenMP")) => {
            Section::Main(Group::Directive)
        }
        _ => return None,
    })
}
