//! Walks JSON that arrives in slices, handing over one element at a time.
//!
//! A [`Visitor`] says which objects and arrays the [`Walker`] steps into, and is given whatever stands inside them. So a
//! trace of gigabytes is held an event at a time. An element that is not valid is mended, or skipped and counted.

use std::rc::Rc;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};

use super::repair::{repair, repair_line};

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Object,
    Array,
}

pub trait Visitor {
    /// Whether to step into the container under this key, instead of taking it whole.
    /// An array's items have the array's key.
    fn enters(&self, key: &str, container: Container, depth: usize) -> bool;

    /// Reads the value that `json` starts with, and returns its length. An error must leave the visitor as it was,
    /// since the value is offered again when more of it has come.
    fn element(&mut self, key: &str, json: &[u8]) -> Result<usize, JiterError>;

    fn leave(&mut self, _key: &str, _container: Container) {}
}

/// Whether a text is all that is left of its file.
#[derive(Clone, Copy, PartialEq)]
pub enum Supply {
    MoreToCome,
    Ended,
}

/// A reader of the JSON that Python writes, with its bare `NaN` and `Infinity`.
pub fn reader(json: &[u8]) -> Jiter<'_> {
    Jiter::new(json).with_allow_inf_nan()
}

#[derive(Default)]
pub struct Walker {
    open: Vec<Entered>,
    lines: usize,
    /// The text ended inside a value.
    pub cut: bool,
    pub skipped: usize,
    /// The first element that was skipped.
    pub first_fault: Option<Fault>,
}

pub struct Fault {
    pub line: u32,
    pub cause: String,
}

struct Entered {
    key: Rc<str>,
    container: Container,
}

enum Step {
    Took(usize),
    Skipped { length: usize, cause: String },
    Wait,
}

/// What stands where an object's next member should.
enum Member<'a> {
    Found { key: &'a str, value_start: usize },
    Unfinished,
    Malformed,
}

impl Walker {
    /// Walks as far as whole elements reach, and returns how much of the text is done with.
    pub fn walk(&mut self, text: &str, supply: Supply, visitor: &mut impl Visitor) -> usize {
        let bytes = text.as_bytes();
        let lines_to = |end: usize| memchr::memchr_iter(b'\n', &bytes[..end]).count();
        let is_between_values = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b',';
        let mut at = 0;
        loop {
            at += bytes[at..].iter().take_while(is_between_values).count();
            if at == bytes.len() {
                break;
            }
            match self.step(&bytes[at..], supply, visitor) {
                Step::Took(length) => at += length,
                Step::Skipped { length, cause } => {
                    self.skipped += 1;
                    if self.first_fault.is_none() {
                        let line = (self.lines + lines_to(at) + 1) as u32;
                        self.first_fault = Some(Fault { line, cause });
                    }
                    at += length;
                }
                Step::Wait => break,
            }
        }
        self.cut = supply == Supply::Ended && (at < bytes.len() || !self.open.is_empty());
        self.lines += lines_to(at);
        text.floor_char_boundary(at)
    }

    fn step(&mut self, rest: &[u8], supply: Supply, visitor: &mut impl Visitor) -> Step {
        if let Some(left) = self.open.pop_if(|_| matches!(rest[0], b']' | b'}')) {
            visitor.leave(&left.key, left.container);
            return Step::Took(1);
        }
        match self.open.last() {
            None => self.step_between_documents(rest, supply, visitor),
            Some(array) if array.container == Container::Array => {
                let key = Rc::clone(&array.key);
                self.step_at_value(&key, rest, 0, supply, visitor)
            }
            Some(_) => match member(rest) {
                Member::Found { key, value_start } => self.step_at_value(key, rest, value_start, supply, visitor),
                Member::Unfinished => Step::Wait,
                Member::Malformed => skip_line(rest, supply),
            },
        }
    }

    /// Between documents stand log lines, some of which begin with a bracket.
    fn step_between_documents(&mut self, rest: &[u8], supply: Supply, visitor: &mut impl Visitor) -> Step {
        if supply == Supply::MoreToCome && rest[1..].trim_ascii_start().is_empty() {
            Step::Wait
        } else if starts_document(rest) {
            self.step_at_value("", rest, 0, supply, visitor)
        } else {
            line_length(rest, supply).map_or(Step::Wait, Step::Took)
        }
    }

    fn step_at_value(
        &mut self,
        key: &str,
        rest: &[u8],
        start: usize,
        supply: Supply,
        visitor: &mut impl Visitor,
    ) -> Step {
        let value = &rest[start..];
        let container = opened_by(value[0]);
        if let Some(container) = container.filter(|container| visitor.enters(key, *container, self.open.len())) {
            self.open.push(Entered {
                key: key.into(),
                container,
            });
            return Step::Took(start + 1);
        }
        // A number at the end of a slice may go on in the next.
        let is_bare = container.is_none() && value[0] != b'"';
        if supply == Supply::MoreToCome && is_bare && !value.iter().any(|byte| b",]}\n".contains(byte)) {
            return Step::Wait;
        }
        self.offer(key, rest, start, visitor)
    }

    /// Gives the visitor the value at `start`, mended if it must be.
    fn offer(&self, key: &str, rest: &[u8], start: usize, visitor: &mut impl Visitor) -> Step {
        let value = &rest[start..];
        let error = match visitor.element(key, value) {
            Ok(length) => return Step::Took(start + length),
            Err(error) if ran_out(&error) => return Step::Wait,
            Err(error) => error,
        };
        let repaired = if self.open.is_empty() {
            repair_line(value)
        } else {
            repair(value)
        };
        let Some(repaired) = repaired else { return Step::Wait };
        let length = start + repaired.length;
        match visitor.element(key, &repaired.json) {
            Ok(_) => Step::Took(length),
            Err(_) => Step::Skipped {
                length,
                cause: error.error_type.to_string(),
            },
        }
    }
}

fn opened_by(byte: u8) -> Option<Container> {
    match byte {
        b'{' => Some(Container::Object),
        b'[' => Some(Container::Array),
        _ => None,
    }
}

/// With its line break; `None` while its end is yet to come.
fn line_length(rest: &[u8], supply: Supply) -> Option<usize> {
    let to_break = memchr::memchr(b'\n', rest).map(|end| end + 1);
    to_break.or((supply == Supply::Ended).then_some(rest.len()))
}

fn skip_line(rest: &[u8], supply: Supply) -> Step {
    match line_length(rest, supply) {
        Some(length) => Step::Skipped {
            length,
            cause: "expected a key".into(),
        },
        None => Step::Wait,
    }
}

/// Whether text starts like an object or an array of objects, and not like `[INFO]` or `{name}`.
pub fn starts_document(text: &[u8]) -> bool {
    match text {
        [b'{', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'"' | b'}', ..]),
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b']', ..]),
        _ => false,
    }
}

fn member(rest: &[u8]) -> Member<'_> {
    let mut json = reader(rest);
    match json.next_bytes() {
        Ok(_) => {}
        Err(error) if ran_out(&error) => return Member::Unfinished,
        Err(_) => return Member::Malformed,
    }
    let end = json.current_index();
    let Ok(key) = str::from_utf8(&rest[1..end - 1]) else {
        return Member::Malformed;
    };
    match rest[end..].trim_ascii_start() {
        [b':', value @ ..] if !value.trim_ascii_start().is_empty() => Member::Found {
            key,
            value_start: rest.len() - value.trim_ascii_start().len(),
        },
        [] | [b':', ..] => Member::Unfinished,
        _ => Member::Malformed,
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
