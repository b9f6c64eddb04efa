//! What nvprof printed for one process, and which of its tables is open.

use super::{counters::Counters, summary::Summary, unified};
use crate::{
    import::profile::{accumulator::Accumulator, launch_table::LaunchTable, profile_run, shares::Shares, with_profile},
    model::{Activity, Family, Grade, Group, Level, Profile, Run},
    source::cells::{CsvLine, cut_at, spaced},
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
}

impl Table {
    /// Only a summary's or a full trace's header is telling enough without nvprof's messages.
    pub fn stands_alone(&self) -> bool {
        matches!(self, Self::Summary(_)) || matches!(self, Self::Trace(table, _) if table.is_on_gpu())
    }
}

pub fn table_under(line: &str) -> Option<Table> {
    let lower = line.to_ascii_lowercase();
    if ![
        "time(%)",
        "duration",
        "invocations",
        "avg size",
        "context",
        "gpu activities:",
        "api calls:",
    ]
    .iter()
    .any(|word| lower.contains(word))
    {
        return None;
    }
    let mut csv = CsvLine::under(line);
    let header: Vec<String> = match &mut csv {
        Some(csv) => csv.split(line).into_iter().map(Into::into).collect(),
        None => spaced(line, usize::MAX).into_iter().map(Into::into).collect(),
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    if let Some(summary) = Summary::under(line, &header) {
        return Some(Table::Summary(summary));
    }
    if let Some(table) =
        LaunchTable::under(&header).filter(|_| header.iter().any(|heading| heading.eq_ignore_ascii_case("start")))
    {
        let ends = header.iter().scan(0, |end, heading| {
            line[*end..]
                .find(heading)
                .map(|at| *end += at + heading.len())
                .map(|()| *end)
        });
        return Some(Table::Trace(
            Box::new(table),
            csv.map_or_else(|| Cells::Aligned(ends.collect()), Cells::Csv),
        ));
    }
    if header.contains(&"Avg Size") {
        Some(Table::Unified(csv))
    } else {
        Counters::under(&header, csv).map(Table::Counters)
    }
}

impl Process {
    pub fn new(pid: &str) -> Self {
        let mut run = profile_run("nvprof", "nvprof summary", Family::Nvprof, Grade::Summary);
        run.set("pid", pid);
        let (printed, shares, events) = Default::default();
        Self {
            run,
            has_results: false,
            section: Section::Other,
            announced: false,
            table: None,
            gpu: None,
            printed,
            shares,
            events,
        }
    }

    pub fn begin(&mut self, section: Section) {
        self.close();
        (self.section, self.announced, self.has_results) = (section, true, true);
    }

    pub fn expects(&self, table: &Table) -> bool {
        let is_summary = matches!(table, Table::Summary(_));
        self.has_results && (self.announced || self.section == Section::Nvtx || !is_summary || self.printed.is_empty())
    }

    pub fn open(&mut self, table: Table) {
        self.close();
        (self.table, self.announced) = (Some(table), false);
    }

    /// Takes in `Device "Tesla K20m (0)"`.
    pub fn set_device(&mut self, text: &str) {
        let Some((name, index)) = text.split('"').nth(1).and_then(|device| device.rsplit_once(" (")) else {
            return;
        };
        self.run.set_if_missing("gpu", name);
        if self.section != Section::Other {
            (self.gpu, self.announced) = (index.trim_end_matches(')').parse().ok(), true);
        }
    }

    /// Returns false for a line that is no row of the open table.
    pub fn row(&mut self, line: &str, number: u32) -> bool {
        if line.trim_ascii_start().starts_with("Device \"") {
            self.set_device(line);
            return true;
        }
        match &mut self.table {
            None => false,
            Some(Table::Trace(table, Cells::Csv(csv))) => table.row(&csv.split(line), &mut self.events),
            Some(Table::Trace(table, Cells::Aligned(ends))) => table.row(&cut_at(line, ends), &mut self.events),
            Some(Table::Counters(table)) => table.row(line, &mut self.events, &mut self.run),
            Some(Table::Unified(csv)) => unified::row(line, csv.as_mut())
                .map(|row| self.printed.push(row))
                .is_some(),
            Some(Table::Summary(table)) => {
                let Some(row) = table.row(
                    line,
                    if let Section::Main(group) = self.section {
                        group
                    } else {
                        Group::Range
                    },
                ) else {
                    return false;
                };
                self.add(row.activity, row.percent, row.starts_group, number);
                true
            }
        }
    }

    fn add(&mut self, mut activity: Activity, percent: f64, starts_group: bool, line: u32) {
        if self.section == Section::Nvtx {
            let range = self.printed.last_mut().filter(|last| last.group == Group::Range);
            match (activity.group, range) {
                (Group::Range, _) => self.printed.push(activity),
                (Group::Gpu, Some(range)) => {
                    let attributed = range.attributed.get_or_insert_default();
                    attributed.total = attributed.total.saturating_add(activity.total.unwrap_or(0));
                }
                _ => {}
            }
            return;
        }
        if starts_group {
            self.check_shares();
        }
        if activity.group == Group::Gpu {
            activity.gpu = self.gpu;
        }
        if matches!(activity.group, Group::Gpu | Group::Api) {
            self.shares.add(percent, 0.005, line);
        }
        self.printed.push(activity);
    }

    fn check_shares(&mut self) {
        let table = self.printed.last().map_or("", |last| last.group.label());
        self.shares
            .shortfall(table)
            .into_iter()
            .for_each(|notice| self.run.notify(notice));
    }

    fn close(&mut self) {
        self.check_shares();
        if let Some(Table::Trace(table, _)) = self.table.take() {
            self.run
                .set_if_missing("gpu", table.gpu_name.as_deref().unwrap_or_default());
            if self.printed.is_empty() {
                let format = if table.is_on_gpu() {
                    "nvprof GPU trace"
                } else {
                    "nvprof API trace"
                };
                (self.run.sources[0].format, self.run.sources[0].grade) = (format.into(), Grade::Raw);
            }
        }
    }

    pub fn finish(mut self) -> Option<Run> {
        self.close();
        let lost = self.run.notices.iter().any(|notice| {
            ["invalid records", "invalid timestamps"]
                .iter()
                .any(|mark| notice.text.to_lowercase().contains(mark))
        });
        if lost {
            self.run
                .note(Level::Partial, "nvprof dropped records, so totals are too low.");
        }
        let mut profile = Profile {
            activities: self.printed,
            ..Profile::default()
        };
        profile.complete_with(self.events.finish());
        self.has_results.then(|| with_profile(self.run, profile))
    }
}
