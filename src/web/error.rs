//! What a browser threw, as words for the middle of a sentence.

use wasm_bindgen::JsValue;

pub fn describe(error: &JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into())
        .ok()
        .and_then(|message| message.as_string());
    let text = message
        .or_else(|| error.as_string())
        .unwrap_or_else(|| "no reason was given".into());
    text.trim_end_matches('.').into()
}
