//! The box of statistics that GenAI-Perf and AIPerf print, and the lines that they put under it.
//!
//! A narrow terminal wraps labels over several rows, and cuts labels, units and even numbers with `…`.

use crate::{
    import::{
        format::{Line, Printed, Scanner, Tool},
        parts::{
            artifacts::{AIPERF, GENAI_PERF},
            invocation::Invocation,
            labelled::{Label, Labelled, label},
            preamble::{Block, Preamble},
            settings::{Setting, setting},
            statistics,
        },
        refusal::Refusal,
    },
    model::{Level, Record, Run, Stat, Sym, Tag, key, metric, privacy::key_of_heading, unit},
    source::{
        cells::{boxed, is_rule},
        number,
    },
};

const PROGRAMS: &[&str] = &["genai-perf", "aiperf", "perf_analyzer"];

pub const PRINTED: Printed = Printed {
    marks: &[
        "Statistic ┃",
        "Statistic │",
        "Statistic |",
        "Metric ┃",
        "Metric │",
        "avg ┃",
        "avg |",
    ],
    programs: PROGRAMS,
    start: |_| Box::<Boxes>::default(),
};

/// AIPerf prints further boxes between its main one and its command.
const MOST_OTHER_LINES: u32 = 12;

const UNDER_THE_BOX: &[Label] = &[
    label("Output token throughput", metric::OUTPUT_TOKEN_THROUGHPUT),
    label("Request throughput", metric::REQUEST_THROUGHPUT),
    label("Request goodput", metric::REQUEST_GOODPUT),
    label("Benchmark Duration", metric::BENCHMARK_DURATION),
];

const FLAGS: &[Setting] = &[
    setting(key::MODEL, "model|model_names|m"),
    setting(key::CONCURRENCY, "concurrency|concurrency_range"),
    setting(key::REQUEST_RATE, "request_rate|request_rate_range"),
    setting(key::ENDPOINT, "endpoint_type"),
    setting(key::STREAMING, "streaming"),
    setting(key::URL, "url|u"),
    setting(
        key::INPUT_LENGTH,
        "synthetic_input_tokens_mean|prompt_input_tokens_mean|isl",
    ),
    setting(key::OUTPUT_LENGTH, "output_tokens_mean|prompt_output_tokens_mean|osl"),
];

#[derive(Default)]
struct Boxes {
    results: Vec<Summary>,
    open: Option<Table>,
    /// The last line of a box, or of what belongs under it.
    last_line: Option<u32>,
}

/// A box that is being read.
struct Table {
    tool: Tool,
    /// Of each column after the labels. A heading that was cut has none.
    stats: Vec<Option<Stat>>,
    rows: Vec<Row>,
}

struct Row {
    label: String,
    cells: Vec<String>,
}

struct Summary {
    block: Block,
    run: Run,
    /// AIPerf's own word on its command, which a terminal may wrap.
    command: String,
    is_command_open: bool,
}

impl Table {
    fn under(header: &[&str]) -> Option<Self> {
        let (first, rest) = header.split_first()?;
        let tool = match *first {
            "Statistic" => GENAI_PERF,
            "Metric" => AIPERF,
            _ => return None,
        };
        let stats: Vec<Option<Stat>> = rest.iter().map(|heading| Stat::parse(heading)).collect();
        (stats.first() == Some(&Some(Stat::Avg))).then_some(Self {
            tool,
            stats,
            rows: Vec::new(),
        })
    }

    fn add(&mut self, cells: &[&str]) {
        let Some((label, figures)) = cells.split_first() else {
            return;
        };
        match self
            .rows
            .last_mut()
            .filter(|_| figures.iter().all(|cell| cell.is_empty()))
        {
            Some(above) => above.label = format!("{} {label}", above.label),
            None => self.rows.push(Row {
                label: (*label).into(),
                cells: figures.iter().map(|cell| (*cell).into()).collect(),
            }),
        }
    }

    /// `None` for a box of other things, such as GPUs or HTTP timings.
    fn into_run(self) -> Option<Run> {
        let is_main = |row: &Row| {
            matches!(
                statistics::known_metric(row.name()),
                Some(metric::REQUEST_LATENCY | metric::TIME_TO_FIRST_TOKEN | metric::INTER_TOKEN_LATENCY)
            )
        };
        if !self.rows.iter().any(is_main) {
            return None;
        }
        let mut run = self.tool.printed();
        let mut is_cut = false;
        for row in &self.rows {
            let unit = row.unit(self.tool);
            is_cut |= unit.is_none() || row.cells.iter().any(|cell| cell.contains('…'));
            for (stat, cell) in self.stats.iter().zip(&row.cells) {
                if let (Some(stat), Some(unit), Some(value)) = (stat, unit, number::printed(cell)) {
                    run.add(Record::converted(
                        Tag::new(row.metric(), *stat),
                        value,
                        unit,
                        row.name(),
                    ));
                }
            }
        }
        if is_cut {
            run.note(
                Level::Warning,
                "The terminal cut some figures short, and they were left out. The tool's JSON has them all.",
            );
        }
        Some(run)
    }
}

impl Row {
    fn name(&self) -> &str {
        self.label.split('(').next().unwrap_or_default().trim()
    }

    fn metric(&self) -> Sym {
        statistics::known_metric(self.name()).map_or_else(|| key_of_heading(self.name()).into(), Sym::from)
    }

    /// `None` where the label was cut too short to tell what the figures are.
    fn unit(&self, tool: Tool) -> Option<&str> {
        let (_, rest) = self.label.split_once('(').unwrap_or_default();
        let whole = rest.strip_suffix(')');
        match statistics::known_metric(self.name()) {
            _ if self.name().contains('…') => None,
            // GenAI-Perf has printed both nanoseconds and milliseconds.
            Some(metric) if metric.unit == unit::MS => whole.or((tool.name == AIPERF.name).then_some(unit::MS)),
            _ => Some(whole.unwrap_or_default()),
        }
    }
}

impl Summary {
    /// Returns false for a line that does not belong under a box.
    fn read_under(&mut self, text: &str) -> bool {
        let labelled = Labelled::of(text);
        if let Some(line) = &labelled
            && let Some(tag) = line.tag(UNDER_THE_BOX)
        {
            line.measure(&mut self.run, tag);
            self.is_command_open = false;
        } else if let Some(command) = text.strip_prefix("CLI Command:") {
            self.command = command.into();
            self.is_command_open = true;
        } else if self.is_command_open && !text.is_empty() && !text.starts_with("```") && !text.contains("Export:") {
            self.command.extend([" ", text.trim_end_matches('\\')]);
        } else {
            self.is_command_open = false;
            return false;
        }
        true
    }

    fn finish(mut self) -> Run {
        let own = Invocation::of_command(&self.command, PROGRAMS);
        self.block.invocation = own.or(self.block.invocation);
        self.block.describe(&mut self.run, FLAGS, &[]);
        statistics::settle(&mut self.run);
        self.run
    }
}

impl Boxes {
    fn close(&mut self, above: &mut Preamble) {
        if let Some(run) = self.open.take().and_then(Table::into_run) {
            self.results.push(Summary {
                block: above.take(PROGRAMS),
                run,
                command: String::new(),
                is_command_open: false,
            });
        }
    }

    fn read(&mut self, text: &str, above: &mut Preamble) -> bool {
        let cells = boxed(text);
        if let Some(table) = cells.as_deref().and_then(Table::under) {
            self.close(above);
            self.open = Some(table);
            return true;
        }
        match (&mut self.open, cells) {
            (Some(_), _) if is_rule(text) && !text.is_empty() && !text.starts_with(['└', '╰', '┗']) => true,
            (Some(table), Some(cells)) => {
                table.add(&cells);
                true
            }
            _ => {
                self.close(above);
                self.results
                    .last_mut()
                    .filter(|_| self.last_line.is_some())
                    .is_some_and(|summary| summary.read_under(text))
            }
        }
    }
}

impl Scanner for Boxes {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let is_own = self.read(line.text.trim(), above);
        if is_own {
            self.last_line = Some(line.number);
        }
        self.last_line.take_if(|last| line.number - *last > MOST_OTHER_LINES);
        is_own
    }

    fn is_listening(&self) -> bool {
        self.last_line.is_some()
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.close(&mut Preamble::default());
        let (runs, blank): (Vec<Run>, Vec<Run>) = self
            .results
            .into_iter()
            .map(Summary::finish)
            .partition(|run| !run.records.is_empty());
        if runs.is_empty() && !blank.is_empty() {
            return Err(Refusal::NoResult(
                "Its box of statistics holds no whole number. Use the tool's JSON, or a wider terminal.".into(),
            ));
        }
        Ok(runs)
    }
}
