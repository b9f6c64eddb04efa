//! The tables of nccl-tests and rccl-tests. A row is a run.

use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner, Tool},
        parts::preamble::Preamble,
        refusal::Refusal,
    },
    model::{Kind, Level, Metric, Record, Run, Set, Status, Tag, key, metric},
    source::number,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "nccl-tests",
        command: "all_reduce_perf -b 8 -e 1G -f 2 -g 8 > nccl.log",
        reads: "The printed table, a run for each size",
    },
    tools: &[TOOL],
    forms: &[Form::Printed(Printed {
        marks: &["busbw", " Rank ", "Collective test starting:"],
        programs: PROGRAMS,
        start: |_| Box::<Tables>::default(),
    })],
};

const TOOL: Tool = Tool {
    name: "nccl-tests",
    kind: Kind::Collective,
};
const PROGRAMS: &[&str] = &[
    "reduce_perf",
    "gather_perf",
    "scatter_perf",
    "broadcast_perf",
    "alltoall_perf",
    "alltoallv_perf",
    "sendrecv_perf",
    "hypercube_perf",
];
/// Flags that choose the rows, which say the same themselves.
const FLAGS_IN_OUTPUT: &[&str] = &[
    "b",
    "e",
    "f",
    "i",
    "d",
    "o",
    "minbytes",
    "maxbytes",
    "stepfactor",
    "stepbytes",
];

#[derive(Default)]
struct Tables {
    runs: Vec<Run>,
    /// What was printed since the last table.
    collective: String,
    ranks: Set<u32>,
    gpu: String,
    /// What the runs of the open table have in common.
    common: Option<Run>,
}

/// The four figures that a row has twice.
struct Figures<'a> {
    time: &'a str,
    algorithm: &'a str,
    bus: &'a str,
    wrong: &'a str,
}

impl<'a> Figures<'a> {
    fn of([time, algorithm, bus, wrong]: [&'a str; 4]) -> Self {
        Self {
            time,
            algorithm,
            bus,
            wrong,
        }
    }

    /// Older versions print the largest rounding error here, with an exponent.
    fn has_wrong_values(&self) -> bool {
        self.wrong.parse::<u64>().is_ok_and(|count| count > 0)
    }
}

impl Tables {
    fn open(&mut self, above: &mut Preamble) {
        let block = above.take(PROGRAMS);
        let mut common = TOOL.printed();
        let gpu_flags: &[&str] = if self.ranks.is_empty() { &[] } else { &["g", "ngpus"] };
        block.describe(&mut common, &[], &[FLAGS_IN_OUTPUT, gpu_flags].concat());
        let printed = std::mem::take(&mut self.collective);
        let program = block
            .invocation
            .as_ref()
            .filter(|_| printed.is_empty())
            .map_or(&printed, |command| &command.program);
        common.set(key::COLLECTIVE, program.split("_perf").next().unwrap_or_default());
        common.set(key::GPU, std::mem::take(&mut self.gpu));
        if !self.ranks.is_empty() {
            common.set(key::GPUS, self.ranks.len().to_string());
        }
        self.ranks.clear();
        self.common = Some(common);
    }

    /// Takes in `Rank 0 Group 0 Pid 7 on HOST device 0 [0000:19:00] NAME`.
    fn note_rank(&mut self, text: &str) -> Option<()> {
        let rank = text.strip_prefix("Rank ")?.split_whitespace().next()?.parse().ok()?;
        let (_, name) = text.split_once(" device ")?.1.split_once("] ")?;
        self.ranks.insert(rank);
        name.clone_into(&mut self.gpu);
        Some(())
    }

    /// The columns between the type and the figures vary, and may be blank, so the figures are counted from the right.
    fn row(&self, text: &str) -> Option<Run> {
        let common = self
            .common
            .as_ref()
            .filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))?;
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let (rest, in_place) = words.split_last_chunk()?;
        let (settings, out_of_place) = rest.split_last_chunk()?;
        let [size, count, data_type, others @ ..] = settings else {
            return None;
        };
        let out_of_place = Figures::of(*out_of_place);
        let in_place = Figures::of(*in_place);
        size.parse::<u64>().and(count.parse::<u64>()).ok()?;
        // Bandwidths always have decimals, which shows that no column is missing or cut off.
        if [out_of_place.algorithm, out_of_place.bus, in_place.bus]
            .iter()
            .any(|figure| !figure.contains(['.', ',']))
        {
            return None;
        }
        let record = |metric: Metric, figure: &str, unit: &str| {
            Some(Record::converted(
                Tag::avg(metric),
                number::printed(figure)?,
                unit,
                "its row",
            ))
        };
        let mut run = common.clone();
        run.records = vec![
            record(metric::BUS_BANDWIDTH, out_of_place.bus, "GB/s")?,
            record(metric::IN_PLACE_BUS_BANDWIDTH, in_place.bus, "GB/s")?,
            record(metric::ALGORITHM_BANDWIDTH, out_of_place.algorithm, "GB/s")?,
            record(metric::WALL_TIME, out_of_place.time, "us")?,
        ];
        run.set(key::MESSAGE_SIZE, size);
        run.set(key::DATA_TYPE, data_type);
        if let Some(operation) = others
            .first()
            .filter(|word| word.starts_with(char::is_alphabetic) && **word != "none")
        {
            run.set(key::OPERATION, operation);
        }
        if out_of_place.has_wrong_values() || in_place.has_wrong_values() {
            run.status = Status::Invalid;
            run.note(Level::Warning, "The collective gave wrong values.");
        }
        Some(run)
    }
}

impl Scanner for Tables {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim_start_matches(['#', ' ']).trim_end();
        if let Some(run) = self.row(text) {
            self.runs.push(run);
        } else if text.starts_with("size ") && text.contains(" algbw ") {
            self.open(above);
        } else if let Some(program) = text.strip_prefix("Collective test starting: ") {
            program.clone_into(&mut self.collective);
        } else if text.starts_with("Avg bus bandwidth") {
            self.common = None;
        } else {
            // Its other remarks are no headings for the next table.
            return self.note_rank(text).is_some()
                || line.whole.starts_with('#') && (self.common.is_some() || !self.ranks.is_empty());
        }
        true
    }

    fn is_listening(&self) -> bool {
        self.common.is_some() || !self.ranks.is_empty()
    }

    fn finish(self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        if self.runs.is_empty() && self.common.is_some() {
            return Err(Refusal::NoResult(
                "nccl-tests printed its header, but no whole row. It may have crashed or hung.".into(),
            ));
        }
        Ok(self.runs)
    }
}
