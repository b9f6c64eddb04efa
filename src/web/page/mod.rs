//! The page. It shows what the engine sends, tells it what the user did, and computes nothing.
//!
//! `app.rs` is the state that components read. `client.rs` talks to the engine, and `intake/` brings it files.
//! `work.rs` keeps each piece of work in the browser, and `navigation.rs` says which of them an address stands for.
//! `ui/` has the components.

mod address;
mod app;
mod browser;
mod client;
mod helper;
mod intake;
mod navigation;
mod store;
mod ui;
mod work;

pub fn start() {
    leptos::mount::mount_to_body(ui::shell);
}
