//! What the start of a text says about its reader.

use super::{
    documents::{self, HEAD},
    log::Log,
    marks::MARKS,
};
use crate::{
    import::{
        format::{Form, Reader},
        refusal::{Reading, Refusal},
        registry,
    },
    model::{Input, Outcome},
    source::json_stream::{Supply, starts_document},
};

/// The reader for a file whose text starts with `head`.
pub fn reader(input: &Input, head: &str) -> Result<Box<dyn Reader>, Refusal> {
    check_readable(input, head)?;
    let start = head.trim_start();
    if is_link(start) {
        return Ok(Box::<Stored>::default());
    }
    if !starts_document(start.as_bytes()) || has_printed_output(start) {
        return Ok(Box::new(Log::new(input)));
    }
    if start.split('"').nth(1) == Some("perfdrop") {
        return Ok(Box::<Stored>::default());
    }
    Ok(documents::reader_for(input, start))
}

fn check_readable(input: &Input, head: &str) -> Result<(), Refusal> {
    if head.trim_start().is_empty() && head.len() < HEAD / 2 {
        return Err(Refusal::Garbled(
            "The file is empty. Check that the command that wrote it finished; profilers write to standard error."
                .into(),
        ));
    }
    let is_binary = is_binary(head);
    for form in registry::forms() {
        if let Form::Closed {
            start,
            extensions,
            export,
        } = form
            && (head.starts_with(start) || is_binary && extensions.contains(&input.extension().as_str()))
        {
            let quoted = shlex::try_quote(input.file_name()).unwrap_or_default();
            let command = export.replace("FILE", &quoted);
            return Err(Refusal::Unrelated(format!(
                "Only Nsight can read its own report. Export it, and open the result: {command}"
            )));
        }
    }
    if is_binary {
        return Err(Refusal::Garbled(format!(
            "It is a binary file of no known format. {}",
            advice_on_binary(head)
        )));
    }
    Ok(())
}

/// Logs from a crashed job can hold a few stray bytes.
fn is_binary(head: &str) -> bool {
    let sample = &head.as_bytes()[..head.len().min(2048)];
    let controls = sample
        .iter()
        .filter(|byte| matches!(byte, 0..=7 | 14..=26 | 28..=31))
        .count();
    let undecodable = memchr::memmem::find_iter(sample, "\u{fffd}").count();
    (controls + undecodable) * 10 > sample.len()
}

fn advice_on_binary(head: &str) -> &'static str {
    /// How xz, bzip2 and zstd start, once decoded as text.
    const PACKED: [&str; 3] = ["\u{fffd}7zXZ", "BZh", "(\u{fffd}/"];
    if PACKED.iter().any(|start| head.starts_with(start)) {
        "Unpack it first: only gzip, zip and tar are opened."
    } else {
        "Export it as text, CSV, JSON, SQLite or .xlsx."
    }
}

/// A program may print JSON before its results, or before its profiler's.
fn has_printed_output(head: &str) -> bool {
    let is_outside_json =
        |line: &&str| !line.trim_start().starts_with(['{', '}', '[', ']', '"']) && !line.starts_with([' ', '\t']);
    head.lines()
        .filter(is_outside_json)
        .any(|line| MARKS.first_in(line).is_some())
}

/// A share link by itself, or its fragment: `r2.` and then zlib, whose first byte is an `e` in base 64.
fn is_link(text: &str) -> bool {
    let word = text.trim();
    let fragment = word.rsplit('#').next().unwrap_or(word);
    matches!(fragment.as_bytes(), [b'r', b'1'..=b'9', b'.', b'e', ..]) && !word.contains(char::is_whitespace)
}

/// A perfdrop report or link, which `report` decodes.
#[derive(Default)]
struct Stored(String);

impl Reader for Stored {
    fn read(&mut self, text: &str, _: Supply) -> Result<usize, Refusal> {
        const LIMIT: usize = 1 << 30;
        self.0.push_str(text);
        if self.0.len() > LIMIT {
            return Err(Refusal::Broken(Refusal::too_large("The report", LIMIT)));
        }
        Ok(text.len())
    }

    fn finish(self: Box<Self>) -> Reading {
        Ok(Outcome::Report(self.0))
    }
}
