//! What nvprof printed for one process, and which of its tables is open.

use super::{
    counters::Counters,
    summary::{Row, Summary},
    unified,
};
use crate::{
    import::{
        format::{Line, Tool},
        profile::{accumulator::Accumulator, launch_table::LaunchTable, run::with_profile, shares::Shares},
    },
    model::{Activity, Family, Grade, Group, Kind, Level, Notice, Profile, Run, key, unit::split_heading},
    source::cells::{CsvLine, Header, cut_at, ends_of, spaced},
};

pub const TOOL: Tool = Tool {
    name: "nvprof",
    kind: Kind::Profile,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    /// With the group of rows that name none.
    Main(Group),
    /// Its GPU and API rows repeat the main table's.
    Nvtx,
    Other,
}

pub enum Table {
    Summary(Summary),
    Trace(Box<LaunchTable>, Cells),
    Counters(Counters),
    Unified(Option<CsvLine>),
}

pub enum Cells {
    Csv(CsvLine),
    /// Where each column of text ends.
    Aligned(Vec<usize>),
}

pub struct Process {
    pub run: Run,
    pub has_results: bool,
    section: Section,
    /// A message announced a table that has not come yet.
    announced: bool,
    table: Option<Table>,
    gpu: Option<u16>,
    printed: Vec<Activity>,
    shares: Shares,
    events: Accumulator,
    /// The width of the line before, if that was a row of text with a name that may go on.
    open_row: Option<usize>,
    /// The width of the last such row that some other line followed.
    wrapped_at: Option<usize>,
}

impl Table {
    /// The table that a line starts, if any.
    pub fn under(line: &str) -> Option<Self> {
        const WORDS: [&str; 7] = [
            "time(%)",
            "duration",
            "invocations",
            "avg size",
            "context",
            "gpu activities:",
            "api calls:",
        ];
        let lower = line.to_ascii_lowercase();
        if !WORDS.iter().any(|word| lower.contains(word)) {
            return None;
        }
        let mut header = Header::of(line);
        let csv = header.csv.take();
        let headings = header.headings();
        if let Some(summary) = Summary::under(line, &headings) {
            return Some(Self::Summary(summary));
        }
        // `nsys stats` has a unit in this heading.
        let is_nvprofs = headings.iter().any(|heading| heading.eq_ignore_ascii_case("start"));
        if let Some(table) = LaunchTable::under(&headings).filter(|_| is_nvprofs) {
            let cells = csv.map_or_else(|| Cells::Aligned(ends_of(line, spaced(line, usize::MAX))), Cells::Csv);
            return Some(Self::Trace(Box::new(table), cells));
        }
        if headings.contains(&"Avg Size") {
            return Some(Self::Unified(csv));
        }
        Counters::under(&headings, csv).map(Self::Counters)
    }

    /// Only a summary's or a full trace's header is telling enough without nvprof's messages.
    pub fn stands_alone(&self) -> bool {
        matches!(self, Self::Summary(_)) || matches!(self, Self::Trace(table, _) if table.is_on_gpu())
    }
}

impl Process {
    pub fn new(pid: &str) -> Self {
        let mut run = TOOL.fragment("nvprof summary", Family::Nvprof, Grade::Summary);
        run.set(key::PID, pid);
        Self {
            run,
            has_results: false,
            section: Section::Other,
            announced: false,
            table: None,
            gpu: None,
            printed: Vec::new(),
            shares: Shares::default(),
            events: Accumulator::default(),
            open_row: None,
            wrapped_at: None,
        }
    }

    pub fn begin(&mut self, section: Section) {
        self.close();
        self.section = section;
        self.announced = true;
        self.has_results = true;
    }

    pub fn expects(&self, table: &Table) -> bool {
        let is_summary = matches!(table, Table::Summary(_));
        self.has_results && (self.announced || self.section == Section::Nvtx || !is_summary || self.printed.is_empty())
    }

    pub fn open(&mut self, table: Table) {
        self.close();
        self.table = Some(table);
        self.announced = false;
    }

    /// Takes in `Device "Tesla K20m (0)"`. Returns false for any other text.
    pub fn note_device(&mut self, text: &str) -> bool {
        let Some(quoted) = text.trim_ascii_start().strip_prefix("Device \"") else {
            return false;
        };
        if let (name, Some(index)) = split_heading(quoted.split('"').next().unwrap_or_default()) {
            self.run.set_if_missing(key::GPU, name);
            if self.section != Section::Other {
                self.gpu = index.parse().ok();
                self.announced = true;
            }
        }
        true
    }

    /// Returns false for a line that is no row of the open table.
    pub fn row(&mut self, line: &Line<'_>) -> bool {
        let text = line.text;
        if self.note_device(text) {
            return true;
        }
        match &mut self.table {
            None => false,
            Some(Table::Trace(table, Cells::Csv(csv))) => table.row(&csv.split(text), &mut self.events),
            Some(Table::Trace(table, Cells::Aligned(ends))) => table.row(&cut_at(text, ends), &mut self.events),
            Some(Table::Counters(table)) => table.row(text, &mut self.events, &mut self.run),
            Some(Table::Unified(csv)) => {
                let row = unified::row(text, csv.as_mut());
                let is_row = row.is_some();
                self.printed.extend(row);
                is_row
            }
            Some(Table::Summary(table)) => {
                let unlabelled = if let Section::Main(group) = self.section {
                    group
                } else {
                    Group::Range
                };
                let row = table.row(text, unlabelled);
                self.watch_for_wrapping(line, row.is_some());
                let Some(row) = row else { return false };
                self.add(row, line.number);
                true
            }
        }
    }

    /// A terminal breaks every long row at one width. Rows that hold whole names seldom share theirs.
    fn watch_for_wrapping(&mut self, line: &Line<'_>, is_row: bool) {
        let width = self.open_row.take();
        if is_row {
            self.open_row = Some(line.whole.chars().count());
        } else if width.is_some() && !is_nvprofs(line.text) {
            if self.wrapped_at == width {
                let text =
                    "A terminal wrapped the rows, so their names are cut and the totals may be wrong. Use --log-file.";
                self.run.notify(Notice::new(Level::Partial, text).at(line.number));
            }
            self.wrapped_at = width;
        }
    }

    fn add(&mut self, mut row: Row, line: u32) {
        if self.section == Section::Nvtx {
            return self.add_under_range(row.activity);
        }
        if row.starts_group {
            self.close_shares();
        }
        if row.activity.group == Group::Gpu {
            row.activity.gpu = self.gpu;
        }
        if matches!(row.activity.group, Group::Gpu | Group::Api) {
            self.shares.add(row.percent, 0.005, line);
        }
        self.printed.push(row.activity);
    }

    /// Each range is followed by the GPU work that was launched inside it.
    fn add_under_range(&mut self, activity: Activity) {
        let range = self.printed.last_mut().filter(|last| last.group == Group::Range);
        match (activity.group, range) {
            (Group::Range, _) => self.printed.push(activity),
            (Group::Gpu, Some(range)) => {
                let attributed = range.attributed.get_or_insert_default();
                attributed.total = attributed.total.saturating_add(activity.total.unwrap_or(0));
            }
            _ => {}
        }
    }

    fn close_shares(&mut self) {
        let table = self.printed.last().map_or("", |last| last.group.label());
        self.shares.close(table, &mut self.run);
    }

    fn close(&mut self) {
        self.close_shares();
        let Some(Table::Trace(table, _)) = self.table.take() else {
            return;
        };
        self.run
            .set_if_missing(key::GPU, table.gpu_name.as_deref().unwrap_or_default());
        if self.printed.is_empty() {
            let source = &mut self.run.sources[0];
            source.format = if table.is_on_gpu() {
                "nvprof GPU trace"
            } else {
                "nvprof API trace"
            }
            .into();
            source.grade = Grade::Raw;
        }
    }

    pub fn finish(mut self) -> Option<Run> {
        self.close();
        if self.run.notices.iter().any(tells_of_lost_records) {
            self.run
                .note(Level::Partial, "nvprof dropped records, so totals are too low.");
        }
        let mut profile = Profile {
            activities: self.printed,
            ..Profile::default()
        };
        profile.complete_with(self.events.finish(&mut self.run));
        self.has_results.then(|| with_profile(self.run, profile))
    }
}

fn tells_of_lost_records(warning: &Notice) -> bool {
    let lower = warning.text.to_lowercase();
    lower.contains("invalid records") || lower.contains("invalid timestamps")
}

/// Whether nvprof itself may follow a row with this line.
fn is_nvprofs(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with("==") || line.contains("were profiled")
}
