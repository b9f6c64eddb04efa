//! The tasks of the drop that is under way.

use std::{cell::RefCell, collections::VecDeque};

use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

use crate::{
    engine::{Reply, Request},
    model::Input,
    present::format,
    web::page::{
        app::App,
        client::{Job, Purpose},
        helper::Build,
    },
};

#[derive(Clone)]
pub struct File {
    pub blob: Blob,
    pub input: Input,
}

/// Files that one worker reads in one call.
pub struct Batch {
    pub files: Vec<File>,
    pub build: Build,
}

#[derive(Default)]
pub struct Intake {
    running: usize,
    stoppers: Vec<AbortHandle>,
    /// All its files are those that the address names.
    pub is_fetched: bool,
    /// Until those have arrived no reader starts, since that closes the network.
    pub is_downloading: bool,
    pub queue: VecDeque<Batch>,
    pub lanes: usize,
    pub files: Amount,
    /// Of many files, the size is not asked: each answer is a round trip to the browser.
    pub bytes: Amount,
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub done: f64,
    pub all: f64,
}

thread_local!(pub static INTAKE: RefCell<Intake> = RefCell::default());

/// Starts a drop, unless one is under way.
pub fn spawn(app: App, task: impl Future<Output = ()> + 'static) {
    let (task, stopper) = abortable(task);
    let is_first = INTAKE.with_borrow_mut(|intake| {
        intake.stoppers.push(stopper);
        intake.running += 1;
        intake.running == 1
    });
    if is_first {
        app.errors.set(Vec::new());
        app.show_progress("Looking for files…".into(), None);
    }
    spawn_local(async move {
        if task.await.is_ok() {
            let is_last = INTAKE.with_borrow_mut(|intake| {
                intake.running -= 1;
                intake.running == 0
            });
            if is_last {
                finish(app, INTAKE.take()).await;
            }
        }
    });
}

async fn finish(app: App, intake: Intake) {
    let purpose = if intake.is_fetched {
        Purpose::Fetched
    } else {
        Purpose::Usual
    };
    let added = Job::new(Request::Add, purpose).send(app);
    app.progress.set(None);
    if let Reply::Refused(why) = added.await.reply {
        app.fail(why);
    }
}

/// Stops at once, and forgets the drop. It is for when the document goes too.
pub fn abandon(app: App) -> Intake {
    let intake = INTAKE.take();
    intake.stoppers.iter().for_each(AbortHandle::abort);
    app.progress.set(None);
    intake
}

/// Stops at once. Files that were read to their end are kept.
pub fn cancel(app: App) {
    let intake = abandon(app);
    let unread = (intake.files.all - intake.files.done) as usize;
    let news = if unread > 0 {
        format!("Cancelled: {} not read.", format::count(unread, "file"))
    } else {
        "Cancelled.".into()
    };
    spawn_local(async move {
        finish(app, intake).await;
        app.toast.set(news);
    });
}
