//! What perf_analyzer prints: a section for each load, and closing lines that repeat them. People quote either, or both.

use super::saved::ROW;
use crate::{
    import::{
        format::{Line, Printed, Scanner},
        parts::{
            labelled::{Label, Labelled, label},
            preamble::Preamble,
            settings::{Setting, setting},
        },
        refusal::Refusal,
    },
    model::{Key, Level, Map, Record, Run, Stat, Sym, Tag, key, metric},
    source::number,
};

const PROGRAMS: &[&str] = &["perf_analyzer", "perf_client"];

pub const PRINTED: Printed = Printed {
    marks: &[
        "*** Measurement Settings",
        " Batch size:",
        "Request concurrency:",
        "Request Rate:",
        "Inferences/Second vs.",
        ", throughput: ",
        UNSTABLE,
    ],
    programs: PROGRAMS,
    start: |_| Box::<Results>::default(),
};

const UNSTABLE: &str = "Failed to obtain stable measurement";
const MOST_OTHER_LINES: u32 = 12;
const CLIENT: &[Label] = &[
    label("Request count", metric::REQUEST_COUNT),
    label("Throughput", metric::REQUEST_THROUGHPUT),
];
const FLAGS: &[Setting] = &[setting(key::MODEL, "m"), setting(key::BATCH_SIZE, "b")];
const LOAD_FLAGS: &[&str] = &["concurrency_range", "request_rate_range", "f", "v"];

#[derive(Default)]
struct Results {
    runs: Vec<Run>,
    /// What the runs of this invocation have in common.
    common: Option<Run>,
    /// This invocation's runs by their load, with what has been printed of each.
    seen: Map<Sym, Seen>,
    section: Option<Section>,
    /// What the closing lines give of the latency, by their heading.
    closing: Option<Stat>,
}

#[derive(Clone, Copy)]
struct Seen {
    run: usize,
    part: Part,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Section,
    ClosingLine,
    Both,
}

/// The section that is being read.
struct Section {
    load: Load,
    figures: Run,
    last_line: u32,
}

#[derive(Clone, Copy)]
struct Load {
    key: Key,
    value: Sym,
}

impl Load {
    fn of(line: &Labelled<'_>) -> Option<Self> {
        let key = match line.label.to_ascii_lowercase().as_str() {
            "request concurrency" | "concurrency" => key::CONCURRENCY,
            "request rate" => key::REQUEST_RATE,
            _ => return None,
        };
        let value = number::printed(line.first_word().trim_end_matches(','))?;
        Some(Self {
            key,
            value: value.to_string().into(),
        })
    }
}

impl Section {
    /// Returns false for a line that is none of a section's.
    fn read(&mut self, line: &Labelled<'_>) -> bool {
        let run = &mut self.figures;
        if let Some(tag) = line.tag(CLIENT).or_else(|| client_latency(line.label)) {
            line.measure(run, tag);
            if let Some((_, deviation)) = line.value.split_once("standard deviation ") {
                run.records.extend(microseconds(
                    Tag::new(metric::REQUEST_LATENCY, Stat::Std),
                    deviation,
                    line.label,
                ));
            }
        } else if line.is("Avg request latency") {
            // An ensemble's own line comes before those of its models.
            if !run.has_metric(metric::SERVER_QUEUE_TIME) {
                run.records.extend(line.value.split(['(', '+']).filter_map(server_part));
            }
        } else {
            return false;
        }
        true
    }
}

/// The tag of `Avg latency` or `p99 latency`.
fn client_latency(label: &str) -> Option<Tag> {
    Some(Tag::new(
        metric::REQUEST_LATENCY,
        Stat::parse(label.strip_suffix(" latency")?)?,
    ))
}

/// From `queue 27 usec`.
fn server_part(text: &str) -> Option<Record> {
    let (name, time) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let metric = match name.trim() {
        "queue" => metric::SERVER_QUEUE_TIME,
        "compute input" => metric::SERVER_INPUT_TIME,
        "compute infer" | "compute" => metric::SERVER_COMPUTE_TIME,
        "compute output" => metric::SERVER_OUTPUT_TIME,
        _ => return None,
    };
    microseconds(Tag::avg(metric), time, "Avg request latency")
}

fn microseconds(tag: Tag, text: &str, origin: &str) -> Option<Record> {
    Some(Record::converted(
        tag,
        number::printed(text.split(' ').next()?)?,
        "us",
        origin,
    ))
}

impl Results {
    fn start_invocation(&mut self, above: &mut Preamble) {
        self.close_section();
        let mut common = ROW.tool.printed();
        above.take(PROGRAMS).describe(&mut common, FLAGS, LOAD_FLAGS);
        self.common = Some(common);
        self.seen.clear();
    }

    /// Output that was quoted without its opening lines starts an invocation too, where a command or a repeat shows it.
    fn enter(&mut self, part: Part, load: Load, above: &mut Preamble) {
        self.close_section();
        let is_repeat = self
            .seen
            .get(&load.value)
            .is_some_and(|seen| seen.part == Part::Both || seen.part == part);
        if self.common.is_none() || is_repeat || above.has_command(PROGRAMS) {
            self.start_invocation(above);
        }
    }

    fn close_section(&mut self) {
        if let Some(section) = self.section.take() {
            self.add(Part::Section, section.load, section.figures.records);
        }
    }

    /// Joins the other part of the same run, which has the same load and the same throughput.
    fn add(&mut self, part: Part, load: Load, records: Vec<Record>) {
        let tag = Tag::avg(metric::REQUEST_THROUGHPUT);
        let Some(throughput) = records
            .iter()
            .find(|record| record.tag == tag)
            .map(|record| record.value)
        else {
            return;
        };
        let is_other_part = |seen: &&mut Seen| {
            seen.part != Part::Both && seen.part != part && self.runs[seen.run].value(tag) == Some(throughput)
        };
        let run = match self.seen.get_mut(&load.value).filter(is_other_part) {
            Some(seen) => {
                seen.part = Part::Both;
                &mut self.runs[seen.run]
            }
            None => {
                self.seen.insert(
                    load.value,
                    Seen {
                        run: self.runs.len(),
                        part,
                    },
                );
                self.runs.push_mut(self.common.clone().unwrap_or_default())
            }
        };
        run.set(load.key, load.value);
        records.into_iter().for_each(|record| run.add(record));
    }

    /// From `2, throughput: 955.708 infer/sec, latency 4311 usec`.
    fn closing_figures(&self, text: &str) -> Option<Vec<Record>> {
        let (_, rates) = text.split_once(", throughput: ")?;
        let (throughput, latency) = rates.split_once(" infer/sec")?;
        let mut records = vec![Record::new(
            Tag::avg(metric::REQUEST_THROUGHPUT),
            number::printed(throughput)?,
            "throughput",
        )];
        let tag = Tag::new(metric::REQUEST_LATENCY, self.closing.unwrap_or(Stat::Avg));
        records.extend(
            latency
                .strip_prefix(", latency ")
                .and_then(|time| microseconds(tag, time, "latency")),
        );
        Some(records)
    }

    fn read_load(&mut self, load: Load, line: &Labelled<'_>, number: u32, above: &mut Preamble) -> bool {
        if let Some(records) = self.closing_figures(line.value) {
            self.enter(Part::ClosingLine, load, above);
            self.add(Part::ClosingLine, load, records);
        } else if line.is("Request concurrency") || line.value.contains("inference requests per second") {
            self.enter(Part::Section, load, above);
            self.section = Some(Section {
                load,
                figures: Run::default(),
                last_line: number,
            });
        } else {
            return false;
        }
        true
    }
}

impl Scanner for Results {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        // GenAI-Perf runs perf_analyzer, and then prints the same run in a box of its own.
        if above.last_command_holds("Running Perf Analyzer") {
            self.close_section();
            return text.starts_with("***");
        }
        if text.starts_with(UNSTABLE) {
            self.close_section();
            if let Some(run) = self.runs.last_mut().filter(|_| !self.seen.is_empty()) {
                run.note(Level::Warning, "perf_analyzer could not get a stable measurement.");
            }
            return true;
        }
        if text.starts_with("*** Measurement Settings") {
            self.start_invocation(above);
            return true;
        }
        if let Some(latency) = text.strip_prefix("Inferences/Second vs. Client ") {
            self.close_section();
            self.closing = latency.split(' ').next().and_then(Stat::parse);
            return true;
        }
        if self
            .section
            .as_ref()
            .is_some_and(|section| line.number - section.last_line > MOST_OTHER_LINES || text.starts_with("```"))
        {
            self.close_section();
        }
        let Some(labelled) = Labelled::of(text) else {
            return false;
        };
        if let Some(load) = Load::of(&labelled) {
            return self.read_load(load, &labelled, line.number, above);
        }
        if let Some(common) = self
            .common
            .as_mut()
            .filter(|_| labelled.is("Batch size") && self.seen.is_empty())
        {
            common.set_setting(key::BATCH_SIZE, labelled.value);
            return true;
        }
        let Some(section) = &mut self.section else { return false };
        // Each trial has a line of its own, of which there may be many.
        let is_own = section.read(&labelled) || text.starts_with("Pass [");
        if is_own {
            section.last_line = line.number;
        }
        is_own
    }

    fn is_listening(&self) -> bool {
        self.section.is_some()
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.close_section();
        Ok(self.runs)
    }
}
