//! Reads the files that the page posts.

#[cfg(feature = "full-worker")]
mod blocks;
#[cfg(feature = "full-worker")]
mod vfs;

use std::cell::Cell;

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DedicatedWorkerGlobalScope, ReadableStreamByobReader, ReadableStreamDefaultReader};

use super::{SMALL_FILE, describe};
use crate::{
    import::{self, Indexed, Intake},
    model::{Entry, Input, Outcome},
};

const SLICE: u32 = 2 << 20;

pub async fn read(blobs: Array, inputs: Vec<u8>) -> Result<Vec<u8>, JsError> {
    let files = blobs
        .into_iter()
        .map(Blob::unchecked_from_js)
        .zip(postcard::from_bytes::<Vec<Input>>(&inputs)?);
    // All small files are asked for at once, since each costs a round trip to the browser.
    let ask = |(blob, input): (Blob, Input)| {
        let intake = Intake::new(input.clone());
        (
            (blob.size() <= SMALL_FILE && intake.wants_more()).then(|| JsFuture::from(blob.array_buffer())),
            blob,
            input,
            intake,
        )
    };
    let mut entries = Vec::new();
    for (whole, blob, input, mut intake) in files.map(ask).collect::<Vec<_>>() {
        let read = match whole {
            Some(whole) => whole
                .await
                .map(|buffer| intake.push(&Uint8Array::new(&buffer).to_vec()))
                .map(|()| None),
            None => stream(&blob, &input, &mut intake).await,
        };
        entries.extend(match read {
            Ok(found) => found.unwrap_or_else(|| intake.finish()),
            Err(error) => vec![entry(
                &input,
                Outcome::Failed(format!(
                    "The browser could not read it ({}). Choose it again.",
                    describe(&error)
                )),
            )],
        });
    }
    Ok(postcard::to_stdvec(&entries)?)
}

fn entry(input: &Input, outcome: Outcome) -> Entry {
    Entry {
        path: input.path.as_str().into(),
        outcome,
    }
}

/// A few times a second, since each report has the page drawn again.
fn report_progress(bytes: usize) {
    thread_local!(static UNREPORTED: Cell<(f64, f64)> = const { Cell::new((0.0, 0.0)) });
    let ((earlier, since), now) = (UNREPORTED.get(), js_sys::Date::now());
    UNREPORTED.set((earlier + bytes as f64, since));
    if now - since > 250.0 {
        let _ = js_sys::global()
            .unchecked_into::<DedicatedWorkerGlobalScope>()
            .post_message(&UNREPORTED.replace((0.0, now)).0.into());
    }
}

/// Pushes the file to the intake, unless it has an index: then it is read in place, and its entries are returned.
async fn stream(blob: &Blob, input: &Input, intake: &mut Intake) -> Result<Option<Vec<Entry>>, JsValue> {
    let stream = blob.stream();
    // One buffer goes back and forth, where the browser allows it. Fresh ones would pile up until collected.
    let own_buffer = ReadableStreamByobReader::new(&stream).ok();
    let any_buffer = own_buffer
        .is_none()
        .then(|| ReadableStreamDefaultReader::new(&stream))
        .transpose()?;
    let ask = |buffer: &Uint8Array| {
        own_buffer
            .as_ref()
            .map(|reader| reader.read_with_array_buffer_view(buffer))
            .or(any_buffer.as_ref().map(ReadableStreamDefaultReader::read))
    };
    let (mut next, mut buffer) = (ask(&Uint8Array::new_with_length(SLICE)), Vec::new());
    while let Some(asked) = next.filter(|_| intake.wants_more()) {
        let result = JsFuture::from(asked).await?;
        if Reflect::get(&result, &"done".into())?.is_truthy() {
            break;
        }
        let (slice, is_first) = (
            Uint8Array::unchecked_from_js(Reflect::get(&result, &"value".into())?),
            buffer.is_empty(),
        );
        let length = slice.length() as usize;
        buffer.resize(buffer.len().max(length), 0);
        slice.copy_to(&mut buffer[..length]);
        if let Some(indexed) = Indexed::of(&buffer).filter(|_| is_first) {
            return in_place(indexed, blob, input, &buffer).map(Some);
        }
        next = ask(&Uint8Array::new(&slice.buffer()));
        intake.push(&buffer[..length]);
        report_progress(length);
    }
    Ok(None)
}

#[cfg(feature = "full-worker")]
fn in_place(indexed: Indexed, blob: &Blob, input: &Input, head: &[u8]) -> Result<Vec<Entry>, JsValue> {
    let file = blocks::Blocks::new(blob.clone())?;
    let length = blob.size() as u64;
    Ok(match indexed {
        Indexed::Zip => import::read_zip(input, file, length),
        Indexed::Sqlite => import::read_database(input, head, length, vfs::open(file)),
    })
}

#[cfg(not(feature = "full-worker"))]
fn in_place(_: Indexed, _: &Blob, input: &Input, _: &[u8]) -> Result<Vec<Entry>, JsValue> {
    Ok(import::needs_full_reader(input))
}
