//! Walks JSON that arrives in slices, handing over one element at a time.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};

use super::repair::repair;

pub trait Visitor {
    /// Whether to step into the object or array that `opens` under this key, instead of taking it whole.
    /// An array's items have the array's key.
    fn enters(&self, key: &str, opens: u8, depth: usize) -> bool;

    /// Reads the value that `json` starts with, and returns its length. An error must leave the visitor as it was,
    /// since the value is offered again when more of it has come.
    fn element(&mut self, key: &str, json: &[u8]) -> Result<usize, JiterError>;

    fn leave(&mut self, _key: &str, _closes: u8) {}
}

/// A reader of the JSON that Python writes, with its bare `NaN` and `Infinity`.
pub fn reader(json: &[u8]) -> Jiter<'_> {
    Jiter::new(json).with_allow_inf_nan()
}

#[derive(Default)]
pub struct Walker {
    /// The key and the opening bracket of each container that was entered.
    open: Vec<(String, u8)>,
    lines: usize,
    /// The text ended inside a value.
    pub cut: bool,
    pub skipped: usize,
    /// The line and the cause of the first element that was skipped.
    pub first_fault: Option<(u32, String)>,
}

enum Step {
    Took(usize),
    Fault(usize, String),
    Wait,
}

impl Walker {
    /// Walks as far as whole elements reach, and returns how much of the text is done with.
    pub fn walk(&mut self, text: &str, last: bool, visitor: &mut impl Visitor) -> usize {
        let (bytes, mut at) = (text.as_bytes(), 0);
        let lines_to = |end: usize| memchr::memchr_iter(b'\n', &bytes[..end]).count();
        loop {
            at += bytes[at..]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace() || **byte == b',')
                .count();
            if at == bytes.len() {
                break;
            }
            match self.step(&bytes[at..], last, visitor) {
                Step::Took(length) => at += length,
                Step::Fault(length, cause) => {
                    self.skipped += 1;
                    self.first_fault
                        .get_or_insert_with(|| ((self.lines + lines_to(at) + 1) as u32, cause));
                    at += length;
                }
                Step::Wait => break,
            }
        }
        self.cut = last && (at < bytes.len() || !self.open.is_empty());
        self.lines += lines_to(at);
        text.floor_char_boundary(at)
    }

    fn step(&mut self, rest: &[u8], last: bool, visitor: &mut impl Visitor) -> Step {
        let skip_line = || memchr::memchr(b'\n', rest).map_or(last.then_some(rest.len()), |end| Some(end + 1));
        let (key, start) = match self.open.last() {
            // Between documents stand log lines, some of which begin with a bracket.
            None if !last && rest[1..].trim_ascii_start().is_empty() => return Step::Wait,
            None if !starts_document(rest) => return skip_line().map_or(Step::Wait, Step::Took),
            None => ("", 0),
            Some(_) if matches!(rest[0], b']' | b'}') => {
                let (key, _) = self.open.pop().unwrap_or_default();
                visitor.leave(&key, rest[0]);
                return Step::Took(1);
            }
            Some((key, b'[')) => (key.as_str(), 0),
            Some(_) => match member(rest) {
                Ok(Some(found)) => found,
                Ok(None) => return Step::Wait,
                Err(()) => return skip_line().map_or(Step::Wait, |end| Step::Fault(end, "expected a key".into())),
            },
        };
        let value = &rest[start..];
        if matches!(value[0], b'{' | b'[') && visitor.enters(key, value[0], self.open.len()) {
            self.open.push((key.to_owned(), value[0]));
            return Step::Took(start + 1);
        }
        // A number at the end of a slice may go on in the next.
        if !last && !matches!(value[0], b'{' | b'[' | b'"') && !value.iter().any(|byte| b",]}\n".contains(byte)) {
            return Step::Wait;
        }
        let error = match visitor.element(key, value) {
            Ok(length) => return Step::Took(start + length),
            Err(error) if ran_out(&error) => return Step::Wait,
            Err(error) => error,
        };
        let Some((length, repaired)) = repair(value, self.open.is_empty()) else {
            return Step::Wait;
        };
        match visitor.element(key, &repaired) {
            Ok(_) => Step::Took(start + length),
            Err(_) => Step::Fault(start + length, error.error_type.to_string()),
        }
    }
}

/// Whether text starts like an object or an array of objects, and not like `[INFO]` or `{name}`.
pub fn starts_document(text: &[u8]) -> bool {
    let second = text.get(1..).and_then(|rest| rest.trim_ascii_start().first());
    matches!(
        (text.first(), second),
        (Some(b'{'), Some(b'"' | b'}') | None) | (Some(b'['), Some(b'{' | b']') | None)
    )
}

/// A member's key and where its value starts, or `None` if that has not come yet.
fn member(rest: &[u8]) -> Result<Option<(&str, usize)>, ()> {
    let mut json = reader(rest);
    if let Err(error) = json.next_bytes() {
        return if ran_out(&error) { Ok(None) } else { Err(()) };
    }
    let end = json.current_index();
    let key = str::from_utf8(&rest[1..end - 1]).map_err(drop)?;
    match rest[end..].trim_ascii_start() {
        [] => Ok(None),
        [b':', value @ ..] => {
            Ok(Some((key, rest.len() - value.trim_ascii_start().len())).filter(|found| found.1 < rest.len()))
        }
        _ => Err(()),
    }
}

fn ran_out(error: &JiterError) -> bool {
    use JsonErrorType::{EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue};
    matches!(
        error.error_type,
        JiterErrorType::JsonError(
            EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue
        )
    )
}
