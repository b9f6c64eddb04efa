//! The frame around the views.

use leptos::{ev, prelude::*};
use web_sys::HtmlInputElement;

use super::{
    bar::{Pickers, bar},
    events,
    import_log::import_log,
    messages, parts,
    welcome::welcome,
};
use crate::web::page::{
    address::{self, Target},
    app::App,
    intake, navigation,
};

pub fn shell() -> impl IntoView {
    let app = App::default();
    let pickers = Pickers::default();
    let is_dragging = RwSignal::new(false);
    navigation::start(app);
    events::listen(app, is_dragging);
    if !matches!(address::target(), Target::Sources(_)) {
        intake::warm_up();
    }
    let is_empty = Memo::new(move |_| app.frame.read().runs == 0 && !app.is_opening.get());
    let is_busy = Memo::new(move |_| app.progress.read().is_some() || app.waiting.get() > 0);
    let picked = move |event: ev::Event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(list) = input.files() {
            intake::chosen(app, &list);
        }
        // Or the same file could not be chosen again.
        input.set_value("");
    };
    view! {
        <input type="file" multiple hidden aria-label="Files" node_ref=pickers.files on:change=picked />
        <input type="file" hidden aria-label="Folder" node_ref=pickers.folder on:change=picked prop:webkitdirectory=true />
        {bar(app, pickers)}
        <main aria-busy=move || is_busy.get().to_string() class:dragging=is_dragging>
            {messages::progress(app)}
            {move || messages::errors(app)}
            {move || is_empty.get().then(|| welcome(app, pickers))}
            {parts::all(app)}
            {messages::toast(app)}
        </main>
        <footer>{import_log(app)}</footer>
    }
}
