//! JSON documents, arrays and lines, and rows of tables: hands each object to the format that it fits.

use jiter::JiterError;

use super::{
    Reader, Reading, Refusal,
    registry::{Gatherer, OBJECTS, ObjectFormat, Read, TELLTALES},
    results::plain,
};
use crate::{
    model::{Input, Level, MAX_RUNS, Notice, Outcome, Run, Status},
    source::{
        json::{Json, Lookup},
        json_stream::{Visitor, Walker, reader},
    },
};

/// Plain JSON or CSV in a folder may be a data set, so only this much is read unasked.
pub const MAX_UNCLAIMED: usize = 16 << 20;

pub fn recognise(object: &Json<'_>) -> Option<&'static ObjectFormat> {
    OBJECTS
        .iter()
        .find(|format| format.marks.iter().all(|mark| object.has(mark)))
}

/// What the objects of one file have given so far.
#[derive(Default)]
pub struct Objects {
    runs: Vec<Run>,
    plain: Vec<Run>,
    gatherer: Option<Box<dyn Gatherer>>,
    /// An outcome that stands for the whole file.
    verdict: Option<Reading>,
}

impl Objects {
    pub fn add(&mut self, format: &ObjectFormat, object: &Json<'_>, input: &Input) {
        let reading = match format.read {
            Read::Mapped(mapping) => Ok(Outcome::Read(mapping.read(object, input))),
            Read::With(read) => read(object, input),
            Read::Gathered(start) => return self.gatherer.get_or_insert_with(|| start(input)).add(object),
            Read::Repeats(why) => Err(Refusal::Repeat(why)),
            Read::Altered => Err(Refusal::Unrelated("This is a profiler's table whose header or columns were changed. Use the file as the profiler wrote it.".into())),
            Read::Declined(tool) => Err(Refusal::Unrelated(format!(
                "This is {tool} output, which perfdrop has no reader for. Save the figures as a CSV with one run a row."
            ))),
        };
        match reading {
            Ok(Outcome::Read(runs)) => runs.into_iter().for_each(|run| push_sparingly(&mut self.runs, run)),
            other => self.verdict = Some(other),
        }
    }

    pub fn add_plain(&mut self, run: Run) {
        if is_result(&run) || !run.dimensions.is_empty() {
            push_sparingly(&mut self.plain, run);
        }
    }

    pub fn is_known(&self) -> bool {
        !self.runs.is_empty() || self.gatherer.is_some() || self.verdict.is_some()
    }

    /// Refuses as soon as reading on is of no use.
    pub fn check(&mut self, bytes: usize, input: &Input) -> Result<(), Refusal> {
        if self.runs.len() + self.plain.len() > MAX_RUNS {
            return Err(Refusal::Broken(format!(
                "It holds more than {MAX_RUNS} runs, which is the limit. Split the file."
            )));
        }
        if !self.is_known() && !input.picked && bytes > MAX_UNCLAIMED {
            return Err(Refusal::Unrelated(
                "A large file of no known format. Open it by itself to read it as plain data.".into(),
            ));
        }
        self.verdict
            .take_if(|verdict| verdict.is_err() && self.runs.is_empty())
            .map_or(Ok(()), |verdict| verdict.map(drop))
    }

    pub fn finish(mut self, input: &Input) -> Reading {
        self.check(0, input)?;
        if let Some(gatherer) = self.gatherer {
            return Ok(gatherer.finish());
        }
        let claimed = !self.runs.is_empty() || input.picked || input.file_name().eq_ignore_ascii_case("metadata.json");
        match self.verdict {
            Some(verdict) if self.runs.is_empty() => verdict,
            _ if self.runs.is_empty() && !self.plain.iter().any(is_result) => Err(Refusal::NoResult(
                "It holds no numbers to measure by. Check that this is the result and not its settings.".into(),
            )),
            _ if claimed && self.runs.is_empty() => Ok(Outcome::Read(self.plain)),
            _ if claimed => {
                self.runs.extend(self.plain.into_iter().filter(is_result));
                Ok(Outcome::Read(self.runs))
            }
            _ if input.is_named_as_data() => Ok(Outcome::Unclaimed(self.plain)),
            _ => Err(Refusal::unknown()),
        }
    }
}

/// Most files hold one run, and a vector starts with room for four. Over 100,000 files that is most of the memory.
fn push_sparingly(runs: &mut Vec<Run>, run: Run) {
    if runs.is_empty() {
        runs.reserve_exact(1);
    }
    runs.push(run);
}

/// A failure is a result too, though it has no figure.
fn is_result(run: &Run) -> bool {
    !run.records.is_empty() || run.status == Status::Failed
}

pub struct Documents {
    walker: Walker,
    taken: Taken,
    bytes: usize,
    looks_like_result: bool,
}

struct Taken {
    input: Input,
    objects: Objects,
}

impl Documents {
    pub fn new(input: &Input) -> Self {
        let taken = Taken {
            input: input.clone(),
            objects: Objects::default(),
        };
        Self {
            walker: Walker::default(),
            taken,
            bytes: 0,
            looks_like_result: false,
        }
    }

    pub fn read_all(text: &str, input: &Input) -> Reading {
        let mut documents = Box::new(Self::new(input));
        documents.read(text, true)?;
        documents.finish()
    }
}

impl Visitor for Taken {
    fn enters(&self, _: &str, opens: u8, depth: usize) -> bool {
        opens == b'[' && depth == 0
    }

    fn element(&mut self, _: &str, text: &[u8]) -> Result<usize, JiterError> {
        let mut json = reader(text);
        let object = json.next_value()?;
        match recognise(&object) {
            Some(format) => self.objects.add(format, &object, &self.input),
            None => plain::read_object(&object, &self.input)
                .into_iter()
                .for_each(|run| self.objects.add_plain(run)),
        }
        Ok(json.current_index())
    }
}

impl Reader for Documents {
    fn read(&mut self, text: &str, last: bool) -> Result<usize, Refusal> {
        let done = self.walker.walk(text, last, &mut self.taken);
        if !self.taken.objects.is_known() && self.bytes == 0 {
            let head = &text[..text.floor_char_boundary(super::HEAD)];
            self.looks_like_result = TELLTALES.iter().any(|key| head.contains(key));
        }
        let seen = if self.looks_like_result {
            0
        } else {
            self.bytes + text.len()
        };
        self.bytes += done;
        self.taken.objects.check(seen, &self.taken.input).map(|()| done)
    }

    fn finish(self: Box<Self>) -> Reading {
        let damage = damage(&self.walker);
        match (self.taken.objects.finish(&self.taken.input), damage) {
            (Ok(mut outcome), Some(notice)) => {
                // Runs that stand before the damage are whole, unless they were gathered from the whole file.
                let whole = |run: &Run| {
                    run.sources
                        .iter()
                        .all(|source| source.grade != crate::model::Grade::Raw)
                };
                if let Some(run) = outcome.runs_mut().last_mut() {
                    run.notify(Notice {
                        level: if whole(run) { Level::Cut } else { Level::Partial },
                        ..notice
                    });
                }
                Ok(outcome)
            }
            (Err(Refusal::Unrelated(_) | Refusal::NoResult(_) | Refusal::Garbled(_)), Some(notice)) => {
                let line = notice.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
                let refuse = if self.looks_like_result {
                    Refusal::Broken
                } else {
                    Refusal::Garbled
                };
                Err(refuse(format!(
                    "{line}{} Copy the file again, or run the tool again.",
                    notice.text
                )))
            }
            (reading, _) => reading,
        }
    }
}

/// What a walk could not read, if anything.
pub fn damage(walker: &Walker) -> Option<Notice> {
    let cut = if walker.cut {
        "The file is cut off in the middle of its JSON, so its end is missing."
    } else {
        ""
    };
    let Some((line, cause)) = &walker.first_fault else {
        return walker.cut.then(|| Notice::new(Level::Partial, cut));
    };
    let what = if walker.skipped == 1 {
        "One entry is".into()
    } else {
        format!("{} entries are", walker.skipped)
    };
    Some(
        Notice::new(
            Level::Partial,
            format!("{what} not valid JSON ({cause}) and could not be read. {cut}").trim_end(),
        )
        .at(*line),
    )
}

/// A perfdrop report or link, which `report` decodes.
#[derive(Default)]
pub struct Whole(String);

impl Reader for Whole {
    fn read(&mut self, text: &str, _: bool) -> Result<usize, Refusal> {
        const LIMIT: usize = 1 << 30;
        self.0.push_str(text);
        if self.0.len() > LIMIT {
            Err(Refusal::Broken(Refusal::too_large("The report", LIMIT)))
        } else {
            Ok(text.len())
        }
    }

    fn finish(self: Box<Self>) -> Reading {
        Ok(Outcome::Report(self.0))
    }
}
