//! Work saved in IndexedDB. Each tab writes a slot of its own, so no tab and no link overwrites another's.

use std::{cell::RefCell, time::Duration};

use js_sys::{Array, Date, Promise, Uint8Array};
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode, Storage};

use super::{address, app::App, download};
use crate::{present::format, report::file, web::describe};

/// Every project site of one owner shares an origin, hence the prefix.
const DATABASE: &str = "perfdrop";
const STORE: &str = "reports";
const SLOT: &str = "perfdrop.slot";
/// Set as the page goes. A duplicated tab gets the slot's name without this, and so starts a slot of its own.
const RELEASED: &str = "perfdrop.released";

/// In the store it is `[slot, summary, time, report file, view]`.
#[derive(Clone, PartialEq)]
pub struct Saved {
    pub slot: String,
    pub summary: String,
    pub time: f64,
}

#[derive(Default)]
struct Tab {
    slot: Option<String>,
    /// The report as last encoded, so that a change of view costs nothing.
    file: Option<Blob>,
    is_due: bool,
}

thread_local!(static TAB: RefCell<Tab> = RefCell::default());

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Runs one request, and waits until its transaction is safely over.
async fn request(ask: impl FnOnce(&IdbObjectStore) -> Result<IdbRequest, JsValue>) -> Result<JsValue, JsValue> {
    let opening = window()
        .indexed_db()?
        .ok_or("this browser has none")?
        .open_with_u32(DATABASE, 1)?;
    let created = opening.clone();
    let upgrade = Closure::once_into_js(move || {
        created
            .result()
            .and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(STORE))
            .map(drop)
    });
    opening.set_onupgradeneeded(Some(upgrade.unchecked_ref()));
    JsFuture::from(Promise::new(&mut |settle, _| {
        opening.set_onsuccess(Some(&settle));
        opening.set_onerror(Some(&settle));
    }))
    .await?;
    let database: IdbDatabase = opening
        .error()?
        .map_or_else(|| opening.result(), |error| Err(error.into()))?
        .unchecked_into();
    let transaction = database.transaction_with_str_and_mode(STORE, IdbTransactionMode::Readwrite)?;
    let asked = ask(&transaction.object_store(STORE)?)?;
    JsFuture::from(Promise::new(&mut |settle, _| {
        transaction.set_oncomplete(Some(&settle));
        transaction.set_onabort(Some(&settle));
    }))
    .await?;
    database.close();
    transaction
        .error()
        .map_or_else(|| asked.result(), |error| Err(error.into()))
}

/// Lists the saved work, and with `restore` brings back what this tab had before a reload.
pub fn open(app: App, restore: bool) {
    let item = |key: &str| session()?.get_item(key).ok()?;
    let (slot, is_own) = (item(SLOT).filter(|_| restore), item(RELEASED).is_some());
    session().inspect(|session| drop(session.remove_item(RELEASED)));
    window_event_listener(ev::pagehide, |_| {
        drop(
            TAB.with_borrow(|tab| session().filter(|_| tab.slot.is_some()))
                .map(|session| session.set_item(RELEASED, "")),
        )
    });
    match slot {
        Some(slot) => load(app, slot, is_own),
        None => spawn_local(list(app)),
    }
}

/// Work that is not this tab's own is copied at its first edit.
pub fn load(app: App, slot: String, is_own: bool) {
    let load = async move {
        let Ok(saved) = request(|store| store.get(&slot.as_str().into()))
            .await?
            .dyn_into::<Array>()
        else {
            return Ok(());
        };
        let blob: Blob = saved.get(3).dyn_into()?;
        let bytes = Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec();
        let mut report = file::decode(&bytes).map_err(|error| JsValue::from(error.to_string()))?;
        if let Some(view) = saved.get(4).as_string() {
            report.view = file::decode_view(view.as_bytes()).unwrap_or(report.view);
        }
        if app.report.with_untracked(|current| current.runs().is_empty()) {
            session().inspect(|session| drop(session.set_item(SLOT, &slot)));
            TAB.set(Tab {
                slot: is_own.then_some(slot),
                file: Some(blob),
                is_due: false,
            });
            app.report.set(report);
        }
        Ok(())
    };
    spawn_local(async move {
        load.await.unwrap_or_else(|error: JsValue| {
            app.fail(format!("Saved work could not be opened ({}).", describe(&error)))
        });
        list(app).await;
    });
}

async fn list(app: App) {
    let saved = |record: JsValue| {
        let record: Array = record.dyn_into().ok()?;
        let time = record.get(2).as_f64()?;
        let when = String::from(Date::new(&time.into()).to_locale_string("en-GB", &JsValue::UNDEFINED));
        Some(Saved {
            slot: record.get(0).as_string()?,
            summary: format!("{}, {when}", record.get(1).as_string()?),
            time,
        })
    };
    let mut all: Vec<Saved> = request(IdbObjectStore::get_all)
        .await
        .map(|all| Array::from(&all).into_iter().filter_map(saved).collect())
        .unwrap_or_default();
    all.sort_unstable_by(|a, b| b.time.total_cmp(&a.time));
    app.saved.set(all);
}

/// Saves once the change is on screen. Looking through a link or another tab's work saves nothing.
pub fn save(app: App, edited: bool) {
    let starts = TAB.with_borrow_mut(|tab| {
        if edited {
            tab.file = None;
            tab.slot.get_or_insert_with(|| js_sys::Math::random().to_string());
        }
        tab.slot.is_some() && !address::has_link() && !std::mem::replace(&mut tab.is_due, true)
    });
    let write = async move {
        if let Err(error) = write(app).await {
            app.fail(format!("Your work could not be saved in this browser ({}). It will not survive a reload: use Export to save a report file.", describe(&error)));
        }
    };
    if starts {
        set_timeout(|| spawn_local(write), Duration::from_millis(60));
    }
}

async fn write(app: App) -> Result<(), JsValue> {
    let Tab {
        slot: Some(slot), file, ..
    } = TAB.take()
    else {
        return Ok(());
    };
    let report = app.report.get_untracked();
    let file = file.map_or_else(|| download::blob(&file::encode(&report), "application/json"), Ok)?;
    TAB.set(Tab {
        slot: Some(slot.clone()),
        file: Some(file.clone()),
        is_due: false,
    });
    session().inspect(|session| drop(session.set_item(SLOT, &slot)));
    let Some(first) = report.runs().first() else {
        request(|store| store.delete(&slot.into())).await?;
        list(app).await;
        return Ok(());
    };
    let summary = format!(
        "{} ({})",
        if report.title.is_empty() {
            first.name.as_str()
        } else {
            &report.title
        },
        format::count(report.runs().len(), "run")
    );
    let view = file::encode_view(&report.view);
    let record = Array::of5(
        &slot.as_str().into(),
        &summary.into(),
        &Date::now().into(),
        &file,
        &view.into(),
    );
    request(|store| store.put_with_key(&record, &slot.into()))
        .await
        .map(drop)
}

/// Leaves this tab's slot as it is, for a fresh start.
pub fn leave(app: App) {
    TAB.take();
    session().inspect(|session| drop(session.remove_item(SLOT)));
    spawn_local(list(app));
}

/// Deletes one slot, or all.
pub fn clear(app: App, slot: Option<String>) {
    TAB.take();
    spawn_local(async move {
        match request(|store| slot.map_or_else(|| store.clear(), |slot| store.delete(&slot.into()))).await {
            Ok(_) => app.toast.set("Saved work was deleted from this browser.".into()),
            Err(error) => app.fail(format!("Saved work could not be deleted ({}).", describe(&error))),
        }
        list(app).await;
    });
}
