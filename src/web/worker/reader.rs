//! Reads the files that the page posts.

use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamDefaultReader};

use super::progress;
use crate::{
    import::{self, Indexed, Intake},
    model::{Entry, Input, Outcome},
    web::error::describe,
};

/// Files up to this size are read whole, many at a time.
const SMALL_FILE: f64 = 1_048_576.0;
const SLICE: u32 = 2 << 20;

struct Opened {
    blob: Blob,
    input: Input,
    intake: Intake,
    /// The content of a small file, which has been asked for already.
    whole: Option<JsFuture>,
}

/// Returns the entries, or nothing where a file needs the full reader.
pub async fn read(blobs: Array, inputs: Vec<u8>) -> Result<Array, JsError> {
    let inputs: Vec<Input> = postcard::from_bytes(&inputs)?;
    // All small files are asked for at once, since each costs a round trip to the browser.
    let files: Vec<Opened> = blobs
        .into_iter()
        .map(Blob::unchecked_from_js)
        .zip(inputs)
        .map(|(blob, input)| Opened::new(blob, input))
        .collect();
    let mut entries = Vec::new();
    for file in files {
        let path = file.input.path.as_str().into();
        entries.extend(file.read().await.unwrap_or_else(|error| {
            let why = format!("The browser could not read it ({}). Choose it again.", describe(&error));
            vec![Entry {
                path,
                outcome: Outcome::Failed(why),
            }]
        }));
    }
    progress::report();
    if entries.iter().any(|entry| entry.outcome == Outcome::NeedsFullReader) {
        return Ok(Array::new());
    }
    Ok(Array::of1(&Uint8Array::from(&postcard::to_stdvec(&entries)?[..])))
}

impl Opened {
    fn new(blob: Blob, input: Input) -> Self {
        let intake = Intake::new(input.clone());
        let whole = (intake.wants_more() && blob.size() <= SMALL_FILE).then(|| JsFuture::from(blob.array_buffer()));
        Self {
            blob,
            input,
            intake,
            whole,
        }
    }

    async fn read(mut self) -> Result<Vec<Entry>, JsValue> {
        let Some(whole) = self.whole.take() else {
            return self.stream().await;
        };
        let bytes = Uint8Array::new(&whole.await?).to_vec();
        self.intake.push(&bytes);
        progress::advance(bytes.len());
        Ok(self.intake.finish())
    }

    /// Pushes the file to the intake, unless it has an index: then it is read in place.
    async fn stream(mut self) -> Result<Vec<Entry>, JsValue> {
        if !self.intake.wants_more() {
            return Ok(self.intake.finish());
        }
        let reader = SliceReader::of(&self.blob)?;
        let mut next = reader.ask(&Uint8Array::new_with_length(SLICE));
        let mut buffer = Vec::new();
        while self.intake.wants_more() {
            let result = JsFuture::from(next).await?;
            if Reflect::get(&result, &"done".into())?.is_truthy() {
                break;
            }
            let is_first = buffer.is_empty();
            let slice = Uint8Array::unchecked_from_js(Reflect::get(&result, &"value".into())?);
            let length = slice.length() as usize;
            buffer.resize(buffer.len().max(length), 0);
            slice.copy_to(&mut buffer[..length]);
            if let Some(indexed) = Indexed::of(&buffer).filter(|_| is_first) {
                return self.in_place(indexed, &buffer);
            }
            // The browser fetches the next slice while this one is parsed.
            next = reader.ask(&Uint8Array::new(&slice.buffer()));
            self.intake.push(&buffer[..length]);
            progress::advance(length);
        }
        Ok(self.intake.finish())
    }

    #[cfg(feature = "full-worker")]
    fn in_place(&self, indexed: Indexed, head: &[u8]) -> Result<Vec<Entry>, JsValue> {
        let file = super::blocks::Blocks::new(self.blob.clone())?;
        let length = self.blob.size() as u64;
        Ok(match indexed {
            Indexed::Zip => import::read_zip(&self.input, file, length),
            Indexed::Sqlite => import::read_database(&self.input, head, length, super::vfs::open(file)),
        })
    }

    #[cfg(not(feature = "full-worker"))]
    fn in_place(&self, _: Indexed, _: &[u8]) -> Result<Vec<Entry>, JsValue> {
        Ok(import::needs_full_reader(&self.input))
    }
}

/// One buffer goes back and forth, where the browser allows it. Fresh ones would pile up until collected.
enum SliceReader {
    OwnBuffer(ReadableStreamByobReader),
    AnyBuffer(ReadableStreamDefaultReader),
}

impl SliceReader {
    fn of(blob: &Blob) -> Result<Self, JsValue> {
        let stream = blob.stream();
        ReadableStreamByobReader::new(&stream)
            .map(Self::OwnBuffer)
            .or_else(|_| ReadableStreamDefaultReader::new(&stream).map(Self::AnyBuffer))
    }

    fn ask(&self, buffer: &Uint8Array) -> Promise {
        match self {
            Self::OwnBuffer(reader) => reader.read_with_array_buffer_view(buffer),
            Self::AnyBuffer(reader) => reader.read(),
        }
    }
}
