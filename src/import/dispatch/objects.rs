//! The objects of one file, or its rows as objects: each goes to the format that it fits, or else is the user's own.

use crate::{
    import::{
        format::{self, Form, Gatherer, Take},
        refusal::{Reading, Refusal},
        registry::{self, FORMATS},
    },
    model::{Input, Kind, MAX_RUNS, Outcome, Run, Source, Status, key},
    source::json::{Json, Lookup},
};

/// Plain JSON or CSV in a folder may be a data set, so only this much is read unasked.
pub const MAX_UNCLAIMED: usize = 16 << 20;

pub fn recognise(object: &Json<'_>) -> Option<&'static format::Objects> {
    registry::forms().find_map(|form| match form {
        Form::Objects(objects) if objects.marks.iter().all(|mark| object.has(mark)) => Some(objects),
        _ => None,
    })
}

/// What the objects have given so far.
#[derive(Default)]
pub struct Collected {
    /// Of known formats.
    pub known: Vec<Run>,
    own: Vec<Run>,
    gatherer: Option<Box<dyn Gatherer>>,
    /// Why an object gave no runs. It stands for the whole file, unless another object gave some.
    refusal: Option<Refusal>,
    /// The same for an object that is something else than runs, such as a description of a system.
    other: Option<Outcome>,
}

impl Collected {
    pub fn add(&mut self, form: &format::Objects, object: &Json<'_>, input: &Input) {
        match form.take {
            Take::Together(start) => self.gatherer.get_or_insert_with(|| start(input)).add(object),
            Take::Each(read) => match read(object, input) {
                Ok(Outcome::Read(runs)) => runs.into_iter().for_each(|run| push(&mut self.known, run)),
                Ok(other) => self.other = Some(other),
                Err(refusal) => self.refusal = Some(refusal),
            },
        }
    }

    pub fn add_own(&mut self, run: Run) {
        if is_result(&run) || !run.dimensions.is_empty() {
            push(&mut self.own, run);
        }
    }

    pub fn is_known(&self) -> bool {
        !self.known.is_empty() || self.gatherer.is_some() || self.refusal.is_some() || self.other.is_some()
    }

    /// Refuses as soon as reading on is of no use.
    pub fn check(&mut self) -> Result<(), Refusal> {
        if self.known.len() + self.own.len() > MAX_RUNS {
            return Err(Refusal::Broken(format!(
                "It holds more than {MAX_RUNS} runs, which is the limit. Split the file."
            )));
        }
        if self.known.is_empty()
            && let Some(refusal) = self.refusal.take()
        {
            return Err(refusal);
        }
        Ok(())
    }

    pub fn check_size(&self, bytes: usize, input: &Input) -> Result<(), Refusal> {
        if !self.is_known() && !input.picked && bytes > MAX_UNCLAIMED {
            return Err(Refusal::Unrelated(
                "A large file of no known format. Open it by itself to read it as plain data.".into(),
            ));
        }
        Ok(())
    }

    pub fn finish(mut self, input: &Input) -> Reading {
        self.check()?;
        if let Some(gatherer) = self.gatherer {
            return Ok(Outcome::Read(gatherer.finish()));
        }
        if !self.known.is_empty() {
            self.known.extend(self.own.into_iter().filter(is_result));
            return Ok(Outcome::Read(self.known));
        }
        if let Some(other) = self.other {
            return Ok(other);
        }
        if !self.own.iter().any(is_result) {
            let why = "It holds no numbers to measure by. Check that this is the result and not its settings.";
            return Err(Refusal::NoResult(why.into()));
        }
        if input.picked || input.file_name().eq_ignore_ascii_case("metadata.json") {
            Ok(Outcome::Read(self.own))
        } else if input.is_named_as_data() {
            Ok(Outcome::Unclaimed(self.own))
        } else {
            Err(Refusal::unknown())
        }
    }
}

fn push(runs: &mut Vec<Run>, mut run: Run) {
    restore_kind(&mut run);
    // Most files hold one run, and a vector starts with room for four. Over 100,000 files that is most of the memory.
    if runs.is_empty() {
        runs.reserve_exact(1);
    }
    runs.push(run);
}

/// Exported runs come back as the kind that they were, so that they get the same headline metrics.
fn restore_kind(run: &mut Run) {
    let may_be_exported = run.kind == Kind::Other && run.sources.iter().all(|source| source.format != Source::OWN_JSON);
    if let Some(name) = run.dimension(key::TOOL).filter(|_| may_be_exported) {
        let mut tools = FORMATS.iter().flat_map(|format| format.tools);
        run.kind = tools
            .find(|tool| name == tool.name)
            .map_or(Kind::Other, |tool| tool.kind);
    }
}

/// A failure is a result too, though it has no figure.
fn is_result(run: &Run) -> bool {
    !run.records.is_empty() || run.status == Status::Failed
}
