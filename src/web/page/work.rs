//! The piece of work that this tab shows, and keeping it in the browser.
//!
//! Only one tab writes a slot: that which holds its lock. Any other that opens it goes on in a copy.

use std::cell::{Cell, RefCell};

use js_sys::{Date, Function, Object, Promise, Reflect};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Storage};

use super::{
    address::{self, Recording, Target, Visit},
    app::App,
    store::{self, Record},
};
use crate::engine::Frame;

/// Under this key, the tab remembers the slot that it wrote last.
const LAST_SLOT: &str = "perfdrop.slot";
/// Under this and a slot, it remembers its copy of that.
const COPY_OF: &str = "perfdrop.copy.";

#[derive(Default)]
pub struct Work {
    pub slot: String,
    /// A link that is only looked through is not saved.
    pub is_kept: bool,
    /// The document as last encoded, unless it has been edited since.
    pub file: Option<Blob>,
}

thread_local! {
    static WORK: RefCell<Work> = RefCell::default();
    /// The slots whose locks this tab holds.
    static OWN: RefCell<Vec<String>> = RefCell::default();
/// How many writes to the store are under way.
static WRITING: Cell<u32> = const { Cell::new(0) };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request, catch)]
    fn request_lock(name: &str, options: &Object, granted: &JsValue) -> Result<Promise, JsValue>;
}

impl Work {
    pub fn fresh() -> Self {
        let slot = js_sys::Math::random().to_bits().to_string();
        let claimed = slot.clone();
        spawn_local(async move { _ = claim(&claimed).await });
        Self {
            slot,
            ..Self::default()
        }
    }

    pub async fn unsaved(slot: String) -> Self {
        Self {
            slot: own_or_copy(slot).await,
            ..Self::default()
        }
    }

    pub async fn resuming(Record { slot, file, .. }: Record) -> Self {
        Self {
            slot: own_or_copy(slot).await,
            is_kept: true,
            file: Some(file),
        }
    }
}

/// The slot itself if no other tab has it, and else another, to which this tab's history then leads.
async fn own_or_copy(slot: String) -> String {
    let key = format!("{COPY_OF}{slot}");
    if claim(&slot).await {
        tab_storage().and_then(|storage| storage.remove_item(&key).ok());
        return slot;
    }
    let copy = Work::fresh().slot;
    tab_storage().and_then(|storage| storage.set_item(&key, &copy).ok());
    copy
}

pub fn latest_copy(slot: String) -> String {
    let copy = tab_storage().and_then(|storage| storage.get_item(&format!("{COPY_OF}{slot}")).ok()?);
    copy.map_or(slot, latest_copy)
}

/// Takes a slot's lock until the tab closes. Plain HTTP has no locks: a tab then owns only the slot that it wrote last.
async fn claim(slot: &str) -> bool {
    if OWN.with_borrow(|own| own.iter().any(|own| own == slot)) {
        return true;
    }
    let asked = Promise::new(&mut |answer: Function, refuse: Function| {
        let granted = Closure::once_into_js(move |lock: JsValue| {
            answer.call1(&JsValue::NULL, &lock).ok();
            Promise::new(&mut |_, _| ())
        });
        let options = Object::new();
        Reflect::set(&options, &"ifAvailable".into(), &true.into()).ok();
        if request_lock(&format!("perfdrop {slot}"), &options, &granted).is_err() {
            refuse.call0(&JsValue::NULL).ok();
        }
    });
    let is_ours = match JsFuture::from(asked).await {
        Ok(lock) => lock.is_truthy(),
        Err(_) => last_slot().is_some_and(|last| last == slot),
    };
    OWN.with_borrow_mut(|own| own.extend(is_ours.then(|| slot.to_owned())));
    is_ours
}

fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn last_slot() -> Option<String> {
    tab_storage()?.get_item(LAST_SLOT).ok()?
}

pub fn forget_last_slot() {
    tab_storage().and_then(|storage| storage.remove_item(LAST_SLOT).ok());
}

pub fn slot() -> String {
    WORK.with_borrow(|work| work.slot.clone())
}

pub fn turn_to(work: Work) {
    WORK.set(work);
}

/// Notes what a frame has changed. Returns whether the document must be encoded before it can be saved.
pub fn note(frame: &Frame) -> bool {
    WORK.with_borrow_mut(|work| {
        work.is_kept |= frame.was_a_step;
        if frame.was_edited {
            work.file = None;
        }
        work.is_kept && work.file.is_none()
    })
}

/// Gives the frame's place its entry in the history. Once work is kept, a link in the address no longer describes it.
pub fn record_place(frame: &Frame, recording: Recording) {
    let entry = Visit {
        slot: slot(),
        place: frame.place,
    };
    let has_moved = address::visit().as_ref() != Some(&entry);
    let loses_link = WORK.with_borrow(|work| work.is_kept) && !matches!(address::target(), Target::Nothing);
    // The first frame only follows the size of the window, and may come before any work is open.
    if !entry.slot.is_empty() && (has_moved || loses_link) {
        address::write(
            &entry,
            if has_moved { recording } else { Recording::Replace },
            loses_link.then(address::base).as_deref(),
        );
    }
}

/// `encoded` is the document, if [`note`] asked for it.
pub fn save(app: App, encoded: Option<Blob>) {
    let Frame {
        summary, view, runs, ..
    } = app.frame.get_untracked();
    let record = WORK.with_borrow_mut(|work| {
        work.file = encoded.or(work.file.take());
        let file = work.file.clone().filter(|_| work.is_kept)?;
        Some(Record {
            slot: work.slot.clone(),
            summary,
            time: Date::now(),
            file,
            view,
        })
    });
    let Some(record) = record else { return };
    tab_storage().and_then(|storage| storage.set_item(LAST_SLOT, &record.slot).ok());
    WRITING.update(|count| count + 1);
    spawn_local(async move {
        let written = if runs == 0 {
            store::delete(Some(&record.slot)).await
        } else {
            store::put(record).await
        };
        WRITING.update(|count| count - 1);
        match written {
            Ok(()) if runs == 0 => list(app).await,
            Ok(()) => {}
            Err(error) => app.fail(format!(
                "Your work could not be saved in this browser ({error}). It will not survive a reload: use Export to save a report file."
            )),
        }
    });
}

/// Whether closing the tab now would lose a change.
pub fn is_saving() -> bool {
    WRITING.get() > 0 || WORK.with_borrow(|work| work.is_kept && work.file.is_none())
}

pub async fn list(app: App) {
    app.saved.set(store::list().await.unwrap_or_default());
}

/// One slot, or all. What is on the page is saved again at its next change.
pub async fn delete(app: App, slot: Option<String>) {
    if slot.is_none() {
        WORK.with_borrow_mut(|work| {
            *work = Work {
                slot: work.slot.clone(),
                ..Work::default()
            }
        });
    }
    match store::delete(slot.as_deref()).await {
        Ok(()) => app.toast.set("Saved work was deleted from this browser.".into()),
        Err(error) => app.fail(format!("Saved work could not be deleted ({error}).")),
    }
    list(app).await;
}
