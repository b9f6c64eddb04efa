//! Decodes a file's bytes, and feeds the text to the reader that its start calls for.

use xxhash_rust::xxh3::Xxh3Default;

use self::decoding::Decoder;
use super::{MAX_ELEMENT, Reader, Reading, Refusal, registry};
use crate::model::Input;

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
        let (mut decoder, mut pending, mut digest) = (Decoder::new(), String::new(), Xxh3Default::new());
        decoder.decode(head, &mut pending)?;
        digest.update(head);
        let reader = registry::reader(input, &pending)?;
        Ok(Self { decoder, pending, retry_at: 0, digest, reader })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        for slice in bytes.chunks(SLICE) {
            self.digest.update(slice);
            self.decoder.decode(slice, &mut self.pending)?;
            if self.pending.len() >= self.retry_at {
                let done = self.reader.read(&self.pending, false)?;
                self.pending.drain(..done);
                if self.pending.len() >= MAX_ELEMENT {
                    return Err(Refusal::Broken(Refusal::too_large("One line or JSON value", MAX_ELEMENT)));
                }
                self.retry_at = (self.pending.len() * 2).min(MAX_ELEMENT);
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> (Reading, u64) {
        (self.reader.read(&self.pending, true).and_then(|_| self.reader.finish()), self.digest.digest())
    }
}

#[cfg(feature = "extras")]
mod decoding {
    pub struct Decoder(encoding_rs::Decoder);

    impl Decoder {
        pub fn new() -> Self {
            Self(encoding_rs::UTF_8.new_decoder())
        }

        pub fn decode(&mut self, bytes: &[u8], text: &mut String) -> Result<(), super::Refusal> {
            text.reserve(self.0.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let _ = self.0.decode_to_string(bytes, text, false);
            Ok(())
        }
    }
}

/// encoding_rs brings 150 KB of tables, so the page's first worker takes plain UTF-8 and passes on the rest.
#[cfg(not(feature = "extras"))]
mod decoding {
    use super::Refusal;

    pub struct Decoder(Option<utf8_zero::Incomplete>);

    impl Decoder {
        pub fn new() -> Self {
            Self(None)
        }

        pub fn decode(&mut self, mut bytes: &[u8], text: &mut String) -> Result<(), Refusal> {
            if let Some(mut begun) = self.0.take() {
                let (character, rest) = begun.try_complete(bytes).ok_or(Refusal::NeedsExtras)?;
                text.push_str(character.map_err(|_| Refusal::NeedsExtras)?);
                bytes = rest;
            }
            match utf8_zero::decode(bytes) {
                Ok(whole) => text.push_str(whole),
                Err(utf8_zero::DecodeError::Incomplete { valid_prefix, incomplete_suffix }) => {
                    text.push_str(valid_prefix);
                    self.0 = Some(incomplete_suffix);
                }
                Err(_) => return Err(Refusal::NeedsExtras),
            }
            if text.starts_with('\u{feff}') { Err(Refusal::NeedsExtras) } else { Ok(()) }
        }
    }
}
