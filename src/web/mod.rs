//! The browser's side: the page, and the workers that read files for it.
//!
//! The page posts `[blobs, inputs]` to a worker. The worker posts numbers for bytes read, then the entries.
//! Inputs and entries travel in postcard's encoding.

#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "worker")]
pub mod worker;

/// Files up to this size are read whole, many at a time.
const SMALL_FILE: f64 = 1_048_576.0;

fn describe(error: &wasm_bindgen::JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into())
        .ok()
        .and_then(|message| message.as_string());
    message
        .or_else(|| error.as_string())
        .unwrap_or_else(|| "no reason was given".into())
        .trim_end_matches('.')
        .into()
}
