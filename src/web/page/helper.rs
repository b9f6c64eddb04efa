//! A worker, and calls into it. `site/helper.js` is the other end.

use std::cell::RefCell;

use futures::{StreamExt, channel::mpsc};
use js_sys::{Array, Promise, WebAssembly};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Event, MessageEvent, Response, Url, Worker};

use super::browser::{asset, blob, close_network};
use crate::web::error::describe;

/// The two builds of the worker.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// It runs the engine, or reads most files.
    Common,
    /// It reads zips, workbooks and databases too, and is fetched only for such a file.
    Full,
}

/// Dropping it stops the worker at once.
pub struct Helper {
    pub build: Build,
    worker: Worker,
    messages: mpsc::UnboundedReceiver<JsValue>,
    _listener: Closure<dyn Fn(Event)>,
}

thread_local! {
    /// For each build, its script's address and its module. They are fetched and compiled once for all workers.
    static CODE: RefCell<Vec<(Build, Promise)>> = RefCell::default();
}

impl Helper {
    /// From a blob, because only then does a worker inherit the page's content security policy.
    pub async fn start(build: Build) -> Result<Self, String> {
        let code = code(build).await.map_err(|error| describe(&error))?;
        close_network();
        let worker = Worker::new(&code.get(0).as_string().unwrap_or_default()).map_err(|error| describe(&error))?;
        let (sender, messages) = mpsc::unbounded();
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            let message = event
                .dyn_ref::<MessageEvent>()
                .map_or_else(|| describe(&event).into(), MessageEvent::data);
            sender.unbounded_send(message).ok();
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        worker.post_message(&code.get(1)).map_err(|error| describe(&error))?;
        Ok(Self {
            build,
            worker,
            messages,
            _listener: listener,
        })
    }

    /// `advance` is told of each further number of bytes that it has read.
    pub async fn call(
        &mut self,
        name: &str,
        first: &JsValue,
        second: &JsValue,
        mut advance: impl FnMut(f64),
    ) -> Result<Array, String> {
        self.worker
            .post_message(&Array::of3(&name.into(), first, second))
            .map_err(|error| describe(&error))?;
        loop {
            let message = self.messages.next().await.unwrap_or_default();
            match (message.as_f64(), message.dyn_ref::<Array>()) {
                (Some(bytes), _) => advance(bytes),
                (_, Some(results)) => return Ok(results.clone()),
                (None, None) => return Err(describe(&message)),
            }
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// One that failed to arrive is asked for again the next time.
async fn code(build: Build) -> Result<Array, JsValue> {
    let promise = CODE.with_borrow_mut(|known| {
        let earlier = known
            .iter()
            .find(|(own, _)| *own == build)
            .map(|(_, promise)| promise.clone());
        earlier.unwrap_or_else(|| known.push_mut((build, future_to_promise(load(build)))).1.clone())
    });
    let loaded = JsFuture::from(promise).await;
    if loaded.is_err() {
        CODE.with_borrow_mut(|known| known.retain(|(own, _)| *own != build));
    }
    Ok(loaded?.unchecked_into())
}

async fn load(build: Build) -> Result<JsValue, JsValue> {
    let name = match build {
        Build::Common => "worker",
        Build::Full => "full",
    };
    let (script, module) = futures::join!(fetch(format!("{name}.js")), fetch(format!("{name}_bg.wasm")));
    let address = Url::create_object_url_with_blob(&blob(&script?, "text/javascript")?)?;
    let module = JsFuture::from(WebAssembly::compile(&module?)).await?;
    Ok(Array::of2(&address.into(), &module).into())
}

async fn fetch(name: String) -> Result<JsValue, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(&asset(&name)))
        .await?
        .unchecked_into();
    if !response.ok() {
        return Err(format!("the host answered {} for {name}", response.status()).into());
    }
    JsFuture::from(response.array_buffer()?).await
}
