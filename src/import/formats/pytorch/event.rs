//! One event of a trace, with its fields as they stand in the file. Most are never decoded, which is where the speed is.

use jiter::{Jiter, JiterError, Peek};

use crate::{
    import::profile::quantity::triple,
    model::{Group, Launch},
    source::number,
};

#[derive(Default)]
pub struct Event<'a> {
    phase: &'a [u8],
    category: &'a [u8],
    /// A JSON string, with its quotes and escapes.
    pub name: &'a [u8],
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

/// Which object of an event is being read.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Top,
    Args,
}

impl<'a> Event<'a> {
    /// Reads the object that `json` is at. `text` is all that `json` reads from.
    pub fn read(&mut self, json: &mut Jiter<'a>, text: &'a [u8], level: Level) -> Result<(), JiterError> {
        let mut key = json.next_object_bytes()?;
        while let Some(name) = key {
            let is_args = level == Level::Top && name == b"args";
            let field = self.field(level, name);
            let peek = json.peek()?;
            let start = json.current_index();
            if is_args && peek == Peek::Object {
                self.read(json, text, Level::Args)?;
            } else {
                json.known_skip(peek)?;
                if let Some(field) = field {
                    *field = &text[start..json.current_index()];
                }
            }
            key = json.next_key_bytes()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, level: Level, name: &[u8]) -> Option<&mut &'a [u8]> {
        Some(match (level, name) {
            (Level::Top, b"ph") => &mut self.phase,
            (Level::Top, b"cat") => &mut self.category,
            (Level::Top, b"name") => &mut self.name,
            (Level::Top, b"pid") => &mut self.process,
            (Level::Top, b"tid") => &mut self.thread,
            (Level::Top, b"ts") => &mut self.start,
            (Level::Top, b"dur") => &mut self.duration,
            (Level::Args, b"correlation") => &mut self.correlation,
            (Level::Args, b"device") => &mut self.device,
            (Level::Args, b"bytes") => &mut self.bytes,
            (Level::Args, b"grid") => &mut self.grid,
            (Level::Args, b"block") => &mut self.block,
            (Level::Args, b"registers per thread") => &mut self.registers,
            (Level::Args, b"shared memory") => &mut self.shared,
            _ => return None,
        })
    }

    /// `None` for an event that is no work, call or range.
    pub fn group(&self) -> Option<Group> {
        if self.phase != b"\"X\"" || !self.name.starts_with(b"\"") {
            return None;
        }
        Some(match unquoted(self.category) {
            // Older versions record a step as an operator.
            b"cpu_op" | b"Operator" if self.name.starts_with(b"\"ProfilerStep#") => Group::Range,
            b"cpu_op" | b"Operator" => Group::Operator,
            b"cuda_runtime"
            | b"cuda_driver"
            | b"xpu_runtime"
            | b"xpu_driver"
            | b"mtia_runtime"
            | b"privateuse1_runtime"
            | b"Runtime" => Group::Api,
            b"kernel" | b"gpu_memcpy" | b"gpu_memset" | b"Kernel" | b"Memcpy" | b"Memset" => Group::Gpu,
            b"user_annotation" => Group::Range,
            _ => return None,
        })
    }

    pub fn start(&self) -> Option<i64> {
        nanoseconds(self.start)
    }

    pub fn duration(&self) -> Option<u64> {
        nanoseconds(self.duration)?.try_into().ok()
    }

    pub fn gpu(&self) -> Option<u16> {
        whole(self.device).or_else(|| whole(self.process))
    }

    pub fn bytes(&self) -> Option<u64> {
        whole(self.bytes)
    }

    pub fn is_pageable_copy(&self) -> bool {
        !self.bytes.is_empty() && memchr::memmem::find(self.name, b"Pageable").is_some()
    }

    /// A number for the event's thread or stream, which tells processes apart too.
    pub fn lane(&self) -> i64 {
        hash(unquoted(self.process).iter().chain(b"/").chain(unquoted(self.thread)))
    }

    /// Each rank numbers its own launches. A merged trace has the rank in its processes' names, as in `[TP00] 7`.
    pub fn correlation(&self) -> Option<i64> {
        let number = number::digits(self.correlation)?;
        let [b'"', b'[', name @ ..] = self.process else {
            return Some(number);
        };
        let rank = hash(name.iter().take_while(|byte| **byte != b']'));
        Some(number ^ (rank << 32))
    }

    pub fn launch(&self) -> Option<Launch> {
        Some(Launch {
            grid: triple(str::from_utf8(self.grid).ok()?)?,
            block: triple(str::from_utf8(self.block).ok()?)?,
            registers: whole(self.registers),
            shared_bytes: whole(self.shared),
        })
    }
}

/// FNV-1a, which is the quickest for a few bytes.
fn hash<'a>(bytes: impl Iterator<Item = &'a u8>) -> i64 {
    bytes.fold(0, |hash, byte| (hash ^ i64::from(*byte)).wrapping_mul(0x100_0000_01b3))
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

/// Microseconds as whole nanoseconds.
fn nanoseconds(text: &[u8]) -> Option<i64> {
    let rounded = || {
        whole::<f64>(text)
            .filter(|micros| micros.is_finite())
            .map(|micros| (micros * 1e3).round() as i64)
    };
    exact_nanoseconds(unquoted(text)).or_else(rounded)
}

/// Digit by digit, since a double would lose the last digits of a time since 1970.
fn exact_nanoseconds(text: &[u8]) -> Option<i64> {
    let (micros, fraction) = text.split_at(text.iter().position(|byte| *byte == b'.').unwrap_or(text.len()));
    let thousandths = match fraction.get(1..).unwrap_or_default() {
        [] => 0,
        tenths @ [_] => number::digits(tenths)? * 100,
        hundredths @ [_, _] => number::digits(hundredths)? * 10,
        thousandths @ [_, _, _] => number::digits(thousandths)?,
        finer => number::digits(finer)
            .and(number::digits(&finer[..4]))
            .map(|four| (four + 5) / 10)?,
    };
    let micros = number::digits(micros).filter(|micros| *micros < i64::MAX / 1001)?;
    Some(micros * 1000 + thousandths)
}
