//! The reports that `nsys stats` prints, as text in any locale or as CSV.

use std::mem;

use super::{accumulator::Accumulator, launch_table::LaunchTable, nsys_summary::Summary, profile_run, with_profile};
use crate::{
    import::{log::Scanner, registry::LogFormat},
    model::{Activity, Family, Grade, Profile, Run},
    source::cells::{CsvLine, cut_at, rule_ends, spaced},
};

pub const FORMAT: LogFormat = LogFormat {
    marks: &[
        "Total Time (",
        " Statistics",
        " Summary (",
        "Processing [",
        "stats report",
        "Total (MB)",
        "Duration (ns)",
        "Duration(ns",
    ],
    start: |input| {
        Box::new(Stats {
            name: input.file_name().into(),
            current: Reports::new(""),
            ..Stats::default()
        })
    },
};

/// How reports are named in titles and file names, without their underscores.
const REPORTS: &[&str] = &[
    "cuda_api", "cudaapi", "cuda_gpu", "gpukern", "gpumem", "gputrace", "gpusum", "nvtx", "osrt",
];

enum Table {
    Summary(Summary),
    /// With where its columns end, in text.
    Trace(Box<LaunchTable>, Vec<usize>),
}

#[derive(Default)]
struct Stats {
    name: String,
    done: Vec<Reports>,
    current: Reports,
    /// The title above the next table, in lower-case letters alone.
    title: String,
    table: Option<(Table, Option<CsvLine>)>,
    decimal: Option<char>,
}

/// The reports of one profile.
#[derive(Default)]
struct Reports {
    stem: String,
    run: Run,
    /// Each report's kind and title.
    seen: Vec<(&'static str, String)>,
    tables: Vec<Vec<Activity>>,
    traced: Accumulator,
}

impl Reports {
    fn new(stem: &str) -> Self {
        Self {
            stem: stem.into(),
            run: profile_run("nsys", "", Family::Nsys, Grade::Summary),
            ..Self::default()
        }
    }
}

impl Stats {
    fn close(&mut self) {
        match self.table.take() {
            Some((Table::Summary(mut summary), _)) => {
                summary
                    .shares
                    .shortfall(summary.kind)
                    .into_iter()
                    .for_each(|notice| self.current.run.notify(notice));
                self.current.tables.push(summary.rows);
            }
            Some((Table::Trace(table, _), _)) => self
                .current
                .run
                .set_if_missing("gpu", table.gpu_name.unwrap_or_default()),
            None => {}
        }
    }

    fn next_profile(&mut self, stem: &str) {
        self.close();
        self.done.push(mem::replace(&mut self.current, Reports::new(stem)));
    }

    fn header(&mut self, line: &str) -> Option<()> {
        let mut csv = CsvLine::under(line);
        let cells: Vec<String> = csv
            .as_mut()
            .map_or_else(|| spaced(line, usize::MAX), |csv| csv.split(line))
            .into_iter()
            .map(Into::into)
            .collect();
        let header: Vec<&str> = cells.iter().map(String::as_str).collect();
        let in_name = REPORTS
            .iter()
            .any(|report| self.name.replace('-', "_").contains(report));
        let title = if self.title.is_empty() && in_name && self.current.seen.is_empty() {
            letters(&self.name)
        } else {
            self.title.clone()
        };
        let (kind, table) = match LaunchTable::under(&header)
            .filter(|_| header.iter().any(|heading| heading.eq_ignore_ascii_case("CorrId")))
        {
            Some(mut table) => {
                (table.kilo, table.decimal) = (Some(1e3), csv.is_none().then(|| self.decimal.unwrap_or('.')));
                (
                    if table.is_on_gpu() { "GPU trace" } else { "API trace" },
                    Table::Trace(Box::new(table), Vec::new()),
                )
            }
            None => Summary::under(&header, &title).map(|summary| (summary.kind, Table::Summary(summary)))?,
        };
        self.close();
        if self.current.seen.contains(&(kind, title.clone())) {
            self.next_profile("");
        }
        self.current.seen.push((kind, title));
        (self.table, self.title) = (Some((table, csv)), String::new());
        Some(())
    }

    fn row(&mut self, line: &str, number: u32) -> bool {
        let Some((table, csv)) = &mut self.table else {
            return false;
        };
        match (table, csv) {
            (Table::Summary(summary), Some(csv)) => summary.row(&csv.split(line), &mut self.decimal, number),
            (Table::Summary(summary), None) => summary.row(&spaced(line, summary.width), &mut self.decimal, number),
            (Table::Trace(table, _), Some(csv)) => table.row(&csv.split(line), &mut self.current.traced),
            (Table::Trace(_, ends), None) if ends.is_empty() => rule_ends(line).map(|found| *ends = found).is_some(),
            (Table::Trace(table, ends), None) => table.row(&cut_at(line, ends), &mut self.current.traced),
        }
    }
}

impl Scanner for Stats {
    fn line(&mut self, line: &str, number: u32) -> bool {
        if self.row(line, number) {
            return true;
        }
        let text = line.trim();
        let processed = text
            .strip_prefix("Processing [")
            .or_else(|| text.strip_prefix("Using "));
        if let Some((file, script)) = processed.and_then(|rest| rest.split_once(".sqlite")) {
            let stem = file.rsplit(['/', '\\']).next().unwrap_or(file);
            if stem != self.current.stem {
                self.next_profile(stem);
            }
            self.close();
            self.title = letters(script.rsplit(['/', '\\']).next().unwrap_or_default());
        } else if ["Collecting data", "Generating '", "Exported successfully", "Exporting "]
            .iter()
            .any(|mark| text.starts_with(mark))
        {
            if !self.current.seen.is_empty() {
                self.next_profile("");
            }
        } else if text.starts_with("** ")
            || text.contains(" Statistics")
            || text.ends_with("Trace:")
            || text.ends_with("stats report")
        {
            self.close();
            self.title = letters(text);
        } else if ["Time", "Total", "Start"]
            .iter()
            .any(|word| text.trim_start_matches('"').starts_with(word))
            && self.header(line).is_some()
        {
            return true;
        }
        // The rows of a report that is not read must not pass for the last one's.
        if text.contains("Total Time") {
            self.close();
        }
        false
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.next_profile("");
        self.done.retain(|reports| !reports.seen.is_empty());
        let alone = self.done.len() == 1;
        let finish = |mut reports: Reports| {
            let mut profile = Profile::default();
            reports.tables.into_iter().for_each(|activities| {
                profile.complete_with(Profile {
                    activities,
                    ..Profile::default()
                })
            });
            profile.complete_with(reports.traced.finish());
            let kinds: Vec<&str> = reports.seen.iter().map(|seen| seen.0).collect();
            reports.run.sources[0].format = format!("nsys stats ({})", kinds.join(", ")).into();
            reports.run.set(
                "profile",
                if reports.stem.is_empty() && alone {
                    stem(&self.name)
                } else {
                    &reports.stem
                },
            );
            with_profile(reports.run, profile)
        };
        self.done.into_iter().map(finish).collect()
    }
}

/// The profile's name in `NAME_cuda_api_sum.csv` or `NAME.sqlite`.
pub fn stem(file: &str) -> &str {
    let name = file.rsplit_once('.').map_or(file, |(name, _)| name);
    let report = REPORTS
        .iter()
        .filter_map(|report| name.replace('-', "_").rfind(report))
        .max();
    let is_report = name.ends_with("sum") || name.ends_with("trace");
    name[..report.filter(|_| is_report).unwrap_or(name.len())].trim_end_matches(['_', '-', '.'])
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(char::is_ascii_alphabetic)
        .collect::<String>()
        .to_ascii_lowercase()
}
