//! The PyTorch profiler's trace, an event at a time.

use jiter::JiterError;

use super::event::{Event, Level};
use crate::{
    import::{
        format::{Reader, Tool},
        parts::streamed::{self, Document, damage},
        profile::{
            accumulator::Accumulator,
            events::{Span, Work},
            run::with_profile,
        },
        refusal::{Reading, Refusal},
    },
    model::{Family, Grade, Group, Input, Kind, Outcome, Run, key},
    source::{
        json::Lookup,
        json_stream::{Container, Visitor, Walker, reader},
    },
};

pub const TOOL: Tool = Tool {
    name: "pytorch",
    kind: Kind::Profile,
};

pub fn recognises(head: &str) -> bool {
    // With sorted keys, the first event's `args` ends before its `ph`.
    let mut first_event = head.split('}').take(2);
    head.starts_with('[') && first_event.any(|text| text.contains("\"ph\""))
        || head.contains("\"traceEvents\"")
        || head.contains("\"schemaVersion\"") && head.contains("Properties\"")
}

pub fn start(_: &Input) -> Box<dyn Reader> {
    let run = TOOL.fragment("PyTorch trace", Family::Alone, Grade::Raw);
    streamed::reader(Trace {
        run,
        events: Accumulator::default(),
        devices: Vec::new(),
    })
}

struct Trace {
    run: Run,
    events: Accumulator,
    /// The name of each GPU.
    devices: Vec<String>,
}

impl Trace {
    fn count(&mut self, event: &Event<'_>) -> Result<(), JiterError> {
        let Some(group) = event.group() else { return Ok(()) };
        let (Some(start), Some(duration)) = (event.start(), event.duration()) else {
            if group == Group::Gpu {
                self.events.lose_work();
            }
            return Ok(());
        };
        let gpu = if group == Group::Gpu { event.gpu() } else { None };
        let row = match self.events.known_row(group, event.name, gpu) {
            Some(row) => row,
            None => self
                .events
                .new_row(group, event.name, reader(event.name).next_str()?, gpu),
        };
        let span = Span {
            thread: event.lane(),
            start,
            duration,
        };
        match group {
            Group::Gpu => {
                let work = Work {
                    start: Some(start),
                    duration,
                    correlation: event.correlation(),
                    stream: Some(span.thread),
                    bytes: event.bytes(),
                    pageable: event.is_pageable_copy(),
                };
                self.events.work(row, &work, || event.launch());
            }
            Group::Api => self.events.call(row, &span, event.correlation()),
            _ => self.events.range(row, &span),
        }
        Ok(())
    }
}

impl Visitor for Trace {
    fn enters(&self, key: &str, container: Container, depth: usize) -> bool {
        depth == 0 || container == Container::Array && key == "traceEvents"
    }

    fn element(&mut self, name: &str, text: &[u8]) -> Result<usize, JiterError> {
        let mut json = reader(text);
        match name {
            "traceEvents" | "" if text.starts_with(b"{") => {
                let mut event = Event::default();
                event.read(&mut json, text, Level::Top)?;
                self.count(&event)?;
            }
            "deviceProperties" | "computeProperties" => {
                let devices = json.next_value()?;
                self.devices = devices
                    .items()
                    .iter()
                    .map(|device| device.text_at("name").unwrap_or_default().into())
                    .collect();
            }
            "distributedInfo" => self
                .run
                .set(key::RANK, json.next_value()?.text_at("rank").unwrap_or_default()),
            _ => json.next_skip()?,
        }
        Ok(json.current_index())
    }
}

impl Document for Trace {
    fn finish(mut self, walker: &Walker) -> Reading {
        let profile = self.events.finish(&mut self.run);
        match damage(walker) {
            Some(notice) if profile.activities.is_empty() => {
                return Err(Refusal::Broken(format!(
                    "{} No event came before. Export the trace again.",
                    notice.text
                )));
            }
            None if profile.activities.is_empty() => {
                let why = "This trace holds no PyTorch operator and no GPU work. Perfetto opens other kinds of trace.";
                return Err(Refusal::Unrelated(why.into()));
            }
            Some(notice) => self.run.notify(notice),
            None => {}
        }
        let used = profile
            .gpus
            .first()
            .and_then(|used| self.devices.get(usize::from(used.gpu)));
        if let Some(name) = used.or(self.devices.first()) {
            self.run.set(key::GPU, name);
        }
        Ok(Outcome::Read(vec![with_profile(self.run, profile)]))
    }
}
