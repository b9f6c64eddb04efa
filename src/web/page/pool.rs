//! The workers, and the queue of files that they share.

use std::{cell::RefCell, collections::VecDeque};

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Url, Worker};

use super::{app::App, asset, download};
use crate::{
    model::{Entry, Input, Outcome},
    web::{SMALL_FILE, describe},
};

const BATCH: usize = 64;
const MOST_WORKERS: usize = 8;
/// A worker's memory never shrinks, so one that has read more than this is replaced.
const WORN: f64 = 32.0 * SMALL_FILE;

pub type File = (Blob, Input);

/// The two builds of the worker. The full one also reads zips, workbooks and databases, and is fetched only for such a file.
#[derive(Clone, Copy, PartialEq)]
enum Tier {
    Common,
    Full,
}

struct Batch {
    files: Vec<File>,
    tier: Tier,
}

struct Lane {
    worker: Worker,
    tier: Tier,
    batch: Option<Batch>,
    /// Bytes read of the batch.
    read: f64,
}

#[derive(Default)]
struct Pool {
    lanes: Vec<Lane>,
    queue: VecDeque<Batch>,
    entries: Vec<Entry>,
    done: f64,
    total: f64,
}

thread_local!(static POOL: RefCell<Pool> = RefCell::default());

impl Batch {
    fn size(&self) -> f64 {
        self.files.iter().map(|file| file.0.size()).sum()
    }

    fn failed(&self, why: &str) -> impl Iterator<Item = Entry> {
        self.files.iter().map(move |(_, input)| Entry {
            path: input.path.as_str().into(),
            outcome: Outcome::Failed(why.into()),
        })
    }

    fn singly(self, tier: Tier) -> impl Iterator<Item = Self> {
        self.files.into_iter().map(move |file| Self {
            files: vec![file],
            tier,
        })
    }
}

impl Lane {
    /// From a blob, because only then does a worker inherit the page's content security policy.
    fn start(app: App, tier: Tier) -> Result<Self, JsValue> {
        let code = asset(match tier {
            Tier::Common => "worker",
            Tier::Full => "full",
        });
        let script = format!(
            "importScripts({:?}); const ready = wasm_bindgen({{module_or_path: {:?}}});\
             onmessage = ({{data}}) => ready.then(() => wasm_bindgen.read(...data)).then(\
             bytes => postMessage(bytes, [bytes.buffer]), error => postMessage(String(error)));",
            format!("{code}.js"),
            format!("{code}_bg.wasm"),
        );
        let worker = Worker::new(&Url::create_object_url_with_blob(&download::blob(
            script.as_bytes(),
            "text/javascript",
        )?)?)?;
        let sender = worker.clone();
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            receive(
                app,
                &sender,
                &event
                    .dyn_ref::<MessageEvent>()
                    .map_or_else(|| describe(&event).into(), MessageEvent::data),
            );
        });
        let listener = listener.into_js_value();
        worker.set_onmessage(Some(listener.unchecked_ref()));
        worker.set_onerror(Some(listener.unchecked_ref()));
        Ok(Self {
            worker,
            tier,
            batch: None,
            read: 0.0,
        })
    }

    fn post(&self, batch: &Batch) -> Result<(), JsValue> {
        let inputs =
            postcard::to_stdvec(&batch.files.iter().map(|file| &file.1).collect::<Vec<_>>()).map_err(JsError::from)?;
        self.worker.post_message(&Array::of2(
            &batch.files.iter().map(|file| &file.0).collect::<Array>(),
            &Uint8Array::from(&inputs[..]),
        ))
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// Has one worker waiting, so that the first file is read at once.
pub fn warm_up(app: App) {
    POOL.with_borrow_mut(|pool| {
        if pool.lanes.iter().all(|lane| lane.batch.is_none()) {
            pool.lanes.truncate(1);
        }
        if pool.lanes.is_empty() {
            pool.lanes.extend(Lane::start(app, Tier::Common));
        }
    });
}

pub fn read(app: App, files: Vec<File>) {
    app.errors.set(Vec::new());
    POOL.with_borrow_mut(|pool| {
        let (small, large): (Vec<File>, Vec<File>) = files.into_iter().partition(|file| file.0.size() <= SMALL_FILE);
        let batches = Batch {
            files: large,
            tier: Tier::Common,
        }
        .singly(Tier::Common)
        .chain(small.chunks(BATCH).map(|files| Batch {
            files: files.into(),
            tier: Tier::Common,
        }));
        pool.queue.extend(batches.inspect(|batch| pool.total += batch.size()));
    });
    advance(app);
}

/// Stops at once. Files that were read to their end are kept.
pub fn cancel(app: App) {
    let stopped = POOL.with_borrow_mut(|pool| {
        let running = pool.lanes.drain(..).filter_map(|mut lane| lane.batch.take());
        running.chain(pool.queue.drain(..)).map(|batch| batch.files.len()).sum()
    });
    advance(app);
    app.toast.set(format!(
        "Cancelled: {} not read.",
        crate::present::format::count(stopped, "file")
    ));
}

fn receive(app: App, sender: &Worker, message: &JsValue) {
    let is_current = POOL.with_borrow_mut(|pool| {
        pool.lanes
            .iter()
            .position(|lane| lane.worker == *sender)
            .map(|at| pool.receive(at, message))
            .is_some()
    });
    if is_current && app.progress.get_untracked().is_some() {
        advance(app);
    }
}

impl Pool {
    fn receive(&mut self, at: usize, message: &JsValue) {
        let lane = &mut self.lanes[at];
        if let Some(bytes) = message.as_f64() {
            lane.read += bytes;
            return;
        }
        let entries = message
            .dyn_ref::<Uint8Array>()
            .and_then(|bytes| postcard::from_bytes::<Vec<Entry>>(&bytes.to_vec()).ok());
        let (batch, tier) = (lane.batch.take(), lane.tier);
        if entries.is_none() || tier == Tier::Full || batch.as_ref().is_none_or(|batch| batch.size() > WORN) {
            self.lanes.remove(at);
        }
        let Some(batch) = batch else { return };
        let needs_more = entries
            .iter()
            .flatten()
            .any(|entry| entry.outcome == Outcome::NeedsFullReader);
        match entries {
            Some(_) if needs_more && tier == Tier::Common => self.queue.push_back(Batch {
                tier: Tier::Full,
                ..batch
            }),
            // Reading each again shows which file the worker stopped on.
            None if batch.files.len() > 1 => self.queue.extend(batch.singly(tier)),
            _ => {
                let why = format!(
                    "The reader stopped ({}). It may be out of memory, or offline: try again, or use the perfdrop program.",
                    describe(message)
                );
                self.done += batch.size();
                self.entries
                    .extend(entries.unwrap_or_else(|| batch.failed(&why).collect()));
            }
        }
    }

    fn dispatch(&mut self, app: App) {
        let most = (window().navigator().hardware_concurrency() as usize).clamp(2, MOST_WORKERS);
        while let Some(batch) = self
            .queue
            .pop_front_if(|_| self.lanes.iter().filter(|lane| lane.batch.is_some()).count() < most)
        {
            let idle = self
                .lanes
                .iter()
                .position(|lane| lane.batch.is_none() && lane.tier == batch.tier);
            let lane = idle.map_or_else(|| Lane::start(app, batch.tier), |at| Ok(self.lanes.remove(at)));
            match lane.and_then(|lane| lane.post(&batch).map(|()| lane)) {
                Ok(mut lane) => {
                    (lane.batch, lane.read) = (Some(batch), 0.0);
                    self.lanes.push(lane);
                }
                Err(error) => self
                    .entries
                    .extend(batch.failed(&format!("The browser started no worker ({}).", describe(&error)))),
            }
        }
    }
}

fn advance(app: App) {
    let (progress, entries) = POOL.with_borrow_mut(|pool| {
        pool.dispatch(app);
        let running: Vec<f64> = pool
            .lanes
            .iter()
            .filter_map(|lane| Some(lane.read.min(lane.batch.as_ref()?.size())))
            .collect();
        if running.is_empty() {
            (pool.done, pool.total) = (0.0, 0.0);
            return (None, std::mem::take(&mut pool.entries));
        }
        (Some((pool.done + running.iter().sum::<f64>(), pool.total)), Vec::new())
    });
    if !entries.is_empty() {
        app.is_arriving.set(true);
        app.add(entries);
    }
    app.progress.set(progress);
    if progress.is_none() {
        set_timeout(move || warm_up(app), std::time::Duration::from_millis(300));
    }
}
