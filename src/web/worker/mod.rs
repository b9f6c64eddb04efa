//! Reads the files that the page posts.

mod blocks;
#[cfg(feature = "sqlite-worker")]
mod vfs;

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DedicatedWorkerGlobalScope, ReadableStreamByobReader, ReadableStreamDefaultReader};

use self::blocks::Blocks;
use super::{SMALL_FILE, describe};
use crate::{
    import::{self, Indexed, Intake},
    model::{Entry, Input, Outcome},
};

const SLICE: u32 = 2 << 20;

pub async fn read(blobs: Array, inputs: Vec<u8>) -> Result<Vec<u8>, JsError> {
    let files = blobs.into_iter().map(Blob::unchecked_from_js).zip(postcard::from_bytes::<Vec<Input>>(&inputs)?);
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
            Some(whole) => whole.await.map(|buffer| intake.push(&Uint8Array::new(&buffer).to_vec())).map(|()| None),
            None => stream(&blob, &input, &mut intake).await,
        };
        entries.extend(match read {
            Ok(found) => found.unwrap_or_else(|| intake.finish()),
            Err(error) => vec![entry(
                &input,
                Outcome::Failed(format!("The browser could not read it ({}). Choose it again.", describe(&error))),
            )],
        });
    }
    Ok(postcard::to_stdvec(&entries)?)
}

fn entry(input: &Input, outcome: Outcome) -> Entry {
    Entry { path: input.path.as_str().into(), outcome }
}

fn report_progress(bytes: usize) {
    let _ = js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().post_message(&(bytes as f64).into());
}

/// Pushes the file to the intake, unless it has an index: then it is read in place, and its entries are returned.
async fn stream(blob: &Blob, input: &Input, intake: &mut Intake) -> Result<Option<Vec<Entry>>, JsValue> {
    let stream = blob.stream();
    // One buffer goes back and forth, where the browser allows it. Fresh ones would pile up until collected.
    let own_buffer = ReadableStreamByobReader::new(&stream).ok();
    let any_buffer = own_buffer.is_none().then(|| ReadableStreamDefaultReader::new(&stream)).transpose()?;
    let ask = |buffer: &Uint8Array| {
        own_buffer
            .as_ref()
            .map(|reader| reader.read_with_array_buffer_view(buffer))
            .or(any_buffer.as_ref().map(ReadableStreamDefaultReader::read))
    };
    let (mut next, mut bytes, mut unreported) = (ask(&Uint8Array::new_with_length(SLICE)), Vec::new(), 0);
    while let Some(asked) = next.filter(|_| intake.wants_more()) {
        let result = JsFuture::from(asked).await?;
        if Reflect::get(&result, &"done".into())?.is_truthy() {
            break;
        }
        let (slice, is_first) =
            (Uint8Array::unchecked_from_js(Reflect::get(&result, &"value".into())?), bytes.is_empty());
        bytes.resize(slice.length() as usize, 0);
        slice.copy_to(&mut bytes);
        match Indexed::of(&bytes).filter(|_| is_first) {
            Some(Indexed::Zip) => {
                return Ok(Some(import::read_zip(input, Blocks::new(blob.clone())?, blob.size() as u64)));
            }
            #[cfg(feature = "sqlite-worker")]
            Some(Indexed::Sqlite) => {
                return Blocks::new(blob.clone())
                    .map(|blocks| Some(import::read_database(input, &bytes, blob.size() as u64, || vfs::open(blocks))));
            }
            #[cfg(not(feature = "sqlite-worker"))]
            Some(Indexed::Sqlite) => return Ok(Some(vec![entry(input, Outcome::NeedsSqlite)])),
            None => {}
        }
        next = ask(&Uint8Array::new(&slice.buffer()));
        intake.push(&bytes);
        unreported += bytes.len();
        if unreported >= 4 * SLICE as usize {
            report_progress(std::mem::take(&mut unreported));
        }
    }
    Ok(None)
}
