//! Takes off what terminals, launchers, schedulers and CI put around a program's lines.

use std::borrow::Cow;

/// A line without colour codes.
pub fn without_escapes(line: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1b, line.as_bytes()).is_none() {
        return line.into();
    }
    let mut pieces = line.split('\x1b');
    let first = pieces.next().unwrap_or_default();
    let after_code = |piece: &'_ str| {
        piece
            .find(|c: char| c.is_ascii_alphabetic())
            .map_or(piece.len(), |end| end + 1)
    };
    pieces
        .fold(first.to_owned(), |text, piece| text + &piece[after_code(piece)..])
        .into()
}

/// Splits a line into the label of the rank or container that wrote it, and what was written. Time stamps are dropped.
pub fn split_prefix(mut line: &str) -> (&str, &str) {
    let mut writer = "";
    loop {
        if let Some(rest) = after_time_stamp(line).or_else(|| line.strip_prefix("> ")) {
            line = rest;
        } else if let Some((label, rest)) = after_label(line).filter(|_| writer.is_empty()) {
            (writer, line) = (label, rest);
        } else {
            return (writer, line);
        }
    }
}

/// `2026-01-05T10:00:00.123Z `, `[2026-01-05 10:00:00] ` or `10:00:00 `.
fn after_time_stamp(line: &str) -> Option<&str> {
    let stamp = line.strip_prefix('[').unwrap_or(line);
    let clock = match stamp.as_bytes() {
        [
            b'1' | b'2',
            _,
            _,
            _,
            b'-' | b'/',
            _,
            _,
            b'-' | b'/',
            _,
            _,
            b'T' | b' ',
            ..,
        ] => stamp.get(11..)?,
        _ => stamp,
    };
    let [b'0'..=b'2', _, b':', b'0'..=b'5', _, b':', ..] = clock.as_bytes() else {
        return None;
    };
    let rest = clock.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,+-Z]".contains(c));
    rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))
}

/// Open MPI's `[1,0]<stderr>:`, `[rank0]:` and `[0] `; srun's `0: `; Compose's `web-1 | `.
fn after_label(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_ascii_start();
    if let Some(open) = text.strip_prefix('[') {
        let (label, rest) = open
            .split_once(']')
            .filter(|(label, _)| label.len() < 32 && !label.contains(' '))?;
        let tagged = ["<stdout>:", "<stderr>:", ":"]
            .iter()
            .find_map(|tag| rest.strip_prefix(tag));
        // Nsight Compute's own `[5311] python@host` is no label.
        let numbered = || {
            rest.strip_prefix(' ')
                .filter(|rest| label.parse::<u16>().is_ok() && !is_process(rest))
        };
        return Some((label, tagged.or_else(numbered)?));
    }
    let end = text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(&byte))?;
    let (label, rest) = text.split_at(end);
    let rest = match rest.strip_prefix(':') {
        Some(rest) if label.parse::<u32>().is_ok() => rest,
        _ => rest
            .trim_ascii_start()
            .strip_prefix('|')
            .filter(|_| end > 0 && rest.starts_with(' '))?,
    };
    Some((label, rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))?))
}

fn is_process(text: &str) -> bool {
    text.contains('@') && !text.trim_end().contains(' ')
}

/// Text with the no-break spaces of web pages, and the full-width signs of East Asian keyboards, as ASCII.
pub fn narrowed(text: Cow<'_, str>) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        other => other,
    };
    if text.is_ascii() {
        text
    } else {
        text.chars().map(narrow).collect()
    }
}
