//! The engine, behind a worker's messages.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsError, JsValue};
use web_sys::{Blob, BlobPropertyBag};

use crate::engine::{Engine, Reply, Response};

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

/// Returns the reply, and any file. Making a blob takes a while, so it is done here and not on the page.
pub fn handle(request: &[u8], attachment: &[u8]) -> Result<Array, JsValue> {
    let request = postcard::from_bytes(request).map_err(JsError::from)?;
    let Response { reply, attachment } = ENGINE.with_borrow_mut(|engine| engine.handle(request, attachment));
    let encoded = postcard::to_stdvec(&reply).map_err(JsError::from)?;
    let results = Array::of1(&Uint8Array::from(&encoded[..]));
    if !attachment.is_empty() || matches!(reply, Reply::File { .. }) {
        // Without a type, a browser might add `.txt` to its name.
        let options = BlobPropertyBag::new();
        options.set_type("application/octet-stream");
        let parts = Array::of1(&Uint8Array::from(&attachment[..]));
        results.push(&Blob::new_with_u8_array_sequence_and_options(&parts, &options)?.into());
    }
    Ok(results)
}
