//! The engine, behind a worker's messages.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsError;

use crate::engine::{Engine, Response};

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

/// Returns the reply and its attachment.
pub fn handle(request: &[u8], attachment: &[u8]) -> Result<Array, JsError> {
    let request = postcard::from_bytes(request)?;
    let Response { reply, attachment } = ENGINE.with_borrow_mut(|engine| engine.handle(request, attachment));
    let reply = postcard::to_stdvec(&reply)?;
    Ok(Array::of2(
        &Uint8Array::from(&reply[..]),
        &Uint8Array::from(&attachment[..]),
    ))
}
