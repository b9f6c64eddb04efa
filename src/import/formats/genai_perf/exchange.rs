//! One request of a raw export, with the pieces of its answer.

use jiter::{Jiter, JiterError};
use memchr::arch::all::is_prefix;

use super::answer::Answer;
use crate::source::{
    json::{Json, Lookup},
    json_stream::reader,
    number,
};

#[derive(Default)]
pub struct Exchange<'a> {
    /// In nanoseconds, as are the arrivals of the pieces.
    pub sent: Option<i64>,
    arrivals: Vec<Option<i64>>,
    pub inputs: Option<Json<'a>>,
    pub answer: Answer,
    /// Of the request in the text.
    pub length: usize,
}

impl<'a> Exchange<'a> {
    pub fn read(text: &'a [u8]) -> Result<Self, JiterError> {
        let mut exchange = Self::default();
        let mut cursor = Cursor {
            text,
            json: reader(text),
        };
        let mut key = cursor.json.next_object_bytes()?;
        while let Some(name) = key {
            match name {
                b"timestamp" => exchange.sent = nanoseconds(&mut cursor.json)?,
                b"request_inputs" => exchange.inputs = Some(cursor.json.next_value()?),
                b"response_outputs" => exchange.read_pieces(&mut cursor)?,
                b"response_timestamps" => exchange.read_arrivals(&mut cursor.json)?,
                _ => cursor.json.next_skip()?,
            }
            key = cursor.json.next_key_bytes()?;
        }
        exchange.answer.finish();
        exchange.length = text.len() - cursor.rest().len();
        Ok(exchange)
    }

    /// When each piece with output came.
    pub fn output_times(&self) -> Vec<i64> {
        self.answer
            .outputs
            .iter()
            .filter_map(|piece| *self.arrivals.get(*piece)?)
            .collect()
    }

    pub fn is_streamed(&self) -> bool {
        let answer = &self.answer;
        answer.generated && (answer.is_event_stream || self.arrivals.len() > 1 && answer.events > 1)
    }

    fn read_arrivals(&mut self, json: &mut Jiter<'_>) -> Result<(), JiterError> {
        let mut item = json.next_array()?;
        while item.is_some() {
            self.arrivals.push(nanoseconds(json)?);
            item = json.array_step()?;
        }
        Ok(())
    }

    fn read_pieces(&mut self, cursor: &mut Cursor<'a>) -> Result<(), JiterError> {
        let mut envelope: Option<Envelope<'a>> = None;
        let mut piece = 0;
        let mut item = cursor.json.next_array()?;
        while item.is_some() {
            let rest = cursor.rest();
            let usable = envelope.filter(|_| self.answer.is_between_lines());
            if let Some(length) = usable.and_then(|envelope| envelope.fits(rest)) {
                self.answer.output(piece, 1);
                cursor.skip(length);
            } else if let Some(token) = self.read_piece(piece, &cursor.json.next_value()?) {
                let whole_piece = &rest[..rest.len() - cursor.rest().len()];
                envelope = Envelope::around(&token, whole_piece).or(envelope);
            }
            item = cursor.json.array_step()?;
            piece += 1;
        }
        Ok(())
    }

    /// Returns the token of a piece that holds nothing else.
    fn read_piece(&mut self, piece: usize, outputs: &Json<'_>) -> Option<String> {
        let answer = &mut self.answer;
        if let Some(Json::Str(response)) = outputs.at("response") {
            return answer.feed(piece, response);
        }
        let tokens = match (outputs.at("output_ids"), outputs.text_at("text_output")) {
            (Some(ids), _) => {
                let count = ids.items().len() as u64 + u64::from(ids.number().is_some());
                *answer.output_tokens.get_or_insert(0.0) += count as f64;
                Some(count)
            }
            (_, text) => text.map(|text| u64::from(!text.is_empty())),
        };
        answer.generated |= tokens.is_some();
        if tokens != Some(0) {
            answer.output(piece, tokens.unwrap_or(0));
        }
        None
    }
}

/// A JSON reader that can jump over text which is already understood.
struct Cursor<'a> {
    text: &'a [u8],
    json: Jiter<'a>,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.json.current_index()..]
    }

    fn skip(&mut self, length: usize) {
        self.text = &self.rest()[length..];
        self.json = reader(self.text);
    }
}

/// What stands around the token in a piece. Nearly every piece of a stream repeats it, and then needs no parsing.
#[derive(Clone, Copy)]
struct Envelope<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Envelope<'a> {
    fn around(token: &str, piece: &'a [u8]) -> Option<Self> {
        let is_never_escaped = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\\\"/<>&'".contains(&byte);
        // The event is JSON inside a JSON string, so the token's quotes are escaped.
        let quoted = format!("\\\"{token}\\\"");
        let mut places = memchr::memmem::find_iter(piece, &quoted);
        let start = places.next()? + 2;
        if places.next().is_some() || !token.bytes().all(is_never_escaped) {
            return None;
        }
        Some(Self {
            before: &piece[..start],
            after: &piece[start + token.len()..],
        })
    }

    /// The length of the piece that `text` starts with, if it differs only in its token.
    fn fits(self, text: &[u8]) -> Option<usize> {
        // On wasm, `starts_with` compares a byte at a time.
        let token = text.get(self.before.len()..).filter(|_| is_prefix(text, self.before))?;
        let length = token
            .iter()
            .position(|byte| matches!(byte, b'\\' | b'"'))
            .filter(|length| *length > 0)?;
        is_prefix(&token[length..], self.after).then_some(self.before.len() + length + self.after.len())
    }
}

/// `None` for a time that is empty or null.
fn nanoseconds(json: &mut Jiter<'_>) -> Result<Option<i64>, JiterError> {
    let text = match json.peek()? {
        jiter::Peek::String => json.next_bytes()?,
        peek if peek.is_num() => json.next_number_bytes()?,
        _ => return json.next_skip().map(|()| None),
    };
    let respelt = || {
        let text = str::from_utf8(text).ok()?;
        number::whole(text).or_else(|| Some(text.parse::<f64>().ok()? as i64))
    };
    Ok(number::digits(text).or_else(respelt))
}
