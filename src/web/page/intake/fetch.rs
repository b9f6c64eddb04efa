//! Files from an address: those that `#src=` names, and the samples.

use std::pin::pin;

use futures::{
    channel::oneshot,
    future::{Either, select},
};
use js_sys::{Array, Promise, Reflect, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Blob, ReadableStreamDefaultReader, ReferrerPolicy, RequestCredentials, RequestInit, Response,
};

use super::{
    lanes,
    tasks::{self, File, INTAKE},
};
use crate::{
    model::Input,
    present::format,
    report::link,
    web::page::{
        app::App,
        browser::{asset, pause},
    },
};

/// A host that sends nothing for so long is given up.
const PATIENCE_SECONDS: i32 = 30;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(
        "could not be downloaded. The host must be reachable over HTTPS, and allow other sites to read it (CORS), as GitHub Pages and raw gists do. Otherwise download the file, and drop it here."
    )]
    Blocked,
    #[error("could not be downloaded: the host answered {0}. Check the address, and that the file is public.")]
    Status(u16),
    #[error("could not be downloaded: the host sent nothing for {PATIENCE_SECONDS} seconds. Try again later.")]
    Silent,
}

/// Ends a download when it is dropped, as it is on Cancel.
struct Connection(AbortController);

impl From<JsValue> for Failure {
    fn from(_: JsValue) -> Self {
        Self::Blocked
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Workers wait until `gate` is dropped.
pub fn fetch_sources(app: App, urls: Vec<String>, gate: oneshot::Sender<()>) {
    tasks::spawn(app, async move {
        let mut files = Vec::new();
        for (url, path) in urls.iter().zip(link::source_paths(&urls)) {
            files.extend(fetch(app, &link::raw_address(url), url, &path).await);
        }
        drop(gate);
        INTAKE.with_borrow_mut(|intake| intake.is_downloading = false);
        lanes::read(app, files);
    });
    INTAKE.with_borrow_mut(|intake| {
        intake.is_fetched = true;
        intake.is_downloading = true;
    });
}

pub fn fetch_sample(app: App, name: &'static str) {
    tasks::spawn(app, async move {
        let path = format!("made-up {name} sample");
        let file = fetch(app, &asset(&format!("{name}.tar.gz")), &format!("the {path}"), &path).await;
        lanes::read(app, file.into_iter().collect());
    });
}

/// `name` is what the user knows it by.
async fn fetch(app: App, url: &str, name: &str, path: &str) -> Option<File> {
    match download(app, url, name).await {
        Ok(blob) => Some(File {
            blob,
            input: Input::picked(path),
        }),
        Err(failure) => {
            app.fail(format!("{name} {failure}"));
            None
        }
    }
}

/// Without credentials or a referrer.
async fn download(app: App, url: &str, name: &str) -> Result<Blob, Failure> {
    app.show_progress(format!("Waiting for {name}"), None);
    let connection = Connection(AbortController::new()?);
    let options = RequestInit::new();
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    options.set_signal(Some(&connection.0.signal()));
    let response: Response = in_time(window().fetch_with_str_and_init(url, &options))
        .await?
        .unchecked_into();
    let body = response
        .body()
        .filter(|_| response.ok())
        .ok_or(Failure::Status(response.status()))?;
    let length = response
        .headers()
        .get("content-length")?
        .and_then(|length| length.parse::<u64>().ok());
    let reader = ReadableStreamDefaultReader::new(&body)?;
    let chunks = Array::new();
    let mut received = 0.0;
    loop {
        let chunk = Reflect::get(&in_time(reader.read()).await?, &"value".into())?;
        let Some(bytes) = chunk.dyn_ref::<Uint8Array>() else {
            return Ok(Blob::new_with_u8_array_sequence(&chunks)?);
        };
        received += f64::from(bytes.length());
        chunks.push(&chunk);
        // The length is that of what was sent, which may have been compressed.
        let done = length
            .map(|length| received / length as f64)
            .filter(|done| *done <= 1.0);
        app.show_progress(format!("Downloading {name}: {}", format::megabytes(received)), done);
    }
}

async fn in_time(promise: Promise) -> Result<JsValue, Failure> {
    match select(JsFuture::from(promise), pin!(pause(PATIENCE_SECONDS * 1000))).await {
        Either::Left((settled, _)) => Ok(settled?),
        Either::Right(_) => Err(Failure::Silent),
    }
}
