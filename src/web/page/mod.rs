//! The page. Components wire signals to the core, and compute nothing.

mod address;
mod app;
mod blocks;
mod chart;
mod control;
mod dialogs;
mod download;
mod files;
mod import_log;
mod pieces;
mod pool;
mod shell;
mod store;
mod table;
mod welcome;

pub fn start() {
    leptos::mount::mount_to_body(shell::shell);
}

/// The address of a file that was built with the page, in the folder that is named after their content.
fn asset(name: &str) -> String {
    use wasm_bindgen::JsCast;
    let script = leptos::prelude::document()
        .get_element_by_id("boot")
        .map(|script| script.unchecked_into::<web_sys::HtmlScriptElement>().src());
    script.unwrap_or_default().replace("boot.js", name)
}
