//! The workers that read, each taking batches of files from one queue.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::tasks::{self, Amount, Batch, File, INTAKE};
use crate::{
    engine::Request,
    model::Input,
    present::format,
    web::page::{
        app::App,
        client::{Job, Purpose},
        helper::{Build, Helper},
    },
};

const MOST_LANES: usize = 8;
/// Handing a file to a worker takes the page about a millisecond.
const MOST_IN_A_BATCH: usize = 32;
/// So many batches for each lane, so that none waits long for another.
const BATCHES_A_LANE: usize = 4;
/// Of more files, the sizes are not asked.
const MOST_MEASURED: usize = 100;
/// A worker's memory never shrinks, so one that has read more bytes than this in one batch is replaced.
const WORN: f64 = 32e6;

thread_local! {
    /// It waits, so that the next file is read at once.
    static SPARE: RefCell<Option<Helper>> = RefCell::default();
}

pub fn warm_up() {
    spawn_local(async {
        if SPARE.with_borrow(Option::is_none) {
            SPARE.set(Helper::start(Build::Common).await.ok());
        }
    });
}

pub fn read(app: App, files: Vec<File>) {
    let most_lanes = (window().navigator().hardware_concurrency() as usize).clamp(2, MOST_LANES);
    let in_a_batch = (files.len() / (most_lanes * BATCHES_A_LANE)).clamp(1, MOST_IN_A_BATCH);
    let bytes = if files.len() > MOST_MEASURED {
        f64::NAN
    } else {
        files.iter().map(|file| file.blob.size()).sum()
    };
    let new_lanes = INTAKE.with_borrow_mut(|intake| {
        intake.files.all += files.len() as f64;
        intake.bytes.all += bytes;
        intake.queue.extend(files.chunks(in_a_batch).map(|files| Batch {
            files: files.into(),
            build: Build::Common,
        }));
        if intake.is_downloading {
            return 0;
        }
        let new_lanes = (most_lanes - intake.lanes).min(intake.queue.len());
        intake.lanes += new_lanes;
        new_lanes
    });
    for _ in 0..new_lanes {
        tasks::spawn(app, lane(app));
    }
    update_progress(app);
}

async fn lane(app: App) {
    let mut helper = SPARE.take();
    while let Some(batch) = INTAKE.with_borrow_mut(|intake| intake.queue.pop_front()) {
        let outcome = read_batch(app, &mut helper, &batch).await;
        hand_over(app, batch, outcome);
    }
    INTAKE.with_borrow_mut(|intake| intake.lanes -= 1);
    match helper {
        Some(helper) => SPARE.set(Some(helper)),
        None => set_timeout(warm_up, std::time::Duration::from_millis(300)),
    }
}

/// Returns the encoded entries, or `None` where a file needs the full reader. A helper that is still fit is left.
async fn read_batch(app: App, helper: &mut Option<Helper>, batch: &Batch) -> Result<Option<Uint8Array>, String> {
    let mut reader = match helper.take().filter(|helper| helper.build == batch.build) {
        Some(reader) => reader,
        None => Helper::start(batch.build).await?,
    };
    let blobs: Array = batch.files.iter().map(|file| &file.blob).collect();
    let inputs: Vec<&Input> = batch.files.iter().map(|file| &file.input).collect();
    let inputs = postcard::to_stdvec(&inputs).map_err(|error| error.to_string())?;
    let mut bytes_read = 0.0;
    let advance = |bytes: f64| {
        bytes_read += bytes;
        INTAKE.with_borrow_mut(|intake| intake.bytes.done += bytes);
        update_progress(app);
    };
    let results = reader
        .call("read", &blobs, &Uint8Array::from(&inputs[..]), advance)
        .await?;
    *helper = (bytes_read <= WORN && batch.build == Build::Common).then_some(reader);
    Ok(results.iter().next().map(Uint8Array::unchecked_from_js))
}

fn hand_over(app: App, batch: Batch, outcome: Result<Option<Uint8Array>, String>) {
    let count = batch.files.len();
    let job = match outcome {
        Ok(Some(attachment)) => Job {
            request: Request::Receive,
            attachment,
            purpose: Purpose::Background,
        },
        Ok(None) if batch.build == Build::Common => return again(batch.files, Build::Full),
        // Reading each again shows which file the worker stopped on.
        Err(_) if count > 1 => return again(batch.files, batch.build),
        Ok(None) => unreadable(&batch, "it needs another reader"),
        Err(why) => unreadable(&batch, &why),
    };
    drop(job.send(app));
    INTAKE.with_borrow_mut(|intake| intake.files.done += count as f64);
    update_progress(app);
}

/// One by one.
fn again(files: Vec<File>, build: Build) {
    let batches = files.into_iter().map(|file| Batch {
        files: vec![file],
        build,
    });
    INTAKE.with_borrow_mut(|intake| intake.queue.extend(batches));
}

fn unreadable(batch: &Batch, why: &str) -> Job {
    let paths = batch.files.iter().map(|file| file.input.path.clone()).collect();
    let why = format!(
        "The reader stopped ({why}). It may be out of memory, or offline: try again, or use the perfdrop program."
    );
    Job::new(Request::Unreadable { paths, why }, Purpose::Background)
}

fn update_progress(app: App) {
    let (files, bytes) = INTAKE.with_borrow(|intake| (intake.files, intake.bytes));

    let Amount { done, all } = if bytes.all > 0.0 { bytes } else { files };
    let text = if bytes.all > 0.0 {
        format!(
            "Read {} of {}",
            format::megabytes(done.min(all)),
            format::megabytes(all)
        )
    } else {
        format!(
            "Read {} of {}",
            format::whole(done as usize),
            format::count(all as usize, "file")
        )
    };
    app.show_progress(text, Some(done / all.max(1.0)));
}
