//! Tells the page how many more bytes have been read.

use std::cell::Cell;

use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

/// Each report has the progress bar drawn again.
const INTERVAL_MS: f64 = 250.0;

thread_local! {
    static UNREPORTED: Cell<f64> = const { Cell::new(0.0) };
    static REPORTED_AT: Cell<f64> = const { Cell::new(0.0) };
}

pub fn advance(bytes: usize) {
    UNREPORTED.set(UNREPORTED.get() + bytes as f64);
    if js_sys::Date::now() - REPORTED_AT.get() > INTERVAL_MS {
        report();
    }
}

pub fn report() {
    REPORTED_AT.set(js_sys::Date::now());
    let scope = js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>();
    scope.post_message(&UNREPORTED.take().into()).ok();
}
