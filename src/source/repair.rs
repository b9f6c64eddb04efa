//! Mends what benchmark tools write in place of JSON: raw control characters, unescaped Windows paths, trailing commas.

/// The length of the value that `text` starts with, and a mended copy; `None` if the value does not end.
/// In JSON Lines, a line that opens a new object ends a broken one.
pub fn repair(text: &[u8], in_lines: bool) -> Option<(usize, Vec<u8>)> {
    let next_line = in_lines.then(|| memchr::memmem::find(text, b"\n{")).flatten();
    let text = &text[..next_line.unwrap_or(text.len())];
    let (mut mended, mut at, mut depth) = (Vec::new(), 0, 0_usize);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => match string(&text[at + 1..], &mut mended) {
                Some(length) => at += length + 1,
                None => break,
            },
            b',' | b']' | b'}' | b'\n' if depth == 0 => return Some((at.max(1), mended)),
            _ => {
                depth = depth + usize::from(matches!(byte, b'{' | b'[')) - usize::from(matches!(byte, b'}' | b']'));
                if matches!(byte, b'}' | b']') && mended.trim_ascii_end().ends_with(b",") {
                    mended.truncate(mended.trim_ascii_end().len() - 1);
                }
                mended.push(byte);
                at += 1;
            }
        }
        if depth == 0 && matches!(byte, b'"' | b'}' | b']') {
            return Some((at, mended));
        }
    }
    next_line.map(|length| (length, mended))
}

/// Copies the string whose opening quote came before `text`, and returns its length with the closing quote.
fn string(text: &[u8], mended: &mut Vec<u8>) -> Option<usize> {
    let (mut end, mut is_path) = (0, false);
    loop {
        end += memchr::memchr2(b'"', b'\\', text.get(end..)?)?;
        match &text[end..] {
            [b'"', ..] => break,
            // A path can end in a backslash, which then seems to escape the closing quote.
            [_, b'"'] if is_path => return None,
            [_, b'"', b',' | b'}' | b'\r' | b'\n', ..] if is_path => end += 1,
            [_, b'u', digits @ ..] => {
                is_path |= !digits.get(..4)?.iter().all(u8::is_ascii_hexdigit);
                end += 2;
            }
            [_, escaped, ..] => {
                is_path |= !b"\"\\/bfnrt".contains(escaped);
                end += 2;
            }
            _ => return None,
        }
    }
    mended.push(b'"');
    for &byte in &text[..end] {
        match byte {
            b'\\' | b'"' if is_path => mended.extend([b'\\', byte]),
            0..0x20 => mended.extend(format!("\\u{byte:04x}").bytes()),
            _ => mended.push(byte),
        }
    }
    mended.push(b'"');
    Some(end + 1)
}
