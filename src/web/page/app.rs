//! The page's state: the engine's latest frame, and what is going on around it.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::store::Saved;
use crate::{
    engine::{Frame, Part, Placed},
    present::import_log::ImportLog,
};

#[derive(Clone, Copy, Default)]
pub struct App {
    /// Without its parts and its log.
    pub frame: RwSignal<Frame>,
    pub parts: RwSignal<Vec<ShownPart>>,
    pub log: RwSignal<ImportLog>,
    /// How many requests are yet to be answered and drawn.
    pub waiting: RwSignal<usize>,
    /// A link or saved work is on its way, so the page is not known to be empty.
    pub is_opening: RwSignal<bool>,
    pub progress: RwSignal<Option<Progress>>,
    /// What went wrong, until it is dismissed or the next files come.
    pub errors: RwSignal<Vec<String>>,
    /// What has just happened.
    pub toast: RwSignal<String>,
    pub saved: RwSignal<Vec<Saved>>,
}

#[derive(Clone)]
pub struct ShownPart {
    pub key: String,
    pub part: ArcRwSignal<Part>,
}

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub text: String,
    /// From 0 to 1, where that is known.
    pub done: Option<f64>,
}

impl App {
    pub fn fail(self, error: String) {
        if !self.errors.read_untracked().contains(&error) {
            self.errors.write().push(error);
        }
    }

    pub fn show_progress(self, text: String, done: Option<f64>) {
        self.progress.set(Some(Progress { text, done }));
    }

    pub fn show(self, mut frame: Frame) {
        keep_focus();
        let before = self.parts.get_untracked();
        let parts = std::mem::take(&mut frame.parts)
            .into_iter()
            .filter_map(|placed| updated(placed, &before));
        self.parts.set(parts.collect());
        if let Some(log) = frame.log.take() {
            self.log.set(log);
        }
        for complaint in std::mem::take(&mut frame.complaints) {
            self.fail(complaint);
        }
        self.toast.set(frame.news.take().unwrap_or_default());
        document().set_title(&if frame.title.is_empty() {
            "perfdrop".into()
        } else {
            format!("{} · perfdrop", frame.title)
        });
        self.frame.set(frame);
    }
}

/// A part that was there before keeps its elements, and only one that has changed is drawn again.
fn updated(Placed { key, part }: Placed, before: &[ShownPart]) -> Option<ShownPart> {
    let Some(shown) = before.iter().find(|shown| shown.key == key) else {
        return Some(ShownPart {
            key,
            part: ArcRwSignal::new(part?),
        });
    };
    if let Some(part) = part {
        shown.part.set(part);
    }
    Some(shown.clone())
}

/// Where a change rebuilds the control that made it, the keyboard stays on that control.
fn keep_focus() {
    let Some(id) = document()
        .active_element()
        .map(|element| element.id())
        .filter(|id| !id.is_empty())
    else {
        return;
    };
    request_animation_frame(move || {
        let was_lost = document()
            .active_element()
            .is_none_or(|element| element.tag_name() == "BODY");
        if let Some(element) = document().get_element_by_id(&id).filter(|_| was_lost) {
            element.unchecked_ref::<HtmlElement>().focus().ok();
        }
    });
}
