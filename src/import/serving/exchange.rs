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
    pub sent: Option<i64>,
    pub arrivals: Vec<i64>,
    pub inputs: Option<Json<'a>>,
    pub answer: Answer,
}

impl<'a> Exchange<'a> {
    /// Also returns the request's length in the text.
    pub fn read(text: &'a [u8]) -> Result<(Self, usize), JiterError> {
        let (mut exchange, mut cursor) = (
            Self::default(),
            Cursor {
                text,
                json: reader(text),
            },
        );
        let mut key = cursor.json.next_object_bytes()?;
        while let Some(name) = key {
            match name {
                b"timestamp" => exchange.sent = Some(nanoseconds(&mut cursor.json)?),
                b"request_inputs" => exchange.inputs = Some(cursor.json.next_value()?),
                b"response_outputs" => exchange.read_pieces(&mut cursor)?,
                b"response_timestamps" => {
                    let mut item = cursor.json.next_array()?;
                    while item.is_some() {
                        exchange.arrivals.push(nanoseconds(&mut cursor.json)?);
                        item = cursor.json.array_step()?;
                    }
                }
                _ => cursor.json.next_skip()?,
            }
            key = cursor.json.next_key_bytes()?;
        }
        exchange.answer.finish();
        Ok((exchange, text.len() - cursor.rest().len()))
    }

    fn read_pieces(&mut self, cursor: &mut Cursor<'a>) -> Result<(), JiterError> {
        let (mut item, mut piece, mut envelope) = (cursor.json.next_array()?, 0, None::<Envelope<'a>>);
        while item.is_some() {
            let rest = cursor.rest();
            if let Some(length) = envelope
                .filter(|_| self.answer.is_between_lines())
                .and_then(|envelope| envelope.fits(rest))
            {
                self.answer.output(piece, 1);
                cursor.skip(length);
            } else if let Some(text) = self.read_piece(piece, &cursor.json.next_value()?) {
                envelope = Envelope::around(&text, &rest[..rest.len() - cursor.rest().len()]).or(envelope);
            }
            (item, piece) = (cursor.json.array_step()?, piece + 1);
        }
        Ok(())
    }

    fn read_piece(&mut self, piece: usize, outputs: &Json<'_>) -> Option<String> {
        let answer = &mut self.answer;
        if let Some(Json::Str(response)) = outputs.at("response") {
            return answer.feed(piece, response);
        }
        let tokens = match (outputs.at("output_ids"), outputs.text_at("text_output")) {
            (Some(ids), _) => {
                let count = ids.items().len() as u64 + u64::from(ids.number().is_some());
                answer.usage.1 = Some(answer.usage.1.unwrap_or(0.0) + count as f64);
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
        let quoted = format!("\\\"{token}\\\"");
        let mut places = memchr::memmem::find_iter(piece, &quoted);
        let at = places.next().filter(|_| {
            places.next().is_none()
                && token
                    .bytes()
                    .all(|byte| (b' '..=b'~').contains(&byte) && !b"\\\"/<>&'".contains(&byte))
        })?;
        Some(Self {
            before: &piece[..at + 2],
            after: &piece[at + 2 + token.len()..],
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

fn nanoseconds(json: &mut Jiter<'_>) -> Result<i64, JiterError> {
    let text = if json.peek()?.is_num() {
        json.next_number_bytes()?
    } else {
        json.next_bytes()?
    };
    Ok(number::digits(text).unwrap_or_else(|| String::from_utf8_lossy(text).parse::<f64>().unwrap_or(0.0) as i64))
}
