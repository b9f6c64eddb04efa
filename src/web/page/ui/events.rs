//! What the whole window listens for: its size, files, and Undo.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, HtmlInputElement};

use crate::{
    engine::Request,
    web::page::{
        app::App,
        client::{self, Job, Purpose},
        intake, work,
    },
};

/// As `main` has them in `style/page.css`.
const WIDEST: i32 = 1360;
const GUTTERS: i32 = 32;

pub fn listen(app: App, is_dragging: RwSignal<bool>) {
    follow_width(app);
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        is_dragging.set(true);
    });
    window_event_listener(ev::dragleave, move |_| is_dragging.set(false));
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        is_dragging.set(false);
        if let Some(transfer) = event.data_transfer() {
            intake::transferred(app, &transfer);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let is_for_a_field = is_aimed_at(&event, "input[type=text], input[type=search], dialog textarea");
        if let Some(transfer) = event
            .unchecked_ref::<ClipboardEvent>()
            .clipboard_data()
            .filter(|_| !is_for_a_field)
        {
            event.prevent_default();
            intake::transferred(app, &transfer);
        }
    });
    window_event_listener(ev::beforeunload, |event| {
        if work::is_saving() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::keydown, move |event| {
        if let Some(request) = shortcut(&event).filter(|_| !is_typing(&event)) {
            event.prevent_default();
            client::tell(app, request);
        }
    });
}

fn follow_width(app: App) {
    let width = || document().body().map_or(WIDEST, |body| body.client_width()).min(WIDEST) - GUTTERS;
    let told = StoredValue::new(0);
    let tell = move || {
        if told.get_value() != width() {
            told.set_value(width());
            drop(Job::new(Request::Resize(width()), Purpose::Background).send(app));
        }
    };
    tell();
    window_event_listener(ev::resize, move |_| tell());
}

fn shortcut(event: &ev::KeyboardEvent) -> Option<Request> {
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() {
        return None;
    }
    match event.key().to_ascii_lowercase().as_str() {
        "z" if event.shift_key() => Some(Request::Redo),
        "z" => Some(Request::Undo),
        "y" if event.ctrl_key() => Some(Request::Redo),
        _ => None,
    }
}

/// Text that has not been entered yet has the browser's own undo.
fn is_typing(event: &Event) -> bool {
    let field = event
        .target()
        .and_then(|target| target.dyn_into::<HtmlInputElement>().ok());
    let is_unentered = field.is_some_and(|field| field.type_() == "text" && field.value() != field.default_value());
    is_unentered || is_aimed_at(event, "input[type=search]:not(:placeholder-shown), textarea, dialog *")
}

fn is_aimed_at(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches(selector) == Ok(true))
}
