//! Which piece of work the tab shows: at its start, after Back and Forward, and when the user turns to another.

use futures::channel::oneshot;
use js_sys::Uint8Array;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use super::{
    address::{self, Entry, Step, Target},
    app::App,
    client::{self, Job, Purpose},
    intake, store,
    work::{self, Work},
};
use crate::{
    engine::{Reply, Request},
    report::Place,
    web::error::describe,
};

pub fn start(app: App) {
    let (gate, opened) = oneshot::channel();
    client::start(app, opened);
    let target = address::target();
    let entry = address::entry();
    let last = work::last_slot().filter(|_| entry.is_none() && matches!(target, Target::Nothing));
    match target {
        // Once such work is kept, it loses the address.
        Target::Sources(urls) => {
            drop(begin(app, entry, Request::Clear));
            intake::fetch_sources(app, urls, gate);
        }
        Target::Report(_) | Target::Nothing => spawn_local(arrive(app, entry, last)),
    }
    window_event_listener(ev::popstate, move |_| match address::entry() {
        Some(Entry { slot, place }) if slot == work::slot() => {
            _ = Job::new(Request::Go(place), Purpose::Returning).send(app)
        }
        // Only a fresh page may still download from another origin.
        _ if matches!(address::target(), Target::Sources(_)) => _ = window().location().reload(),
        entry => spawn_local(arrive(app, entry, None)),
    });
}

/// Opens what this entry of the history was showing, or else the tab's `last` work, or else what the address holds.
async fn arrive(app: App, entry: Option<Entry>, last: Option<String>) {
    intake::abandon(app);
    let slot = entry.as_ref().map(|entry| entry.slot.clone()).or(last);
    let target = address::target();
    app.is_opening
        .set(slot.is_some() || matches!(target, Target::Report(_)));
    let is_resumed = match slot {
        Some(slot) => resume(app, &slot).await,
        None => false,
    };
    let place = entry.as_ref().map(|entry| entry.place);
    if !is_resumed {
        let request = if let Target::Report(fragment) = target {
            Request::OpenLink(fragment)
        } else {
            Request::Clear
        };
        if let Reply::Refused(why) = begin(app, entry, request).await.reply {
            app.fail(why);
            begin(app, None, Request::Clear).await;
        }
    }
    if let Some(place) = place.filter(|place| *place != app.frame.read_untracked().place) {
        Job::new(Request::Go(place), Purpose::Returning).send(app).await;
    }
    app.is_opening.set(false);
    work::list(app).await;
}

/// Work that is not saved yet. It takes over the entry's slot, so that its other entries still belong to it.
fn begin(app: App, entry: Option<Entry>, request: Request) -> impl Future<Output = client::Answer> + use<> {
    let work = entry.map_or_else(Work::fresh, |entry| Work::unsaved(entry.slot));
    Job::new(request, Purpose::Opening(work)).send(app)
}

/// Returns whether the slot held work that opens.
pub async fn resume(app: App, slot: &str) -> bool {
    let Ok(Some(record)) = store::get(slot).await else {
        return false;
    };
    let outcome = match JsFuture::from(record.file.array_buffer()).await {
        Ok(bytes) => {
            let request = Request::OpenSaved(record.view.clone());
            let purpose = Purpose::Opening(Work::resuming(record).await);
            Job {
                request,
                attachment: Uint8Array::new(&bytes),
                purpose,
            }
            .send(app)
            .await
            .reply
        }
        Err(error) => Reply::Refused(describe(&error)),
    };
    let Reply::Refused(why) = outcome else { return true };
    app.fail(format!("Saved work could not be opened: {why}"));
    // Its slot must not be written over.
    begin(app, None, Request::Clear).await;
    true
}

/// An empty page. Back, and the list of saved work, lead to what was there.
pub fn start_over(app: App) {
    intake::abandon(app);
    app.errors.set(Vec::new());
    let work = Work::fresh();
    address::write(
        &Entry {
            slot: work.slot.clone(),
            place: Place::default(),
        },
        Step::Push,
        Some(&address::base()),
    );
    let cleared = Job::new(Request::Clear, Purpose::Opening(work)).send(app);
    spawn_local(async move {
        cleared.await;
        work::forget_last_slot();
        work::list(app).await;
    });
}
