//! Google Benchmark's console table: `name  210 ns  210 ns  3239181  counter=1.5k/s`.

use super::rows::{Row, TOOL, runs};
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::preamble::{Block, Preamble},
        refusal::Refusal,
    },
    model::{Record, Run, Tag, metric, privacy, unit},
    source::{cells::is_rule, number},
};

pub const PRINTED: Printed = Printed {
    marks: &[" Iterations", ERROR, BANNER],
    programs: &[],
    start: |_| Box::<Tables>::default(),
};

const BANNER: &str = "Run on (";
const ERROR: &str = " ERROR OCCURRED: ";

#[derive(Default)]
struct Tables {
    tables: Vec<Table>,
    is_open: bool,
}

struct Table {
    block: Block,
    /// The counters that have columns of their own.
    counters: Vec<String>,
    rows: Vec<Row>,
}

/// The headings after the usual four; `None` for a line that is no header.
fn counter_headings(text: &str) -> Option<Vec<String>> {
    let mut words = text.split_ascii_whitespace();
    let is_header = words.by_ref().take(4).eq(["Benchmark", "Time", "CPU", "Iterations"]);
    is_header.then(|| {
        words
            .filter(|word| *word != "UserCounters...")
            .map(Into::into)
            .collect()
    })
}

impl Table {
    fn row(&self, text: &str) -> Option<Row> {
        if let Some((name, error)) = text.split_once(ERROR) {
            return Some(Row {
                error: Some(error.into()),
                ..Row::named(name.trim())
            });
        }
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        // A template's arguments put spaces in a name.
        let first = 1 + words
            .get(1..)?
            .array_windows()
            .position(|[_, unit]| matches!(*unit, "ns" | "us" | "ms" | "s"))?;
        let [wall, wall_unit, cpu, cpu_unit, iterations, counters @ ..] = &words[first..] else {
            return None;
        };
        let mut row = Row::named(&words[..first].join(" "));
        row.iterations = Some(number::printed(iterations)?);
        row.records = vec![
            Record::converted(Tag::avg(metric::WALL_TIME), number::printed(wall)?, wall_unit, "Time"),
            Record::converted(Tag::avg(metric::CPU_TIME), number::printed(cpu)?, cpu_unit, "CPU"),
        ];
        let named = counters.iter().filter_map(|counter| counter.split_once('='));
        let in_columns = self.counters.iter().map(String::as_str).zip(counters.iter().copied());
        for (name, text) in named.chain(in_columns) {
            if let Some(value) = counter(name, text) {
                row.count(name, value);
            }
        }
        Some(row)
    }
}

/// From `1.5k/s`, `12Gi/s` or `3.2us`.
fn counter(name: &str, text: &str) -> Option<f64> {
    let (digits, suffix) = unit::split_quantity(text.trim_end_matches("/s"));
    let prefix = suffix.trim_end_matches('s');
    // Bytes are counted in powers of 1,024, though older versions print no `i`.
    let kilo: f64 = if prefix.ends_with('i') || name == "bytes_per_second" {
        1024.0
    } else {
        1000.0
    };
    let power = match prefix.trim_end_matches('i') {
        "" => 0,
        "k" | "K" => 1,
        "M" => 2,
        "G" => 3,
        "T" => 4,
        "P" => 5,
        "m" => -1,
        "u" => -2,
        "n" => -3,
        "p" => -4,
        _ => return None,
    };
    Some(unit::scaled(number::printed(digits)?, kilo.powi(power)))
}

impl Scanner for Tables {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        if let Some(counters) = counter_headings(text) {
            match self
                .tables
                .last_mut()
                .filter(|table| self.is_open && table.counters != counters)
            {
                // The header is printed again where the counters change.
                Some(table) => table.counters = counters,
                None => self.tables.push(Table {
                    block: above.take(&[]),
                    counters,
                    rows: Vec::new(),
                }),
            }
            self.is_open = true;
            return true;
        }
        self.is_open &= !text.starts_with("```") && !text.starts_with(BANNER);
        let Some(table) = self.tables.last_mut().filter(|_| self.is_open) else {
            return false;
        };
        let Some(row) = table.row(&privacy::without_secrets(text)) else {
            return !text.is_empty() && is_rule(text);
        };
        table.rows.push(row);
        true
    }

    fn is_listening(&self) -> bool {
        self.is_open
    }

    fn may_be_row(&self, raw: &str) -> bool {
        let raw = raw.as_bytes();
        let ends_a_unit = |at: usize| {
            matches!(raw[..at], [.., b' ', b'n' | b'u' | b'm'] | [.., b' ']) && raw.get(at + 1) == Some(&b' ')
        };
        raw.starts_with(b"```") || memchr::memchr_iter(b's', raw).any(ends_a_unit)
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        let mut all = Vec::new();
        for table in &self.tables {
            let mut common = TOOL.printed();
            table.block.describe(&mut common, &[], &[]);
            all.extend(runs(&table.rows, &common));
        }
        if all.is_empty() && !self.tables.is_empty() {
            return Err(Refusal::altered("Google Benchmark"));
        }
        Ok(all)
    }
}
