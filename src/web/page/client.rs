//! The page's end of the engine. Requests are answered one by one, and each frame is shown and saved before the next.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    time::Duration,
};

use futures::{
    StreamExt,
    channel::{mpsc, oneshot},
};
use js_sys::Uint8Array;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::{
    address::Recording,
    app::App,
    browser::pause,
    helper::{Build, Helper},
    work::{self, Work},
};
use crate::engine::{Frame, Reply, Request};

/// After so long with no request, the engine works out the views that may be next.
const IDLE_MS: i32 = 250;
/// With fewer, no view keeps the user waiting. With more, a click would wait too long behind one that is not wanted.
const RUNS_WORTH_LOOKING_AHEAD: Range<usize> = 200..30_000;

pub struct Job {
    pub request: Request,
    pub attachment: Uint8Array,
    pub purpose: Purpose,
}

pub enum Purpose {
    /// The user's doing.
    Usual,
    /// It opens this other piece of work.
    Opening(Work),
    /// It brings what the address names, which can be had again and so is not saved.
    Fetched,
    /// It follows Back or Forward, which has moved through the history already.
    Returning,
    /// Nobody waits for it.
    Background,
}

/// A frame has been shown already, and arrives as `Reply::Done`.
pub struct Answer {
    pub reply: Reply,
    pub file: Option<Blob>,
}

struct Queued {
    job: Job,
    waiter: oneshot::Sender<Answer>,
    busy: Option<Busy>,
}

/// The page says that it is busy for as long as one of these lives.
struct Busy(App);

impl Busy {
    fn new(app: App) -> Self {
        ASKED.set(ASKED.get() + 1);
        *app.waiting.write() += 1;
        Self(app)
    }
}

impl Drop for Busy {
    /// In a later task, by when what came has been drawn.
    fn drop(&mut self) {
        let app = self.0;
        set_timeout(move || *app.waiting.write() -= 1, Duration::ZERO);
    }
}

thread_local! {
    static QUEUE: RefCell<Option<mpsc::UnboundedSender<Queued>>> = RefCell::default();
    /// How many requests the user has caused.
    static ASKED: Cell<u64> = const { Cell::new(0) };
}

impl Job {
    pub fn new(request: Request, purpose: Purpose) -> Self {
        Self {
            request,
            attachment: Uint8Array::new_with_length(0),
            purpose,
        }
    }

    /// It takes its place in the queue at once, and not when it is awaited.
    pub fn send(self, app: App) -> impl Future<Output = Answer> + use<> {
        let busy = (!matches!(self.purpose, Purpose::Background)).then(|| Busy::new(app));
        let (waiter, answer) = oneshot::channel();
        QUEUE.with_borrow(|queue| {
            queue.as_ref().map(|queue| {
                queue
                    .unbounded_send(Queued {
                        job: self,
                        waiter,
                        busy,
                    })
                    .ok()
            })
        });
        async { answer.await.unwrap_or_else(|_| Answer::of(Reply::Done)) }
    }
}

impl Answer {
    fn of(reply: Reply) -> Self {
        Self { reply, file: None }
    }
}

pub fn ask(app: App, request: Request) -> impl Future<Output = Answer> + use<> {
    Job::new(request, Purpose::Usual).send(app)
}

/// For a request whose only answer is a frame, or a reason to show.
pub fn tell(app: App, request: Request) {
    let answer = ask(app, request);
    spawn_local(async move {
        if let Reply::Refused(why) = answer.await.reply {
            app.fail(why);
        }
    });
}

/// Requests wait for `gate`, since no worker may start while the page still needs another origin.
pub fn start(app: App, gate: oneshot::Receiver<()>) {
    let (sender, mut queue) = mpsc::unbounded::<Queued>();
    QUEUE.set(Some(sender));
    spawn_local(async move {
        gate.await.ok();
        let mut engine = Helper::start(Build::Common)
            .await
            .map_err(|why| format!("perfdrop could not load ({why}). Reload the page."));
        while let Some(Queued { job, waiter, busy }) = queue.next().await {
            let outcome = match &mut engine {
                Ok(helper) => serve(app, helper, job, busy).await.map_err(stopped),
                Err(why) => Err(why.clone()),
            };
            match outcome {
                Ok(answer) => _ = waiter.send(answer),
                Err(why) => {
                    app.fail(why.clone());
                    engine = Err(why);
                }
            }
        }
    });
}

fn stopped(why: String) -> String {
    format!(
        "perfdrop has stopped ({why}). It may be out of memory. Reload the page to return to your work as it was last saved."
    )
}

async fn serve(app: App, engine: &mut Helper, job: Job, busy: Option<Busy>) -> Result<Answer, String> {
    let answer = call(engine, &job.request, &job.attachment).await?;
    let Reply::Frame(frame) = answer.reply else {
        return Ok(answer);
    };
    let needs_encoding = show(app, *frame, job.purpose);
    // The user need not wait for the saving.
    drop(busy);
    let mut encoded = None;
    if needs_encoding {
        encoded = call(engine, &Request::Encode, &Uint8Array::new_with_length(0))
            .await?
            .file;
    }
    work::save(app, encoded);
    spawn_local(look_ahead(app));
    Ok(Answer::of(Reply::Done))
}

async fn call(engine: &mut Helper, request: &Request, attachment: &Uint8Array) -> Result<Answer, String> {
    let request = postcard::to_stdvec(request).map_err(|error| error.to_string())?;
    let results = engine
        .call("handle", &Uint8Array::from(&request[..]), attachment, |_| ())
        .await?;
    let reply: Uint8Array = results.get(0).unchecked_into();
    let reply = postcard::from_bytes(&reply.to_vec()).map_err(|error| error.to_string())?;
    Ok(Answer {
        reply,
        file: results.get(1).dyn_into().ok(),
    })
}

/// Returns whether the document must be encoded to be saved.
fn show(app: App, mut frame: Frame, purpose: Purpose) -> bool {
    let had_runs = app.frame.read_untracked().runs > 0;
    let recording = if had_runs && matches!(purpose, Purpose::Usual) {
        Recording::Push
    } else {
        Recording::Replace
    };

    match purpose {
        Purpose::Opening(work) => work::turn_to(work),
        Purpose::Fetched => frame.was_a_step = false,
        Purpose::Usual | Purpose::Returning | Purpose::Background => {}
    }
    let needs_encoding = work::note(&frame);
    work::record_place(&frame, recording);
    app.show(frame);
    needs_encoding
}

async fn look_ahead(app: App) {
    let asked = ASKED.get();
    if RUNS_WORTH_LOOKING_AHEAD.contains(&app.frame.read_untracked().runs) {
        pause(IDLE_MS).await;
        while ASKED.get() == asked
            && Job::new(Request::LookAhead, Purpose::Background).send(app).await.reply == Reply::More
        {}
    }
}
