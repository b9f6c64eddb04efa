//! The reports that `nsys stats` prints, as text in any locale or as CSV.
//!
//! One log may hold the reports of several profiles. A new profile starts where nsys names another file, or where a
//! report comes a second time.

use std::mem;

use super::{
    names::{TOOL, report_in, stem},
    summary::Summary,
};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::Preamble,
        profile::{accumulator::Accumulator, launch_table::LaunchTable, run::with_profile},
        refusal::Refusal,
    },
    model::{Activity, Family, Grade, Group, Level, Profile, Run, key},
    source::{
        cells::{CsvLine, Header, column, cut_at, rule_ends, spaced},
        number::Decimal,
    },
};

pub const PRINTED: Printed = Printed {
    marks: &[
        "Total Time (",
        "Total Time\tInstances",
        "Total Time\tNum Calls",
        "API Statistics",
        "Kernel Statistics",
        "Operation Statistics",
        "Range Statistics",
        " Summary (",
        "Processing [",
        "stats report",
        "Total (MB)",
        "Duration (ns)",
        "Duration(ns",
    ],
    programs: &[],
    start: |input| {
        Box::new(Stats {
            file: input.file_name().into(),
            ..Stats::default()
        })
    },
};

/// What nsys prints while it makes a profile.
const CAPTURING: &[&str] = &["Collecting data", "Generating '", "Exported successfully", "Exporting "];

#[derive(Default)]
struct Stats {
    file: String,
    done: Vec<Reports>,
    current: Reports,
    /// The title above the next table, in lower-case letters alone.
    title: String,
    table: Option<Table>,
    /// Splits the rows of that table, if it is CSV.
    csv: Option<CsvLine>,
    decimal: Option<Decimal>,
    /// nsys said what it was about to print.
    is_announced: bool,
}

enum Table {
    Summary(Summary),
    /// With where its columns end, in text.
    Trace(Box<LaunchTable>, Vec<usize>),
}

/// The reports of one profile.
struct Reports {
    stem: String,
    run: Run,
    seen: Vec<Seen>,
    tables: Vec<Vec<Activity>>,
    traced: Accumulator,
}

#[derive(PartialEq)]
struct Seen {
    kind: &'static str,
    title: String,
}

impl Default for Reports {
    fn default() -> Self {
        let run = TOOL.fragment("", Family::Nsys, Grade::Summary);
        Self {
            stem: String::new(),
            run,
            seen: Vec::new(),
            tables: Vec::new(),
            traced: Accumulator::default(),
        }
    }
}

impl Table {
    fn kind(&self) -> &'static str {
        match self {
            Self::Summary(summary) => summary.kind,
            Self::Trace(table, _) if table.is_on_gpu() => "GPU trace",
            Self::Trace(..) => "API trace",
        }
    }
}

impl Stats {
    fn close(&mut self) {
        let Reports { run, tables, .. } = &mut self.current;
        match self.table.take() {
            Some(Table::Summary(mut summary)) => {
                summary.shares.close(summary.kind, run);
                tables.push(summary.rows);
            }
            Some(Table::Trace(table, _)) => run.set_if_missing(key::GPU, table.gpu_name.unwrap_or_default()),
            None => {}
        }
    }

    fn next_profile(&mut self, stem: &str) {
        self.close();
        let finished = mem::take(&mut self.current);
        if !finished.seen.is_empty() {
            self.done.push(finished);
        }
        self.current.stem = stem.into();
    }

    /// Returns false if the line is no header of a report that we read.
    fn open(&mut self, line: &str) -> bool {
        let header = Header::of(line);
        // A CSV file has no title, and is named after its report.
        let is_named = self.title.is_empty() && self.current.seen.is_empty() && report_in(&self.file).is_some();
        let title = if is_named {
            letters(&self.file)
        } else {
            self.title.clone()
        };
        let Some(table) = self.table_under(&header, &title) else {
            return false;
        };
        self.close();
        let seen = Seen {
            kind: table.kind(),
            title,
        };
        if self.current.seen.contains(&seen) {
            self.next_profile("");
        }
        self.current.seen.push(seen);
        self.table = Some(table);
        self.csv = header.csv;
        self.title.clear();
        true
    }

    fn table_under(&self, header: &Header, title: &str) -> Option<Table> {
        let headings = header.headings();
        let Some(mut table) = LaunchTable::under(&headings).filter(|_| column(&headings, &["CorrId"]).is_some()) else {
            return Summary::under(&headings, title).map(Table::Summary);
        };
        table.kilo = Some(1e3);
        table.decimal = header.csv.is_none().then(|| self.decimal.unwrap_or_default());
        Some(Table::Trace(Box::new(table), Vec::new()))
    }

    fn row(&mut self, line: &Line<'_>) -> bool {
        let Some(table) = &mut self.table else { return false };
        let events = &mut self.current.traced;
        match (table, &mut self.csv) {
            (Table::Summary(summary), Some(csv)) => summary.row(&csv.split(line.text), &mut self.decimal, line.number),
            (Table::Summary(summary), None) => {
                summary.row(&spaced(line.text, summary.width), &mut self.decimal, line.number)
            }
            (Table::Trace(table, _), Some(csv)) => table.row(&csv.split(line.text), events),
            (Table::Trace(_, ends), None) if ends.is_empty() => {
                *ends = rule_ends(line.text).unwrap_or_default();
                !ends.is_empty()
            }
            (Table::Trace(table, ends), None) => table.row(&cut_at(line.text, ends), events),
        }
    }

    /// Takes in `Processing [a.sqlite] with [report.py]`, from the file on.
    fn note_processing(&mut self, file: &str, script: &str) {
        let last_step = |path: &'_ str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let stem = last_step(file);
        if stem != self.current.stem {
            self.next_profile(&stem);
        }
        self.close();
        self.title = letters(&last_step(script));
        self.is_announced = true;
    }
}

impl Scanner for Stats {
    fn line(&mut self, line: &Line<'_>, _: &mut Preamble) -> bool {
        if self.row(line) {
            return true;
        }
        let text = line.text.trim();
        let lower = text.to_ascii_lowercase();
        let processed = text
            .strip_prefix("Processing [")
            .or_else(|| text.strip_prefix("Using "));
        if let Some((file, script)) = processed.and_then(|rest| rest.split_once(".sqlite")) {
            self.note_processing(file, script);
        } else if CAPTURING.iter().any(|mark| text.starts_with(mark)) {
            if !self.current.seen.is_empty() {
                self.next_profile("");
            }
        } else if is_title(text) {
            self.close();
            self.title = letters(text);
            self.is_announced |= text.ends_with("stats report");
        } else if (lower.contains("total") || lower.contains("corrid")) && self.open(line.text) {
            return true;
        }
        // The rows of a report that is not read must not pass for the last one's.
        if lower.contains("total time") {
            self.close();
        }
        false
    }

    fn is_listening(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.next_profile("");
        match &mut self.done[..] {
            [] if self.is_announced => return Err(Refusal::altered("nsys stats")),
            [only] if only.stem.is_empty() => only.stem = stem(&self.file).into(),
            _ => {}
        }
        Ok(self.done.into_iter().map(Reports::finish).collect())
    }
}

impl Reports {
    fn finish(mut self) -> Run {
        let mut profile = Profile::default();
        for activities in self.tables {
            profile.complete_with(Profile {
                activities,
                ..Profile::default()
            });
        }
        profile.complete_with(self.traced.finish(&mut self.run));
        if profile.group(Group::Api).any(|call| call.name.contains("GraphLaunch")) {
            self.run.note(
                Level::Warning,
                "The program replays CUDA graphs, whose time these reports leave out unless it was profiled with \
                 --cuda-graph-trace=node. The SQLite export has that time.",
            );
        }
        let kinds: Vec<&str> = self.seen.iter().map(|seen| seen.kind).collect();
        self.run.sources[0].format = format!("nsys stats ({})", kinds.join(", ")).into();
        self.run.set(key::PROFILE, &self.stem);
        with_profile(self.run, profile)
    }
}

fn is_title(text: &str) -> bool {
    text.starts_with("** ")
        || text.contains(" Statistics")
        || text.ends_with("Trace:")
        || text.ends_with("stats report")
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(char::is_ascii_alphabetic)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}
