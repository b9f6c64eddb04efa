//! JSON documents, arrays and lines, an object at a time.

use jiter::JiterError;

use super::objects::{Collected, recognise};
use crate::{
    import::{
        format::{Form, Reader},
        formats::own,
        parts::streamed::damage,
        refusal::{Reading, Refusal},
        registry,
    },
    model::{Grade, Input, Level, Notice, Run},
    source::json_stream::{Container, Supply, Visitor, Walker, reader},
};

/// How much of a file its format is recognised by.
pub const HEAD: usize = 64 << 10;

pub struct Documents {
    walker: Walker,
    objects: Objects,
    /// How much of the text is done with.
    bytes: usize,
    looks_like_result: bool,
}

struct Objects {
    input: Input,
    collected: Collected,
}

/// The reader of JSON that starts with `head`.
pub fn reader_for(input: &Input, head: &str) -> Box<dyn Reader> {
    for form in registry::forms() {
        if let Form::Stream { recognises, start } = form
            && recognises(head)
        {
            return start(input);
        }
    }
    Box::new(Documents::new(input))
}

/// Reads the JSON that starts at `start` in a text that is at hand.
pub fn read_all(text: &str, start: usize, input: &Input) -> Reading {
    let mut reader = reader_for(input, &text[start..text.floor_char_boundary(start + HEAD)]);
    // From its first line, so that messages have the right line numbers.
    reader.read(text, Supply::Ended)?;
    reader.finish()
}

impl Documents {
    pub fn new(input: &Input) -> Self {
        Self {
            walker: Walker::default(),
            objects: Objects {
                input: input.clone(),
                collected: Collected::default(),
            },
            bytes: 0,
            looks_like_result: false,
        }
    }

    /// The runs of known formats, whatever else the text holds.
    pub fn known_runs(text: &str, input: &Input) -> Vec<Run> {
        let mut documents = Self::new(input);
        documents.walker.walk(text, Supply::Ended, &mut documents.objects);
        documents.objects.collected.known
    }
}

impl Visitor for Objects {
    fn enters(&self, _: &str, container: Container, depth: usize) -> bool {
        container == Container::Array && depth == 0
    }

    fn element(&mut self, _: &str, text: &[u8]) -> Result<usize, JiterError> {
        let mut json = reader(text);
        let object = json.next_value()?;
        match recognise(&object) {
            Some(form) => self.collected.add(form, &object, &self.input),
            None => own::json::read(&object, &self.input)
                .into_iter()
                .for_each(|run| self.collected.add_own(run)),
        }
        Ok(json.current_index())
    }
}

impl Reader for Documents {
    fn read(&mut self, text: &str, supply: Supply) -> Result<usize, Refusal> {
        let done = self.walker.walk(text, supply, &mut self.objects);
        let Objects { input, collected } = &mut self.objects;
        if !collected.is_known() && self.bytes == 0 {
            self.looks_like_result = has_telltale(&text[..text.floor_char_boundary(HEAD)]);
        }
        if !self.looks_like_result {
            collected.check_size(self.bytes + text.len(), input)?;
        }
        collected.check()?;
        self.bytes += done;
        Ok(done)
    }

    fn finish(self: Box<Self>) -> Reading {
        let reading = self.objects.collected.finish(&self.objects.input);
        let Some(notice) = damage(&self.walker) else {
            return reading;
        };
        match reading {
            Ok(mut outcome) => {
                if let Some(run) = outcome.runs_mut().last_mut() {
                    tell_of_damage(run, notice);
                }
                Ok(outcome)
            }
            Err(Refusal::Unrelated(_) | Refusal::NoResult(_) | Refusal::Garbled(_)) => {
                let line = notice.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
                let why = format!("{line}{} Copy the file again, or run the tool again.", notice.text);
                Err(if self.looks_like_result {
                    Refusal::Broken(why)
                } else {
                    Refusal::Garbled(why)
                })
            }
            Err(refusal) => Err(refusal),
        }
    }
}

fn has_telltale(head: &str) -> bool {
    registry::forms().any(|form| matches!(form, Form::Telltales(keys) if keys.iter().any(|key| head.contains(key))))
}

/// A run that stands before the damage is whole, unless it was gathered from the whole file.
fn tell_of_damage(run: &mut Run, notice: Notice) {
    let is_gathered = run.sources.iter().any(|source| source.grade == Grade::Raw);
    let level = if is_gathered { Level::Partial } else { Level::Cut };
    run.notify(Notice { level, ..notice });
}
