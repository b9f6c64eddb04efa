//! Decodes a file's bytes, and feeds the text to the reader that its start calls for.

use encoding_rs::Decoder;
use xxhash_rust::xxh3::Xxh3Default;

use super::entries::signed;
use crate::{
    import::{
        dispatch,
        format::Reader,
        refusal::{MAX_ELEMENT, Refusal},
    },
    model::{Entry, Input},
    source::json_stream::Supply,
};

/// Small enough that decoding, hashing and parsing meet the text in the processor's cache.
const SLICE: usize = 256 << 10;

pub struct Text {
    decoder: Decoder,
    /// Text that the reader is not done with.
    pending: String,
    /// An unfinished element is offered again only once it has doubled, which keeps a long one linear.
    retry_at: usize,
    digest: Xxh3Default,
    reader: Box<dyn Reader>,
}

impl Text {
    pub fn open(input: &Input, head: &[u8]) -> Result<Self, Refusal> {
        let mut decoder = encoding_rs::UTF_8.new_decoder();
        let mut pending = String::new();
        decode(&mut decoder, head, &mut pending);
        let mut digest = Xxh3Default::new();
        digest.update(head);
        let reader = dispatch::reader(input, &pending)?;
        Ok(Self {
            decoder,
            pending,
            retry_at: 0,
            digest,
            reader,
        })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        for slice in bytes.chunks(SLICE) {
            self.digest.update(slice);
            decode(&mut self.decoder, slice, &mut self.pending);
            if self.pending.len() >= self.retry_at {
                let done = self.reader.read(&self.pending, Supply::MoreToCome)?;
                self.pending.drain(..done);
                if self.pending.len() >= MAX_ELEMENT {
                    return Err(Refusal::Broken(Refusal::too_large(
                        "One line or JSON value",
                        MAX_ELEMENT,
                    )));
                }
                self.retry_at = (self.pending.len() * 2).min(MAX_ELEMENT);
            }
        }
        Ok(())
    }

    pub fn finish(mut self, input: &Input) -> Entry {
        let reading = self
            .reader
            .read(&self.pending, Supply::Ended)
            .and_then(|_| self.reader.finish());
        signed(input, reading, self.digest.digest())
    }
}

fn decode(decoder: &mut Decoder, bytes: &[u8], text: &mut String) {
    text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    let _ = decoder.decode_to_string(bytes, text, false);
}
