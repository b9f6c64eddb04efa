//! Mends what benchmark tools write in place of JSON: raw control characters, unescaped Windows paths, trailing commas.

pub struct Repaired {
    /// Of the value as it stood in the text.
    pub length: usize,
    pub json: Vec<u8>,
}

/// Mends the value that `text` starts with; `None` if the value does not end.
pub fn repair(text: &[u8]) -> Option<Repaired> {
    let mut json = Vec::new();
    let mut at = 0;
    let mut depth = 0_usize;
    loop {
        let byte = *text.get(at)?;
        at += 1;
        match byte {
            b',' | b']' | b'}' | b'\n' if depth == 0 => {
                return Some(Repaired {
                    length: (at - 1).max(1),
                    json,
                });
            }
            b'"' => at += copy_string(&text[at..], &mut json)?,
            b'{' | b'[' => {
                depth += 1;
                json.push(byte);
            }
            b'}' | b']' => {
                depth -= 1;
                drop_trailing_comma(&mut json);
                json.push(byte);
            }
            _ => json.push(byte),
        }
        if depth == 0 && matches!(byte, b'"' | b'}' | b']') {
            return Some(Repaired { length: at, json });
        }
    }
}

/// As `repair`, for JSON Lines, in which a line that opens a new object ends a broken one.
pub fn repair_line(text: &[u8]) -> Option<Repaired> {
    let Some(length) = memchr::memmem::find(text, b"\n{") else {
        return repair(text);
    };
    let line = &text[..length];
    Some(repair(line).unwrap_or_else(|| Repaired {
        length,
        json: line.to_vec(),
    }))
}

fn drop_trailing_comma(json: &mut Vec<u8>) {
    if let [before @ .., b','] = json.trim_ascii_end() {
        json.truncate(before.len());
    }
}

/// Copies the string whose opening quote came before `text`, and returns its length with the closing quote.
fn copy_string(text: &[u8], json: &mut Vec<u8>) -> Option<usize> {
    let Quoted { length, is_path } = quoted(text)?;
    json.push(b'"');
    for &byte in &text[..length] {
        match byte {
            b'\\' | b'"' if is_path => json.extend([b'\\', byte]),
            0..0x20 => json.extend(format!("\\u{byte:04x}").bytes()),
            _ => json.push(byte),
        }
    }
    json.push(b'"');
    Some(length + 1)
}

struct Quoted {
    length: usize,
    /// It holds a backslash that escapes nothing, so none of them does.
    is_path: bool,
}

fn quoted(text: &[u8]) -> Option<Quoted> {
    let mut length = 0;
    let mut is_path = false;
    loop {
        length += memchr::memchr2(b'"', b'\\', text.get(length..)?)?;
        match &text[length..] {
            [b'"', ..] => return Some(Quoted { length, is_path }),
            // A path can end in a backslash, which then seems to escape the closing quote.
            [b'\\', b'"'] if is_path => return None,
            [b'\\', b'"', b',' | b'}' | b'\r' | b'\n', ..] if is_path => length += 1,
            [b'\\', b'u', digits @ ..] => {
                is_path |= !digits.get(..4)?.iter().all(u8::is_ascii_hexdigit);
                length += 2;
            }
            [b'\\', escaped, ..] => {
                is_path |= !b"\"\\/bfnrt".contains(escaped);
                length += 2;
            }
            _ => return None,
        }
    }
}
