//! Takes off what terminals, launchers, loggers and CI put around a program's lines.
//!
//! In `2026-01-05T10:00:00Z [1,0]<stdout>:[I] Throughput: 5 qps`, the writer is `1,0` and the text `Throughput: 5 qps`.

use std::borrow::Cow;

use crate::model::words::is_listed;

/// A line without its prefixes.
pub struct Unprefixed<'a> {
    /// The label of the rank or container that wrote it, or nothing.
    pub writer: &'a str,
    pub text: &'a str,
}

/// A line without colour codes, and with its signs in ASCII.
pub fn clean(line: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, line.as_bytes()).is_none() {
        return narrowed(line);
    }
    let plain: String = anstream::adapter::strip_str(line).collect();
    if plain.is_ascii() {
        plain.into()
    } else {
        narrowed(&plain).into_owned().into()
    }
}

/// Text with the no-break spaces and curly quotes of web pages, and the full-width signs of East Asian keyboards, as ASCII.
pub fn narrowed(text: &str) -> Cow<'_, str> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let narrow = |c: char| match c {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        '！'..='～' => char::from((u32::from(c) - FULL_WIDTH_OFFSET) as u8),
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    };
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(narrow).collect()
    }
}

pub fn split_prefix(line: &str) -> Unprefixed<'_> {
    let mut rest = Unprefixed { writer: "", text: line };
    loop {
        let text = rest.text;
        if let Some(after) = after_time_stamp(text)
            .or_else(|| after_quoting(text))
            .or_else(|| after_level(text))
        {
            rest.text = after;
        } else if let Some(labelled) = after_label(text).filter(|_| rest.writer.is_empty()) {
            rest = labelled;
        } else {
            return rest;
        }
    }
}

/// A prefix ends with a space, or with its line.
fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix(' ').or(text.is_empty().then_some(text))
}

/// Output that was quoted in a mail, or pasted into a script as a comment.
fn after_quoting(line: &str) -> Option<&str> {
    after_space(line.strip_prefix(['>', '#']).or_else(|| line.strip_prefix("//"))?)
}

/// `2026-01-05T10:00:00.123Z `, `[2026-01-05 10:00:00] `, `[01/05/2026-10:00:00] `, `01-05 10:00:00 ` or `10:00:00 `.
fn after_time_stamp(line: &str) -> Option<&str> {
    // Markdown may indent a log.
    let stamp = line.trim_ascii_start().strip_prefix('[').unwrap_or(line);
    if !stamp.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let day = ["0000-00-00-", "00-00-0000-", "00-00-"]
        .into_iter()
        .find(|shape| has_shape(stamp, shape));
    let clock = &stamp[day.map_or(0, str::len)..];
    if !has_shape(clock, "00:00:00") {
        return None;
    }
    after_space(clock.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,+-Z]".contains(c)))
}

/// Whether text starts as the shape does, in which `0` stands for a digit, and `-` for what joins the parts of a date.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        b'-' => matches!(byte, b'-' | b'/' | b' ' | b'T'),
        other => byte == other,
    };
    text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

/// A logger's `[I] `, `INFO `, `- INFO - ` or `[serve.py:81] `, and a process's `(Worker pid=7) `.
fn after_level(line: &str) -> Option<&str> {
    const LEVELS: &str = "I W E V INFO WARNING DEBUG TRT TRT-LLM";
    const LONGEST_TAG: usize = 48;
    let start = &line[..line.floor_char_boundary(LONGEST_TAG)];
    let end = match line.as_bytes().first()? {
        b'[' => start
            .find(']')
            .filter(|&end| is_listed(LEVELS, &line[1..end]) || line[..end].contains(".py:"))?,
        b'(' => start.find(')').filter(|&end| line[..end].contains("pid="))?,
        _ => return line.strip_prefix("INFO ").or_else(|| line.strip_prefix("- INFO - ")),
    };
    after_space(&line[end + 1..])
}

fn after_label(line: &str) -> Option<Unprefixed<'_>> {
    let text = line.trim_ascii_start();
    match text.strip_prefix('[') {
        Some(open) => after_rank_in_brackets(open),
        None => after_task_or_container(text),
    }
}

/// Open MPI's `[1,0]<stderr>:`, torchrun's `[rank0]:` and MPICH's `[0] `, from after the bracket.
fn after_rank_in_brackets(open: &str) -> Option<Unprefixed<'_>> {
    let (writer, rest) = open.split_once(']')?;
    if writer.len() >= 32 || writer.contains(' ') {
        return None;
    }
    if let Some(text) = ["<stdout>:", "<stderr>:", ":"]
        .iter()
        .find_map(|tag| rest.strip_prefix(tag))
    {
        return Some(Unprefixed { writer, text });
    }
    let text = rest.strip_prefix(' ')?;
    // Nsight Compute's own `[5311] python@host` is no label.
    let is_a_process = text.contains('@') && !text.trim_end().contains(' ');
    (writer.parse::<u16>().is_ok() && !is_a_process).then_some(Unprefixed { writer, text })
}

/// srun's `0: ` and Compose's `web-1 | `.
fn after_task_or_container(line: &str) -> Option<Unprefixed<'_>> {
    let is_in_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let (writer, rest) = line.split_at(line.bytes().take_while(is_in_a_name).count());
    let rest = match rest.as_bytes().first()? {
        b':' if writer.parse::<u32>().is_ok() => &rest[1..],
        b' ' if !writer.is_empty() => rest.trim_ascii_start().strip_prefix('|')?,
        _ => return None,
    };
    after_space(rest).map(|text| Unprefixed { writer, text })
}
