use js_sys::Array;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub async fn read(blobs: Array, inputs: Vec<u8>) -> Result<Array, JsError> {
    perfdrop::web::worker::read(blobs, inputs).await
}

#[cfg(feature = "common-worker")]
#[wasm_bindgen]
pub fn handle(request: &[u8], attachment: &[u8]) -> Result<Array, wasm_bindgen::JsValue> {
    perfdrop::web::worker::handle(request, attachment)
}

fn main() {}
