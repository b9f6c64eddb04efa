//! What `triton.testing.perf_report` prints: a name, and a pandas table with a column for each implementation.
//!
//! ```text
//! softmax-performance:
//!        N  Triton (GB/s)  Torch (GB/s)
//! 0  256.0          468.1         693.2
//! ```
//!
//! Nothing says where the settings end. They are the first column, and those after it that hold only round numbers.

use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner, Tool},
        parts::preamble::{Block, Preamble},
        refusal::Refusal,
    },
    model::{Kind, Level, Record, Run, Tag, key, privacy::key_of_heading, unit::split_heading},
    source::{
        cells::{cut_at, ends_of, spaced},
        number,
    },
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "Triton perf_report",
        command: "benchmark.run(print_data=True)",
        reads: "The printed table, a run for each row",
    },
    tools: &[TOOL],
    forms: &[Form::Printed(Printed {
        marks: &[":\n"],
        programs: &[],
        start: |_| Box::<Reports>::default(),
    })],
};

const TOOL: Tool = Tool {
    name: "triton-perf-report",
    kind: Kind::Other,
};

#[derive(Default)]
struct Reports {
    tables: Vec<Table>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Outside,
    Named(String),
    /// The first row shows whether this was a header.
    Headed {
        name: String,
        header: String,
    },
    InTable,
}

struct Table {
    name: String,
    block: Block,
    headings: Vec<String>,
    /// Without their indices.
    rows: Vec<Vec<String>>,
    /// pandas left out rows or columns.
    is_shortened: bool,
}

/// Splits a header where the cells of its first row end. A heading may hold spaces, and be only one from the next.
fn headings(header: &str, first_row: &str) -> Option<Vec<String>> {
    let cells: Vec<&str> = first_row.split_ascii_whitespace().collect();
    let ["0", figures @ ..] = &cells[..] else { return None };
    // Each implementation's figure is a float, and has its decimals.
    let last = figures.last().filter(|_| figures.len() >= 2)?;
    if !(last.contains('.') && number::printed(last).is_some() || *last == "NaN") {
        return None;
    }
    let apart = spaced(header, usize::MAX);
    let headings = if apart.len() == figures.len() {
        apart
    } else {
        cut_at(header, &ends_of(first_row, figures.iter().copied()))
    };
    let is_a_name = |heading: &&str| !heading.is_empty() && number::printed(heading).is_none();
    headings
        .iter()
        .all(is_a_name)
        .then(|| headings.into_iter().map(Into::into).collect())
}

impl Table {
    /// Returns false for a line that is no row.
    fn add(&mut self, text: &str) -> bool {
        let cells: Vec<&str> = text.split_ascii_whitespace().collect();
        self.is_shortened |= cells.contains(&"...") && cells.len() == self.headings.len() + 1;
        match &cells[..] {
            [index, figures @ ..] if figures.len() == self.headings.len() && index.parse::<u32>().is_ok() => {
                self.rows.push(figures.iter().map(|cell| (*cell).into()).collect());
                true
            }
            _ => text.trim_start().starts_with(".."),
        }
    }

    fn count_settings(&self) -> usize {
        let is_round = |cell: &str| cell != "NaN" && number::printed(cell).is_none_or(|value| value.fract() == 0.0);
        let is_setting = |column: &usize| self.rows.iter().all(|row| is_round(&row[*column]));
        1 + (1..self.headings.len() - 1).take_while(is_setting).count()
    }

    fn runs(&self) -> Vec<Run> {
        let settings = self.count_settings();
        let mut runs = Vec::new();
        for row in &self.rows {
            let mut run = TOOL.printed();
            self.block.describe(&mut run, &[], &[]);
            run.set(key::BENCHMARK, &self.name);
            for (column, (heading, cell)) in self
                .headings
                .iter()
                .zip(row)
                .enumerate()
                .filter(|(_, (heading, _))| *heading != "...")
            {
                if column < settings {
                    run.set_setting(key_of_heading(heading), cell);
                } else if let Some(value) = number::printed(cell) {
                    run.add(record(heading, value));
                }
            }
            runs.push(run);
        }
        if let Some(first) = runs.first_mut().filter(|_| self.is_shortened) {
            first.note(
                Level::Warning,
                "pandas left rows or columns out of the table. Give the benchmark a save_path, and open its CSV.",
            );
        }
        runs
    }
}

/// The brackets in `Torch (GB/s)` hold a unit, and those in `Triton (+ ReLU)` part of a name.
fn record(heading: &str, value: f64) -> Record {
    let is_a_unit = |text: &str| crate::model::unit::canonical(text).is_some() || text.to_lowercase().contains("flop");
    let (name, unit) = match split_heading(heading) {
        (name, Some(unit)) if is_a_unit(unit) => (name, unit),
        _ => (heading, ""),
    };
    Record::converted(Tag::parse(&key_of_heading(name)), value, unit, heading)
}

impl Scanner for Reports {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim_end();
        let name = text.trim_start().strip_suffix(':').filter(|name| !name.is_empty());
        self.state = match (std::mem::take(&mut self.state), name) {
            (_, Some(name)) => State::Named(name.into()),
            (State::Named(name), None) if text.starts_with(' ') => State::Headed {
                name,
                header: text.into(),
            },
            (State::Headed { name, header }, None) if let Some(headings) = headings(&header, text) => {
                let table = Table {
                    name,
                    block: above.take(&[]),
                    headings,
                    rows: Vec::new(),
                    is_shortened: false,
                };
                self.tables.push_mut(table).add(text);
                State::InTable
            }
            (State::InTable, None) if self.tables.last_mut().is_some_and(|table| table.add(text)) => State::InTable,
            _ => State::Outside,
        };
        matches!(self.state, State::InTable)
    }

    fn is_listening(&self) -> bool {
        !matches!(self.state, State::Outside)
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        Ok(self.tables.iter().flat_map(Table::runs).collect())
    }
}
