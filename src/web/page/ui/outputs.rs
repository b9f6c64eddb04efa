//! Asks the engine for a file, and hands it to the user.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::{
    engine::{Output, Reply, Request, Sharing},
    web::{
        error::describe,
        page::{app::App, browser, client},
    },
};

struct File {
    name: String,
    content: Blob,
}

async fn export(app: App, output: Output, sharing: Sharing) -> Option<File> {
    let answer = client::ask(app, Request::Export(output, sharing)).await;
    match answer.reply {
        Reply::File { name, notices } => {
            notices.into_iter().for_each(|notice| app.fail(notice));
            Some(File {
                name,
                content: answer.file?,
            })
        }
        Reply::Refused(why) => {
            app.fail(why);
            None
        }
        _ => None,
    }
}

fn download(app: App, name: &str, content: Result<Blob, JsValue>) {
    if let Err(error) = content.and_then(|content| browser::download(name, &content)) {
        app.fail(format!("{name} could not be saved ({}).", describe(&error)));
    }
}

pub fn save(app: App, output: Output, sharing: Sharing) {
    spawn_local(async move {
        if let Some(File { name, content }) = export(app, output, sharing).await {
            download(app, &name, Ok(content));
        }
    });
}

pub fn save_as_png(app: App, chart: Output) {
    spawn_local(async move {
        if let Some(File { name, content }) = export(app, chart, Sharing::for_file()).await {
            download(app, &name.replace(".svg", ".png"), browser::png(&content).await);
        }
    });
}

pub fn copy(app: App, output: Output) {
    spawn_local(async move {
        if let Some(File { content, .. }) = export(app, output, Sharing::for_file()).await {
            let text = JsFuture::from(content.text())
                .await
                .ok()
                .and_then(|text| text.as_string());
            let is_copied = browser::copy(&text.unwrap_or_default()).await;
            let news = if is_copied {
                "The table is on the clipboard."
            } else {
                "The browser refused the clipboard. Use Export instead."
            };
            app.toast.set(news.into());
        }
    });
}
