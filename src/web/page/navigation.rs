//! Which piece of work the tab shows: at its start, after Back and Forward, and when the user turns to another.

use std::cell::Cell;

use futures::channel::oneshot;
use js_sys::Uint8Array;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use super::{
    address::{self, Recording, Target, Visit},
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

// How often the tab has turned to other work. An opening that took so long that another began since gives way.
thread_local!(static TURNS: Cell<u32> = const { Cell::new(0) });

/// What came of looking for saved work.
#[derive(PartialEq)]
pub enum Resumed {
    Yes,
    NotSaved,
    /// The store did not answer, so the slot may hold work.
    Unknown,
    Overtaken,
}

pub fn start(app: App) {
    let (gate, opened) = oneshot::channel();
    client::start(app, opened);
    let visit = visit();
    match address::target() {
        Target::Sources(urls) => spawn_local(arrive_at_sources(app, visit, urls, gate)),
        Target::Nothing if visit.is_none() => spawn_local(arrive(app, None, work::last_slot())),
        Target::Report(_) | Target::Nothing => spawn_local(arrive(app, visit, None)),
    }
    window_event_listener(ev::popstate, move |_| match self::visit() {
        Some(Visit { slot, place }) if slot == work::slot() => {
            turn();
            _ = Job::new(Request::Go(place), Purpose::Returning).send(app)
        }
        // Only a fresh page may still download from another origin.
        _ if matches!(address::target(), Target::Sources(_)) => _ = window().location().reload(),
        visit => spawn_local(arrive(app, visit, None)),
    });
}

fn visit() -> Option<Visit> {
    address::visit().map(|Visit { slot, place }| Visit {
        slot: work::latest_copy(slot),
        place,
    })
}

fn turn() -> u32 {
    TURNS.update(|turns| turns + 1);
    TURNS.get()
}

/// The files are downloaded, unless work on them was saved at an earlier visit.
async fn arrive_at_sources(app: App, visit: Option<Visit>, urls: Vec<String>, gate: oneshot::Sender<()>) {
    if let Some(Visit { slot, .. }) = &visit
        && let Ok(Some(_)) = store::get(slot).await
    {
        drop(gate);
        return arrive(app, visit, None).await;
    }
    drop(Job::new(Request::Clear, Purpose::Opening(Work::fresh())).send(app));
    intake::fetch_sources(app, urls, gate);
}

/// Opens what this visit was showing, or else the tab's `last` work, or else what the address holds.
async fn arrive(app: App, visit: Option<Visit>, last: Option<String>) {
    intake::abandon(app);
    turn();
    let slot = visit.as_ref().map(|visit| visit.slot.clone()).or(last);
    let target = address::target();
    app.is_opening
        .set(slot.is_some() || matches!(target, Target::Report(_)));
    let resumed = match &slot {
        Some(slot) => resume(app, slot).await,
        None => Resumed::NotSaved,
    };
    match (resumed, &visit) {
        (Resumed::Overtaken, _) => return app.is_opening.set(false),
        (Resumed::Yes, _) => {}
        // It takes over the slot, so that the other visits to it still belong to it.
        (Resumed::NotSaved, Some(visit)) => begin(app, Work::unsaved(visit.slot.clone()).await, target).await,
        (Resumed::NotSaved | Resumed::Unknown, _) => begin(app, Work::fresh(), target).await,
    }
    if let Some(Visit { place, .. }) = visit.filter(|visit| visit.place != app.frame.read_untracked().place) {
        Job::new(Request::Go(place), Purpose::Returning).send(app).await;
    }
    app.is_opening.set(false);
    work::list(app).await;
}

/// Opens the address's report, or else an empty one.
async fn begin(app: App, work: Work, target: Target) {
    let Target::Report(fragment) = target else {
        return clear(app, work).await;
    };
    let opened = Job::new(Request::OpenLink(fragment), Purpose::Opening(work)).send(app);
    if let Reply::Refused(why) = opened.await.reply {
        app.fail(why);
        clear(app, Work::fresh()).await;
    }
}

async fn clear(app: App, work: Work) {
    Job::new(Request::Clear, Purpose::Opening(work)).send(app).await;
}

pub async fn resume(app: App, slot: &str) -> Resumed {
    intake::abandon(app);
    let own_turn = turn();
    let record = store::get(slot).await;
    let record = match record {
        _ if TURNS.get() != own_turn => return Resumed::Overtaken,
        Ok(Some(record)) => record,
        Ok(None) => return Resumed::NotSaved,
        Err(_) => return Resumed::Unknown,
    };
    let bytes = JsFuture::from(record.file.array_buffer()).await;
    let request = Request::OpenSaved(record.view.clone());
    let purpose = Purpose::Opening(Work::resuming(record).await);
    let reply = match bytes {
        _ if TURNS.get() != own_turn => return Resumed::Overtaken,
        Ok(bytes) => {
            let job = Job {
                request,
                attachment: Uint8Array::new(&bytes),
                purpose,
            };
            job.send(app).await.reply
        }
        Err(error) => Reply::Refused(describe(&error)),
    };
    if let Reply::Refused(why) = reply {
        app.fail(format!("Saved work could not be opened: {why}"));
        // Its slot must not be written over.
        clear(app, Work::fresh()).await;
    }
    Resumed::Yes
}

/// An empty page. Back, and the list of saved work, lead to what was there.
pub fn start_over(app: App) {
    intake::abandon(app);
    turn();
    app.errors.set(Vec::new());
    let work = Work::fresh();
    address::write(
        &Visit {
            slot: work.slot.clone(),
            place: Place::default(),
        },
        Recording::Push,
        Some(&address::base()),
    );
    let cleared = Job::new(Request::Clear, Purpose::Opening(work)).send(app);
    spawn_local(async move {
        cleared.await;
        work::forget_last_slot();
        work::list(app).await;
    });
}
