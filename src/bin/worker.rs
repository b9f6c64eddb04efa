use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub async fn read(blobs: js_sys::Array, inputs: Vec<u8>) -> Result<Vec<u8>, JsError> {
    perfdrop::web::worker::read(blobs, inputs).await
}

fn main() {}
