//! The `Performance summary` that TensorRT's `trtexec` prints.

use crate::{
    import::{
        format::{Description, Form, Format, Line, Printed, Scanner, Tool},
        parts::{
            invocation::Invocation,
            labelled::{Label, Labelled, label},
            preamble::Preamble,
            settings::{Setting, own_setting, setting},
        },
        refusal::Refusal,
    },
    model::{Kind, Level, Record, Run, Stat, Status, Sym, Tag, key, metric, words::snake_case},
    source::number,
};

pub const FORMAT: Format = Format {
    description: Description {
        name: "trtexec",
        command: "trtexec --onnx=model.onnx > run.log",
        reads: "The printed summary",
    },
    tools: &[TOOL],
    forms: &[Form::Printed(Printed {
        marks: &[
            TITLE,
            "Selected Device:",
            "] Precision:",
            "TensorRT version:",
            "&&&& PASSED",
            "&&&& FAILED",
        ],
        programs: PROGRAMS,
        start: |_| Box::<Summaries>::default(),
    })],
};

const TOOL: Tool = Tool {
    name: "trtexec",
    kind: Kind::Batch,
};
const PROGRAMS: &[&str] = &["trtexec"];
const TITLE: &str = "=== Performance summary ===";
const MOST_OTHER_LINES: u32 = 5;

/// A query is a whole batch.
const TOTALS: &[Label] = &[
    label("Throughput", metric::REQUEST_THROUGHPUT),
    label("Total Host Walltime", metric::BENCHMARK_DURATION),
];
const FLAGS: &[Setting] = &[
    setting(key::MODEL, "onnx|loadEngine"),
    own_setting("shapes", "shapes|optShapes"),
    setting(key::BATCH_SIZE, "batch"),
    own_setting("streams", "infStreams|streams"),
];
const INCIDENTAL: &[&str] = &["saveEngine", "timingCacheFile", "verbose"];
/// By their labels, far above the summary.
const SETTINGS: &[Setting] = &[
    setting(key::GPU, "Selected Device"),
    setting(key::PRECISION, "Precision"),
    setting(key::TENSORRT_VERSION, "TensorRT version"),
];

#[derive(Default)]
struct Summaries {
    runs: Vec<Run>,
    /// With the settings that were printed since the last summary.
    next: Option<Run>,
    open_at: Option<u32>,
    /// No command stood above the last summary.
    lacks_command: bool,
}

impl Summaries {
    fn open(&mut self, above: &mut Preamble) -> &mut Run {
        let mut run = self.next.take().unwrap_or_else(|| TOOL.printed());
        let block = above.take(PROGRAMS);
        block.describe(&mut run, FLAGS, INCIDENTAL);
        self.lacks_command = block.invocation.is_none();
        self.runs.push_mut(run)
    }

    fn note_setting(&mut self, line: &Labelled<'_>) -> bool {
        let Some(setting) = SETTINGS.iter().find(|setting| line.is(setting.paths)) else {
            return false;
        };
        self.next
            .get_or_insert_with(|| TOOL.printed())
            .set(setting.key, line.value);
        true
    }

    /// The last line of a log repeats its command, which is all that a quoted tail has of it.
    fn end(&mut self, text: &str, above: &mut Preamble) {
        if text.starts_with("&&&& FAILED") && above.has_command(PROGRAMS) {
            let run = self.open(above);
            run.status = Status::Failed;
            run.note(Level::Warning, "trtexec failed before it had measured anything.");
        } else if self.lacks_command
            && let Some(run) = self.runs.last_mut()
            && let Some(command) = Invocation::of_command(text, PROGRAMS)
        {
            run.unset(key::BLOCK);
            command.describe(run, FLAGS, INCIDENTAL);
        }
        self.lacks_command = false;
        self.next = None;
        self.open_at = None;
    }
}

/// Returns false for a line that is none of a summary's.
fn read(line: &Labelled<'_>, run: &mut Run) -> bool {
    if let Some(tag) = line.tag(TOTALS) {
        line.measure(run, tag);
        return true;
    }
    let metric: Sym = match line.label {
        "Latency" => metric::REQUEST_LATENCY.into(),
        "GPU Compute Time" => metric::GPU_TIME.into(),
        "Enqueue Time" | "H2D Latency" | "D2H Latency" | "End-to-End Host Latency" => snake_case(line.label).into(),
        _ => return false,
    };
    run.records.extend(
        line.value
            .split(", ")
            .filter_map(|part| statistic(metric, part, line.label)),
    );
    true
}

/// From `mean = 0.04 ms` or `percentile(99%) = 0.05 ms`.
fn statistic(metric: Sym, text: &str, label: &str) -> Option<Record> {
    let (name, quantity) = text.split_once(" = ")?;
    let (digits, unit) = quantity.split_once(' ')?;
    let stat = Stat::parse(name.trim_start_matches("percentile(").trim_end_matches("%)"))?;
    Some(Record::converted(
        Tag::new(metric, stat),
        number::printed(digits)?,
        unit.split(' ').next()?,
        label,
    ))
}

impl Scanner for Summaries {
    fn line(&mut self, line: &Line<'_>, above: &mut Preamble) -> bool {
        let text = line.text.trim();
        if text.ends_with(TITLE) {
            self.open(above);
            self.open_at = Some(line.number);
            return true;
        }
        if text.starts_with("&&&& PASSED") || text.starts_with("&&&& FAILED") {
            self.end(text, above);
            return true;
        }
        self.open_at.take_if(|last| line.number - *last > MOST_OTHER_LINES);
        let Some(labelled) = Labelled::of(text) else {
            return false;
        };
        let run = self.runs.last_mut().filter(|_| self.open_at.is_some());
        if run.is_some_and(|run| read(&labelled, run)) {
            // The wall time is the last line that is read.
            self.open_at = (!labelled.is("Total Host Walltime")).then_some(line.number);
            return true;
        }
        self.note_setting(&labelled)
    }

    fn is_listening(&self) -> bool {
        self.open_at.is_some()
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<Run>, Refusal> {
        self.runs
            .retain(|run| !run.records.is_empty() || run.status == Status::Failed);
        Ok(self.runs)
    }
}
