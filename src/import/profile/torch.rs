//! The PyTorch profiler's trace, an event at a time.

use jiter::{Jiter, JiterError, Peek};

use super::{
    accumulator::{Accumulator, Span, Work},
    profile_run, with_profile,
};
use crate::{
    import::{Reader, Reading, Refusal, documents::damage},
    model::{Family, Grade, Group, Launch, Outcome, Run},
    source::{
        json::Lookup,
        json_stream::{Visitor, Walker, reader},
        number,
    },
};

pub fn recognises(head: &str) -> bool {
    let first_event = head.split('}').next().unwrap_or_default();
    head.starts_with('[') && first_event.contains("\"ph\"")
        || head.contains("\"traceEvents\"")
        || head.contains("\"schemaVersion\"") && head.contains("Properties\"")
}

pub fn start() -> Box<dyn Reader> {
    let run = profile_run("pytorch", "PyTorch trace", Family::Alone, Grade::Raw);
    Box::new((
        Walker::default(),
        Trace {
            run,
            events: Accumulator::default(),
            devices: Vec::new(),
        },
    ))
}

struct Trace {
    run: Run,
    events: Accumulator,
    devices: Vec<String>,
}

/// An event's fields as they stand in the file. Most are never decoded.
#[derive(Default)]
struct Event<'a> {
    phase: &'a [u8],
    category: &'a [u8],
    name: &'a [u8],
    process: &'a [u8],
    thread: &'a [u8],
    start: &'a [u8],
    duration: &'a [u8],
    correlation: &'a [u8],
    device: &'a [u8],
    bytes: &'a [u8],
    grid: &'a [u8],
    block: &'a [u8],
    registers: &'a [u8],
    shared: &'a [u8],
}

impl<'a> Event<'a> {
    fn read(&mut self, json: &mut Jiter<'a>, text: &'a [u8], in_args: bool) -> Result<(), JiterError> {
        let mut key = json.next_object_bytes()?;
        while let Some(name) = key {
            let is_args = !in_args && name == b"args";
            let field = match (in_args, name) {
                (false, b"ph") => Some(&mut self.phase),
                (false, b"cat") => Some(&mut self.category),
                (false, b"name") => Some(&mut self.name),
                (false, b"pid") => Some(&mut self.process),
                (false, b"tid") => Some(&mut self.thread),
                (false, b"ts") => Some(&mut self.start),
                (false, b"dur") => Some(&mut self.duration),
                (true, b"correlation") => Some(&mut self.correlation),
                (true, b"device") => Some(&mut self.device),
                (true, b"bytes") => Some(&mut self.bytes),
                (true, b"grid") => Some(&mut self.grid),
                (true, b"block") => Some(&mut self.block),
                (true, b"registers per thread") => Some(&mut self.registers),
                (true, b"shared memory") => Some(&mut self.shared),
                _ => None,
            };
            let (peek, start) = (json.peek()?, json.current_index());
            if is_args && peek == Peek::Object {
                self.read(json, text, true)?;
            } else {
                json.known_skip(peek)?;
                field
                    .into_iter()
                    .for_each(|field| *field = &text[start..json.current_index()]);
            }
            key = json.next_key_bytes()?;
        }
        Ok(())
    }

    fn launch(&self) -> Option<Launch> {
        let shape = |text: &[u8]| {
            let sides = str::from_utf8(text)
                .ok()?
                .trim_matches(['[', ']'])
                .split(',')
                .map(|side| side.trim().parse().ok());
            sides.collect::<Option<Vec<u32>>>()?.try_into().ok()
        };
        Some(Launch {
            grid: shape(self.grid)?,
            block: shape(self.block)?,
            registers: whole(self.registers),
            shared_bytes: whole(self.shared),
        })
    }
}

impl Trace {
    fn event(&mut self, event: &Event<'_>) -> Result<(), JiterError> {
        let group = match unquoted(event.category) {
            _ if event.phase != b"\"X\"" => return Ok(()),
            // Older versions record a step as an operator.
            b"cpu_op" | b"Operator" if event.name.starts_with(b"\"ProfilerStep#") => Group::Range,
            b"cpu_op" | b"Operator" => Group::Operator,
            b"cuda_runtime" | b"cuda_driver" | b"Runtime" => Group::Api,
            b"kernel" | b"gpu_memcpy" | b"gpu_memset" | b"Kernel" | b"Memcpy" | b"Memset" => Group::Gpu,
            b"user_annotation" => Group::Range,
            _ => return Ok(()),
        };
        let duration = nanoseconds(event.duration).and_then(|duration| u64::try_from(duration).ok());
        let (Some(start), Some(duration), [b'"', ..]) = (nanoseconds(event.start), duration, event.name) else {
            return Ok(());
        };
        let gpu = if group == Group::Gpu {
            whole(event.device).or_else(|| whole(event.process))
        } else {
            None
        };
        let row = match self.events.known_row(group, event.name, gpu) {
            Some(row) => row,
            None => self
                .events
                .new_row(group, event.name, reader(event.name).next_str()?, gpu),
        };
        let correlation = number::digits(event.correlation);
        if group == Group::Gpu {
            let pageable = !event.bytes.is_empty() && memchr::memmem::find(event.name, b"Pageable").is_some();
            let work = Work {
                start: Some(start),
                duration,
                correlation,
                bytes: whole(event.bytes),
                pageable,
            };
            self.events.work(row, &work, || event.launch());
            return Ok(());
        }
        // FNV-1a: the two are a few bytes long.
        let owner = unquoted(event.process).iter().chain(b"/").chain(unquoted(event.thread));
        let thread = owner.fold(0_u64, |hash, byte| {
            (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
        });
        let span = Span {
            thread: thread as i64,
            start,
            duration,
        };
        if group == Group::Api {
            self.events.call(row, &span, correlation);
        } else {
            self.events.range(row, &span);
        }
        Ok(())
    }
}

impl Visitor for Trace {
    fn enters(&self, key: &str, opens: u8, depth: usize) -> bool {
        depth == 0 || opens == b'[' && key == "traceEvents"
    }

    fn element(&mut self, key: &str, text: &[u8]) -> Result<usize, JiterError> {
        let mut json = reader(text);
        match key {
            "traceEvents" | "" if text.starts_with(b"{") => {
                let mut event = Event::default();
                event.read(&mut json, text, false)?;
                self.event(&event)?;
            }
            "deviceProperties" | "computeProperties" => {
                self.devices = json
                    .next_value()?
                    .items()
                    .iter()
                    .map(|device| device.text_at("name").unwrap_or_default().into())
                    .collect();
            }
            "distributedInfo" => self
                .run
                .set("rank", json.next_value()?.text_at("rank").unwrap_or_default()),
            _ => json.next_skip()?,
        }
        Ok(json.current_index())
    }
}

impl Reader for (Walker, Trace) {
    fn read(&mut self, text: &str, last: bool) -> Result<usize, Refusal> {
        Ok(self.0.walk(text, last, &mut self.1))
    }

    fn finish(self: Box<Self>) -> Reading {
        let (
            walker,
            Trace {
                mut run,
                events,
                devices,
            },
        ) = *self;
        let profile = events.finish();
        match (damage(&walker), profile.activities.is_empty()) {
            (Some(notice), true) => {
                return Err(Refusal::Broken(format!(
                    "{} No event came before. Export the trace again.",
                    notice.text
                )));
            }
            (None, true) => {
                return Err(Refusal::Unrelated(
                    "This trace holds no PyTorch operator and no GPU work. Perfetto opens other kinds of trace.".into(),
                ));
            }
            (notice, false) => notice.into_iter().for_each(|notice| run.notify(notice)),
        }
        let device = profile
            .gpus
            .first()
            .and_then(|used| devices.get(usize::from(used.gpu)))
            .or(devices.first());
        run.set("gpu", device.map_or("", String::as_str));
        Ok(Outcome::Read(vec![with_profile(run, profile)]))
    }
}

fn unquoted(text: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = text {
        inner
    } else {
        text
    }
}

fn whole<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(unquoted(text)).ok()?.parse().ok()
}

/// Microseconds as whole nanoseconds. A double would lose the last digits of a time since 1970.
fn nanoseconds(text: &[u8]) -> Option<i64> {
    let text = unquoted(text);
    let (micros, fraction) = text.split_at(text.iter().position(|byte| *byte == b'.').unwrap_or(text.len()));
    let exact = || {
        let thousandths = match fraction.len() {
            0 => 0,
            length @ 2..=4 => number::digits(&fraction[1..])? * [100, 10, 1][length - 2],
            _ => {
                (number::digits(
                    fraction
                        .get(1..5)
                        .filter(|_| number::digits(&fraction[1..]).is_some())?,
                )? + 5)
                    / 10
            }
        };
        number::digits(micros)
            .filter(|micros| *micros < i64::MAX / 1001)
            .map(|micros| micros * 1000 + thousandths)
    };
    exact().or_else(|| {
        whole::<f64>(text)
            .filter(|micros| micros.is_finite())
            .map(|micros| (micros * 1e3).round() as i64)
    })
}
