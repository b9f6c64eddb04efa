//! The table that `key_averages().table()` prints, from its header to its footers.

use super::{
    table_rows::{Layout, Row, profile},
    trace::TOOL,
};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::{Block, Preamble},
        profile::{quantity, run::with_profile},
        refusal::Refusal,
    },
    model::{Footers, Level, Map, Run, Set},
};

pub const PRINTED: Printed = Printed {
    marks: &["Self CPU %", "Self CPU total %"],
    programs: &[],
    start: |_| Box::<Tables>::default(),
};

/// Lines of source locations and the like may stand between a table's rows. After so many, it has ended.
const MOST_OTHER_LINES: u32 = 40;

#[derive(Default)]
struct Tables {
    tables: Vec<Table>,
    /// The last line of the table that is being read.
    open_at: Option<u32>,
}

struct Table {
    block: Block,
    layout: Layout,
    rows: Vec<Row>,
    footers: Option<Footers>,
}

impl Table {
    /// Takes in `Self CPU time total: 3.134ms`, or the same for a GPU.
    fn footer(&mut self, text: &str) -> Option<()> {
        let (device, time) = text.split_once(" time total:")?;
        let time = quantity::time(time.split_whitespace().next()?, None)?;
        if device.trim() == "Self CPU" {
            self.footers.get_or_insert(Footers { cpu: time, gpu: None });
        } else {
            self.footers.as_mut()?.gpu.get_or_insert(time);
        }
        Some(())
    }

    /// Takes the rows that another sorting of the same profile brought into view.
    fn complete_with(&mut self, other: Self) {
        // Grouped by shape or by stack, its rows divide those of the same name.
        let known: Set<(String, bool)> = self
            .rows
            .iter()
            .map(|row| (row.name.clone(), row.is_on_gpu()))
            .collect();
        self.rows.extend(
            other
                .rows
                .into_iter()
                .filter(|row| !known.contains(&(row.name.clone(), row.is_on_gpu()))),
        );
    }

    fn into_run(self) -> Run {
        let mut run = TOOL.printed();
        self.block.describe(&mut run, &[], &[]);
        if self.footers.is_none() {
            run.note(
                Level::Partial,
                "The table ends before its footers, so its totals are unknown. Copy the two lines under it too.",
            );
        }
        let profile = profile(&self.rows, self.footers, &mut run);
        with_profile(run, profile)
    }
}

impl Scanner for Tables {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        if let Some(layout) = Layout::under(line.text) {
            self.tables.push(Table {
                block: above.take(&[]),
                layout,
                rows: Vec::new(),
                footers: None,
            });
            self.open_at = Some(line.number);
            return true;
        }
        let (Some(table), Some(last)) = (self.tables.last_mut(), self.open_at) else {
            return false;
        };
        let has_footer = table.footers.is_some();
        let is_own = match table.layout.row(line.text).filter(|_| !has_footer) {
            Some(row) => {
                table.rows.push(row);
                true
            }
            None => table.footer(line.text).is_some(),
        };
        if is_own {
            self.open_at = Some(line.number);
        } else if has_footer && !line.text.trim().is_empty() || line.number - last > MOST_OTHER_LINES {
            self.open_at = None;
        }
        is_own
    }

    fn is_listening(&self) -> bool {
        self.open_at.is_some()
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        if self.tables.iter().all(|table| table.rows.is_empty()) && !self.tables.is_empty() {
            return Err(Refusal::altered("the PyTorch profiler"));
        }
        let mut profiles: Vec<Table> = Vec::new();
        let mut by_footers: Map<Footers, usize> = Map::default();
        for table in self.tables.into_iter().filter(|table| !table.rows.is_empty()) {
            match table.footers.and_then(|footers| by_footers.get(&footers)) {
                Some(same) => profiles[*same].complete_with(table),
                None => {
                    by_footers.extend(table.footers.map(|footers| (footers, profiles.len())));
                    profiles.push(table);
                }
            }
        }
        Ok(profiles.into_iter().map(Table::into_run).collect())
    }
}
